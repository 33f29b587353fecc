"""A passage as the guard reads it: words in order, each with its value, its polarity and its neighbours."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from skillzip_git.contract.judging.exactness import name_and_kind
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.clauses import Clause, clauses_of
from skillzip_git.contract.language.sentences import sentence_spans
from skillzip_git.contract.language.words import Kind, Token, are_opposite, content, tokens_of
from skillzip_git.document.inline import read_inline

NEGATORS = lexicon.NEGATORS | lexicon.words(
    "without avoids avoiding avoided nowhere forbid forbids prohibit prohibits disallow unable "
    "omit omits omitting skip skips skipping ignore ignores ignoring exclude excludes excluding "
    "nicht kein keine nie niemals pas jamais nunca não niet geen nooit"
)
_BOUNDS = {
    phrase: bound
    for bound, phrases in {
        "at most": "at most, no more than, not more than, up to, maximum of, maximum, max, within",
        "at least": "at least, no fewer than, no less than, minimum of, minimum, min",
        "more than": "more than, greater than, longer than, larger than, over, above, exceeds, exceed",
        "less than": "less than, fewer than, shorter than, smaller than, under, below",
        "exactly": "exactly",
        "about": "about, around, roughly, approximately, ~",
    }.items()
    for phrase in lexicon.phrases(phrases)
}
_SILENT = lexicon.ARTICLES | NEGATORS | lexicon.words("do does always and with rather than instead of")
_REACH = 4
# The likeness of two words whose next neighbour is the same.
ADJACENT = 1.0
# A likeness within this share of the best one is as good an explanation.
RIVALRY = 0.75


@dataclass(frozen=True, eq=False)
class Word:
    token: Token
    # What it is compared by.
    name: str
    # "literal", "number", "unit" or "operator" for a word that means exactly one thing; otherwise empty.
    exact: str
    # How many negations stand over it.
    denials: int
    clause: Clause
    sentence: int
    at: int

    @property
    def is_content(self) -> bool:
        return bool(content([self.token]))


class Negation(NamedTuple):
    word: Word
    governed: list[Word]


class Wording:
    def __init__(self, passages: Iterable[str]) -> None:
        self.sentences = [tokens for passage in passages for tokens in _sentences(passage)]
        self.words: list[Word] = []
        self.negations: list[Negation] = []
        self.clauses: dict[Clause, list[Word]] = defaultdict(list)
        self._by_name: dict[str, list[Word]] = defaultdict(list)
        for sentence, tokens in enumerate(self.sentences):
            self._read(sentence, clauses_of(tokens, ()))
        self._contexts: dict[int, dict[tuple[int, str], float]] = {}

    @cached_property
    def content(self) -> frozenset[str]:
        return content(word.token for word in self.words)

    def named(self, name: str) -> list[Word]:
        return self._by_name.get(name, [])

    def twins(self, word: Word) -> list[Word]:
        """Its occurrences of a word from the other side."""
        return [twin for twin in self.named(word.name) if not are_opposite(word.token.word, twin.token.word)]

    def best_likeness(self, word: Word, other: "Wording") -> float:
        return max((self.likeness(word, other, twin) for twin in other.twins(word)), default=0)

    def quote(self, word: Word) -> str:
        return " ".join(each.token.text for each in self.words[word.at : word.at + 5] if each.sentence == word.sentence)

    def around(self, at: int) -> tuple[str, ...]:
        """The two telling words before a place, and the two from it on."""
        index = bisect_left(self._telling, at, key=lambda word: word.at)
        places = range(index - 2, index + 2)
        return tuple(self._telling[place].name if 0 <= place < len(self._telling) else "" for place in places)

    @cached_property
    def gaps(self) -> list[tuple[tuple[str, ...], bool]]:
        """What stands around each gap between telling words, and whether a negation stands in it."""
        denied = {self.around(negation.word.at) for negation in self.negations}
        places = [*(word.at for word in self._telling), len(self.words)]
        return [(words, words in denied) for words in map(self.around, places)]

    @cached_property
    def _telling(self) -> list[Word]:
        return [word for word in self.words if word.token.word not in _SILENT]

    def likeness(self, word: Word, other: "Wording", twin: Word) -> float:
        """How alike the neighbours of two words are. Near ones, on the same side, count most."""
        ours, theirs = self._context(word), other._context(twin)
        return sum(
            max(min(weight, theirs.get((side, name), 0)), min(weight, theirs.get((-side, name), 0)) / 3)
            for (side, name), weight in ours.items()
        )

    def near(self, word: Word) -> set[str]:
        return {name for _, name in self._context(word)}

    def bound(self, word: Word) -> str:
        """The "at most" or "more than" that stands before a number."""
        before = [each.token.word for each in self.words[max(word.at - 3, 0) : word.at] if each.clause is word.clause]
        phrases = (" ".join(before[start:]) for start in range(len(before)))
        return next((_BOUNDS[phrase] for phrase in phrases if phrase in _BOUNDS), "")

    def counted(self, word: Word) -> str:
        """What a number counts: the name of the word after it."""
        following = self.words[word.at + 1 : word.at + 2]
        is_noun = following and following[0].clause is word.clause and content([following[0].token])
        return following[0].name if is_noun else ""

    def _context(self, word: Word) -> dict[tuple[int, str], float]:
        if word.at not in self._contexts:
            context = self._contexts[word.at] = {}
            left, right = (bisect_left(self._telling, at, key=lambda each: each.at) for at in (word.at, word.at + 1))
            before, after = self._telling[max(left - _REACH, 0) : left], self._telling[right : right + _REACH]
            for side, stretch in ((-1, before[::-1]), (1, after)):
                for distance, each in enumerate(stretch, 1):
                    context.setdefault((side, each.name), 1 / distance**0.5)
        return self._contexts[word.at]

    def _read(self, sentence: int, clauses: Sequence[Clause]) -> None:
        denials = 0
        governed: list[Word] = []
        for index, clause in enumerate(clauses):
            # "Never A, B or C" denies all three, and "never A without B" denies B twice.
            is_listed = clause.negated is None and _ends_in_or(clauses[index:])
            if not is_listed and clause.tokens[0].word not in ("without", "such", "like"):
                denials, governed = 0, []
            for at, token in enumerate(clause.tokens):
                name, exact = name_and_kind(token)
                word = Word(token, name, exact, denials, clause, sentence, len(self.words))
                for words in (self.words, self._by_name[name], self.clauses[clause]):
                    words.append(word)
                if _denies(clause.tokens, at):
                    governed = []
                    self.negations.append(Negation(word, governed))
                    # "Without it, X" means "otherwise, X".
                    following = {each.word for each in clause.tokens[at + 1 : at + 2]}
                    is_otherwise = token.word == "without" and following & lexicon.PRONOUNS
                    denials += not is_otherwise and not (token.word == "nor" and denials)
                elif token.word == "and":
                    governed = []
                elif word.is_content and denials:
                    governed.append(word)


def _sentences(passage: str) -> Iterator[tuple[Token, ...]]:
    inline = read_inline(passage)
    return filter(None, (tokens_of(inline, start, end) for start, end in sentence_spans(inline)))


def _ends_in_or(clauses: Sequence[Clause]) -> bool:
    for clause in clauses:
        if clause.negated is not None:
            break
        if any(token.word in ("or", "nor") for token in clause.tokens):
            return True
    return False


def _denies(tokens: Sequence[Token], at: int) -> bool:
    words = [token.word for token in tokens[at : at + 3]]
    if tokens[at].kind is not Kind.WORD or (words[2:] == ["than"] and " ".join(words) in _BOUNDS):
        return False
    stops = words[0] == "stop" and "".join(words[1:2]).endswith("ing")
    return stops or words[0] in NEGATORS or words[:2] in (["instead", "of"], ["rather", "than"])
