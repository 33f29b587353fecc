"""Re-Pair: finds repeated runs by merging the commonest adjacent pairs, again and again."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple


class Run(NamedTuple):
    sequence: int
    start: int
    end: int


def repeated_runs(sequences: Sequence[Sequence[Hashable]]) -> Iterator[list[Run]]:
    """For each rule of the grammar, the places where it occurs. They never overlap."""
    rules: dict[Hashable, int] = {}
    rows = [
        [(rules.setdefault((symbol,), len(rules)), Run(row, at, at + 1)) for at, symbol in enumerate(sequence)]
        for row, sequence in enumerate(sequences)
    ]
    while True:
        places: dict[tuple[int, int], list[tuple[Run, Run]]] = defaultdict(list)
        for symbols in rows:
            for (first, left), (second, right) in pairwise(symbols):
                places[first, second].append((left, right))
        # All the pairs that do not compete are merged in one round, so a long run takes few rounds.
        merged: dict[Run, tuple[int, Run] | None] = {}
        for pair, found in sorted(places.items(), key=lambda entry: -len(entry[1])):
            free: list[tuple[Run, Run]] = []
            for left, right in found:
                if left not in merged and right not in merged and not (free and free[-1][1] == left):
                    free.append((left, right))
            if len(free) > 1:
                runs = [left._replace(end=right.end) for left, right in free]
                for (left, right), run in zip(free, runs, strict=True):
                    merged[left], merged[right] = (rules.setdefault(pair, len(rules)), run), None
                yield runs
        if not merged:
            return
        rows = [[kept for symbol in symbols if (kept := merged.get(symbol[1], symbol))] for symbols in rows]
