import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from skillzip_git.cli.assisting import Help
from skillzip_git.cli.options import format_option, model_options
from skillzip_git.cli.output import finish_report, with_paths
from skillzip_git.cli.shrinking import finish_shrunk, shrunk
from skillzip_git.cli.single import one_skill
from skillzip_git.contract.changes import Verdict
from skillzip_git.contract.checkpoint import against_checkpoint, checkpoint
from skillzip_git.contract.gate import judge
from skillzip_git.contract.judging.judged import without_judged
from skillzip_git.contract.memory import Version
from skillzip_git.repo.accrual import accrued, keep_tallies, thresholds_of
from skillzip_git.repo.discovery import Selection
from skillzip_git.repo.files import decode, naming, read_text
from skillzip_git.repo.judging import judge_pair
from skillzip_git.repo.linking import working_copy
from skillzip_git.repo.pairs import working_changes
from skillzip_git.repo.repacking import Repacked
from skillzip_git.repo.saving import save
from skillzip_git.repo.sidecar import checkpoint_entries
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.render import Format
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.zip.patch import apply_patch
from skillzip_git.zip.repack import take_edit
from skillzip_git.zip.result import Rewrite
from skillzip_git.zip.triggers import size_of

_BEHIND = "The skill had lost text before this patch. Run `skillzip-git update` with no patch to see it."


@click.command("update")
@click.argument("skill")
@click.option("--patch", metavar="FILE", help="A Markdown fragment or unified diff to apply; - reads standard input.")
@model_options()
@format_option()
def command(skill: str, patch: str | None, format: Format, **model: Any) -> None:
    """Take an edit into a skill, absorbing what it restates, and repack it if that is due.

    Without --patch, the edit is the file's difference from HEAD or, outside git, from its sidecar.
    """
    workspace = Workspace.open([skill])
    stored = working_copy(workspace, workspace.on_disk(one_skill(workspace, skill)))
    path = workspace.shown(stored.path)
    edit = None if patch is None else _read_patch(patch)
    help = Help(workspace, ["update", stored.path], model)
    with help.reporting(format, path), naming(path):
        present = new = stored.version(validate=True)
        if edit is None:
            old, verdict, advice = _against_baseline(workspace, stored, present)
        else:
            patched = replace(stored, skill=apply_patch(present.text, edit).encode())
            old, new = present, working_copy(workspace, patched).version()
            verdict = judge(old, new)
            advice = "Nothing was written. Take these changes out of the patch, or make them in the file itself."
        blocking = tuple(verdict.blocking(workspace.settings.block))
        if blocking and help.assistance:
            new = help.assistance.clear(old, new, blocking)
            blocking = without_judged(blocking, judge(old, new))
        if blocking:
            finish_report(Report((SkillReport(path, Status.CHANGED, verdict, blocking),)), format, advice=advice)
        # Outside git the checkpoint is the only record of an earlier loss, so a patch must not renew it.
        is_behind = edit is not None and not workspace.repository and _lacks_checkpointed(workspace, stored, present)
        result = _take(workspace, stored, old, new, help, refresh=not is_behind)
    closing = _BEHIND if is_behind else "" if result.written else "Nothing to update."
    finish_shrunk(help, format, [shrunk(workspace, result)], closing)


def _lacks_checkpointed(workspace: Workspace, stored: Stored, present: Version) -> bool:
    return bool(_against_baseline(workspace, stored, present)[1].blocking(workspace.settings.block))


def _take(workspace: Workspace, stored: Stored, old: Version, new: Version, help: Help, refresh: bool) -> Repacked:
    settings = workspace.settings
    if settings.is_generated(stored.path):
        written = save(workspace, stored, new, refresh=refresh, adopt=True)
        return Repacked(stored.path, stored.text(), new.text, written=tuple(written))
    accrual = accrued(workspace, stored.path, size_of(old.text or new.text))
    if new.text != old.text and not _was_taken(stored, new):
        accrual = accrual.patched()
    local = help.assistance.on_write(old, new) if help.assistance else Rewrite(new)
    taken = take_edit(old, local.version, accrual, thresholds_of(settings), settings.costs, help.compressor)
    written = save(workspace, stored, taken.version, refresh=refresh, adopt=True)
    keep_tallies(workspace, {stored.path: taken.accrual})
    return Repacked(
        stored.path,
        stored.text(),
        taken.version.text,
        local.steps + taken.steps,
        taken.due,
        tuple(written),
        rejected=local.rejected,
    )


def _was_taken(stored: Stored, new: Version) -> bool:
    """Until it is committed, an edit that an earlier run took still differs from HEAD."""
    sidecar = stored.parsed_sidecar()
    if sidecar is None or new.text != stored.text():
        return False
    entries = checkpoint_entries(sidecar.checkpoint)
    return all(entries.get(field) == list(group) for field, group in checkpoint(new.text).items())


def _read_patch(name: str) -> str:
    if name != "-":
        return read_text(Path(name))
    with naming("standard input"):
        return decode(sys.stdin.buffer.read())


def _against_baseline(workspace: Workspace, stored: Stored, new: Version) -> tuple[Version, Verdict, str | None]:
    """The baseline, the verdict against it, and the way on where `accept` is not one."""
    if workspace.repository:
        pairs = working_changes(workspace, Selection(frozenset({stored.path}), frozenset()))
        pair = next((pair for pair in pairs if pair.path == stored.path), None)
        if pair and pair.old.exists:
            return pair.old.baseline(), judge_pair(workspace, pair, pair.new.version()), None
        if pair is None and workspace.stored("HEAD", stored.path).exists:
            return new, Verdict(), None
    sidecar = stored.parsed_sidecar()
    if sidecar is None:
        return Version(""), Verdict(), None
    text, losses = against_checkpoint(checkpoint_entries(sidecar.checkpoint), new.text)
    adopt = with_paths(workspace, ["skillzip-git", "init"], [stored.path])
    advice = f"Nothing was written. Put the text back or, if this is intended, make the file the baseline:\n  {adopt}"
    return Version(text, new.memory), Verdict(tuple(losses)), advice
