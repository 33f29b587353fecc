"""Finding a unit's covers among a whole contract, and the exceptions that would stand in their way."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Role
from skillzip_git.contract.language.mood import Strength
from skillzip_git.contract.language.terms import Terms
from skillzip_git.contract.language.words import Kind, are_opposite
from skillzip_git.contract.proving.coverage import Relation, relate, relate_wording, stands_alone
from skillzip_git.document.blocks import Block, BlockKind, Span

# Past this many lookups, reading every block once is cheaper than searching for each.
_FEW_LOOKUPS = 24
# If none of so many copies of a rule can stand for another, no further copy will.
_COPIES_READ = 16
_EXCEPTION_WORDS = lexicon.words(
    "except exception exceptions unless override overrides overridden ignore supersedes regardless exempt"
)
_SUSPENDING_WORDS = lexicon.words("not no none nothing suspended waived lifted disregard replace replaces")
_CHANGE_OF_COURSE = re.compile(
    r"\W*(?:(?:switch|revert|migrate)(?: back)? to|from now on|stop using|no longer)\b", re.I
)


class Covers:
    """Finds the units of a contract that cover a given one, without comparing all pairs."""

    def __init__(self, contract: Contract, wanted: Sequence[Unit], implied: Sequence[Unit] = ()) -> None:
        """`implied` are units that the contract states through a template."""
        self._contract = contract
        # How many units state each form, in any scope.
        self.copies: Counter[Terms] = Counter()
        self._by_form: dict[tuple[Terms, tuple[str, ...]], list[Unit]] = defaultdict(list)
        self._by_path: dict[tuple[str, ...], dict[str, list[Unit]]] = {}
        self._blocks_by_path: dict[tuple[str, ...], list[Block]] = defaultdict(list)
        blocks = neighbourhood(contract, [unit for unit in wanted if stands_alone(unit)])
        for unit in filter(stands_alone, [*(unit for block in blocks for unit in contract.units_of(block)), *implied]):
            statement = unit.statement
            for action in {statement.action, *statement.includes}:
                self._by_form[action + statement.guard, unit.path].append(unit)
                self.copies[action + statement.guard] += 1

    def stating(self, form: Terms, path: tuple[str, ...]) -> Sequence[Unit]:
        return self._by_form.get((form, path), ())

    def of(self, unit: Unit) -> Iterator[tuple[Unit, Relation]]:
        """Covers from the widest scope inward, and in document order within each."""
        if not stands_alone(unit):
            return
        statement = unit.statement
        for depth in range(len(unit.path) + 1):
            for form in dict.fromkeys([statement.action + statement.guard, statement.action, statement.wider]):
                for cover in self.stating(form, unit.path[:depth])[:_COPIES_READ]:
                    if cover is not unit and (relation := relate(cover, unit)) is not Relation.UNPROVED:
                        yield cover, relation

    def exception_between(self, cover: Unit, unit: Unit, shared: Collection[str] = (), gap: Span | None = None) -> bool:
        """Whether something in the scopes from `cover` down to `unit` might suspend the cover.

        `shared` are the spellings of sentences that follow both, and so qualify both alike. `gap` is where the
        unit would stand in this contract, if it comes from another version.
        """
        first, last = gap or (unit.start, unit.start)
        between = min(cover.start, first), max(cover.start, last)
        for depth in range(len(cover.path), len(unit.path) + 1):
            index = self._index(unit.path[:depth])
            inner = depth > len(cover.path)
            others = {other for word in [*_rarest(cover.content, index), ""] for other in index.get(word, ())[:200]}
            others = {other for other in others - {cover, unit} if other.spelling not in shared}
            if any(_might_suspend(other, cover, unit, inner, between) for other in others):
                return True
        return False

    def _index(self, path: tuple[str, ...]) -> dict[str, list[Unit]]:
        """The units that stand directly in a scope, by word. Those that announce an exception are under ""."""
        if not self._blocks_by_path:
            document = self._contract.document
            for block, scope in zip(document.blocks, document.scopes, strict=True):
                names = tuple(frame.name for frame in self._contract.frames(scope) if frame.role is not Role.NEUTRAL)
                self._blocks_by_path[names].append(block)
        if path not in self._by_path:
            index = self._by_path[path] = defaultdict(list)
            for block in self._blocks_by_path.get(path, ()):
                for unit in self._contract.units_of(block) if block.kind is BlockKind.PARAGRAPH else ():
                    for word in (*unit.content, *([""] if _announces_exception(unit) else [])):
                        index[word].append(unit)
        return self._by_path[path]


def _rarest(words: Iterable[str], index: dict[str, list[Unit]]) -> list[str]:
    return sorted(words, key=lambda word: (len(index.get(word, ())), word))[:6]


def _announces_exception(unit: Unit) -> bool:
    words = {token.word for token in unit.tokens}
    is_on_rules = not words.isdisjoint(("rule", "rules", "above", "general", "restrictions", "guidelines"))
    return (is_on_rules and bool(words & (_EXCEPTION_WORDS | _SUSPENDING_WORDS))) or _changes_course(unit)


def _changes_course(unit: Unit) -> bool:
    """ "Switch to pnpm" may undo an earlier rule without sharing a word with it."""
    return _CHANGE_OF_COURSE.match(unit.text) is not None


def _might_suspend(other: Unit, cover: Unit, unit: Unit, inner: bool, between: Span) -> bool:
    if relate_wording(cover.statement, other.statement) is not Relation.UNPROVED:
        return False
    is_between = between[0] < other.start < between[1]
    if (inner and _announces_exception(other)) or (is_between and _changes_course(other)):
        return True
    shared = len(other.content & cover.content)
    if not inner and unit.statement.guard == cover.statement.guard and not is_between:
        return False
    if shared * 2 < min(len(cover.content), len(other.content)) or not shared:
        return False
    if inner and other.path != unit.path:
        return True
    words, cover_words = ({token.word for token in each.tokens} for each in (other, cover))
    values, cover_values = (
        {token.text for token in each.tokens if token.kind in (Kind.LITERAL, Kind.NUMBER)} for each in (other, cover)
    )
    return (
        (lexicon.NEGATORS.isdisjoint(words) != lexicon.NEGATORS.isdisjoint(cover_words) and shared > 1)
        or bool(words & (_EXCEPTION_WORDS | lexicon.PERMISSIONS | {"can", "instead", "allowed"}) - cover_words)
        # Two bans on different things both hold.
        or bool(values - cover_values and cover_values - values and shared > 1 and not _only_ban_names(other, cover))
        or any(are_opposite(word, cover_word) for word in words - cover_words for cover_word in cover_words - words)
        or (inner and other.statement.action[0] == cover.statement.action[0] and shared * 3 >= len(cover.content) * 2)
    )


def _only_ban_names(*units: Unit) -> bool:
    return all(unit.statement.negated and all(token.kind is not Kind.NUMBER for token in unit.tokens) for unit in units)


def neighbourhood(contract: Contract, wanted: Sequence[Unit]) -> list[Block]:
    """The paragraphs that could hold a cover: those with the most telling word of some wanted unit."""
    paragraphs = [block for block in contract.document.blocks if block.kind is BlockKind.PARAGRAPH]
    if len(wanted) > _FEW_LOOKUPS:
        return paragraphs
    needles = {_needle(unit) for unit in wanted}
    squeezed = (block.text.lower().replace("-", "") for block in paragraphs) if needles else ()
    return [
        block for block, text in zip(paragraphs, squeezed, strict=False) if any(needle in text for needle in needles)
    ]


def _needle(unit: Unit) -> str:
    statement = unit.statement
    terms = (
        statement.action[0].split()
        if statement.strength is Strength.NONE
        else (statement.wider or statement.action)[1:]
    )
    spelled_one_way = (
        term.lower()
        for term in terms
        if term.isalpha()
        and term not in lexicon.FUNCTION_WORDS
        and term not in lexicon.SAME_WORDS
        and term not in ("time", "least")
        and not re.search(r"or$|iz", term)
    )
    word = max(spelled_one_way, key=len, default="")
    return word[:-1] if len(word) > 3 else word
