"""Moving what only some tasks need into linked files, until the skill fits its budget."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from skillzip_git.contract.changes import Change
from skillzip_git.contract.extraction.front_matter import front_matter_of
from skillzip_git.contract.gate import judge
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.linking.mentions import mentions
from skillzip_git.contract.memory import Version
from skillzip_git.document.blocks import BlockKind, Span
from skillzip_git.document.document import Document
from skillzip_git.document.edits import apply_edits
from skillzip_git.errors import InputError
from skillzip_git.zip.splitting.outline import Need
from skillzip_git.zip.splitting.pieces import Piece, Pieces
from skillzip_git.zip.splitting.relinking import Relinker, definitions
from skillzip_git.zip.splitting.signposts import file_for, pointer
from skillzip_git.zip.tokens import count_tokens

DEFAULT_BUDGET = 5000
# A file that saves less is not worth the agent's trip to read it.
_LEAST_GAIN = 12
_MOST_AUDITS = 6


class Moved(NamedTuple):
    title: str
    line: int
    file: str
    text: str


class Kept(NamedTuple):
    title: str
    line: int
    tokens: int
    reason: Need


@dataclass(frozen=True)
class Split:
    text: str
    moved: tuple[Moved, ...] = ()
    # What had to stay, largest first. Empty when the skill fits.
    kept: tuple[Kept, ...] = ()


class _Choice(NamedTuple):
    piece: Piece
    file: str
    gain: int
    weight: int


def split(version: Version, budget: int, taken: Collection[str] = (), name: str = "SKILL.md") -> Split:
    """`taken` are the paths beside the skill that exist already, and `name` is the skill's own."""
    if count_tokens(version.text) <= budget:
        return Split(version.text)
    pieces = Pieces(version, name)
    # A link that leads nowhere yet must not come to mean one of the new files.
    promised = (path for mention in mentions(version.text) for path in mention.paths)
    used = {path.lower() for path in (*taken, *promised, *dict(version.linked))}
    for _ in range(_MOST_AUDITS):
        chosen, result = _plan(pieces, budget, used, name)
        linked = (*version.linked, *((moved.file, moved.text) for moved in result.moved))
        losses = judge(version, Version(result.text, version.memory, linked)).blocking()
        if not losses:
            fits = count_tokens(result.text) <= budget
            return result if fits else replace(result, kept=_kept(pieces, chosen))
        pieces.refused |= {_blamed(loss, chosen).start for loss in losses}
    raise InputError("no split of it passes the gate, so nothing was moved. Move its sections by hand.")


def _plan(pieces: Pieces, budget: int, taken: Collection[str], name: str) -> tuple[list[_Choice], Split]:
    document = pieces.document
    used, options = set(taken), []
    for piece in pieces.movable():
        file = file_for(piece, used)
        gain = count_tokens(document.text[piece.start : piece.end]) - count_tokens(pointer(piece, file))
        if gain >= _LEAST_GAIN:
            used.add(file)
            options.append(_Choice(piece, file, gain, _weight(document, piece)))
    chosen: list[_Choice] = []
    result = Split(document.text)
    # Gains are estimates, since tokens merge across the cuts and links grow.
    while (excess := count_tokens(result.text) - budget) > 0 and options:
        picked = _enough(options, excess)
        options = [option for option in options if option not in picked]
        chosen = sorted([*chosen, *picked], key=lambda choice: choice.piece.start)
        result = _moved_out(document, chosen, name)
    return chosen, result


def _weight(document: Document, piece: Piece) -> int:
    """Illustration weighs least, then code and tables to look things up in, then prose."""
    is_history = piece.frame.role is Role.BACKGROUND and piece.frame.name not in ("overview", "introduction")
    if piece.frame.role is Role.EXAMPLE or is_history:
        return 0
    blocks = document.blocks[document.index_at(piece.start - 1) + 1 : document.index_at(piece.end - 1) + 1]
    prose = sum(len(block.text) for block in blocks if block.kind is BlockKind.PARAGRAPH)
    return 1 if prose * 2 < piece.end - piece.start else 2


def _enough(options: Sequence[_Choice], excess: int) -> set[_Choice]:
    """What matters least goes first, and of that the largest. Whatever proves needless is left in."""
    picked = []
    for option in sorted(options, key=lambda option: (option.weight, -option.gain)):
        if excess > 0:
            picked.append(option)
            excess -= option.gain
    needed = set()
    for option in reversed(picked):
        if excess + option.gain <= 0:
            excess += option.gain
        else:
            needed.add(option)
    return needed


def _moved_out(document: Document, chosen: Sequence[_Choice], name: str) -> Split:
    text, newline = document.text, document.newline
    heads = {choice.file: choice.piece.opener.text for choice in chosen}
    relinker = Relinker(document, name, [((each.piece.start, each.piece.end), each.file) for each in chosen], heads)
    labels = definitions(document)

    def relinked(span: Span, file: str) -> str:
        return apply_edits(text[slice(*span)], relinker.edits(span, file))

    parts, moved, position = [], [], 0
    for piece, file, *_ in chosen:
        parts.append(relinked((position, piece.start), name))
        # The line is a paragraph of its own, whatever stood tight against the text that it replaces.
        is_tight_above = bool(text[document.line_start(piece.start - 1) : piece.start].strip())
        is_tight_below = bool(text[piece.end : document.next_line_start(piece.end)].strip())
        parts.append(newline * is_tight_above + pointer(piece, file) + newline * (1 + is_tight_below))
        position = piece.end
        body = re.sub(r"\A(?:[ \t]*\r?\n)+", "", relinked((piece.start, piece.end), file)).rstrip("\r\n")
        borrowed = (
            relinked(span, file)
            for label, span in labels.items()
            if label in body.lower() and not piece.start <= span[0] < piece.end
        )
        paragraphs = [relinked((piece.opener.start, piece.opener.end), file), body, *borrowed]
        title = " ".join(piece.frame.scope.title.split())
        moved.append(Moved(title, document.line_at(piece.opener.start), file, (newline * 2).join(paragraphs) + newline))
    return Split("".join([*parts, relinked((position, len(text)), name)]), tuple(moved))


def _blamed(loss: Change, chosen: Sequence[_Choice]) -> Piece:
    """The piece that a loss stands in, or else the nearest."""
    at = loss.old.start if loss.old else 0
    return min((choice.piece for choice in chosen), key=lambda piece: max(piece.start - at, at - piece.end + 1, 0))


def _kept(pieces: Pieces, chosen: Sequence[_Choice]) -> tuple[Kept, ...]:
    document = pieces.document
    front = front_matter_of(document)
    start, end = front.end if front else 0, pieces.sections[0].start if pieces.sections else len(document.text)
    kept = [
        Kept("", 1, count_tokens(document.text[:start]), Need.FRONT_MATTER),
        Kept("the opening text", document.line_at(start + 1), count_tokens(document.text[start:end]), Need.RULES),
    ]
    moved = {choice.piece.opener for choice in chosen if choice.piece.opener.kind is BlockKind.HEADING}
    for section in pieces.sections:
        gain = sum(choice.gain for choice in chosen if section.start <= choice.piece.start < section.end)
        need = pieces.need(section) or (Need.DIRECTORY if section.opener in moved else Need.SHORT)
        tokens = count_tokens(document.text[section.start : section.end]) - gain
        kept.append(Kept(" ".join(section.frame.scope.title.split()), document.line_at(section.start), tokens, need))
    return tuple(sorted((each for each in kept if each.tokens), key=lambda each: -each.tokens))
