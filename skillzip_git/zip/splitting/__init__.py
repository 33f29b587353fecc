"""Moving branch sections into linked files."""
