from typing import Any

import click

from skillzip_git.cli.assisting import Help
from skillzip_git.cli.options import format_option, model_options, paths_argument, shard_option
from skillzip_git.cli.progress import progress
from skillzip_git.cli.shrinking import finish_shrunk, shrunk, total
from skillzip_git.repo.repacking import repack_skills
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.summary import counted


@click.command("repack")
@paths_argument
@click.option("--if-due", is_flag=True, help="Only skills that would save enough, have grown or took many patches.")
@model_options()
@shard_option
@format_option()
def command(paths: tuple[str, ...], if_due: bool, shard: tuple[int, int], format: str, **model: Any) -> None:
    """Compress whole skills, and bring their sidecars up to date."""
    workspace = Workspace.open(paths)
    help = Help(workspace, ["repack", *paths, str(shard)], model)
    with progress("Repacking", lambda: help.doing) as note:
        done, errors = repack_skills(workspace, paths, if_due, help.compressor, note, shard)
    results = [shrunk(workspace, each) for each in done]
    closing = f"Shortened {total(results)}."
    if if_due and not errors and not any(result.due for result in results):
        closing = f"No repack is due ({counted(len(results), 'skill')} checked)."
    finish_shrunk(help, format, results, closing, file_errors(workspace, errors))
