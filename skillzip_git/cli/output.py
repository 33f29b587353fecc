"""How commands print their result and end. Renderers are imported on use: an ordinary commit prints nothing."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import NoReturn

from skillzip_git.contract.changes import Change
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.render import Format, render
from skillzip_git.report.results import FileError, Report
from skillzip_git.report.safe import clip, command, name, one_line, path_argument, plain


def finish(
    format: str,
    paragraphs: Iterable[str],
    data: Mapping[str, object],
    errors: Sequence[FileError] = (),
    failed: bool = False,
) -> NoReturn:
    """Print the paragraphs or the data, and exit. The paragraphs must be safe to print already."""
    if format == "json":
        print(as_json(data, errors, failed))
    elif text := "\n\n".join(filter(None, paragraphs)):
        print(text)
    sys.stdout.flush()
    for error in errors:
        print(f"error: {name(error.path)}: {plain(error.message)}", file=sys.stderr)
    sys.exit(2 if errors else int(failed))


def as_json(data: Mapping[str, object], errors: Sequence[FileError], failed: bool) -> str:
    from skillzip_git.report.json import dump

    listed = [{"path": error.path, "message": error.message} for error in errors]
    return dump({**data, "ok": not (failed or errors), "errors": listed})


def finish_report(report: Report, format: Format, gate: bool = True, advice: str | None = None) -> NoReturn:
    """`advice` replaces the `restore` and `accept` commands where those would not work."""
    from skillzip_git.report.json import report_data
    from skillzip_git.report.text import render_text

    failed = gate and is_blocked(report)
    if format == "json":
        finish(format, [], report_data(report), report.errors, failed)
    text = render_text(report, advice) if format == "text" else render(report, format)
    finish(format, [text], {}, report.errors, failed)


def is_blocked(report: Report) -> bool:
    return any(skill.blocking for skill in report.skills)


def with_paths(workspace: Workspace, words: Sequence[str], paths: Iterable[str]) -> str:
    """A command to copy, which works from where the user stands."""
    return command(*words, *(path_argument(workspace.shown(path)) for path in paths))


def git_add(workspace: Workspace, paths: Sequence[str]) -> str:
    return with_paths(workspace, ["git", "add", *(["--force"] if workspace.git.ignores(paths) else [])], paths)


def listing(workspace: Workspace, verb: str, done: Iterable[tuple[str, Sequence[Change]]]) -> tuple[str, list[object]]:
    """What happened to each loss, as lines and as data."""
    lines, data = [], list[object]()
    for path, changes in done:
        for change in changes:
            excerpt = change.old or change.new
            text = excerpt.text if excerpt else change.detail
            lines.append(
                f"{name(workspace.shown(path))}: {verb} [{change.id}] {change.kind}: {clip(one_line(text), 100)}"
            )
            data.append({"path": workspace.shown(path), "id": change.id, "kind": change.kind, "text": text})
    return "\n".join(lines), data
