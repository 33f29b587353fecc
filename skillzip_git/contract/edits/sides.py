"""One side of an author's edit, ready to be compared with the other."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from skillzip_git.contract.changes import ChangeKind
from skillzip_git.contract.extraction.units import Form, Unit
from skillzip_git.contract.language.clauses import Clause, clauses_of, inherited_sign
from skillzip_git.contract.language.words import Kind, Token, content

# Clauses are compared pairwise, so a sentence with more than this is read only so far.
_MOST_CLAUSES = 100
# One unit is often set against several others, or against one in both directions.
_clauses = lru_cache(maxsize=64)(clauses_of)


class Drift(NamedTuple):
    kind: ChangeKind
    detail: str = ""


class Side:
    def __init__(self, units: Sequence[Unit], swaps: Mapping[str, Token], inherits: bool) -> None:
        """With `inherits`, a heading such as "Don't" gives its polarity to the clauses under it."""
        self.sign = inherited_sign(units[0].frames)
        self.tokens: list[Token] = []
        self.clauses: list[Clause] = []
        for unit in units:
            tokens = [swaps.get(token.word, token) for token in unit.tokens]
            self.tokens += tokens
            self.clauses += _clauses(tuple(tokens), unit.frames if inherits else ())
        self.required = [clause for clause in self.clauses if not clause.aside and clause.content]
        self.guards = [clause for clause in self.clauses if clause.guard]
        self.main = next((clause for clause in self.required if not clause.guard), None)
        self.content = content(self.tokens)
        self.words = [token.word for token in self.tokens if token.kind is not Kind.QUOTED]
        self.vocabulary = frozenset((*self.words, *filter(None, map(code_of, units))))
        self.frames = [frame for unit in units for frame in unit.frames]

    def counterparts(self, clause: Clause) -> list[Clause]:
        """The clauses here that say most of what one from the other side does."""
        shares = [(len(clause.content & other.content), other) for other in self.clauses[:_MOST_CLAUSES]]
        best = max((share for share, _ in shares), default=0)
        return [other for share, other in shares if share == best] if best * 5 >= len(clause.content) * 3 else []


def code_of(unit: Unit) -> str:
    """A line of code, as a code span that says the same would spell it."""
    return " ".join(unit.text.removeprefix("$ ").split()) if unit.form is Form.CODE_LINE else ""


def words_of(clauses: Iterable[Clause]) -> set[str]:
    return {token.word for clause in clauses for token in clause.tokens}


def content_of(clauses: Iterable[Clause]) -> frozenset[str]:
    return frozenset().union(*(clause.content for clause in clauses))


def quote(tokens: Iterable[Token]) -> str:
    text = "".join(token.text if token.kind is Kind.GLYPH else f" {token.text}" for token in tokens).strip()
    return f"“{text[:77] + '...' if len(text) > 80 else text}”"
