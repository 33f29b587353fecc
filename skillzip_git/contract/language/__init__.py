"""Tokens, sentences and clauses, and what a heading means."""
