"""What a compression did."""

from dataclasses import dataclass
from enum import StrEnum

from skillzip_git.contract.changes import Excerpt
from skillzip_git.contract.memory import Version


class Operation(StrEnum):
    ABSORB = "absorb"
    REFINE = "refine"
    EXTEND = "extend"
    REFACTOR = "refactor"


@dataclass(frozen=True)
class Step:
    """One edit that was made. Excerpts point into the text that the edit was made to."""

    operation: Operation
    reuse: str
    removed: tuple[Excerpt, ...]
    cover: Excerpt | None
    # Tokens saved, before the overhead that the length model charges.
    saved: int
    overhead: int = 0
    # What was written in place of the removed text, if anything.
    written: str = ""
    # Why a candidate was not taken.
    refusal: str = ""


@dataclass(frozen=True)
class Rewrite:
    """The result, which is the input itself when there are no steps."""

    version: Version
    steps: tuple[Step, ...] = ()
    rejected: tuple[Step, ...] = ()
