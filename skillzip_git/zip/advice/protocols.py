"""What the host may ask of a language model or a scorer. Every answer is a claim, which the host checks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

Answer = TypeVar("Answer", covariant=True)


@dataclass(frozen=True)
class Shown:
    """A passage as a model sees it. One without an id is context."""

    id: str
    under: str
    text: str
    # "step", "list item", "stays in place" and the like.
    note: str = ""


@dataclass(frozen=True)
class Requirement:
    passage: str
    quote: str
    type: Literal["interface", "step", "tool", "rule", "output", "evidence"]
    negated: bool
    tool: str
    follows: str
    confident: bool


@dataclass(frozen=True)
class Requirements:
    requirements: tuple[Requirement, ...]


@dataclass(frozen=True)
class Proposal:
    keep: str
    remove: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Proposals:
    edits: tuple[Proposal, ...]


@dataclass(frozen=True)
class Pair:
    id: str
    first: Shown
    second: Shown


@dataclass(frozen=True)
class Relation:
    pair: str
    relation: Literal["equivalent", "first_implies_second", "second_implies_first", "conflicts", "unrelated"]


@dataclass(frozen=True)
class Relations:
    relations: tuple[Relation, ...]


@dataclass(frozen=True)
class Verification:
    lost: tuple[str, ...]
    added: tuple[str, ...]
    faithful: bool


@dataclass(frozen=True)
class Comparison:
    id: str
    original: tuple[str, ...]
    recovered: tuple[str, ...]


@dataclass(frozen=True)
class Recollection:
    id: str
    missing: tuple[str, ...]


@dataclass(frozen=True)
class Recollections:
    comparisons: tuple[Recollection, ...]


class Question(Generic[Answer]):
    """Its fields are all that the model gets to see."""


@dataclass(frozen=True)
class Extract(Question[Requirements]):
    passages: tuple[Shown, ...]


@dataclass(frozen=True)
class Propose(Question[Proposals]):
    passages: tuple[Shown, ...]


@dataclass(frozen=True)
class Relate(Question[Relations]):
    pairs: tuple[Pair, ...]


@dataclass(frozen=True)
class Verify(Question[Verification]):
    before: tuple[Shown, ...]
    after: Shown


@dataclass(frozen=True)
class Audit(Question[Requirements]):
    """The blind audit: it holds the result, and nothing of the original."""

    passages: tuple[Shown, ...]


@dataclass(frozen=True)
class Compare(Question[Recollections]):
    comparisons: tuple[Comparison, ...]


class Advisor(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def room(self) -> int:
        """How many tokens of skill text one question may hold."""

    def ask(self, questions: Sequence[Question[object]]) -> None:
        """One round of questions, none of which depends on another's answer."""

    def answer(self, question: Question[Answer]) -> Answer | None:
        """None if no usable answer came."""


class Inference(NamedTuple):
    entailment: float
    contradiction: float


class Scorer(Protocol):
    def similarities(self, queries: Sequence[str], texts: Sequence[str], best: int) -> list[list[tuple[int, float]]]:
        """For each query, the indices of the texts nearest in meaning, with their cosines."""

    def inferences(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """What each premise says about its hypothesis."""
