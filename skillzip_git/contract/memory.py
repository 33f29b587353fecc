"""What a skill's text cannot tell. The sidecar stores it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Approval:
    """Someone's word that one loss is intended."""

    loss: str
    kind: str
    reason: str
    # Tells a second removal of the same rule from the first.
    serial: int = 1


@dataclass(frozen=True)
class Absorbed:
    """Wording that left the text because the unit with the key `cover` already requires it."""

    text: str
    scope: tuple[str, ...]
    cover: str
    # A narrower rule must stay covered on its own; an equivalent one follows its cover.
    narrower: bool


@dataclass(frozen=True)
class Lock:
    """Keeps every unit with this key from compression. A user's lock also gates edits."""

    unit: str
    origin: Literal["user", "audit"] = "user"


@dataclass(frozen=True)
class Source:
    """A passage that a judged edit replaced."""

    text: str
    keys: tuple[str, ...]
    scope: tuple[str, ...] = ()
    # To put it back: the key of the unit that it followed, the line breaks and list marker between the two, and
    # the source of each heading in `scope`.
    follows: str = ""
    lead: str = ""
    headings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Judged:
    """A model's word that `text`, standing where the first source stood, requires all that the sources did."""

    sources: tuple[Source, ...]
    text: str
    keys: tuple[str, ...]
    model: str


@dataclass(frozen=True)
class Reviewed:
    """A model has been through the text with this hash, so asking it again would be waste."""

    text: str
    model: str


@dataclass(frozen=True)
class Memory:
    approvals: frozenset[Approval] = frozenset()
    absorbed: frozenset[Absorbed] = frozenset()
    locks: frozenset[Lock] = frozenset()
    judged: frozenset[Judged] = frozenset()
    reviewed: frozenset[Reviewed] = frozenset()


@dataclass(frozen=True)
class Version:
    """A skill at one moment: its text and what its sidecar remembers."""

    text: str
    memory: Memory = field(default_factory=Memory)
    # The Markdown files that it links or names, as (path from the skill's folder, text). None marks a missing file.
    linked: tuple[tuple[str, str | None], ...] = ()
