from dataclasses import replace

import click

from skillzip_git.cli.options import base_option, format_option, paths_argument
from skillzip_git.cli.output import finish_report
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.pairs import with_unchanged, working_changes
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import build_report
from skillzip_git.report.render import Format
from skillzip_git.report.safe import name


@click.command("check")
@paths_argument
@base_option
@format_option("markdown", "github", "sarif")
def command(paths: tuple[str, ...], base: str | None, format: Format) -> None:
    """Report losses and findings, and write nothing.

    The working tree is compared with HEAD. Outside git there is no baseline, so only findings are reported.
    """
    workspace = Workspace.open(paths)
    selection = select(workspace, paths)
    if format in ("github", "sarif"):
        # Their readers look for files from the root, wherever the command ran.
        workspace = replace(workspace, here=workspace.root) if workspace.repository else workspace
    if workspace.repository is None and base is None and format != "json":
        click.echo("Not in a git repository, so there is no baseline to find losses against.", err=True)
    for path in filter(workspace.settings.excludes, sorted(selection.files | selection.folders - {"."})):
        click.echo(f"{name(workspace.shown(path))}: not checked, because the `exclude` setting skips it.", err=True)
    changed = working_changes(workspace, selection, base) if workspace.repository or base is not None else []
    pairs = with_unchanged(workspace, changed, find_skills(workspace, selection))
    report = build_report(
        workspace, pairs, base=base, inspect=True, tokens=format == "markdown", refused=selection.refused
    )
    finish_report(report, format)
