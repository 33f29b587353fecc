"""Weighted set packing: the best-paying options that do not overlap. Greedy, then pairwise exchange."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Option(NamedTuple):
    gain: int
    claims: frozenset[Hashable]


def pack(options: Sequence[Option]) -> list[int]:
    """The indices of the chosen options, in order."""
    ranked = sorted(range(len(options)), key=lambda at: -options[at].gain / len(options[at].claims))
    wanting: dict[Hashable, list[int]] = defaultdict(list)
    for at in ranked:
        for claim in options[at].claims:
            wanting[claim].append(at)
    holder: dict[Hashable, int] = {}
    for at in ranked:
        if holder.keys().isdisjoint(options[at].claims):
            holder.update(dict.fromkeys(options[at].claims, at))
    while any([_exchange(options, at, holder, wanting) for at in ranked]):  # noqa: C419 (every option gets its turn)
        pass
    return sorted(set(holder.values()))


def _exchange(
    options: Sequence[Option], newcomer: int, holder: dict[Hashable, int], wanting: dict[Hashable, list[int]]
) -> bool:
    """Puts an option in place of the one or two that it overlaps, with whatever then fits, if that gains more."""
    ousted = {holder[claim] for claim in options[newcomer].claims if claim in holder}
    if newcomer in ousted or len(ousted) > 2:
        return False
    freed = {claim for at in ousted for claim in options[at].claims}
    entering, claimed = [newcomer], set(options[newcomer].claims)
    for at in sorted({at for claim in freed for at in wanting[claim]}, key=lambda at: (-options[at].gain, at)):
        if all(claim not in claimed and (claim in freed or claim not in holder) for claim in options[at].claims):
            entering.append(at)
            claimed |= options[at].claims
    if sum(options[at].gain for at in entering) <= sum(options[at].gain for at in ousted):
        return False
    for claim in freed:
        del holder[claim]
    holder.update({claim: at for at in entering for claim in options[at].claims})
    return True
