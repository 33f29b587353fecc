"""The sentences that could contradict a few new ones, found by plain text search so that the rest stay unread."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import stem
from skillzip_git.contract.rivalry.stances import Stance, verbs_of_rivals
from skillzip_git.document.blocks import Block, BlockKind

# Text matches if it has one spelling from each group.
Search = tuple[tuple[str, ...], ...]
Piece = TypeVar("Piece", Block, Unit)

# Past this many searches, reading every paragraph is cheaper.
_FEW_SEARCHES = 200
_VARYING = lexicon.FUNCTION_WORDS | {*lexicon.SAME_WORDS, "time", "least"}


def prose_units(contract: Contract) -> list[Unit]:
    return [unit for block in _prose(contract) for unit in contract.units_of(block)]


def possible_rivals(contract: Contract, stances: Iterable[Stance]) -> list[Unit]:
    searches = set(map(_search, stances))
    if len(searches) > _FEW_SEARCHES:
        return prose_units(contract)
    blocks = _matching(_prose(contract), searches)
    return _matching([unit for block in blocks for unit in contract.units_of(block)], searches)


def _prose(contract: Contract) -> list[Block]:
    kinds = BlockKind.PARAGRAPH, BlockKind.HEADING
    return [block for block in contract.document.blocks if block.kind in kinds and not block.quoted]


def _matching(pieces: list[Piece], searches: Iterable[Search]) -> list[Piece]:
    texts = [(at, _squeezed(piece.text)) for at, piece in enumerate(pieces)]
    found = set()
    for search in searches:
        left = texts
        for spellings in search:
            left = list({entry for spelling in spellings for entry in left if spelling in entry[1]})
        found |= {at for at, _ in left}
    return [pieces[at] for at in sorted(found)]


def _search(stance: Stance) -> Search:
    """The longest words that have only one spelling, each without a last letter that a plural changes, and the verb."""
    words = {word for term in stance.question[1:] for word in re.findall("[a-z]{3,}", _squeezed(term))} - _VARYING
    longest = sorted(words, key=lambda word: (-len(word), word))[:3]
    verbs = {form for verb in verbs_of_rivals(stance) for form in (verb, *_other_verbs().get(verb, ()))}
    # "Make" and "verifi" must find "making" and "verify".
    spellings = tuple(sorted(re.sub("(?<=...)[ei]$", "", _squeezed(verb).strip("`")) for verb in verbs))
    # A sentence that is no order may open with anything, such as a number.
    is_word = all(map(str.isalpha, spellings)) and _VARYING.isdisjoint(verbs_of_rivals(stance))
    return (*((word.removesuffix("y"),) for word in longest), *([spellings] if is_word else []))


@cache
def _other_verbs() -> dict[str, set[str]]:
    """What else the text may say where a statement has this verb."""
    others = defaultdict(set, use={"no", "avoid", "using"}, write={"sav"}, verifi={"check", "confirm", "ensur"})
    for word, head in lexicon.SAME_VERBS.items():
        others[stem(head)].add(stem(word))
    for participle, verb in lexicon.PARTICIPLES.items():
        others[stem(lexicon.SAME_VERBS.get(verb, verb))].add(participle)
    return others


def _squeezed(text: str) -> str:
    return text.lower().replace("-", "")
