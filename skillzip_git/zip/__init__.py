"""Compression: the shortest text that still covers the contract."""
