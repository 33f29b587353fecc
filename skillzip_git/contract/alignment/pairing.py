"""Pairing the equal members of two sequences, in linear time."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Hashable, Sequence


def pair_up(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """Maps old indices to new ones. Of several equal members, those with the same neighbours pair first."""
    pairs: dict[int, int] = {}
    shortest = min(len(old), len(new))
    head = next((at for at in range(shortest) if old[at] != new[at]), shortest)
    tail = next((at for at in range(shortest - head) if old[-1 - at] != new[-1 - at]), shortest - head)
    pairs.update(zip(range(head), range(head), strict=True))
    pairs.update(zip(range(len(old) - tail, len(old)), range(len(new) - tail, len(new)), strict=True))
    left, right = list(range(head, len(old) - tail)), list(range(head, len(new) - tail))
    for before, after in ((1, 1), (1, 0), (0, 1), (0, 0)):
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at in right:
            waiting[tuple(new[max(at - before, 0) : at + after + 1])].append(at)
        for at in left:
            if partners := waiting.get(tuple(old[max(at - before, 0) : at + after + 1])):
                pairs[at] = partners.popleft()
        left = [at for at in left if at not in pairs]
        right = sorted(at for partners in waiting.values() for at in partners)
    return pairs


def in_order(values: Sequence[int]) -> set[int]:
    """The indices of a longest run of values that never decreases. The others are the ones that moved."""
    ends: list[int] = []
    last: list[int] = []
    previous = []
    for at, value in enumerate(values):
        length = bisect_right(ends, value)
        previous.append(last[length - 1] if length else -1)
        ends[length : length + 1], last[length : length + 1] = [value], [at]
    run = set()
    at = last[-1] if last else -1
    while at >= 0:
        run.add(at)
        at = previous[at]
    return run
