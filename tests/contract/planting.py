"""Every way of planting one change of polarity, number, unit or literal in a text."""

import re
from itertools import pairwise

UNITS = {"second": "minute", "minute": "hour", "hour": "day", "day": "week", "MB": "GB", "percent": "dollar"}
OPPOSITES = {"before": "after", "include": "exclude", "first": "last", "shortest": "longest", "open": "close"}
OPPOSITES |= {new: old for old, new in OPPOSITES.items()}
VERBS = "use|keep|run|check|return|search|open|read|prefer|treat|verify|include|take|answer|report|retry|write|wait"
CODE = r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)"
CHANGES = [
    ("polarity", r"\b(?:[Dd]o not|[Dd]on't|[Nn]ever|not|[Nn]o|[Aa]void) ", ""),
    ("polarity", r"\b(?:[Dd]o not|[Nn]ever)\b", "always"),
    ("polarity", r"\b[Aa]lways\b", "never"),
    ("polarity", r"\bwithout\b", "with"),
    ("polarity", r"\bwith\b", "without"),
    ("polarity", r"\b(?:rather than|instead of)\b", "and"),
    ("polarity", r"\b(is|are|must|should) (?!not|never)", r"\1 not "),
    ("polarity", rf"(?i)(?:\A|(?<=[.;:] ))({VERBS}) ", r"do not \1 "),
    ("polarity", rf"\b(?:{'|'.join(OPPOSITES)})\b(?!-)", lambda match: OPPOSITES[match[0]]),
    ("number", r"(?<![\w.])\d+\b", lambda match: str(int(match[0]) + 1)),
    ("number", r"\btwo\b", "three"),
    ("number", r"\bat most\b", "at least"),
    ("unit", rf"\b({'|'.join(UNITS)})(s?)\b", lambda match: UNITS[match[1]] + match[2]),
    ("literal", CODE, r"\1\2x\1"),
    ("literal", CODE, lambda match: match[0].swapcase()),
    ("literal", r"“([^”]+)”", r"“x\1”"),
]


def planted(text):
    quoted = [match.span() for match in re.finditer(CODE, text)]
    for kind, pattern, replacement in CHANGES:
        for match in re.finditer(pattern, text):
            new = replacement(match) if callable(replacement) else match.expand(replacement)
            if new != match[0]:
                yield kind, text[: match.start()] + new + text[match.end() :]
    # One value in the place of another from the same text.
    numbers = [match.span() for match in re.finditer(r"(?<![\w.`])\d+\b", text)]
    for kind, spans in (("literal", quoted), ("number", numbers)):
        for start, end in spans:
            for other in {text[slice(*span)] for span in spans} - {text[start:end]}:
                yield kind, text[:start] + other + text[end:]
    # Two numbers that change places.
    for (start, end), (later, last) in pairwise(numbers):
        if text[start:end] != text[later:last]:
            yield "number", text[:start] + text[later:last] + text[end:later] + text[start:end] + text[last:]
