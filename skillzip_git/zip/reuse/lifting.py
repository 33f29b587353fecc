"""Scope lifting: a rule that every case of a section needs is stated once, for the section."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from skillzip_git.contract.alignment.cases import Cases, named_frames
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language.frames import Frame, Role
from skillzip_git.contract.language.words import Kind, is_english
from skillzip_git.contract.proving.coverage import Relation, relate_wording
from skillzip_git.contract.proving.covers import Covers
from skillzip_git.contract.proving.templates import with_exceptions
from skillzip_git.document.edits import Edit
from skillzip_git.zip.candidate import Candidate, absorbed
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.result import Operation
from skillzip_git.zip.reuse.equivalence import can_go
from skillzip_git.zip.reuse.occasions import comes_in_turn
from skillzip_git.zip.reuse.placement import Node, place
from skillzip_git.zip.tokens import count_tokens

_EXCEPTION_TOKENS = 5
_THE_THING = re.compile(r"\bthe (?:file|folder|directory|script|command|tool|function|flag|option|endpoint)\b")
_OTHER_CASES = re.compile(
    r"(?:^[-*+ ]*|[.!] )(?:(?:For|In) )?(?:(?:[Aa]ll|[Aa]ny|[Ee]very|[Tt]he) )?"
    r"(?:[Mm]ost|[Ss]ome|[Oo]thers?|[Ll]ower|[Mm]inor|[Rr]outine|rest|[Rr]emaining"
    r"|(?:Any|Every)thing else|Only these)\b",
    re.M,
)


class _Rule(NamedTuple):
    """One rule's copies in a section, by the case that states it, and the cases that state its opposite."""

    copies: dict[Frame, Unit]
    opposed: set[Frame]


def lifts(contract: Contract, focus: Collection[Unit], costs: Costs) -> Iterator[Candidate]:
    wanted = [unit for unit in focus if len(unit.path) > 1 and _is_liftable(contract, unit)]
    if not wanted:
        return
    covers, cases = Covers(contract, wanted), Cases(contract)
    seen = set()
    for unit in wanted:
        for root in named_frames(unit)[:-1]:
            statement = unit.statement
            form = (root, statement.strength, statement.negated, statement.action + statement.guard)
            if form in seen or covers.copies[form[-1]] < 2 or not cases.under(root, statement):
                continue
            seen.add(form)
            rule = _Rule({}, set())
            tree = _tree(contract, covers, cases, root, unit, rule)
            if len(rule.copies) > 1:
                _, placed = place(tree, count_tokens(unit.text), _EXCEPTION_TOKENS, costs.scope)
                yield from (
                    _candidate(contract, node, rule, costs)
                    for node in placed
                    if not node.states
                    and _is_unopposed(covers, node, rule)
                    and not _names_other_cases(contract, node.name)
                )


def _is_liftable(contract: Contract, unit: Unit) -> bool:
    in_cases = all(
        frame.role is Role.BRANCH and frame.scope.opener and frame.scope.opener.level for frame in named_frames(unit)
    )
    is_rule = bool(unit.statement.strength) or (unit.block.item is not None and not is_english(unit.tokens))
    return (
        in_cases
        and is_rule
        and len(contract.units_of(unit.block)) == 1
        and unit.start == unit.block.start
        and can_go(contract, unit)
        and not comes_in_turn(contract, unit)
        and not _speaks_of_its_heading(unit)
    )


def _speaks_of_its_heading(unit: Unit) -> bool:
    """Under "settings.yaml", "the file" is that one."""
    is_named = any(token.kind is Kind.LITERAL for frame in unit.frames[-1:] for token in frame.tokens)
    return is_named and _THE_THING.search(unit.text) is not None


def _tree(contract: Contract, covers: Covers, cases: Cases, frame: Frame, unit: Unit, rule: _Rule) -> Node[Frame]:
    statement = unit.statement
    path = tuple(each.name for each in contract.frames(frame.scope) if each.role is not Role.NEUTRAL)
    for other in covers.stating(statement.action + statement.guard, path):
        if named_frames(other)[-1] is not frame:
            continue
        if relate_wording(statement, other.statement) is Relation.EQUIVALENT and _is_liftable(contract, other):
            rule.copies.setdefault(frame, other)
        elif other.statement.negated != statement.negated and all(
            token.kind is Kind.WORD and token.word != "and" for token in frame.tokens
        ):
            rule.opposed.add(frame)
    # With a guard of its own, a rule has no room for a list of exceptions in front.
    excepts = frame in rule.opposed and frame not in rule.copies and not statement.guard
    children = tuple(_tree(contract, covers, cases, case, unit, rule) for case in cases.under(frame, statement))
    return Node(frame, frame in rule.copies, excepts, children)


def _copies(node: Node[Frame], rule: _Rule) -> list[Unit]:
    return (
        [rule.copies[node.name]] if node.states else [unit for child in node.children for unit in _copies(child, rule)]
    )


def _is_unopposed(covers: Covers, node: Node[Frame], rule: _Rule) -> bool:
    """A copy that overrides something in its section, or is qualified in its case, must stay where it is."""
    copies = _copies(node, rule)
    section = copies[0].frames[: copies[0].frames.index(node.name) + 1]
    lifted = replace(copies[0], frames=section, start=node.name.scope.opener.start if node.name.scope.opener else 0)
    return not any(covers.exception_between(lifted, copy) for copy in copies)


@lru_cache(maxsize=1)
def _names_other_cases(contract: Contract, section: Frame) -> bool:
    """Whether the section says that its headings are not all of its cases, as in "Most queries need no review"."""
    start, end = contract.document.extent(section.scope)
    return _OTHER_CASES.search(contract.document.text, start, end) is not None


def _candidate(contract: Contract, node: Node[Frame], rule: _Rule, costs: Costs) -> Candidate:
    copies = _copies(node, rule)
    titles = [child.name.scope.title.strip("*_ :") for child in node.children if child.excepts]
    text = " ".join(copies[0].text.split())
    records = () if titles else tuple(absorbed(copy, copies[0].key, narrower=True) for copy in copies)
    edit = _insertion(contract, node.name, with_exceptions(titles, text) if titles else text, copies[0])
    return Candidate(
        Operation.REFACTOR, "scope", tuple(copies), None, (edit,), costs.overhead(scopes=1 + len(titles)), records
    )


def _insertion(contract: Contract, section: Frame, text: str, model: Unit) -> Edit:
    """After the section's own text, as an entry of its last list or else in the form that the copies had."""
    document = contract.document
    assert section.scope.opener
    first = document.index_at(section.scope.opener.start)
    end = next(at for at in range(first + 1, len(document.blocks)) if document.blocks[at].level)
    last = (
        document.blocks[end - 1]
        if document.scopes[end - 1] is section.scope and not document.blocks[end - 1].text.endswith(":")
        else document.blocks[first]
    )
    if last.item and last.item.number is None and last.item.parent is None:
        return Edit(last.end, last.end, f"\n{document.marker(last.item)} {text}")
    bullet = f"{document.marker(model.block.item)} " if model.block.item and model.block.item.number is None else ""
    return Edit(last.end, last.end, f"\n\n{bullet}{text}")
