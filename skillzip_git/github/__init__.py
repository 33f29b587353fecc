"""The GitHub Action: the gate with its comment, and the scheduled repack."""
