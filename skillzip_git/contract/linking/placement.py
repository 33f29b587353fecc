"""Whether a unit that moved to another file still applies when it did before."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from skillzip_git.contract.alignment.rescoping import quoted_title as title
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift, drift
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.mood import Strength, stated_strength
from skillzip_git.contract.language.words import Kind, content, is_english, tokenize
from skillzip_git.contract.linking.tree import MAIN, Route, Tree

_CASES = (Role.BRANCH, Role.GUARD)
_SIGNS = (Role.NEGATIVE, Role.OPTIONAL)
_SHOWING = (Role.EXAMPLE, Role.BACKGROUND)
# A heading over a list of links is no case of its own.
_LINK_LIST = re.compile(
    r"(?:\w+ ){0,2}(?:references?|resources|reading|reading guide|links|materials?|documentation|docs|guides|skills)"
    r"|(?:reference|supporting|linked|related|bundled) files|see also|参 考.*"
)
_SAYS_WHEN = lexicon.CONDITIONS | lexicon.words("for to on in during about covers")
_PATH = re.compile(r"\.(?:md|markdown|mdx|mdc)\b", re.I)
_LINKING = re.compile(r"\]\(|\]: |\b(?:href|src)=")
_DEMAND = re.compile("必须|必須|禁止|不要|不得|必ず|반드시|금지|asla|zorunlu")


class Site(NamedTuple):
    """A unit, and the file that it stands in."""

    file: str
    unit: Unit


def wording(unit: Unit) -> str:
    """The unit's spelling without the folders in its links, which have to change when it moves."""
    if not _LINKING.search(unit.text):
        return unit.spelling
    return re.sub(r"(?<!\S)(?!\S*://)(?:\S*(?=#)|\S*/)|(?<= )\. \. / ", "", unit.spelling)


def is_global_demand(unit: Unit) -> bool:
    """A "must" or "never" that holds whatever the task is."""
    roles = {frame.role for frame in unit.frames}
    if unit.type is UnitType.EVIDENCE or not roles <= {Role.NEUTRAL, Role.INTRO, Role.NEGATIVE}:
        return False
    strengths = [stated_strength(tokens) for tokens in (unit.tokens, *(frame.tokens for frame in unit.frames))]
    is_banned = Role.NEGATIVE in roles and unit.form is Form.SENTENCE
    return is_banned or Strength.MUST in strengths or bool(_DEMAND.search(unit.text))


def judge_move(
    trees: tuple[Tree, Tree], old: Site, new: Site, gap: tuple[int, int], rest: Sequence[Unit] = ()
) -> Drift:
    """`gap` is where the unit used to stand, in its file's new text. `rest` is what else it was split into."""
    if old.unit.type is UnitType.EVIDENCE:
        return Drift(ChangeKind.MOVED)
    drifts = []
    for route in trees[1].routes(new.file):
        for old_route in trees[0].routes(old.file)[:3] or [()]:
            stayed = old.file == MAIN and bool(route) and gap[0] <= route[0].start <= gap[1]
            move = _Move(trees, old, old_route, new, route)
            said, placed = move.wording(rest), move.scope(stayed)
            drifts.append(said if said.kind in LOSS_KINDS else placed or said)
            if drifts[-1].kind is ChangeKind.MOVED:
                return drifts[-1]
    unread = Drift(ChangeKind.RESCOPED, "nothing in the skill says to read it there")
    return min(drifts, key=lambda each: each.kind in LOSS_KINDS, default=unread)


class _Move:
    def __init__(self, trees: tuple[Tree, Tree], old: Site, old_route: Route, new: Site, route: Route) -> None:
        self.before, self.after = trees
        self.old, self.old_route, self.new, self.route = old, old_route, new, route
        self.signposts = _frames_over(route)
        self.old_frames = (*_frames_over(old_route), *old.unit.frames)
        self.new_frames = (*self.signposts, *new.unit.frames)
        self.cases = [frame for frame in self.old_frames if frame.role in _CASES]

    def wording(self, rest: Sequence[Unit]) -> Drift:
        old, new = self.old.unit, self.new.unit
        if Strength.MAY in _strengths(self.route) - _strengths(self.old_route) and Strength.MUST in _strengths([old]):
            return Drift(ChangeKind.WEAKENED, "reading it is only optional")
        old_signs, new_signs = (
            {frame.role: frame for frame in frames if frame.role in _SIGNS}
            for frames in (self.old_frames, self.new_frames)
        )
        if wording(old) == wording(new) and old_signs.keys() == new_signs.keys():
            return Drift(ChangeKind.MOVED)
        passage = [_under(unit, new_signs.values()) for unit in sorted((new, *rest), key=lambda unit: unit.start)]
        return drift(_under(old, old_signs.values()), passage, {})

    def scope(self, stayed: bool) -> Drift | None:
        old, new = self.old.unit, self.new.unit
        is_on_demand = self.new.file != MAIN and not self.after.is_imported(self.new.file)
        was_loaded = self.old.file == MAIN or self.before.is_imported(self.old.file)
        if was_loaded and is_on_demand and is_global_demand(old) and not self._repeats_guard():
            return Drift(ChangeKind.RESCOPED, "it held for every task, but a linked file loads only on demand")
        old_names = {frame.name for frame in self.old_frames}
        old_words = _content(self.old_frames) | _said(self.old_route)
        entered = [frame for frame in self.new_frames if frame.name not in old_names and frame.role is not Role.NEUTRAL]
        for frame in entered:
            if frame.role is Role.VOID:
                return Drift(ChangeKind.REVERSED, f"now under {title(frame)}")
            if frame.role in _SHOWING and new.type is UnitType.EVIDENCE and frame in new.frames:
                return Drift(ChangeKind.RESCOPED, f"now only illustrates, under {title(frame)}")
        entered = [frame for frame in entered if frame.role in _CASES]
        for frame in entered:
            is_other_case = any(self.before.contract(file).frames_named(frame.name) for file in {MAIN, self.old.file})
            # A line that replaces a whole section falls under the heading above it.
            runs_on = stayed and frame in self.signposts and self._is_named_by_route()
            if is_other_case and not runs_on:
                return Drift(ChangeKind.RESCOPED, f"moved under {title(frame)}")
        if was_loaded and is_on_demand and self.cases and not self._is_signposted():
            return Drift(ChangeKind.RESCOPED, f"the skill does not say to read it for {title(self.cases[-1])}")
        if lost := self._lost_case(is_renamed=bool(entered)):
            kind = ChangeKind.DROPPED if lost.role is Role.GUARD else ChangeKind.RESCOPED
            return Drift(kind, f"no longer under {title(lost)}")
        unrelated = [frame for frame in entered if frame.content.isdisjoint(old_words) and frame in new.frames]
        return Drift(ChangeKind.NARROWED, f"now under {title(unrelated[-1])}") if unrelated else None

    def _repeats_guard(self) -> bool:
        guard = content(tokenize(" ".join(self.old.unit.statement.guard)))
        stated = _said(self.route) | _content(self.signposts)
        return self.old.unit.statement.guard_is_case and bool(guard) and len(guard & stated) * 2 > len(guard)

    def _is_signposted(self) -> bool:
        names = {frame.name for frame in self.signposts if frame.role is not Role.NEUTRAL}
        if any(frame.name in names for frame in self.old_frames) or self._names(self.cases, _content(self.signposts)):
            return True
        pointer = self.route[0]
        is_order = pointer.tokens[0].word in ("read", "follow", "load", "always", "first")
        return self._is_named_by_route() or (is_order and not pointer.path and not _says_when(pointer))

    def _is_named_by_route(self) -> bool:
        return any(map(_says_when, self.route)) and self._names(self.cases, _said(self.route))

    def _lost_case(self, is_renamed: bool) -> Frame | None:
        names = {frame.name for frame in self.new_frames}
        file_name = content(tokenize(re.sub(r"[\W_]+", " ", self.new.file.rpartition(".")[0])))
        words = _content(self.new_frames) | _said(self.route) | file_name
        words |= self.new.unit.content - self.old.unit.content
        lost = [frame for frame in self.cases if frame.name not in names and not self._names([frame], words)]
        # A heading over the case that is named is implied by it.
        innermost = [frame for frame in lost if frame is self.cases[-1] and not is_renamed]
        return next((frame for frame in lost if frame.role is Role.GUARD), innermost[0] if innermost else None)

    def _names(self, frames: Sequence[Frame], words: frozenset[str]) -> bool:
        """Whether the words tell one of the frames from its siblings, as "PDF" does and "files" does not."""
        shared = _shared_words(self.before.contract(MAIN)), _shared_words(self.before.contract(self.old.file))
        for frame in frames:
            common = frozenset().union(*(each.get(frame.scope.parent, ()) for each in shared))
            telling = frame.content - common or frame.content
            found = len(telling & words)
            if found and (found * 2 >= len(telling) or is_english(frame.tokens)):
                return True
        return False


@lru_cache(maxsize=4)
def _shared_words(contract: Contract) -> dict[object, set[str]]:
    """For each scope, the words that several of the scopes directly in it have in their titles."""
    seen: dict[object, set[str]] = {}
    shared: dict[object, set[str]] = {}
    for frame in contract.all_frames:
        earlier = seen.setdefault(frame.scope.parent, set())
        if frame.role in _CASES:
            shared.setdefault(frame.scope.parent, set()).update(frame.content & earlier)
            earlier |= frame.content
    return shared


def _frames_over(route: Route) -> list[Frame]:
    return [frame for pointer in route for frame in pointer.frames if not _LINK_LIST.fullmatch(frame.name)]


def _content(frames: Iterable[Frame]) -> frozenset[str]:
    return frozenset().union(*(frame.content for frame in frames))


def _said(route: Route) -> frozenset[str]:
    """A file's name does not say when to read it."""
    tokens = (token for pointer in route for token in pointer.tokens)
    return content(token for token in tokens if token.kind is not Kind.LITERAL or not _PATH.search(token.text))


def _says_when(pointer: Unit) -> bool:
    words = {token.word for token in pointer.tokens}
    is_described = pointer.form is Form.ROW or not words.isdisjoint(":—–-")
    return is_described or not words.isdisjoint(_SAYS_WHEN) or not is_english(pointer.tokens)


def _strengths(units: Iterable[Unit]) -> set[Strength]:
    return {stated_strength(unit.tokens) for unit in units}


def _under(unit: Unit, signs: Iterable[Frame]) -> Unit:
    return replace(
        unit, given_type=unit.type, frames=(*(frame for frame in signs if frame not in unit.frames), *unit.frames)
    )
