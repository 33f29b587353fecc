"""A document as typed units."""
