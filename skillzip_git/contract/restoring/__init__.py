"""Putting lost text back."""
