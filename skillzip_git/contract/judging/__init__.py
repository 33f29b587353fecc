"""The host's checks on edits that a model judged."""
