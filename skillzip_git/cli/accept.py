from functools import partial

import click

from skillzip_git.cli.options import base_option, format_option, only_option, paths_argument
from skillzip_git.cli.output import finish, listing
from skillzip_git.errors import InputError
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import select
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.losses import accept, find_losses
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.safe import name


@click.command("accept")
@paths_argument
@click.option("-m", "--message", "reason", metavar="REASON", required=True, help="Why the loss is intended.")
@only_option
@base_option
@format_option()
def command(paths: tuple[str, ...], reason: str, only: tuple[str, ...], base: str | None, format: str) -> None:
    """Approve the present losses, and stage the sidecar."""
    reason = reason.strip().encode(errors="replace").decode()
    if not reason:
        raise InputError("the reason is empty. Say why the loss is intended, with -m.")
    workspace = Workspace.open(paths).as_strict_as(base)
    selection = select(workspace, paths)
    losses, errors = find_losses(workspace, selection, base, only)
    done, failures = run_each(partial(accept, workspace, reason), losses)
    sidecars = [sidecar_of(path) for path, _ in done]
    if sidecars:
        workspace.git.stage(sidecars)
    lines, accepted = listing(workspace, "accepted", done)
    staged = [*map(workspace.shown, sidecars)]
    problems = file_errors(workspace, errors | failures, selection.refused)
    nothing = "Nothing to accept." + ("" if base else " For losses that are committed already, add --base REV.")
    closing = f"Staged {', '.join(map(name, staged))}. Commit when ready." if staged else "" if problems else nothing
    finish(format, [lines, closing], {"accepted": accepted, "staged": staged}, problems)
