"""What it means that a unit now stands under other headings."""

import re
from collections.abc import Callable, Sequence

from skillzip_git.contract.changes import ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.language.mood import is_directive
from skillzip_git.contract.language.words import are_opposite, is_english
from skillzip_git.document.blocks import Block
from skillzip_git.document.scopes import ScopeKind

# Polarity and modality are judged with the wording, where "Never: X" and "Never X" are one thing.
_PLACES = (Role.BRANCH, Role.GUARD, Role.VOID, Role.EXAMPLE, Role.BACKGROUND)
_TITLES = (ScopeKind.HEADING, ScopeKind.LABEL)
_TIMES = {
    "before": r"(?:prerequisites?|prep(?:aration|are)?|preflight|pre\w+ check\w*|set ?up|getting started)\b",
    "after": r"(?:afterwards|post\w+ (?:check\w*|steps)|follow ?up|wrap(?:ping)? ?up|clean ?up|next steps)\b",
}


class Rescoping:
    def __init__(self, old: Contract, new: Contract) -> None:
        self._old, self._new = old, new
        self._mentions_lost: dict[str, int] = {}

    def judge(self, old: Unit, new: Unit, stayed: Callable[[], bool]) -> Drift | None:
        """None if the scope is the same. `stayed` tells whether the unit kept its place among its neighbours."""
        if old.path == new.path:
            return None
        left, entered = _only_in(self._old, old, new), _only_in(self._new, new, old)
        if void := next((frame for frame in entered if frame.role is Role.VOID), None):
            return Drift(ChangeKind.REVERSED, f"now under {quoted_title(void)}")
        if (
            new.type is UnitType.EVIDENCE
            and (shown := [frame for frame in entered if frame.role in (Role.EXAMPLE, Role.BACKGROUND)])
            and not (self._is_fresh(shown[0]) and stayed() and not any(map(self._is_gone, old.frames)))
        ):
            return Drift(ChangeKind.RESCOPED, f"now only illustrates, under {quoted_title(shown[0])}")
        if _keeps_own_heading(old, new, left) and all(frame.role is not Role.GUARD for frame in left) and stayed():
            # Its section stayed where it was, and the heading levels around it changed.
            return (
                Drift(ChangeKind.NARROWED, f"now under {quoted_title(entered[0])}")
                if entered and not left
                else Drift(ChangeKind.MOVED)
            )
        if not all(map(self._is_gone, left)) and not all(map(self._is_fresh, entered)):
            return self._rescoped(left, entered)
        left = [frame for frame in left if frame.role in (Role.BRANCH, Role.GUARD)]
        entered = [frame for frame in entered if frame.role in _PLACES]
        if not left and not entered:
            return Drift(ChangeKind.MOVED)
        if not all(map(self._is_fresh, entered)):
            return self._rescoped(left, entered)
        if not all(map(self._is_gone, left)) or not left:
            under_parent = (
                entered
                and not left
                and any(
                    frame.role is Role.GUARD
                    or (frame.scope.parent is not None and frame.scope.parent.parent is not None and len(old.path) > 0)
                    for frame in entered
                )
            )
            renamed = any(map(self._is_gone, old.frames))
            if entered and (stayed() or under_parent or (renamed and not left)):
                return Drift(ChangeKind.NARROWED, f"now under {quoted_title(entered[-1])}")
            return self._rescoped(left, entered)
        return self._renamed(left, entered, new)

    def as_title(self, unit: Unit) -> Block | None:
        """The heading or label that a parent item became."""
        opened = self._old.frame_opened_by(unit.block) if len(self._old.units_of(unit.block)) == 1 else None
        if opened is None:
            return None
        was, now = (
            [frame.scope.opener for frame in contract.frames_named(opened.name) if frame.scope.kind in _TITLES]
            for contract in (self._old, self._new)
        )
        return now[-1] if len(now) > len(was) else None

    def _renamed(self, left: Sequence[Frame], entered: Sequence[Frame], new: Unit) -> Drift:
        old_words, new_words = (
            {token.word for frame in frames for token in frame.tokens} for frames in (left, entered)
        )
        turned = any(are_opposite(old, fresh) for old in old_words - new_words for fresh in new_words - old_words)
        negated = ("not" in old_words) != ("not" in new_words) and len(old_words ^ new_words) < 3
        if entered and (turned or negated):
            return Drift(ChangeKind.REVERSED, f"{quoted_title(left[-1])} became {quoted_title(entered[-1])}")
        if entered and self._names_another_case(old_words - new_words, new_words - old_words):
            return self._rescoped(left, entered)
        shown = [frame for frame in entered if frame.role is Role.EXAMPLE]
        if shown and not any(frame.content & shown[0].content for frame in left):
            return Drift(ChangeKind.RESCOPED, f"now only illustrates, under {quoted_title(shown[0])}")
        for frame in left:
            carried = any(frame.content & other.content or _names_the_same_time(frame, other) for other in entered)
            # A lead-in that gives an order of its own answers for itself, as a unit.
            is_order = frame.scope.kind is not ScopeKind.HEADING and is_directive(frame.tokens)
            if frame.role is Role.GUARD and not carried and not is_order:
                return Drift(ChangeKind.DROPPED, f"no longer under {quoted_title(frame)}")
        if not any(map(self._is_fresh, new.frames)) and any(map(self._has_surviving_sibling, left)):
            return self._rescoped(left, entered)
        return Drift(ChangeKind.MOVED, "its heading changed")

    def _names_another_case(self, gone: set[str], fresh: set[str]) -> bool:
        """As when "Windows" became "Linux" in the title alone. Swapped throughout, it is a change of term."""
        gone, fresh = ({word.lower() for word in words} for words in (gone, fresh))
        replaced = {word for cases in lexicon.RIVAL_CASES if cases & fresh for word in cases & gone}
        # Every unit under the title asks, and each count reads both documents.
        for word in replaced - self._mentions_lost.keys():
            was, now = (contract.document.text.lower().count(word) for contract in (self._old, self._new))
            self._mentions_lost[word] = was - now
        return any(self._mentions_lost[word] == 1 for word in replaced)

    @staticmethod
    def _rescoped(left: Sequence[Frame], entered: Sequence[Frame]) -> Drift:
        origin, target = (quoted_title(frames[0]) if frames else "the enclosing scope" for frames in (left, entered))
        return Drift(ChangeKind.RESCOPED, f"moved from {origin} to {target}")

    def _has_surviving_sibling(self, frame: Frame) -> bool:
        siblings = (
            other
            for other in self._old.all_frames
            if other.scope.parent is frame.scope.parent and other.scope.kind is frame.scope.kind
        )
        # A first-level heading is a part of the file, and a label a part of a section; neither is a case.
        is_part = frame.scope.kind is ScopeKind.LABEL or (frame.scope.opener and frame.scope.opener.level == 1)
        is_case = frame.topic is Topic.NONE and not is_part
        return is_case and any(other.role is Role.BRANCH and not self._is_gone(other) for other in siblings)

    def _is_gone(self, frame: Frame) -> bool:
        return len(self._new.frames_named(frame.name)) < len(self._old.frames_named(frame.name))

    def _is_fresh(self, frame: Frame) -> bool:
        return len(self._new.frames_named(frame.name)) > len(self._old.frames_named(frame.name))


def _names_the_same_time(guard: Frame, other: Frame) -> bool:
    pattern = _TIMES.get(guard.name.partition(" ")[0])
    return pattern is not None and re.match(pattern, other.name) is not None


def only_introduces(contract: Contract, unit: Unit) -> bool:
    """A lead-in that orders nothing is a scope, and what stood under it answers for its going."""
    opened = contract.frame_opened_by(unit.block)
    if opened is None or not (opened.scope.kind is ScopeKind.LABEL or unit.text.rstrip("*_").endswith(":")):
        return False
    orders = bool(unit.content) and is_directive(unit.tokens)
    return unit.type is not UnitType.STEP and is_english(unit.tokens) and not orders


def _only_in(contract: Contract, unit: Unit, other: Unit) -> list[Frame]:
    """The frames over `unit` that neither stand over `other` nor are spelled out in it."""
    names = {frame.name for frame in other.frames}
    return [
        frame
        for frame in unit.frames
        if frame.role in (*_PLACES, Role.INTRO)
        and frame.name not in names
        and not _is_spelled_out(frame, unit, other)
        and _surely_reaches(contract, frame, unit)
    ]


def _is_spelled_out(frame: Frame, unit: Unit, other: Unit) -> bool:
    words = frame.content - unit.content
    return bool(words) and len(words & other.content) * 5 >= len(words) * 3


def _surely_reaches(contract: Contract, frame: Frame, unit: Unit) -> bool:
    """Nothing marks where a bold label ends, except that another label surely ends it."""
    if frame.scope.kind is not ScopeKind.LABEL or frame.scope.opener is None:
        return True
    document = contract.document
    first, last = document.index_at(frame.scope.opener.start) + 2, document.index_at(unit.start)
    return not any(
        block.item is None and block.text.startswith("**")
        for block in document.blocks[first : min(last + 1, first + 20)]
    )


def _keeps_own_heading(old: Unit, new: Unit, left: Sequence[Frame]) -> bool:
    own = [
        next(
            (
                frame.name
                for frame in reversed(unit.frames)
                if frame.scope.kind is ScopeKind.HEADING and frame.role is not Role.NEUTRAL
            ),
            None,
        )
        for unit in (old, new)
    ]
    return (
        own[0] is not None
        and own[0] == own[1]
        and all(frame.scope.kind is ScopeKind.HEADING for frame in left)
        and old.path[-1:] == new.path[-1:]
    )


def quoted_title(frame: Frame) -> str:
    title = " ".join(frame.scope.title.replace("*", "").split())
    return f"“{title[:57] + '...' if len(title) > 60 else title}”"
