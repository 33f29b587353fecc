"""The gate in CI. Both sides are read as git objects, so nothing of a pull request is checked out or run."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace

from skillzip_git.errors import InputError
from skillzip_git.github.api import Api, ApiError
from skillzip_git.github.assessment import assess
from skillzip_git.github.comment import Comment
from skillzip_git.github.job import Job, annotate
from skillzip_git.github.publish import publish
from skillzip_git.github.remote import Remote
from skillzip_git.github.revisions import Revisions, revisions_of
from skillzip_git.repo.discovery import Selection, linked_folders
from skillzip_git.repo.files import is_markdown
from skillzip_git.repo.pairs import compare, selected
from skillzip_git.repo.settings import Settings
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.markdown import Framing, render_markdown
from skillzip_git.report.markup import code, prose
from skillzip_git.report.results import Report, Status


def run_gate(job: Job, workspace: Workspace, paths: Sequence[str], comment: bool, failing: bool) -> Report:
    remote = Remote(workspace.git, job)
    revisions = revisions_of(job, remote)
    settings, warnings = _settings(workspace, revisions)
    workspace = replace(workspace, settings=settings)
    selection = _selection(workspace, revisions, paths)
    base = revisions.base or workspace.git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
    pairs = selected(compare(workspace, base, revisions.head, selection.files), selection)
    report, doubts = assess(workspace, remote, revisions, pairs)
    warnings += doubts
    for warning in warnings:
        annotate("warning", warning)
    notes = [f"> [!WARNING]\n> {prose(warning)}" for warning in warnings]
    framing = Framing(notes=notes, footer=_footer(job, revisions, report))
    # First, so that the report is safe whatever becomes of the comment.
    publish(report, framing, failing)
    if comment and job.is_pull_request:
        _comment(job, paths, report, framing)
    return report


def _settings(workspace: Workspace, revisions: Revisions) -> tuple[Settings, list[str]]:
    """The settings that rule, and what a reviewer should know about them."""
    warnings, ruling = [], Settings()
    try:
        ruling = workspace.settings_at(revisions.authority)
    except InputError as error:
        # Stopping here would also stop the change that repairs them.
        warnings.append(f"The base's settings cannot be read, so the defaults were used. {error}")
    before = Settings()
    with suppress(InputError):
        before = workspace.settings_at(revisions.base) if revisions.base else ruling
    try:
        after = workspace.settings_at(revisions.head)
    except InputError as error:
        return ruling, warnings or [f"This change breaks the settings; those of the base were used. {error}"]
    keys = [f"`{each.name}`" for each in fields(Settings) if getattr(before, each.name) != getattr(after, each.name)]
    if keys:
        warnings.append(f"This change edits the settings ({', '.join(keys)}). It was checked with those of the base.")
    return ruling, warnings


def _selection(workspace: Workspace, revisions: Revisions, names: Sequence[str]) -> Selection:
    """Unlike on a command line, a path need not be checked out: the change may add or delete it."""
    paths = set()
    for name in names:
        # Both, so that turning a folder into a link does not take it from the gate.
        spellings = {posixpath.normpath(name), workspace.path_of(workspace.root / name)}
        inside = {path for path in spellings if path.partition("/")[0] not in ("", "..")}
        commits = filter(None, revisions)
        if not inside or not any(workspace.git.run("ls-tree", commit, "--", *inside) for commit in commits):
            raise InputError(f"{name!r} is in neither the base nor the change. Correct the `paths` input.")
        paths |= inside.union(*(linked_folders(workspace, path) for path in inside))
    return Selection(frozenset(filter(is_markdown, paths)), frozenset(paths)) if paths else Selection()


def _footer(job: Job, revisions: Revisions, report: Report) -> str:
    """A comment is edited in place, so it must say which push it is about."""
    head = job.get("pull_request.head.sha") or revisions.head
    against = f" against {code(revisions.base[:7])}" if revisions.base else ""
    kept = [skill for skill in report.skills if skill.status is not Status.DELETED]
    is_tight = kept and not any(skill.tokens_to_save for skill in kept)
    remark = " `compress` finds nothing to save without a model." if is_tight else ""
    return f"skillzip-git checked {code(head[:7])}{against}.{remark}"


def _comment(job: Job, paths: Sequence[str], report: Report, framing: Framing) -> None:
    number = job.get("number") or job.require("pull_request.number")
    no_skill_changed = not (report.skills or report.errors)
    try:
        comment = Comment(Api(job), number, paths)
        comment.post(render_markdown(report, comment.room, framing), only_to_correct=no_skill_changed)
    except ApiError as error:
        message = f"No comment was posted; the report is in the job's summary. {error}"
        if not error.forbidden:
            annotate("warning", message)
        elif job.event == "pull_request" and _has_read_only_token(job):
            annotate("notice", f"{message} Pull requests from forks and Dependabot get a read-only token.")
        else:
            annotate("warning", f"{message} Give the job `pull-requests: write`, or set `comment: false`.")


def _has_read_only_token(job: Job) -> bool:
    is_fork = job.get("pull_request.head.repo.full_name") != job.repository
    return is_fork or job.get("sender.login") == "dependabot[bot]"
