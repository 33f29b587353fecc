"""What `inspect` prints, as text and as data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from skillzip_git.contract.memory import Absorbed, Judged
from skillzip_git.report.json import Data, steps_data
from skillzip_git.report.safe import clip, name, one_line
from skillzip_git.report.summary import counted, token_change
from skillzip_git.zip.inspection import Inspection, Listed, Part
from skillzip_git.zip.result import Rewrite, Step
from skillzip_git.zip.tokens import count_tokens

_TITLES = {
    Part.INTERFACE: "Purpose and triggers",
    Part.GLOBAL_RULES: "Global rules",
    Part.WORKFLOW: "Workflow",
    Part.BRANCHES: "Guarded branches",
    Part.TOOLS: "Tool requirements",
    Part.OUTPUT: "Output checklist",
    Part.EVIDENCE: "Evidence",
    Part.RESIDUAL: "Residual (never compressed)",
}
_WIDTH = 160


def inspection_text(path: str, inspection: Inspection) -> list[str]:
    """Paragraphs. Empty sections are left out."""
    units = inspection.units
    sections = {title: _units([unit for unit in units if unit.part is part]) for part, title in _TITLES.items()}
    sections["Shared procedures"] = (
        f"line {each.line}: {_quote(each.title)}, called from {_lines(each.calls)}" for each in inspection.procedures
    )
    sections["Absorbed, under a rule that has changed since"] = map(_absorbed, inspection.adrift)
    sections["Judged by a model, not proved"] = (line for each in inspection.judged for line in _judged(each))
    sections["Approvals"] = (
        f"[{one_line(each.loss)}] {one_line(each.kind)}: {one_line(each.reason)}" for each in inspection.approvals
    )
    sections["Suggestions (not proved, so never applied)"] = (one_line(each.message) for each in inspection.suggestions)
    paragraphs = [f"{name(path)}: {counted(inspection.tokens, 'token')}, {_reuse_sentence(inspection)}"]
    paragraphs += [_section(title, lines) for title, lines in sections.items()]
    if inspection.savings:
        paragraphs += _savings(inspection.tokens, inspection.savings)
    return paragraphs


def inspection_data(path: str, inspection: Inspection) -> Data:
    savings = inspection.savings
    return {
        "path": path,
        "tokens": inspection.tokens,
        "reuse": _reuse(inspection),
        "contract": {part: [_unit_data(unit) for unit in inspection.units if unit.part is part] for part in Part},
        "shared_procedures": [*map(asdict, inspection.procedures)],
        "absorbed_adrift": [*map(asdict, inspection.adrift)],
        "judged": [*map(asdict, inspection.judged)],
        "approvals": [*map(asdict, inspection.approvals)],
        "suggestions": [*map(asdict, inspection.suggestions)],
        "savings": savings
        and {
            "tokens_after": count_tokens(savings.version.text),
            "accepted": _candidates_data(savings.steps),
            "rejected": _candidates_data(savings.rejected),
        },
    }


def _reuse(inspection: Inspection) -> dict[str, int]:
    units = inspection.units
    absorbed = [*inspection.adrift, *(record for unit in units for record in unit.absorbed)]
    return {
        "units": len(units),
        "repeats": len(units) - len({unit.id for unit in units}),
        "absorbed": len(absorbed),
        "absorbed_tokens": sum(count_tokens(record.text) for record in absorbed),
        "procedure_calls": sum(len(procedure.calls) for procedure in inspection.procedures),
        "locked": sum(bool(unit.locked_by) for unit in units),
    }


def _reuse_sentence(inspection: Inspection) -> str:
    reuse = _reuse(inspection)
    phrases = {
        "repeats": f"{reuse['repeats']:,} repeating another's wording",
        "locked": f"{reuse['locked']:,} locked",
        "absorbed": f"{reuse['absorbed']:,} more absorbed ({counted(reuse['absorbed_tokens'], 'token')})",
        "procedure_calls": counted(reuse["procedure_calls"], "procedure call"),
    }
    return ", ".join([counted(reuse["units"], "unit"), *(phrase for key, phrase in phrases.items() if reuse[key])])


def _units(units: Iterable[Listed]) -> Iterator[str]:
    """Each run of units stands under the titles that its scope adds to the last one's."""
    shown: tuple[str, ...] = ()
    for scope, group in groupby(units, lambda unit: unit.scope):
        for depth, title in enumerate(scope):
            if scope[: depth + 1] != shown[: depth + 1]:
                yield "  " * depth + _quote(title, 80)
        shown, indent = scope, "  " * len(scope)
        for unit in group:
            yield indent + _unit(unit)
            yield from (f"{indent}    absorbed {_absorbed(record)}" for record in unit.absorbed)


def _unit(unit: Listed) -> str:
    notes = [unit.modality, *(f"locked by {origin}" for origin in unit.locked_by)]
    if unit.stated > 1:
        notes.append(f"stated {unit.stated} times")
    number = "" if unit.number is None else f"{unit.number}. "
    line = f"[{unit.id}] line {unit.excerpt.line}: {number}{_quote(unit.excerpt.text)}"
    return f"{line}  ({noted})" if (noted := ", ".join(filter(None, notes))) else line


def _unit_data(unit: Listed) -> Data:
    return {
        "id": unit.id,
        "line": unit.excerpt.line,
        "end_line": unit.excerpt.end_line,
        "text": unit.excerpt.text,
        "scope": unit.scope,
        "modality": unit.modality or None,
        "locked_by": unit.locked_by,
        "stated": unit.stated,
        "absorbed": [*map(asdict, unit.absorbed)],
    }


def _absorbed(record: Absorbed) -> str:
    place = f" from {_quote(record.scope[-1], 60)}" if record.scope else ""
    return f"{'narrower rule' if record.narrower else 'equivalent'}{place}: {_quote(record.text)}"


def _judged(record: Judged) -> Iterator[str]:
    ids = "".join(f"[{one_line(key)}] " for key in record.keys)
    yield f"{ids}{_quote(record.text)}  (by {_quote(record.model, 60)})"
    yield from (f"    was: {_quote(source.text)}" for source in record.sources)


def _savings(tokens: int, rewrite: Rewrite) -> list[str]:
    after = count_tokens(rewrite.version.text)
    outcome = f"give {after:,} tokens, {token_change(tokens, after)}" if rewrite.steps else "change nothing"
    return [
        _section("Accepted candidates", (line for step in rewrite.steps for line in _candidate(step))),
        _section("Rejected candidates", (line for step in rewrite.rejected for line in _candidate(step))),
        f"`skillzip-git compress` would {outcome}.",
    ]


def _candidate(step: Step) -> Iterator[str]:
    costs = f"saves {counted(step.saved, 'token')}, costs {step.overhead:,}, net {step.saved - step.overhead:+,}"
    yield f"{step.operation} ({one_line(step.reuse)}): {costs}" + (
        f"; {one_line(step.refusal)}" if step.refusal else ""
    )
    yield from (f"  - line {excerpt.line}: {_quote(excerpt.text)}" for excerpt in step.removed)
    if step.written:
        yield f"  + {_quote(step.written)}"
    if step.cover:
        yield f"  covered by line {step.cover.line}: {_quote(step.cover.text)}"


def _candidates_data(steps: Sequence[Step]) -> list[Data]:
    return [
        data | {"overhead": step.overhead, "written": step.written or None, "refusal": step.refusal or None}
        for step, data in zip(steps, steps_data(steps), strict=True)
    ]


def _section(title: str, lines: Iterable[str]) -> str:
    body = [f"  {line}" for line in lines]
    return "\n".join([title, *body]) if body else ""


def _lines(lines: Sequence[int]) -> str:
    return f"{'line' if len(lines) == 1 else 'lines'} {', '.join(map(str, lines))}"


def _quote(text: str, width: int = _WIDTH) -> str:
    return clip(one_line(text), width)
