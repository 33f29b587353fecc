from pathlib import Path

import click

from skillzip_git.cli.options import format_option
from skillzip_git.cli.output import finish_report
from skillzip_git.contract.gate import STRICT_KINDS, audit
from skillzip_git.document.scan import scan
from skillzip_git.errors import InputError
from skillzip_git.repo.files import naming, read_text
from skillzip_git.report.render import Format
from skillzip_git.report.results import Report, SkillReport, Status


@click.command("audit")
@click.argument("old")
@click.argument("new")
@format_option()
def command(old: str, new: str, format: Format) -> None:
    """Check strictly that NEW requires all that OLD does.

    Works on any two Markdown files, and reads no sidecar or settings. An edited value fails too.
    """
    old_text, new_text = read_text(Path(old)), read_text(Path(new))
    try:
        verdict = audit(old_text, new_text)
    except InputError:
        # One of the two is past a limit, and the message must say which.
        with naming(old):
            scan(old_text)
        with naming(new):
            raise
    skill = SkillReport(new, Status.CHANGED, verdict, tuple(verdict.blocking(STRICT_KINDS)))
    finish_report(Report((skill,)), format, advice="")
