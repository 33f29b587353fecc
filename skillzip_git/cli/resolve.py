from functools import partial

import click

from skillzip_git.cli.options import format_option, paths_argument
from skillzip_git.cli.output import finish
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import select
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.merging import find_conflicted, resolve
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.safe import name
from skillzip_git.report.summary import counted


@click.command("resolve")
@paths_argument
@format_option()
def command(paths: tuple[str, ...], format: str) -> None:
    """Rebuild sidecars that a merge left in conflict.

    Both sides' locks, approvals and absorbed wording are kept, except what one side took out. The sidecar is marked
    as resolved. The skill's own text is left to you.
    """
    workspace = Workspace.open(paths)
    selection = select(workspace, paths)
    done, errors = run_each(partial(resolve, workspace), find_conflicted(workspace, selection))
    if unmerged := [sidecar_of(each.path) for each in done if each.was_unmerged]:
        workspace.git.stage(unmerged)
    lines, data = [], []
    for each in done:
        sidecar = workspace.shown(sidecar_of(each.path))
        removed = f", without the {each.removed:,} that one side took out" if each.removed else ""
        verb = "rebuilt and staged" if each.was_unmerged else "rebuilt"
        lines.append(f"{name(sidecar)}: {verb} with {counted(each.kept, 'record')}{removed}.")
        if each.skill_conflicts:
            lines.append(f"{name(workspace.shown(each.path))} still has conflict markers. Edit it, and `git add` it.")
        data.append({"path": sidecar, "kept": each.kept, "removed": each.removed, "staged": each.was_unmerged})
    problems = file_errors(workspace, errors, selection.refused)
    nothing = "" if problems else "No sidecar is in conflict."
    finish(format, ["\n".join(lines) or nothing], {"resolved": data}, problems)
