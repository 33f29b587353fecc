from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from skillzip_git.cli.assisting import Help
from skillzip_git.cli.options import format_option, model_options, paths_argument, shard_option
from skillzip_git.cli.progress import progress
from skillzip_git.cli.shrinking import Shrunk, finish_shrunk, shrunk, total
from skillzip_git.errors import InputError
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.repacking import Pass, Repacked, run_pass
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.summary import counted
from skillzip_git.report.unified import unified


@click.command("compress")
@paths_argument
@click.option("--diff", "preview", is_flag=True, help="Show the edits as a diff, and write nothing.")
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write one skill's result to this file."
)
@model_options()
@shard_option
@format_option()
def command(
    paths: tuple[str, ...], preview: bool, output: Path | None, shard: tuple[int, int], format: str, **model: Any
) -> None:
    """Remove what skills provably say twice, in place. A model merges and tightens more."""
    if preview and output:
        raise click.UsageError("--diff writes nothing, so it cannot go with --output.")
    if output and (str(output) == "-" or (output.exists() and not output.is_file())):
        raise InputError(f"{output} is not a regular file. Name one, or use --diff to print the edits.")
    workspace = Workspace.open(paths)
    selection = select(workspace, paths)
    found = find_skills(workspace, selection)
    if output and len(found) != 1 and (found or not selection.refused):
        raise InputError(f"--output takes one skill, and the paths hold {len(found):,}. Name one file.")
    target = workspace.path_of(output) if output else None
    skills = [path for path in found if not workspace.settings.is_generated(target or path)]
    help = Help(workspace, [*skills, str(shard)], model)
    how = Pass(compressor=help.compressor, preview=preview, target=target, shard=shard)
    with progress("Compressing", lambda: help.doing) as note:
        done, errors = run_pass(workspace, skills, how, note)
    results = [_with_diff(workspace, each) if preview else shrunk(workspace, each) for each in done]
    closing = f"{'Would shorten' if preview else 'Shortened'} {total(results)}."
    if skipped := len(found) - len(skills):
        closing += f" Left {counted(skipped, 'generated skill')} alone."
    finish_shrunk(help, format, results, closing, file_errors(workspace, errors, selection.refused))


def _with_diff(workspace: Workspace, repacked: Repacked) -> Shrunk:
    result = shrunk(workspace, repacked)
    return replace(result, diff=unified(repacked.before, repacked.after, result.path))
