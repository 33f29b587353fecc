import click

from skillzip_git.cli.locking import finish_relocked
from skillzip_git.cli.options import format_option
from skillzip_git.cli.single import one_skill
from skillzip_git.repo.files import naming
from skillzip_git.repo.locks import lock
from skillzip_git.repo.workspace import Workspace


@click.command("lock")
@click.argument("skill")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@format_option()
def command(skill: str, targets: tuple[str, ...], format: str) -> None:
    """Protect a unit or section from compression and edits.

    A TARGET is a line (12), a range (12-20), a heading, a unit id from `inspect`, or some of the unit's text.
    """
    workspace = Workspace.open([skill])
    path = one_skill(workspace, skill)
    with naming(workspace.shown(path)):
        result = lock(workspace, workspace.on_disk(path), targets)
    finish_relocked(format, workspace, path, "locked", result)
