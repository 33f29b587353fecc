import io
from difflib import unified_diff
from functools import partial
from pathlib import Path

import click

from skillzip_git.cli.options import format_option, paths_argument
from skillzip_git.cli.shrinking import Shrunk, finish_shrunk, token_counts, total
from skillzip_git.contract.memory import Version
from skillzip_git.errors import InputError
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.records import memory_of, records_of
from skillzip_git.repo.saving import save
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.summary import counted
from skillzip_git.zip.oneshot import compress


@click.command("compress")
@paths_argument
@click.option("--diff", "preview", is_flag=True, help="Show the edits as a diff, and write nothing.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write one skill's result to this file."
)
@format_option()
def command(paths: tuple[str, ...], preview: bool, output: Path | None, format: str) -> None:
    """Remove what skills provably say twice, in place."""
    if preview and output:
        raise click.UsageError("--diff writes nothing, so it cannot go with --output.")
    workspace = Workspace.open(paths)
    selection = select(workspace, paths)
    found = find_skills(workspace, selection)
    if output and len(found) != 1 and (found or not selection.refused):
        raise InputError(f"--output takes one skill, and the paths hold {len(found):,}. Name one file.")
    target = workspace.path_of(output) if output else None
    skills = [workspace.on_disk(path) for path in found if not workspace.settings.is_generated(target or path)]
    results, errors = run_each(partial(_compress, workspace, preview, target), skills, parallel=True)
    closing = f"{'Would shorten' if preview else 'Shortened'} {total(results)}."
    if skipped := len(found) - len(skills):
        closing += f" Left {counted(skipped, 'generated skill')} alone."
    finish_shrunk(format, results, closing, file_errors(workspace, errors, selection.refused))


def _compress(workspace: Workspace, preview: bool, target: str | None, stored: Stored) -> Shrunk:
    old = stored.version(validate=True)
    rewrite = compress(old)
    new, path = rewrite.version, workspace.shown(stored.path)
    tokens = token_counts(old.text, new.text)
    if preview:
        return Shrunk(path, rewrite.steps, tokens, diff=_diff(path, old.text, new.text))
    if target and target != stored.path:
        stored = workspace.on_disk(target)
        new = Version(new.text, memory_of(records_of(new.memory) | records_of(stored.memory())))
    return Shrunk(path, rewrite.steps, tokens, [*map(workspace.shown, save(workspace, stored, new, refresh=True))])


def _diff(path: str, before: str, after: str) -> str:
    old, new = (io.StringIO(text, newline="\n").readlines() for text in (before, after))
    lines = unified_diff(old, new, f"a/{path}", f"b/{path}")
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
