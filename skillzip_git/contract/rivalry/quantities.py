"""The amounts that a statement names, such as "at most 30 seconds", and whether two of them disagree."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.terms import Terms

Bound = Literal["exactly", "at most", "at least"]


class Quantity(NamedTuple):
    bound: Bound
    # In the smallest unit of its dimension, so that a minute equals 60 seconds.
    amount: float
    dimension: str


_NUMBER = re.compile(r"`?\$?(-?\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?)-?([A-Za-z%]*)`?")
_BOUNDS: dict[str, Bound] = {
    **dict.fromkeys(lexicon.UPPER_BOUNDS, "at most"),
    **dict.fromkeys(lexicon.LOWER_BOUNDS, "at least"),
    "exactly": "exactly",
}
_SCALES = {
    "time": {
        "ms millisecond": 1,
        "s sec second": 1000,
        "min minute": 60_000,
        "h hr hour": 3_600_000,
        "day": 86_400_000,
        "week": 604_800_000,
        "month": 2_592_000_000,
        "year": 31_104_000_000,
    },
    "size": {"byte": 1, "kb kib kilobyte": 2**10, "mb mib megabyte": 2**20, "gb gib gigabyte": 2**30},
    "share": {"% percent": 1},
    "characters": {"char character": 1},
    "pixels": {"px pixel": 1},
}
_UNITS = {
    name: (dimension, factor)
    for dimension, scale in _SCALES.items()
    for names, factor in scale.items()
    for name in names.split()
}


def quantities(terms: Terms) -> Iterator[tuple[Terms, Quantity, Terms]]:
    """Each quantity, with the terms before and after it."""
    for at, term in enumerate(terms):
        if not (number := _NUMBER.fullmatch(term)):
            continue
        before, after = terms[:at], (*filter(None, [number[2]]), *terms[at + 1 :])
        bound: Bound = "exactly"
        for length in (2, 1):
            if len(before) > length and (phrase := " ".join(before[-length:])) in _BOUNDS:
                bound, before = _BOUNDS[phrase], before[:-length]
                break
        dimension, factor = _UNITS.get(after[0].lower(), ("", 1)) if after else ("", 1)
        amount = round(float(number[1].replace(",", "")) * factor, 9)
        yield before, Quantity(bound, amount, dimension), after[1:] if dimension else after


def denied(quantity: Quantity) -> Quantity:
    """What a negation makes of a limit: "never more than 3" is "at most 3"."""
    return quantity._replace(bound="at least" if quantity.bound == "at most" else "at most")


def disagree(first: Quantity, second: Quantity) -> bool:
    """Two limits of one kind disagree if they differ at all; others, if no amount meets both."""
    if first.dimension != second.dimension or first.amount == second.amount:
        return False
    low, high = sorted((first, second), key=lambda quantity: quantity.amount)
    return low.bound == high.bound or (low.bound != "at least" and high.bound != "at most")
