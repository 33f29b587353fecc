"""The typed pieces of a contract."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.classify import sentence_type
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.statement import Statement, read_statement
from skillzip_git.contract.language.words import Token, content, spelling
from skillzip_git.document.blocks import Block
from skillzip_git.document.document import digest

_UNTOUCHABLE = re.compile(r"\$|!`|\]\(|\]\[|\]:|://|<[A-Za-z/!]|(?<!\S)@\S|\bultrathink\b")


class Form(Enum):
    SENTENCE = auto()
    CODE_LINE = auto()
    ROW = auto()
    KEY = auto()


@dataclass(frozen=True, eq=False)
class Unit:
    # None where the words decide. Most sentences are never asked for their type.
    given_type: UnitType | None
    form: Form
    block: Block
    start: int
    end: int
    text: str
    tokens: tuple[Token, ...]
    # Every scope over it, outermost first.
    frames: tuple[Frame, ...]
    # Its place among the units of its block.
    position: int = 0
    # Whether it is a sentence of a plain paragraph, with no markup that reaches past its ends.
    detachable: bool = False
    # The front matter key that it belongs to.
    field: str = ""
    # The bold label that opens its block, with the colon. It speaks for every sentence there.
    label: tuple[Token, ...] = ()

    @cached_property
    def type(self) -> UnitType:
        return self.given_type or sentence_type(self.tokens, self.block, self.frames, self.position)

    @property
    def editable(self) -> bool:
        """Whether compression may cut it out without touching code, links, placeholders or markup."""
        return self.detachable and not _UNTOUCHABLE.search(self.text)

    @cached_property
    def spelling(self) -> str:
        return f"{self.field}: {spelling(self.tokens)}" if self.field else spelling(self.tokens)

    @cached_property
    def key(self) -> str:
        """Names the wording wherever it stands, without revealing it."""
        return digest(self.spelling)

    @cached_property
    def path(self) -> tuple[str, ...]:
        return tuple(frame.name for frame in self.frames if frame.role is not Role.NEUTRAL)

    @property
    def titles(self) -> tuple[str, ...]:
        """The titles over it, as reports and the sidecar show them."""
        return tuple(" ".join(frame.scope.title.split()) for frame in self.frames)

    @cached_property
    def content(self) -> frozenset[str]:
        return content(self.tokens)

    @cached_property
    def statement(self) -> Statement:
        is_labelled = self.tokens[: len(self.label)] == self.label and len(self.tokens) > len(self.label)
        return read_statement(self.tokens[len(self.label) :] if is_labelled else self.tokens, self.label)
