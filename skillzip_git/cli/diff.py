import click

from skillzip_git.cli.options import format_option
from skillzip_git.cli.output import finish_report
from skillzip_git.repo.git import WORKTREE
from skillzip_git.repo.pairs import across, uncommitted
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import build_report
from skillzip_git.report.render import Format


@click.command("diff")
@click.argument("base")
@click.argument("head", required=False)
@format_option("markdown")
def command(base: str, head: str | None, format: Format) -> None:
    """Show tokens and the contract diff between revisions.

    HEAD defaults to the working tree. A loss does not change the exit code; `check` is the gate.
    """
    workspace = Workspace.open()
    git = workspace.git
    start = git.commit(base)
    if head is None and start == git.head:
        report = build_report(workspace, uncommitted(workspace, WORKTREE), tokens=True)
    else:
        pairs = across(workspace, start, WORKTREE if head is None else git.commit(head))
        report = build_report(workspace, pairs, base=base, tokens=True)
    finish_report(report, format, gate=False)
