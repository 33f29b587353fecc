"""Changed skills to a Report. Every command that gates or compares goes through here."""

from collections.abc import Mapping, Sequence
from functools import partial

from skillzip_git.contract.changes import Finding, Verdict
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.judging import judge_pair
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.results import FileError, Report, SkillReport, Status
from skillzip_git.zip.tokens import count_tokens


def build_report(
    workspace: Workspace,
    pairs: Sequence[Pair],
    *,
    base: str | None = None,
    inspect: bool = False,
    tokens: bool = False,
    refused: Mapping[str, str] = {},
) -> Report:
    """`inspect` adds findings and validates every sidecar, not only the changed ones. `tokens` adds counts."""
    skills, errors = run_each(partial(_skill_report, workspace, inspect, tokens), pairs, parallel=True)
    return Report(tuple(skills), file_errors(workspace, errors, refused), base)


def file_errors(
    workspace: Workspace, errors: Mapping[str, str], refused: Mapping[str, str] = {}
) -> tuple[FileError, ...]:
    """`errors` is by path in the workspace, and `refused` by the name that the user gave."""
    shown = {workspace.shown(path): message for path, message in errors.items()}
    return tuple(FileError(path, message) for path, message in {**refused, **shown}.items())


def _skill_report(workspace: Workspace, inspect: bool, tokens: bool, pair: Pair) -> SkillReport:
    status, verdict, text = _status(pair), Verdict(), ""
    found: Sequence[Finding] = ()
    if status is not Status.DELETED:
        new = pair.new.version(validate=inspect or pair.old.content[1] != pair.new.content[1])
        text = new.text
        if status is not Status.UNCHANGED:
            verdict = judge_pair(workspace, pair, new)
        if inspect:
            from skillzip_git.contract.findings import findings

            found = findings(new)
    before = after = None
    if tokens:
        before, after = count_tokens(pair.old.baseline().text), count_tokens(text)
    blocking = tuple(verdict.blocking(workspace.settings.block))
    old_path = workspace.shown(pair.old.path) if status is Status.RENAMED else None
    return SkillReport(workspace.shown(pair.path), status, verdict, blocking, tuple(found), old_path, before, after)


def _status(pair: Pair) -> Status:
    if not pair.new.exists:
        return Status.DELETED
    if not pair.old.exists:
        return Status.ADDED
    if pair.old.path != pair.path:
        return Status.RENAMED
    return Status.UNCHANGED if pair.is_unchanged else Status.CHANGED
