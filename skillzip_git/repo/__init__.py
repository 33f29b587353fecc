"""Git, files, settings and sidecars."""
