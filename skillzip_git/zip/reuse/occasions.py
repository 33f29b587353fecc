"""Two copies of an order that no heading tells apart may still be meant for two occasions."""

from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Role
from skillzip_git.document.blocks import ENTRY_PREFIX, Block, BlockKind

_REPEATED_ACTIONS = lexicon.words(
    "run execute rerun test build rebuild compile restart reload refresh wait sleep click press commit push pull "
    "save sync flush"
)
# What these do cannot be taken back, so what comes before them matters.
_FINAL_ACTIONS = lexicon.words(
    "delete remove drop destroy wipe purge erase overwrite deploy publish release upload send merge close stop kill"
)
_TIMELESS = lexicon.CONDITIONS | lexicon.UNIVERSALS
_BLOCKS_READ = 12


def is_done_again(contract: Contract, first: Unit, second: Unit) -> bool:
    """As in "Run the tests. Migrate. Run the tests.", which is a sequence though nothing numbers it."""
    if not _is_for_a_moment(second):
        return False
    earlier, later = sorted((first, second), key=lambda unit: unit.start)
    if earlier.block is later.block:
        return later.position - earlier.position > 1
    document = contract.document
    is_apart = document.index_at(later.start) - document.index_at(earlier.start) > 1
    lists_rules = is_under_rules(contract, later) or ENTRY_PREFIX.match(later.block.text)
    is_action = second.tokens[0].word in _REPEATED_ACTIONS
    return is_apart and is_action and not lists_rules and _share_a_scope(contract, earlier, later)


def comes_in_turn(contract: Contract, unit: Unit) -> bool:
    """Whether it is an action that follows another in its section, as in "Take a dump. Delete the folder."."""
    document = contract.document
    is_first = bool(document.blocks[max(document.index_at(unit.start) - 1, 0)].level)
    return not is_first and unit.tokens[0].word in _REPEATED_ACTIONS | _FINAL_ACTIONS and _is_for_a_moment(unit)


def _is_for_a_moment(unit: Unit) -> bool:
    statement = unit.statement
    is_timeless = statement.absolute or any(token.word in _TIMELESS for token in unit.tokens)
    return bool(statement.strength) and not is_timeless


def answer_different_cases(contract: Contract, first: Unit, second: Unit) -> bool:
    """Whether each follows a statement or question of its own, such as "The disk is full."."""
    if not _share_a_scope(contract, first, second):
        return False
    cases = _case_before(contract, first), _case_before(contract, second)
    return all(cases) and cases[0] is not cases[1]


def _case_before(contract: Contract, unit: Unit) -> Block | None:
    document = contract.document
    index = document.index_at(unit.start)
    for at in reversed(range(max(index - _BLOCKS_READ, 0), index)):
        block = document.blocks[at]
        if block.level or document.scopes[index].opener is block:
            break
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
