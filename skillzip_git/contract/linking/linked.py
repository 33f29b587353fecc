"""The contract diff across a skill's files: what moved between them, and what went with a whole file."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from itertools import groupby

from skillzip_git.contract.alignment.align import Alignment
from skillzip_git.contract.alignment.diff import changes_of, in_files
from skillzip_git.contract.changes import LOSS_KINDS, Change, ChangeKind, UnitType
from skillzip_git.contract.edits.drift import Drift
from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.mood import is_directive
from skillzip_git.contract.language.words import Token, tokenize
from skillzip_git.contract.linking.links import broken_links
from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.contract.linking.moves import Move, Moves
from skillzip_git.contract.linking.placement import Site
from skillzip_git.contract.linking.tree import MAIN, Tree
from skillzip_git.contract.memory import Memory, Version

# The occasion before the first comma, and a remark in brackets at the end.
_ASIDES = re.compile(r"\A(?:when|if|for|before)\b[^,]*, | \(.*\)\W*\Z", re.I | re.S)
_CLAUSE_END = re.compile(r"[,;:] | (?:and|then|but|[-–—]) ")
# A clause that leads on, where any other would be a rule with a link in it.
_LEADS_ON = re.compile(
    r"\b(?:read|see|refer|consult|follow|load|open|skill|check \W|use \W|is in|are in|lives? in)\b|\A\W*[\[`]|\A\S+\Z",
    re.I,
)


def across_files(old: Version, new: Version, main: Alignment) -> tuple[dict[str, Alignment], list[Change]]:
    """Each changed file's alignment, less the units that moved between files, and the changes that those lack."""
    trees = before, after = Tree(old, new, main.old), Tree(new, old, main.new)
    alignments = {MAIN: main}
    for file in dict.fromkeys([*before.own, *after.texts]):
        was = before.texts.get(file, "") if is_own(file) else before.known.get(file) or ""
        if file != MAIN and was.splitlines() != after.texts.get(file, "").splitlines():
            alignments[file] = Alignment(
                before.contract(file) if file in before.texts else contract_of(was),
                after.contract(file) if file in after.texts else contract_of(""),
            )
    moves = Moves(trees, alignments).by_unit if any(each.matches for each in alignments.values()) else {}
    moves = {site: _held_back(move, old.memory, new.memory) for site, move in moves.items()}
    alignments = {file: alignment for file, alignment in alignments.items() if is_own(file)}
    heirs = {move.new: site for site, move in moves.items()}
    changes = [*_moved(trees, sorted(moves.values(), key=lambda move: (move.old.file, move.old.unit.start)))]
    changes += broken_links(trees, alignments, heirs)
    rest = {file: _without(file, alignment, moves, heirs) for file, alignment in alignments.items()}
    gone = [file for file in alignments if file not in after.texts]
    # A file that is gone answers for its own text, so a link to it from another such file is no second loss.
    _retire(rest, {site for site in _pointers(before, gone) if site.file in gone})
    for file in gone:
        is_whole = len(rest[file].matches) == len(alignments[file].matches)
        changes += _with_its_file(file, rest.pop(file), is_whole, after)
    lossy = {change.old.file for change in changes if change.is_loss and change.old}.intersection(gone)
    _retire(rest, _pointers(before, [*gone, *_taken_back(trees, main)]) - _pointers(before, lossy))
    return rest, changes


def _held_back(move: Move, old: Memory, new: Memory) -> Move:
    """The sidecar's locks and covers are about the skill's own text, so they would not follow it out."""
    unit = move.old.unit
    if move.old.file != MAIN or move.drift.kind in LOSS_KINDS:
        return move
    if any(lock.unit == unit.key and lock.origin == "user" and lock in new.locks for lock in old.locks):
        return move._replace(drift=Drift(ChangeKind.LOCKED, "it is locked"))
    if not unit.path and any(record.narrower and record.cover == unit.key for record in old.absorbed):
        return move._replace(drift=Drift(ChangeKind.RESCOPED, "it covers rules that were absorbed from other sections"))
    return move


def _moved(trees: tuple[Tree, Tree], moves: Sequence[Move]) -> Iterator[Change]:
    """What moved in one piece is one change. Each loss is its own, so that it can be picked by id."""

    def piece(move: Move) -> object:
        unit = move.old.unit
        alone = unit.block.start if move.drift.kind is ChangeKind.RESCOPED else unit.start
        together = move.drift.kind in (ChangeKind.MOVED, ChangeKind.NARROWED)
        return move.old.file, move.new.file, move.drift, unit.path[:1] if together else alone

    for _, members in groupby(moves, piece):
        run = list(members)
        old, new, drift = next((move for move in run if move.old.unit.type is not UnitType.EVIDENCE), run[0])
        before = trees[0].contract(old.file).excerpt([move.old.unit for move in run])
        after = trees[1].contract(new.file).excerpt([move.new.unit for move in run])
        where = f"moved to {new.file or 'the skill itself'}"
        detail = f"{where}; {drift.detail}" if drift.detail else where
        yield in_files(Change(drift.kind, old.unit.type, before, after, detail), old.file, new.file)


def _without(file: str, alignment: Alignment, moves: Collection[Site], heirs: Mapping[Site, Site]) -> Alignment:
    rest = copy(alignment)
    rest.matches = [match for match in alignment.matches if (file, match.old) not in moves]
    # What a moved unit was wrongly paired with, such as the line that points to it, is new text.
    freed = {unit for match in alignment.matches if not match.proved for unit in match.new}
    freed -= {unit for match in rest.matches for unit in match.new}
    added = (unit for unit in (*alignment.added, *freed) if (file, unit) not in heirs)
    rest.added = sorted(added, key=lambda unit: unit.start)
    return rest


def _with_its_file(file: str, alignment: Alignment, is_whole: bool, after: Tree) -> Iterator[Change]:
    matches = [match for match in alignment.matches if not match.old.field]
    if not is_whole:
        changes = (change for change in changes_of(alignment, matches) if change.kind is not ChangeKind.BROKEN)
        yield from (in_files(change, file, file) for change in changes)
    elif matches:
        first = next((match for match in matches if match.drift.kind in LOSS_KINDS), matches[0])
        excerpt = alignment.old.excerpt([match.old for match in matches])
        is_deleted = (file, None) in after.stated
        detail = f"all of {file}, which " + ("is missing" if is_deleted else "the skill no longer links")
        yield in_files(Change(first.drift.kind, first.old.type, excerpt, None, detail), file, file)


def _taken_back(trees: tuple[Tree, Tree], main: Alignment) -> list[str]:
    """The other skills that are no longer named, and whose text has come here."""
    before, after = trees
    unnamed = [file for file in before.texts if not is_own(file) and file not in after.texts]
    fresh = [*main.added, *(unit for match in main.matches if not match.proved for unit in match.new)]
    keys = {unit.key for unit in fresh if unit.type is not UnitType.EVIDENCE} if unnamed else set()
    return [file for file in unnamed if any(unit.key in keys for unit in before.contract(file).units)]


def _pointers(tree: Tree, files: Iterable[str]) -> set[Site]:
    return {Site(*pointer) for file in files for pointer in tree.pointers(file, with_definitions=True)}


def _retire(alignments: Mapping[str, Alignment], pointers: Collection[Site]) -> None:
    """A line that only said where to read on has done its job once that text has moved."""
    retired = Drift(ChangeKind.TRIMMED, "the text that it led to has moved")
    for file, alignment in alignments.items():
        for at, match in enumerate(alignment.matches):
            if match.drift.kind in LOSS_KINDS and (file, match.old) in pointers and _only_points(match.old):
                alignment.matches[at] = match._replace(drift=retired)


def _only_points(unit: Unit) -> bool:
    """True of "For PDFs, read X", and not of "Sign the form, then read X"."""
    clauses = _CLAUSE_END.split(_ASIDES.sub("", unit.text))
    others = (tokenize(clause) for clause in clauses if not _LEADS_ON.search(clause))
    return unit.form is Form.ROW or not any(map(_is_order, others))


def _is_order(tokens: Sequence[Token]) -> bool:
    is_occasion = bool(tokens) and tokens[0].word in lexicon.CONDITIONS | lexicon.PREPOSITIONS
    return not is_occasion and is_directive(tokens)
