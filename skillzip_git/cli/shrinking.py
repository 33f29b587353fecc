"""The result of `compress`, `repack` and `update`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NoReturn

from skillzip_git.cli.assisting import Help
from skillzip_git.repo.repacking import Repacked
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.json import steps_data
from skillzip_git.report.results import FileError
from skillzip_git.report.safe import clip, name, one_line, plain
from skillzip_git.report.summary import counted, token_change
from skillzip_git.report.text import render_steps
from skillzip_git.zip.result import Step


@dataclass(frozen=True)
class Shrunk:
    """Paths are as they are shown."""

    path: str
    steps: tuple[Step, ...]
    # None where nothing changed, so that the tokenizer need not load.
    tokens: tuple[int, int] | None
    written: Sequence[str] = ()
    due: Sequence[str] = ()
    diff: str = ""
    rejected: tuple[Step, ...] = ()


def shrunk(workspace: Workspace, result: Repacked) -> Shrunk:
    tokens = None if result.before == result.after else (result.tokens_before, result.tokens_after)
    written = [*map(workspace.shown, result.written)]
    return Shrunk(workspace.shown(result.path), result.steps, tokens, written, result.due, rejected=result.rejected)


def finish_shrunk(
    help: Help, format: str, results: Sequence[Shrunk], closing: str, errors: Sequence[FileError] = ()
) -> NoReturn:
    data = [
        {
            "path": each.path,
            "tokens_before": each.tokens and each.tokens[0],
            "tokens_after": each.tokens and each.tokens[1],
            "steps": steps_data(each.steps),
            "rejected": [
                data | {"written": step.written, "refusal": step.refusal}
                for step, data in zip(each.rejected, steps_data(each.rejected), strict=True)
            ],
            "due": each.due,
            "written": each.written,
            "diff": each.diff or None,
        }
        for each in results
    ]
    help.finish(format, [*map(_paragraph, results), closing], {"skills": data}, errors)


def total(results: Sequence[Shrunk]) -> str:
    counts = [each.tokens for each in results if each.tokens]
    saved = sum(before - after for before, after in counts)
    return f"{len(counts):,} of {counted(len(results), 'skill')}, saving {counted(saved, 'token')}"


def _paragraph(result: Shrunk) -> str:
    lines = [plain(result.diff).removesuffix("\n") or render_steps(result.path, result.steps)]
    lines += _rejections(result)
    if result.due:
        lines.append(f"{name(result.path)}: repacked, for {' and '.join(result.due)}")
    if result.tokens:
        before, after = result.tokens
        lines.append(f"{name(result.path)}: {before:,} -> {after:,} tokens, {token_change(before, after)}")
    if result.written:
        lines.append(f"Wrote {', '.join(map(name, result.written))}")
    return "\n".join(filter(None, lines))


def _rejections(result: Shrunk) -> Iterator[str]:
    """Conflicts and suggestions, and the judged edits that were dropped. The JSON has the rest."""
    for step in result.rejected:
        place = name(result.path) + "".join(f":{excerpt.line}" for excerpt in step.removed[:1])
        reason = clip(one_line(step.refusal), 200)
        if step.reuse in ("conflict", "suggestion") and step.cover:
            yield f"{place}: {step.reuse} with line {step.cover.line}: {reason}"
        elif step.reuse.startswith("judged"):
            yield f"{place}: left as it is: {reason}"
