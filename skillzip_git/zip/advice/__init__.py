"""Compression with a model's advice."""
