"""Two copies of an order that no heading tells apart may still be meant for two occasions."""

from collections.abc import Iterator
from itertools import takewhile

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Role
from skillzip_git.document.blocks import ENTRY_PREFIX, Block, BlockKind

_REPEATED_ACTIONS = lexicon.words(
    "run execute rerun test build rebuild compile restart reload refresh wait sleep click press commit push pull "
    "save sync flush check verify confirm validate inspect back post notify"
)
# Done too early, these do harm or miss the work before them.
_CLOSING_ACTIONS = lexicon.words(
    "delete remove drop destroy wipe purge erase clean clear overwrite deploy publish release upload send post notify "
    "announce merge close stop kill restart reload commit push run save archive"
)
# These say how things are to be, and take no turn among actions.
_STANDING_VERBS = lexicon.words(
    "use keep prefer avoid include omit treat follow write quote label name format sort set limit preserve cite "
    "respect indent encode escape round pin be"
)
_TIMELESS = lexicon.CONDITIONS | lexicon.words("every each")
_BLOCKS_READ = 12


def is_done_again(contract: Contract, first: Unit, second: Unit) -> bool:
    """As in "Run the tests. Migrate. Run the tests.", which is a sequence though nothing numbers it."""
    if not _is_for_a_moment(second):
        return False
    earlier, later = sorted((first, second), key=lambda unit: unit.start)
    if earlier.block is later.block:
        return later.position - earlier.position > 1
    lists_rules = is_under_rules(contract, later) or ENTRY_PREFIX.match(later.block.text)
    is_action = second.tokens[0].word in _REPEATED_ACTIONS and _share_a_scope(contract, earlier, later)
    return is_action and not lists_rules and _follows_an_action(contract, later, earlier.start)


def comes_in_turn(contract: Contract, unit: Unit) -> bool:
    """Whether it is an action that follows another in its section, as in "Take a dump. Delete the folder."."""
    is_closing = unit.tokens[0].word in _CLOSING_ACTIONS and _is_for_a_moment(unit)
    return is_closing and _follows_an_action(contract, unit, 0)


def _follows_an_action(contract: Contract, unit: Unit, since: int) -> bool:
    blocks = takewhile(lambda block: block.start > since, _blocks_before(contract, unit))
    return any(block.kind is BlockKind.CODE or any(map(_is_for_a_moment, contract.units_of(block))) for block in blocks)


def _is_for_a_moment(unit: Unit) -> bool:
    statement = unit.statement
    is_timeless = statement.absolute or any(token.word in _TIMELESS for token in unit.tokens)
    return bool(statement.strength) and not is_timeless and unit.tokens[0].word not in _STANDING_VERBS


def _blocks_before(contract: Contract, unit: Unit) -> Iterator[Block]:
    """The nearest first, as far back as its scope goes."""
    document = contract.document
    index = document.index_at(unit.start)
    blocks = reversed(document.blocks[max(index - _BLOCKS_READ, 0) : index])
    return takewhile(lambda block: not block.level and block is not document.scopes[index].opener, blocks)


def answer_different_cases(contract: Contract, first: Unit, second: Unit) -> bool:
    """Whether each follows a statement or question of its own, such as "The disk is full."."""
    if not _share_a_scope(contract, first, second):
        return False
    cases = _case_before(contract, first), _case_before(contract, second)
    return all(cases) and cases[0] is not cases[1]


def _case_before(contract: Contract, unit: Unit) -> Block | None:
    for block in _blocks_before(contract, unit):
        is_prose = block.kind is BlockKind.PARAGRAPH and not block.item and not ENTRY_PREFIX.match(block.text)
        if is_prose and any(map(_sets_a_case, contract.units_of(block)[:1])):
            return block
    return None


def _sets_a_case(unit: Unit) -> bool:
    return unit.type in (UnitType.EVIDENCE, UnitType.RESIDUAL) or unit.text.rstrip("*_").endswith(("?", "？"))


def _share_a_scope(contract: Contract, first: Unit, second: Unit) -> bool:
    return contract.document.scope_of(first.block) is contract.document.scope_of(second.block)


def is_under_rules(contract: Contract, unit: Unit) -> bool:
    """Whether its heading says only "Rules", "Tips" or the like."""
    over = unit.frames[-1] if unit.frames else None
    return over is not None and over.role is Role.NEUTRAL and over.scope.opener is not contract.title
