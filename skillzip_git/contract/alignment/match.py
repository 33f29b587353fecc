"""What became of one unit of the old version."""

from typing import NamedTuple

from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.units import Unit


class Match(NamedTuple):
    old: Unit
    new: tuple[Unit, ...]
    drift: Drift
    # Whether the new units provably require all that the old one did.
    proved: bool = False
