"""Markdown as blocks, scopes and span edits."""
