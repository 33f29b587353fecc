"""Keeps agent skills short and lets no requirement leave unnoticed."""
