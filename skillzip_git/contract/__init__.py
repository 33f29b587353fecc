"""What a skill requires, and how two versions of it differ."""
