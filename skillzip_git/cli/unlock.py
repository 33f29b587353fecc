import click

from skillzip_git.cli.locking import finish_relocked
from skillzip_git.cli.options import format_option
from skillzip_git.cli.single import one_skill
from skillzip_git.repo.files import naming
from skillzip_git.repo.locks import unlock
from skillzip_git.repo.workspace import Workspace


@click.command("unlock")
@click.argument("skill")
@click.argument("targets", metavar="[TARGET]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Lift every lock in the skill.")
@click.option("-m", "--message", "reason", metavar="REASON", default="", help="Why. Reports show it.")
@format_option()
def command(skill: str, targets: tuple[str, ...], everything: bool, reason: str, format: str) -> None:
    """Lift locks, and approve that for the next commit.

    A TARGET is a line (12), a range (12-20), a heading, a unit id from `inspect`, or some of the unit's text.
    """
    if everything == bool(targets):
        raise click.UsageError("Name what to unlock, or give --all alone.")
    reason = reason.strip().encode(errors="replace").decode() or "Lifted with `skillzip-git unlock`"
    workspace = Workspace.open([skill])
    path = one_skill(workspace, skill)
    with naming(workspace.shown(path)):
        result = unlock(workspace, workspace.on_disk(path), None if everything else targets, reason)
    finish_relocked(format, workspace, path, "unlocked", result)
