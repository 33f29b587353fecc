"""Workflow reuse: a run of steps that several workflows share becomes one procedure that each of them calls."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence

from skillzip_git.contract.alignment.proofs import step_form
from skillzip_git.contract.changes import UnitType
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.references import References
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.language import lexicon
from skillzip_git.contract.language.frames import Frame, Role, Topic
from skillzip_git.contract.proving.coverage import leans
from skillzip_git.contract.proving.templates import call, procedure_steps, procedure_title
from skillzip_git.document.blocks import Block, BlockKind
from skillzip_git.document.edits import Edit
from skillzip_git.zip.candidate import Candidate
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.result import Operation
from skillzip_git.zip.reuse.repair import repeated_runs

Steps = Sequence[tuple[Unit, ...]]

# Inside a procedure, these would leave or repeat the procedure rather than the workflow.
_CONTROL = re.compile(
    r"\b(?:stop|abort|exit|return|skip|repeat|continue|go (?:back|to)|proceed|steps?|above|below|procedure)\b", re.I
)
_PLAIN_ROLES = (Role.NEUTRAL, Role.BRANCH, Role.GUARD, Role.INTRO)


def procedures(contract: Contract, focus: Collection[Unit], costs: Costs) -> Iterator[Candidate]:
    openings = {_opening(unit.block) for unit in focus if unit.type is UnitType.STEP}
    if not openings:
        return
    lists: dict[int, list[Block]] = defaultdict(list)
    for block in contract.document.blocks:
        if block.item and block.item.number is not None and block.item.parent is None:
            lists[block.item.list_start].append(block)
    near = [blocks for blocks in lists.values() if any(_opening(block) in openings for block in blocks)]
    workflows = [[contract.units_of(block) for block in blocks] for blocks in near]
    references = References(contract)
    symbols = [[_symbol(contract, steps) for steps in workflow] for workflow in workflows]
    found = list(repeated_runs(symbols))
    pointed_at = {target for reference in references.all for target in references.targets(reference)} if found else ()
    titles: set[str] = set()
    for runs in found:
        usable = [
            workflows[run.sequence][run.start : run.end]
            for run in runs
            if _has_clean_ends(workflows[run.sequence], run.start, run.end)
        ]
        usable = [steps for steps in usable if not any(step[0].block in pointed_at for step in steps)]
        if len(usable) > 1 and (candidate := _candidate(contract, usable, titles, costs)):
            yield candidate


def _opening(block: Block) -> str:
    """Cheap to compare, and the same for most copies of a step."""
    return "".join(re.findall(r"\w+", block.text[-40:].lower())[-1:])


def _symbol(contract: Contract, units: tuple[Unit, ...]) -> Hashable:
    """Steps that may be shared are equal when they require the same. Any other step equals nothing."""
    block = units[0].block if units else None
    if (
        block is None
        or block.item is None
        or block.kind is not BlockKind.PARAGRAPH
        or units[0].type is not UnitType.STEP
    ):
        return object()
    is_whole_item = (
        not contract.document.text[block.end : block.item.end].strip()
        and units[0].start == block.start
        and units[-1].end == block.end
    )
    is_plain = all(unit.editable for unit in units) and all(
        frame.role in _PLAIN_ROLES and frame.topic is not Topic.CATALOGUE for frame in units[0].frames
    )
    if not is_whole_item or not is_plain or _CONTROL.search(block.text) or "<!--" in block.text:
        return object()
    return tuple(map(step_form, units))


def _has_clean_ends(workflow: Steps, start: int, end: int) -> bool:
    """Neither the run nor the step after it may lean across the boundary."""
    return not any(leans(step[0]) for step in (workflow[start], *workflow[end : end + 1]) if step)


def _candidate(contract: Contract, copies: Sequence[Steps], titles: set[str], costs: Costs) -> Candidate | None:
    defined = [(copy, frame) for copy in copies if (frame := _procedure_around(copy))]
    copies = [copy for copy in copies if not _procedure_around(copy)]
    if defined:
        steps, frame = defined[0]
        if not copies or [unit for step in steps for unit in step] != procedure_steps(contract, frame):
            return None
        title, definition = frame.scope.title, []
    else:
        title = _title(contract, copies[0], titles)
        definition = [_definition(contract, title, copies)]
    if not title:
        return None
    calls = [Edit(copy[0][0].start, copy[0][0].end, call(title)) for copy in copies]
    removed = tuple(unit for copy in copies for step in copy for unit in step)
    overhead = costs.overhead(definitions=len(definition), references=len(calls))
    return Candidate(Operation.REFACTOR, "procedure", removed, edits=(*calls, *definition), overhead=overhead)


def _procedure_around(steps: Steps) -> Frame | None:
    frames = steps[0][0].frames
    return frames[-1] if frames and re.fullmatch(r"\w+(?:-\w+)+(?: \d+)? procedure", frames[-1].scope.title) else None


def _title(contract: Contract, steps: Steps, taken: set[str]) -> str:
    """Named after its verbs, as in "Validate-repair-reopen procedure". Empty if the steps are not English orders."""
    verbs = [next((token.word for token in step[0].tokens if token.word in lexicon.VERBS), "") for step in steps]
    verbs = list(dict.fromkeys(filter(None, verbs)))
    if len(verbs) < 2:
        return ""
    name = "-".join(verbs if len(verbs) < 4 else [*verbs[:2], verbs[-1]])
    options = (procedure_title(f"{name} {number}" if number > 1 else name) for number in range(1, len(taken) + 99))
    title = next(
        title for title in options if title not in taken and not contract.frames_named(title.lower().replace("-", ""))
    )
    taken.add(title)
    return title


def _definition(contract: Contract, title: str, copies: Sequence[Steps]) -> Edit:
    """A section after the last one that calls it, under the innermost heading that all the callers share."""
    document = contract.document
    lineages = [
        [frame.scope for frame in copy[0][0].frames if frame.scope.opener and frame.scope.opener.level]
        for copy in copies
    ]
    depth = next((at for at, scopes in enumerate(zip(*lineages, strict=False)) if len(set(scopes)) > 1), None)
    last = lineages[-1]
    section = last[depth] if depth is not None else last[min(map(len, lineages)) - 1] if all(lineages) else None
    if section is None or section.opener is None or section.opener is contract.title:
        at, level = len(document.text.rstrip()), 2
    else:
        at, level = document.extent(section)[1], section.opener.level
    steps = (" ".join(step[0].block.text.split()) for step in copies[0])
    body = "\n".join(f"{number}. {text}" for number, text in enumerate(steps, 1))
    return Edit(at, at, f"\n\n{'#' * level} {title}\n\n{body}")
