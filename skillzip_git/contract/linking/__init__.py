"""A contract that spans a skill's files."""
