"""Keeps agent skills short and lets no requirement leave unnoticed."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillzip_git.api import Audit, InputError, LossError, Result, Settings, audit, compress, update

__all__ = ["Audit", "InputError", "LossError", "Result", "Settings", "audit", "compress", "update"]


def __getattr__(name: str) -> object:
    # Imported on use, because every commit imports this package.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from skillzip_git import api

    return getattr(api, name)
