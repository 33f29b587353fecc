"""The coverage function, and the wordings that it can prove."""
