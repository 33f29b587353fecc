import click

from skillzip_git.cli.options import format_option, paths_argument
from skillzip_git.cli.progress import progress
from skillzip_git.cli.shrinking import finish_shrunk, shrunk, total
from skillzip_git.repo.repacking import repack_skills
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.summary import counted


@click.command("repack")
@paths_argument
@click.option("--if-due", is_flag=True, help="Only skills that would save enough, have grown or took many patches.")
@format_option()
def command(paths: tuple[str, ...], if_due: bool, format: str) -> None:
    """Compress whole skills, and bring their sidecars up to date."""
    workspace = Workspace.open(paths)
    with progress("Repacking") as note:
        done, errors = repack_skills(workspace, paths, if_due, progress=note)
    results = [shrunk(workspace, each) for each in done]
    closing = f"Shortened {total(results)}."
    if if_due and not any(result.due for result in results):
        closing = f"No repack is due ({counted(len(results), 'skill')} checked)."
    finish_shrunk(format, results, closing, file_errors(workspace, errors))
