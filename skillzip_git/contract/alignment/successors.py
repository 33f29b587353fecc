"""Deciding which new text each edited unit became."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from skillzip_git.contract.alignment.similar import Similar
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.words import Kind, Token, are_opposite, content
from skillzip_git.document.blocks import Span

Passages = dict[Unit, tuple[Unit, ...]]

_LIST_NOUNS = lexicon.words("fields keys items columns steps things below following")


def successors(
    old: Sequence[Unit], new: Sequence[Unit], taken: Mapping[Unit, Unit], gap: Callable[[int], Span]
) -> tuple[Passages, dict[str, Token]]:
    """Each old unit's passage, and the terms swapped throughout. `taken` maps new units to old ones that they prove."""
    if not old or not new:
        return {}, {}
    similar = Similar(new)
    found = _assign(old, similar, taken, gap, {})
    swaps = _swapped_terms(found, new)
    return (_assign(old, similar, taken, gap, swaps) if swaps else found), swaps


def _assign(
    old: Sequence[Unit],
    similar: Similar,
    taken: Mapping[Unit, Unit],
    gap: Callable[[int], Span],
    swaps: Mapping[str, Token],
) -> Passages:
    """Gives each new unit to the old one most like it. Others share it only if it holds their own words too."""
    wordings = {unit: _wording(unit, swaps) for unit in old}
    ranked = [(unit, found) for unit in old for found in similar.candidates(unit, wordings[unit], gap(unit.start))]
    owners = {new: unit.content for new, unit in taken.items()}
    passages: Passages = {}
    for unit, (_, passage) in sorted(ranked, key=lambda pair: -pair[1].score):
        if unit in passages:
            continue
        owned = owners.get(passage[0])
        if owned is not None:
            own = wordings[unit] - owned
            held = own & frozenset().union(*(new.content for new in passage))
            if not own or len(held) * 5 < len(own) * 3:
                continue
        passages[unit] = passage
        owners[passage[0]] = wordings[unit] | (owned or frozenset())
    return passages


def _wording(unit: Unit, swaps: Mapping[str, Token]) -> frozenset[str]:
    """Without the "fields" of "with these fields:", which a sentence that lists them has no need for."""
    tokens = [swaps.get(token.word, token) for token in unit.tokens]
    telling = (token for token in tokens if token.word not in _LIST_NOUNS)
    return (content(telling) if unit.text.endswith(":") else frozenset()) or content(tokens)


def _swapped_terms(found: Passages, new_units: Sequence[Unit]) -> dict[str, Token]:
    """Words that gave way to one other word in several places, and that the new text no longer uses."""
    votes: dict[str, Counter[Token]] = defaultdict(Counter)
    for old, (new, *_) in found.items():
        aligned = zip(old.tokens, new.tokens, strict=True) if len(old.tokens) == len(new.tokens) else ()
        for before, after in dict.fromkeys(aligned):
            if before.word != after.word and before.kind is not Kind.NUMBER and content([before]) and content([after]):
                votes[before.word][after._replace(text=after.word)] += 1
    still_used = {token.word for unit in new_units for token in unit.tokens} if votes else set()
    winners = {word: counts.most_common(1)[0] for word, counts in votes.items() if word not in still_used}
    return {word: token for word, (token, count) in winners.items() if count > 1 and not are_opposite(word, token.word)}
