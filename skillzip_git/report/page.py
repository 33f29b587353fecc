"""A Markdown page that can be cut to a length by leaving out whole entries."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto


class Rank(IntEnum):
    """From what a reviewer must see down to what goes first when space is short."""

    ESSENTIAL = auto()
    OVERVIEW = auto()
    LOSS = auto()
    APPROVAL = auto()
    REST_OF_OVERVIEW = auto()
    WARNING = auto()
    UNPROVED = auto()
    FINDING = auto()
    EDIT = auto()
    ADDITION = auto()


@dataclass(frozen=True)
class Entry:
    """Complete Markdown, so that leaving it out breaks nothing."""

    text: str
    rank: Rank
    # Shown once above the neighbouring entries that share it.
    group: str = ""


@dataclass(frozen=True)
class Section:
    opening: str
    entries: Sequence[Entry]
    closing: str = ""


_CUT_NOTE = "\n\n_Shortened to fit: {:,} of {:,} entries are left out. `skillzip-git diff` prints them all._"


def lay_out(headline: str, sections: Sequence[Section], limit: int | None) -> str:
    """`limit` is in UTF-8 bytes, which also satisfies a limit on characters."""
    whole = _join(headline, sections)
    if limit is None or len(whole.encode()) <= limit:
        return whole
    places = sorted((entry.rank, s, e) for s, section in enumerate(sections) for e, entry in enumerate(section.entries))

    def shortened(count: int) -> str:
        kept = {(s, e) for _, s, e in places[:count]}
        remains = [
            Section(each.opening, [entry for e, entry in enumerate(each.entries) if (s, e) in kept], each.closing)
            for s, each in enumerate(sections)
        ]
        return _join(headline, remains) + _CUT_NOTE.format(len(places) - count, len(places))

    too_many = bisect_right(range(len(places)), limit, key=lambda count: len(shortened(count).encode()))
    return shortened(too_many - 1) if too_many else headline.encode()[:limit].decode(errors="ignore")


def _join(headline: str, sections: Sequence[Section]) -> str:
    blocks = [headline]
    for section in sections:
        lines, group = [], ""
        for entry in section.entries:
            if entry.group != group:
                group = entry.group
                lines.append(f"\n{group}\n")
            lines.append(entry.text)
        if lines:
            block = "\n".join([section.opening, *lines, section.closing]).strip()
            blocks.append(re.sub(r"\n{3,}", "\n\n", block))
    return "\n\n".join(blocks)
