"""What an author's edit did to a unit, where coverage cannot prove the two the same.

Each test looks for one way of dropping or turning around a requirement. An edit that trips none is a rewording.
"""

from collections.abc import Mapping, Sequence
from itertools import chain

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.edits.omission import (
    corrected,
    folded_into_ranges,
    lost_consent,
    lost_from_brackets,
    lost_from_guard_lists,
    lost_guards,
    lost_items,
    lost_values,
    token_drift,
)
from skillzip_git.contract.edits.reversal import reversals
from skillzip_git.contract.edits.sides import Drift, Side, quote
from skillzip_git.contract.edits.tweaks import tweaks
from skillzip_git.contract.edits.weakening import weakenings
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.clauses import inherited_sign
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.language.words import Kind, Token, content

__all__ = ["Drift", "drift"]

# No real sentence is this long, and reading one by clauses would take quadratic time.
_LONGEST_SENTENCE = 1000


def drift(
    old: Unit, passage: Sequence[Unit], swaps: Mapping[str, Token], nearby: frozenset[str] = frozenset()
) -> Drift:
    """How `passage` differs from the unit that it replaces.

    `swaps` are terms replaced throughout, and `nearby` is what the new sentences beside the passage are about.
    """
    if old.form in (Form.CODE_LINE, Form.KEY) or max(len(unit.tokens) for unit in (old, *passage)) > _LONGEST_SENTENCE:
        return token_drift(old, passage, swaps, nearby if len(passage) > 1 else frozenset())
    # Under "Common mistakes" an entry's polarity is unknown. If it stays there, its own words are what changed.
    signs = {inherited_sign(unit.frames) for unit in (old, *passage)}
    inherits = len(signs) > 1 or signs.pop()[0] is not None
    before, after = Side([old], swaps, inherits), Side(passage, {}, inherits)
    # Words may move between a sentence and the heading or lead-in over it.
    old_names = {frame.name for frame in before.frames}
    over = (frame for frame in after.frames if frame.name not in old_names or frame.role is Role.GUARD)
    around = content(token for frame in over for token in frame.tokens)
    missing = before.content - after.content - around - folded_into_ranges(before, after)
    missing -= corrected(before, after, missing)
    fresh_scopes = content(token for frame in after.frames if frame.name not in old_names for token in frame.tokens)
    losses = chain(
        tweaks(before, after, fresh_scopes),
        reversals(before, after),
        weakenings(before, after),
        lost_guards(before, after, around),
        lost_consent(before, after, around),
        lost_from_guard_lists(before, after, missing),
        lost_values(before, after, missing - nearby),
        lost_items(before, after, missing - nearby),
        lost_from_brackets(before, after, missing - nearby),
    )
    return next(losses, None) or _narrowing(before, after) or Drift(_kind_of_edit(before, after, missing))


def _narrowing(before: Side, after: Side) -> Drift | None:
    known = before.content | content(token for frame in before.frames for token in frame.tokens)
    added = [guard for guard in after.guards if not guard.content <= known]
    if added and len(after.guards) > len(before.guards):
        return Drift(ChangeKind.NARROWED, f"adds the condition {quote(added[0].tokens)}")
    return None


def _kind_of_edit(before: Side, after: Side, missing: frozenset[str]) -> ChangeKind:
    added = after.content - before.content
    values = (token.word for token in before.tokens if token.kind in (Kind.LITERAL, Kind.NUMBER))
    same_frame = len(before.words) == len(after.words) and len(missing) == len(added) == 1
    if same_frame or not after.vocabulary.issuperset(values):
        return ChangeKind.EDITED
    return ChangeKind.REFINED if added and not missing else ChangeKind.REWORDED
