"""What an author's edit did to a unit, where coverage cannot prove the two the same.

Each test looks for one way of dropping or turning around a requirement. An edit that trips none is a rewording.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skillzip_git.contract import lexicon
from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.classify import CODE_LAYOUT
from skillzip_git.contract.clauses import Clause, clauses_of
from skillzip_git.contract.frames import Role
from skillzip_git.contract.mood import Strength
from skillzip_git.contract.units import Form, Unit
from skillzip_git.contract.words import Kind, Token, are_opposite, content, sense


class Drift(NamedTuple):
    kind: ChangeKind
    detail: str = ""


class _Side:
    """One version of the wording, with what its scopes add."""

    def __init__(self, units: Sequence[Unit], swaps: Mapping[str, Token]) -> None:
        spelled = [[swaps.get(token.word, token) for token in unit.tokens] for unit in units]
        self.tokens = [token for tokens in spelled for token in tokens]
        self.clauses = [
            clause for unit, tokens in zip(units, spelled, strict=True) for clause in clauses_of(tokens, unit.frames)
        ]
        self.required = [clause for clause in self.clauses if not clause.aside and clause.content]
        self.content = content(self.tokens)
        self.words = [token.word for token in self.tokens if token.kind is not Kind.QUOTED]
        self.frames = [frame for unit in units for frame in unit.frames]


_DIRECTIONS = ("before", "after", "to", "from", "into", "over", "than", "then", "if", "with")
_LIST_JOINTS = (",", "and", "or", "/", "|", "、", "，", ";", "+")
_WORDY_CODE = lexicon.words("dot graphviz mermaid plantuml markdown md")
_LONGEST_COMPARED = 400


def drift(old: Unit, passage: Sequence[Unit], swaps: Mapping[str, Token]) -> Drift:
    """How `passage` differs from the unit that it replaces. `swaps` are terms replaced throughout."""
    if old.form in (Form.CODE_LINE, Form.KEY) or len(old.tokens) > _LONGEST_COMPARED * 10:
        return _token_drift(old, passage, swaps)
    before, after = _Side([old], swaps), _Side(passage, {})
    old_names = {frame.name for frame in before.frames}
    # Words may move between a sentence and the heading or lead-in over it.
    around = frozenset().union(
        *(frame.content for frame in after.frames if frame.name not in old_names or frame.role is Role.GUARD)
    )
    missing, added = before.content - after.content - around, after.content - before.content
    tests = (
        _reversal(before, after),
        _weakening(before, after),
        _lost_guard(before, after, around),
        _lost_detail(before, after, missing, added),
    )
    if loss := next((found for test in tests for found in test), None):
        return loss
    old_guards = [clause for clause in before.clauses if clause.guard]
    if sum(bool(clause.guard) for clause in after.clauses) > len(old_guards):
        guard = next(
            (clause for clause in after.clauses if clause.guard and not clause.content <= before.content), None
        )
        if guard and not guard.content <= frozenset().union(*(frame.content for frame in before.frames)):
            return Drift(ChangeKind.NARROWED, f"now only {_quote(guard.tokens)}")
    gone = [
        token for token in before.tokens if token.kind in (Kind.LITERAL, Kind.NUMBER) and token.word not in after.words
    ]
    if gone or (len(missing) == len(added) == 1):
        return Drift(ChangeKind.EDITED)
    return Drift(ChangeKind.REFINED if added and not missing else ChangeKind.REWORDED)


def _token_drift(old: Unit, passage: Sequence[Unit], swaps: Mapping[str, Token]) -> Drift:
    before = dict.fromkeys(swaps.get(token.word, token).text for token in old.tokens if token.kind is not Kind.SYMBOL)
    after = dict.fromkeys(token.text for unit in passage for token in unit.tokens if token.kind is not Kind.SYMBOL)
    missing = [text for text in before if text not in after and text not in CODE_LAYOUT]
    added = [text for text in after if text not in before]
    flags, new_flags = ([text for text in texts if text.startswith("-")] for texts in (missing, added))
    # In a diagram or a text template, a word less is a shorter label.
    is_label = old.block.info in _WORDY_CODE and len(missing) == 1 and missing[0].isalpha() and len(before) > 4
    if (
        len(flags) > len(new_flags)
        or (missing and not added and not is_label)
        or (old.form is Form.KEY and len(missing) > len(added))
    ):
        return Drift(ChangeKind.DROPPED, "drops " + ", ".join(f"`{text}`" for text in (flags or missing)[:4]))
    return Drift(ChangeKind.EDITED if missing else ChangeKind.REFINED if added else ChangeKind.REWORDED)


def _counterparts(clause: Clause, side: _Side) -> list[Clause]:
    """The clauses that say most of what this one does."""
    shares = [(len(clause.content & other.content), other) for other in side.clauses[:_LONGEST_COMPARED]]
    best = max((share for share, _ in shares), default=0)
    return [other for share, other in shares if share == best] if best * 5 >= len(clause.content) * 3 else []


def _reversal(before: _Side, after: _Side) -> Iterator[Drift]:
    opposites = _opposite_words(before, after)
    if ("unless" in before.words) != ("unless" in after.words) and ("only" in before.words) != ("only" in after.words):
        # "Never X unless Y" and "X only if Y" differ in every clause's polarity, and say the same.
        return
    for clause in before.required[:_LONGEST_COMPARED]:
        counterparts = _counterparts(clause, after)
        words = {token.word for token in clause.tokens}
        turned = next(
            (
                (old, new)
                for old, new in opposites
                if old in words
                and any(new == token.word for other in counterparts or after.clauses for token in other.tokens)
            ),
            None,
        )
        flipped = (
            clause.negated is not None
            and bool(counterparts)
            and all(other.negated is (not clause.negated) for other in counterparts)
        )
        # The other clause may be the counterpart of a neighbour, as in "use A, never B".
        flipped = flipped and not any(
            rival.negated is other.negated and len(rival.content & other.content) >= len(clause.content & other.content)
            for other in counterparts
            for rival in before.clauses
            if rival is not clause
        )
        # "Even if X is the same" and "even without changes to X" differ in more than polarity.
        reworded = all(clause.content - other.content and other.content - clause.content for other in counterparts)
        flipped = flipped and not (reworded and (clause.guard or not clause.strength))
        if turned and set(turned) == {"before", "after"} and _swapped(before, after, *turned):
            continue
        if (
            turned
            and not flipped
            and (counterparts or len(clause.content) < 3)
            and all(other.negated is clause.negated for other in counterparts)
        ):
            yield Drift(ChangeKind.REVERSED, f"“{turned[0]}” became “{turned[1]}”")
        elif flipped and not turned and (len(clause.content) > 1 or len(before.required) < 3):
            yield Drift(
                ChangeKind.REVERSED,
                "no longer forbidden" if clause.negated and not clause.guard else "now says the opposite",
            )
    main = next((clause for clause in before.required if not clause.guard), None)
    if (
        main
        and main.negated
        and main.strength
        and not opposites
        and all(clause.negated is False for clause in after.clauses)
        and not {"skip", "omit", "exclude"} & (set(after.words) - set(before.words))
    ):
        yield Drift(ChangeKind.REVERSED, "no longer forbidden")
    for pivot in _DIRECTIONS:
        if _swapped(before, after, pivot, pivot):
            yield Drift(
                ChangeKind.REORDERED if pivot in ("before", "after", "then") else ChangeKind.REVERSED,
                f"the two sides of “{pivot}” changed places",
            )
    if before.content == after.content and len(before.words) == len(after.words):
        for old, new in zip(before.words, after.words, strict=True):
            if {old, new} == {"and", "or"} and main and not main.negated:
                yield Drift(ChangeKind.WEAKENED if new == "or" else ChangeKind.REVERSED, f"“{old}” became “{new}”")
    verb, new_verb = _main_verb(before), _main_verb(after)
    actions = {sense(action) for action in lexicon.DISTINCT_ACTIONS}
    if (
        verb
        and new_verb
        and before.content - after.content == {sense(verb)}
        and after.content - before.content == {sense(new_verb)}
        and {sense(verb), sense(new_verb)} <= actions
        and not opposites
    ):
        yield Drift(ChangeKind.REMOVED, f"“{verb}” became “{new_verb}”")


def _main_verb(side: _Side) -> str:
    clause = next((clause for clause in side.required if not clause.guard and clause.strength), None)
    return (
        next((token.word for token in clause.tokens if token.word not in lexicon.FUNCTION_WORDS), "") if clause else ""
    )


def _opposite_words(before: _Side, after: _Side) -> list[tuple[str, str]]:
    gone, fresh = (
        [word for word in dict.fromkeys(one.words) if one.words.count(word) > other.words.count(word)]
        for one, other in ((before, after), (after, before))
    )
    return [(old, new) for old in gone[:40] for new in fresh[:40] if are_opposite(old, new)]


def _swapped(before: _Side, after: _Side, pivot: str, new_pivot: str) -> bool:
    """Whether what stood left of a directional word now stands right of it, and the other way round."""
    if (
        before.words.count(pivot) != 1
        or after.words.count(new_pivot) != 1
        or len(before.content ^ after.content) * 3 > len(before.content)
    ):
        return False
    (left, right), (new_left, new_right) = _sides(before, pivot), _sides(after, new_pivot)
    return bool((left - right) & (new_right - new_left)) and bool((right - left) & (new_left - new_right))


def _sides(side: _Side, pivot: str) -> tuple[frozenset[str], frozenset[str]]:
    at = next(at for at, token in enumerate(side.tokens) if token.word == pivot and token.kind is not Kind.QUOTED)
    home = next(
        (clause for clause in side.clauses if any(token.word == pivot for token in clause.tokens)), side.clauses[0]
    )
    if home.guard == pivot or (home is side.clauses[0] and at == 0):
        # A clause that opens with the word may stand before or after the one it qualifies.
        return frozenset().union(*(clause.content for clause in side.clauses if clause is not home)), home.content
    if pivot == "then":
        return content(side.tokens[:at]), content(side.tokens[at:])
    at = [token.word for token in home.tokens].index(pivot)
    return content(home.tokens[:at]), content(home.tokens[at:])


def _weakening(before: _Side, after: _Side) -> Iterator[Drift]:
    hedges = [clause for clause in after.clauses if Strength.NONE < clause.strength < Strength.MUST]
    old_floor = min((clause.strength for clause in before.clauses if clause.strength), default=Strength.NONE)
    for clause in before.required[:_LONGEST_COMPARED] if hedges else ():
        # "If possible" says nothing of its own, so it softens the clauses around it.
        counterparts = _counterparts(clause, after) or (after.required if len(before.required) == 1 else [])
        strength = max((other.strength for other in counterparts), default=Strength.NONE)
        loose = [
            hedge
            for hedge in hedges
            if len(hedge.tokens) < 5
            and len(hedge.content) < 3
            and hedge.strength < old_floor
            and not hedge.content & before.content
        ]
        weakest = min([strength, *(hedge.strength for hedge in loose)])
        if counterparts and Strength.NONE < weakest < clause.strength and not clause.guard:
            yield Drift(ChangeKind.WEAKENED, f"{clause.strength.name.lower()} became {weakest.name.lower()}")
    old, new = set(before.words), set(after.words)
    close = len(before.content - after.content) <= 1
    if (
        close
        and (old - new) & lexicon.UNIVERSALS
        and not new & lexicon.UNIVERSALS
        and (partial := (new - old) & lexicon.PARTIALS)
    ):
        yield Drift(ChangeKind.WEAKENED, f"now only “{min(partial)}”")
    limits = {"only", "exactly", "solely", "exclusively", "just", "nothing", "unless", "alone", "except"}
    if close and (lost := (old - new) & {"only", "exactly"}) and not (new - old) & (limits | lexicon.NEGATORS):
        yield Drift(ChangeKind.WEAKENED, f"drops “{min(lost)}”")


def _lost_guard(before: _Side, after: _Side, around: frozenset[str]) -> Iterator[Drift]:
    guards = [clause for clause in after.clauses if clause.guard]
    for clause in before.required:
        if not clause.guard or Strength.NONE < clause.strength < Strength.MUST:
            continue
        rest = frozenset().union(*(other.content for other in before.clauses if other is not clause))
        own = clause.content - rest or clause.content
        kept = own & (after.content | around)
        if len(kept) * 2 > len(own) or (len(kept) * 2 == len(own) and len(own) > 2):
            # The words may all be there and no longer be a condition: "ask and delete" for "if confirmed, delete".
            continue
        if any(other.guard == clause.guard and _shape(other) == _shape(clause) for other in guards):
            continue
        if len(clause.content) > 3 and any(
            other.guard == clause.guard and other.content & clause.content for other in guards
        ):
            continue
        if not any(other.content - before.content for other in guards):
            if not (kept and after.content - before.content):
                yield Drift(ChangeKind.DROPPED, f"drops the condition {_quote(clause.tokens)}")
        else:
            yield Drift(ChangeKind.RESCOPED, f"no longer applies {_quote(clause.tokens)}")


def _shape(clause: Clause) -> list[str]:
    """The clause's words with its values blanked, so that "after 14 days" and "after 3 weeks" are one condition."""
    is_value = [
        token.kind in (Kind.LITERAL, Kind.NUMBER) or token.word in lexicon.NUMBER_WORDS for token in clause.tokens
    ]
    return [
        "" if is_value[at] or (at and clause.tokens[at - 1].kind is Kind.NUMBER) else token.word
        for at, token in enumerate(clause.tokens)
    ]


def _lost_detail(before: _Side, after: _Side, missing: frozenset[str], added: frozenset[str]) -> Iterator[Drift]:
    exact = (Kind.LITERAL, Kind.NUMBER)
    explained = [clause for clause in before.clauses if clause.aside and not _is_bracketed_value(clause)]
    values = dict.fromkeys(
        token
        for clause in before.clauses
        if not any(clause is other for other in explained)
        for token in clause.tokens
        if token.kind in exact
    )
    gone = [token for token in values if token.word not in after.words and content([token]) & missing]
    fresh = [
        token
        for token in after.tokens
        if (token.kind in exact or token.word in lexicon.NUMBER_WORDS) and token.word not in before.words
    ]
    for token in gone:
        parts = token.text.split()
        for other in fresh:
            kept = other.text.split()
            cut = [part for part in parts if part not in kept]
            flags, new_flags = (
                sum(part[0] == "-" for part in cut),
                sum(part[0] == "-" and part not in parts for part in kept),
            )
            if kept[:1] == parts[:1] and (set(kept) < set(parts) or flags > new_flags):
                yield Drift(ChangeKind.DROPPED, f"drops `{' '.join(cut)}`")
    renamed = [token for token in gone if added and token.text.isalnum() and token.text[0].isupper()]
    if len(gone) - len(renamed) > len(set(fresh)):
        yield Drift(ChangeKind.DROPPED, "drops " + ", ".join(f"`{token.text}`" for token in gone[:4]))
    lost = missing & content(
        token for clause in before.required for token in clause.tokens if token.word not in lexicon.FILLERS
    )
    items = [item for clause in before.required for item in _listed(clause.tokens)]
    vanished = [item for item in items if len(content(item) & lost) * 4 >= len(content(item)) * 3]
    new_items = [
        item
        for clause in after.clauses
        for item in _listed(clause.tokens)
        if len(content(item) & added) * 2 >= len(content(item))
    ]
    fewer_joints = sum(word in _LIST_JOINTS for word in after.words) < sum(
        word in _LIST_JOINTS for word in before.words
    )
    if (
        len(items) > 1
        and len(vanished) > len(new_items)
        and len(lost) > len(added)
        and (fewer_joints or len(lost) > 1 or "|" in before.words)
    ):
        yield Drift(ChangeKind.DROPPED, f"drops {_quote(sorted(vanished, key=len)[-1])}")
    elif lost and not added and (len(lost) > (1 if min(lost).isascii() else 3) or (fewer_joints and len(items) > 1)):
        yield Drift(ChangeKind.DROPPED, f"drops {_quote(token for token in before.tokens if content([token]) & lost)}")


def _is_bracketed_value(clause: Clause) -> bool:
    """ "(max 3)" sets a limit, where "(see `notes.md`)" and "(e.g. `a.txt`)" explain."""
    return clause.tokens[0].word in ("max", "min", "at", "default", "up", "limit", "timeout")


def _listed(tokens: Sequence[Token]) -> Iterator[Sequence[Token]]:
    start = 0
    for at in [*(at for at, token in enumerate(tokens) if token.word in _LIST_JOINTS), len(tokens)]:
        if content(tokens[start:at]):
            yield tokens[start:at]
        start = at + 1


def _quote(tokens: Iterable[Token]) -> str:
    text = "".join(token.text if token.kind is Kind.GLYPH else f" {token.text}" for token in tokens).strip()
    return f"“{text[:77] + '...' if len(text) > 80 else text}”"
