"""The pieces that a Markdown file is made of. Offsets count characters of the file's own text."""

import re
from enum import Enum, auto
from typing import NamedTuple

Span = tuple[int, int]

# A tick box, or a playbook's id and counters as in "[tip-00012] helpful=3 harmful=0 ::". It requires nothing.
ENTRY_PREFIX = re.compile(r"\\?\[(?:[A-Za-z]+-\d+|[ xX])\\?\]\s+(?:(?:\w++=\d++ )++:: )?")


class BlockKind(Enum):
    FRONT_MATTER = auto()
    HEADING = auto()
    PARAGRAPH = auto()
    CODE = auto()
    TABLE_HEAD = auto()
    ROW = auto()
    HTML = auto()
    OPEN_TAG = auto()
    CLOSE_TAG = auto()
    BREAK = auto()


class Item(NamedTuple):
    """A list item, from its marker to the end of everything nested in it."""

    start: int
    end: int
    list_start: int
    # The number that a renderer shows; None for a bullet.
    number: int | None
    parent: "Item | None"


class Block(NamedTuple):
    """A leaf of the document. A paragraph's span leaves out its list or quote marker."""

    kind: BlockKind
    start: int
    end: int
    text: str
    item: Item | None = None
    quoted: bool = False
    level: int = 0
    # A code block's language, or a tag's name.
    info: str = ""
    # A row's cells, or the lines between a code block's fences.
    parts: tuple[Span, ...] = ()
