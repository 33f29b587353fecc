"""The result of `lock` and `unlock`."""

from typing import NoReturn

from skillzip_git.cli.output import finish, git_add
from skillzip_git.repo.locks import Relocked
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.safe import clip, name, one_line


def finish_relocked(format: str, workspace: Workspace, path: str, verb: str, result: Relocked) -> NoReturn:
    shown = workspace.shown(path)
    lines = [
        f"{name(shown)}:{unit.line}: {verb} [{unit.keys[0]}] {clip(one_line(unit.text), 100)}" for unit in result.units
    ]
    written, staged = [*map(workspace.shown, result.written)], [*map(workspace.shown, result.staged)]
    if staged:
        closing = f"Staged {', '.join(map(name, staged))}. Commit when ready."
    elif written and workspace.repository:
        closing = f"To make it count, stage the sidecar and commit:\n  {git_add(workspace, result.written)}"
    elif written:
        closing = f"Wrote {', '.join(map(name, written))}"
    else:
        closing = f"Already {verb}."
    units = [{"id": unit.keys[0], "line": unit.line, "text": unit.text} for unit in result.units]
    finish(format, ["\n".join(lines), closing], {"path": shown, verb: units, "written": written, "staged": staged})
