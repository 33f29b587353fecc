"""Changed skills to a Report. Every command that gates or compares goes through here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

from skillzip_git.contract.changes import ChangeKind, Finding, Verdict
from skillzip_git.contract.memory import Version
from skillzip_git.document.document import LINE_END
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
    status, verdict, new = _status(pair), Verdict(), Version("")
    found: Sequence[Finding] = ()
    if status is not Status.DELETED:
        new = pair.new.version(validate=inspect or pair.old.content[1] != pair.new.content[1])
        if status is not Status.UNCHANGED:
            verdict = judge_pair(workspace, pair, new)
        if inspect:
            found = _findings(workspace, new, verdict)
    before = after = None
    moved = 0
    if tokens:
        old = pair.old.baseline()
        before, after, moved = count_tokens(old.text), count_tokens(new.text), _tokens_moved(old, new, verdict)
    blocking = tuple(verdict.blocking(workspace.settings.block))
    old_path = workspace.shown(pair.old.path) if status is Status.RENAMED else None
    path = workspace.shown(pair.path)
    return SkillReport(path, status, verdict, blocking, tuple(found), old_path, before, after, tokens_moved=moved)


def _findings(workspace: Workspace, version: Version, verdict: Verdict) -> list[Finding]:
    from skillzip_git.contract.budget import Budget
    from skillzip_git.contract.findings import findings
    from skillzip_git.contract.rivalry.conflicts import conflict_findings
    from skillzip_git.zip.suggestions import suggestions

    found = [*findings(version), *conflict_findings(version), *suggestions(version)]
    if version.linked:
        from skillzip_git.contract.linking.linked_findings import linked_findings

        found += linked_findings(version)
    is_told = any(change.kind is ChangeKind.BUDGET for change in verdict.changes)
    if workspace.settings.budget and not is_told:
        found += Budget(workspace.settings.budget, count_tokens).findings(version.text)
    return found


def _tokens_moved(old: Version, new: Version, verdict: Verdict) -> int:
    """The tokens of the lines that left the skill for another file, with their headings and fences."""
    moves = [(each.old, each.new) for each in verdict.changes if each.old and each.new and each.new.file]
    moves = [(source, target) for source, target in moves if not source.file]
    if not moves:
        return 0
    files = {target.file for _, target in moves}
    arrived = {line.strip("# \t") for file, text in new.linked if file in files for line in (text or "").splitlines()}
    edited = {number for source, _ in moves for number in range(source.line, source.end_line + 1)}
    stayed = Counter(filter(None, new.text.splitlines()))
    rest, is_moved = [], False
    for number, line in enumerate(LINE_END.split(old.text), 1):
        if line:
            stayed[line] -= 1
            is_moved = stayed[line] < 0 and (number in edited or line.strip("# \t") in arrived)
        rest += [] if is_moved else [line]
    return count_tokens(old.text) - count_tokens("\n".join(rest))


def _status(pair: Pair) -> Status:
    if not pair.new.exists:
        return Status.DELETED
    if not pair.old.exists:
        return Status.ADDED
    if pair.old.path != pair.path:
        return Status.RENAMED
    return Status.UNCHANGED if pair.is_unchanged else Status.CHANGED
