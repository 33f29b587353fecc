import click

from skillzip_git.cli.options import format_option
from skillzip_git.cli.output import finish
from skillzip_git.cli.single import one_skill
from skillzip_git.repo.files import naming
from skillzip_git.repo.timeline import read_log
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.log import log_data, render_log
from skillzip_git.report.log_page import render_log_page


@click.command("log")
@click.argument("skill")
@format_option("html")
def command(skill: str, format: str) -> None:
    """Show tokens and requirements over the git history.

    Renames are followed. `--format html > history.html` gives one page with the chart, and with each requirement's
    arrival, changes and removal.
    """
    workspace = Workspace.open([skill])
    path = one_skill(workspace, skill)
    with naming(workspace.shown(path)):
        log = read_log(workspace, path)
    if format == "json":
        finish(format, [], log_data(log))
    finish(format, [render_log_page(log) if format == "html" else render_log(log)], {})
