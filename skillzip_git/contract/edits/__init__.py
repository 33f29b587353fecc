"""What an author's edit did to one unit."""
