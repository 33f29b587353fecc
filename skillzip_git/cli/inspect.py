import click

from skillzip_git.cli.options import format_option
from skillzip_git.cli.output import finish
from skillzip_git.cli.single import one_skill
from skillzip_git.repo.files import naming
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.inspection import inspection_data, inspection_text
from skillzip_git.zip.inspection import inspect


@click.command("inspect")
@click.argument("skill")
@click.option("--savings", is_flag=True, help="Also list what compression would take and reject, with the costs.")
@format_option()
def command(skill: str, savings: bool, format: str) -> None:
    """Show a skill's contract, and what its sidecar remembers."""
    workspace = Workspace.open([skill])
    stored = workspace.on_disk(one_skill(workspace, skill))
    path = workspace.shown(stored.path)
    with naming(path):
        inspection = inspect(stored.version(validate=True), workspace.settings.costs, savings)
    if format == "json":
        finish(format, [], inspection_data(path, inspection))
    finish(format, inspection_text(path, inspection), {})
