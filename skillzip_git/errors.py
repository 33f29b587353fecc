"""The one failure that users are meant to see."""


class InputError(Exception):
    """Input that cannot be used. The message gives the cause and the next step; commands exit 2."""
