"""Which words mean exactly one thing: numbers, units, operators and literals."""

import re

from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import Kind, Token, sense, stem

_UNITS = {
    stem(word): unit
    for word, unit in lexicon.groups("""
        nanosecond/ns microsecond millisecond/ms second/sec minute hour/hr day week month year hourly daily weekly
        monthly yearly/annually bit byte kb/kilobyte mb/megabyte gb/gigabyte tb/terabyte kib mib gib percent/percentage
        px/pixel
        mm/millimeter cm/centimeter meter/metre km/kilometer inch mile kg/kilogram gram dollar cent euro celsius
        fahrenheit radian hundred thousand million billion trillion tenth hundredth thousandth
    """).items()
}
_COUNTS = lexicon.NUMBER_WORDS | {
    word: word
    for word in lexicon.words(
        "eleven twelve fifteen twenty thirty forty fifty sixty seventy eighty ninety dozen half twice thrice"
    )
}
_OPERATORS = lexicon.words("< > <= >= == != = ≤ ≥ ≠ ≈ ± × ÷ + * ^ % ° $ € £ ¥ ❌ ✅ ✓ ✗")
# In capitals these are emphasis or everyday nouns, and not names.
_SHOUTS = (
    lexicon.FUNCTION_WORDS | lexicon.VERBS | lexicon.FILLERS | lexicon.words("warning first api apis pr prs ci cli ui")
)
_INNER_CAPITAL = re.compile(r".[^-]*?(?<!-)[A-Z]")


def unit_of(word: str) -> str:
    return _UNITS.get(stem(word), "")


def name_and_kind(token: Token) -> tuple[str, str]:
    """What the token is compared by, and what kind of exact word it is, if any."""
    if token.kind is Kind.NUMBER:
        return token.text, "number"
    if token.kind is Kind.SYMBOL:
        return ("percent", "unit") if token.text == "%" else (token.text, "operator" * (token.text in _OPERATORS))
    if token.kind in (Kind.LITERAL, Kind.GLYPH) or not token.word.isascii():
        return token.text, "literal"
    if token.word == "both":
        return "2", ""
    if token.word in _COUNTS:
        return _COUNTS[token.word], "number"
    if not _COUNTS.keys().isdisjoint(set(token.text.lower().split("-")) - {"one"}):
        return token.word, "literal"
    if unit := unit_of(token.word):
        return unit, "unit"
    if _INNER_CAPITAL.match(token.text) and token.word.removesuffix("'s") not in _SHOUTS:
        return token.text.removesuffix("'s").removesuffix("s"), "literal"
    return sense(token.word.removesuffix("'s")), ""
