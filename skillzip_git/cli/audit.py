from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import click

from skillzip_git.cli.assisting import Help
from skillzip_git.cli.options import format_option, model_options
from skillzip_git.cli.output import finish_report, is_blocked
from skillzip_git.contract.changes import ChangeKind, Verdict
from skillzip_git.contract.gate import STRICT_KINDS, audit
from skillzip_git.document.scan import scan
from skillzip_git.errors import InputError
from skillzip_git.repo.files import naming, read_text
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.render import Format
from skillzip_git.report.results import Report, SkillReport, Status


@click.command("audit")
@click.argument("old")
@click.argument("new")
@model_options(semantic=False)
@format_option()
def command(old: str, new: str, format: Format, **model: Any) -> None:
    """Check strictly that NEW requires all that OLD does.

    Works on any two Markdown files, and reads no sidecar. An edited value fails too. With a model, a rewording
    passes if the guard and the model find nothing lost.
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
    if model["model"]:
        _finish_judged(Help(Workspace.open(), ["audit", old, new], model), format, new, old_text, new_text)
    finish_report(_report(new, verdict), format, advice="")


def _report(path: str, verdict: Verdict) -> Report:
    judged = (replace(each, kind=ChangeKind.REWORDED) if each.judged_by else each for each in verdict.changes)
    verdict = replace(verdict, changes=tuple(judged))
    blocking = tuple(change for change in verdict.blocking(STRICT_KINDS) if not change.judged_by)
    return Report((SkillReport(path, Status.CHANGED, verdict, blocking),))


def _finish_judged(help: Help, format: Format, path: str, old: str, new: str) -> NoReturn:
    from skillzip_git.report.json import report_data
    from skillzip_git.report.text import render_text

    assert help.assistance
    with help.reporting(format, path):
        report = _report(path, help.assistance.audit(old, new))
    help.finish(format, [render_text(report, "")], report_data(report), failed=is_blocked(report))
