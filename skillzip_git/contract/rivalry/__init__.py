"""Rules that cannot both be followed."""
