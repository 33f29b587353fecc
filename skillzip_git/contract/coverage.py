"""The one coverage function: does one unit provably require what another does?"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile

from skillzip_git.contract import lexicon
from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extract import Contract
from skillzip_git.contract.frames import Frame, Role, Topic
from skillzip_git.contract.mood import Strength
from skillzip_git.contract.statement import Statement, Terms, is_emphasis
from skillzip_git.contract.units import Form, Unit
from skillzip_git.contract.words import Kind, are_opposite
from skillzip_git.document.blocks import Block, BlockKind


class Relation(Enum):
    EQUIVALENT = auto()
    # The cover requires all of it and more, or in more cases.
    IMPLIES = auto()
    UNPROVED = auto()


_EXCEPTION_WORDS = lexicon.words(
    "except exception exceptions unless override overrides overridden ignore supersedes regardless exempt"
)
# Past this many lookups, reading every block once is cheaper than searching for each.
_FEW_LOOKUPS = 24
_FOREIGN_PRONOUNS = lexicon.words("它 其 该 此 这 那 否 そ bunu onu bu aksi")
_FOREIGN_CONNECTIVES = ("然后", "接着", "また", "これ", "この", "次に", "그", "이를", "sonra")
# If none of so many copies of a rule can stand for another, no further copy will.
_COPIES_READ = 16


def relate_wording(cover: Statement, covered: Statement) -> Relation:
    """How two statements relate when both stand in one scope."""
    if (
        cover.negated != covered.negated
        or cover.strength < covered.strength
        or (covered.strength is Strength.NONE) != (cover.strength is Strength.NONE)
    ):
        return Relation.UNPROVED
    # "For paths, use X" is "use X for paths", but "if it exists, check" is not "check if it exists".
    same_split = cover.guard == covered.guard or (cover.guard or covered.guard)[0] not in lexicon.CONDITIONS
    if same_split and cover.action + cover.guard == covered.action + covered.guard:
        relation = Relation.EQUIVALENT if cover.strength == covered.strength else Relation.IMPLIES
    elif covered.action in (cover.action, *cover.includes) and _holds_whenever(cover, covered):
        relation = Relation.IMPLIES
    else:
        return Relation.UNPROVED
    differing = (cover.plurals ^ covered.plurals) & {*covered.action, *covered.guard} & {*cover.action, *cover.guard}
    same_number = all((covered if word in cover.plurals else cover).generic for word in differing)
    return relation if same_number else Relation.UNPROVED


def _holds_whenever(cover: Statement, covered: Statement) -> bool:
    if cover.guard:
        return cover.guard == covered.guard
    # "If the test fails, close it" says when to act. Only "always" or "never" says as much.
    return not covered.guard or (covered.guard_is_case and (cover.absolute or covered.guard[0] != "if"))


def relate(cover: Unit, covered: Unit) -> Relation:
    """How `cover` relates to `covered`, counting their types, scopes and neighbours as well as their words."""
    if not (stands_alone(cover) and stands_alone(covered)) or covered.path[: len(cover.path)] != cover.path:
        return Relation.UNPROVED
    if is_field(covered) or (cover.type is UnitType.EVIDENCE and covered.type is not UnitType.EVIDENCE):
        return Relation.UNPROVED
    relation = relate_wording(cover.statement, covered.statement)
    if relation is Relation.UNPROVED or cover.path == covered.path:
        return relation
    between = [frame for frame in covered.frames if frame.role is not Role.NEUTRAL][len(cover.path) :]
    reaches = cover.type in (UnitType.RULE, UnitType.TOOL, UnitType.OUTPUT) or (
        cover.statement.strength is Strength.NONE and not cover.tokens[-1].text.isascii()
    )
    return (
        Relation.IMPLIES if reaches and all(is_case(frame, cover.statement) for frame in between) else Relation.UNPROVED
    )


def stands_alone(unit: Unit) -> bool:
    """Whether the unit means the same wherever in its scope it stands."""
    if unit.form is not Form.SENTENCE or unit.block.kind is not BlockKind.PARAGRAPH or unit.block.quoted:
        return False
    return unit.type is not UnitType.STEP and not unit.text.rstrip("*_").endswith((":", "：")) and not leans(unit)


def leans(unit: Unit) -> bool:
    """Whether the unit points at text outside itself."""
    words = [token.word if token.kind in (Kind.WORD, Kind.GLYPH) else "_" for token in unit.tokens]
    if words[0] in lexicon.CONNECTIVES or "".join(words).startswith(_FOREIGN_CONNECTIVES):
        return True
    nouns = 0
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word in ("it", "them", "its", "their", "they", "that"):
            # "Read the file before editing it" names what it points at; "Never edit it by hand" does not.
            if nouns < 2:
                return True
        elif word in _FOREIGN_PRONOUNS or (
            word in lexicon.LEANING_WORDS and word != "one" and f"{word} {following}" not in ("instead of", "such as")
        ):
            return True
        nouns += word not in lexicon.FUNCTION_WORDS
    return False


def is_field(unit: Unit) -> bool:
    """True of "Fix: ..." or "Input: ...", which belongs to the entry before it."""
    if unit.position or not any(token.text in ":：" for token in unit.tokens[1:3]):
        return False
    return not is_emphasis(list(takewhile(lambda token: token.text not in ":：", unit.tokens)))


def is_case(frame: Frame, cover: Statement) -> bool:
    """Whether a rule stated outside the frame binds inside it, and means the same there."""
    if frame.role is Role.GUARD:
        is_precondition = any(token.word.startswith(lexicon.PRECONDITION_STEMS) for token in frame.tokens)
        plain = frame.tokens[0].word in ("if", "when", "whenever", "for", "in") and frame.topic is Topic.NONE
        return plain and cover.absolute and (cover.negated or not is_precondition)
    is_stage = frame.scope.title.lower().lstrip("*_ ").startswith(("step", "phase", "stage", *"0123456789"))
    return frame.role is Role.BRANCH and frame.topic in (Topic.NONE, Topic.OUTPUT) and (cover.absolute or not is_stage)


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
            for form in dict.fromkeys([statement.action + statement.guard, statement.action]):
                for cover in self.stating(form, unit.path[:depth])[:_COPIES_READ]:
                    if cover is not unit and (relation := relate(cover, unit)) is not Relation.UNPROVED:
                        yield cover, relation

    def exception_between(self, cover: Unit, unit: Unit, shared: Collection[str] = ()) -> bool:
        """Whether something in the scopes from `cover` down to `unit` might suspend the cover.

        `shared` are the spellings of sentences that follow both, and so qualify both alike.
        """
        for depth in range(len(cover.path), len(unit.path) + 1):
            index = self._index(unit.path[:depth])
            inner = depth > len(cover.path)
            others = {other for word in [*_rarest(cover.content, index), ""] for other in index.get(word, ())[:200]}
            others = {other for other in others - {cover, unit} if other.spelling not in shared}
            if any(_might_suspend(other, cover, unit, inner) for other in others):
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
    return bool(words & {"rule", "rules", "above", "general"}) and bool(words & (_EXCEPTION_WORDS | {"not", "no"}))


def _might_suspend(other: Unit, cover: Unit, unit: Unit, inner: bool) -> bool:
    if relate_wording(cover.statement, other.statement) is not Relation.UNPROVED:
        return False
    if inner and _announces_exception(other):
        return True
    shared = len(other.content & cover.content)
    if (
        not inner
        and unit.statement.guard == cover.statement.guard
        and not min(cover.start, unit.start) < other.start < max(cover.start, unit.start)
    ):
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
        or bool(values - cover_values and cover_values - values and shared > 1)
        or any(are_opposite(word, cover_word) for word in words - cover_words for cover_word in cover_words - words)
        or (inner and other.statement.action[0] == cover.statement.action[0] and shared * 3 >= len(cover.content) * 2)
    )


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
    terms = statement.action[0].split() if statement.strength is Strength.NONE else statement.action[1:]
    spelled_one_way = (
        term.lower()
        for term in terms
        if term.isalpha()
        and term not in lexicon.FUNCTION_WORDS
        and term not in lexicon.SAME_WORDS
        and term not in ("time", "least")
    )
    word = max(spelled_one_way, key=len, default="")
    return word[:-1] if len(word) > 3 else word
