"""Which source lines stand unchanged and in order. A fence added or mended far away can change how they parse."""

import re
from bisect import bisect_right
from functools import cached_property

from skillzip_git.contract.pairing import in_order, pair_up

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class KeptLines:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = list(_LINE.finditer(old)), list(_LINE.finditer(new))
        self._starts = [line.start() for line in self._old]
        before, after = [line[0] for line in self._old], [line[0] for line in self._new]
        rest = enumerate(after)
        found = [next((at for at, other in rest if other == line), -1) for line in before]
        self.only_inserts = -1 not in found
        if self.only_inserts:
            self._pairs = dict(enumerate(found))
        else:
            pairs = sorted(pair_up(before, after).items())
            self._pairs = dict(pairs[at] for at in in_order([to for _, to in pairs]))

    def place(self, start: int, end: int) -> int | None:
        """Where an old span starts in the new text, if all its lines were kept."""
        first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
        if any(line not in self._pairs for line in range(first, last + 1)):
            return None
        return self._new[self._pairs[first]].start() + start - self._starts[first]

    def origin(self, offset: int) -> int | None:
        """Where the line that starts at a new offset stood before, if it was kept."""
        return self._origins.get(offset)

    @cached_property
    def _origins(self) -> dict[int, int]:
        return {self._new[to].start(): self._starts[at] for at, to in self._pairs.items()}
