import os
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from skillzip_git.cli.options import format_option
from skillzip_git.cli.output import finish, git_add, is_blocked, with_paths
from skillzip_git.contract.changes import ChangeKind
from skillzip_git.repo.accrual import due_on_commit
from skillzip_git.repo.discovery import Selection, find_skills, select
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.git import INDEX
from skillzip_git.repo.leftovers import left_out
from skillzip_git.repo.pairs import Pair, across, uncommitted, with_unchanged, working_changes
from skillzip_git.repo.rewrites import Outcome, State, zip_staged
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import build_report, file_errors
from skillzip_git.report.results import Report, SkillReport, Status
from skillzip_git.report.safe import name, one_line

_SAID = {
    State.REWRITTEN: "rewritten, because it repeated what the skill already requires.",
    State.UNSTAGED: "the hook's rewrite is not fully staged.",
    State.UNTRACKED: "its sidecar remembers the rules that were absorbed, and is not in this commit.",
    State.PARTLY_STAGED: "not rewritten, because it has unstaged edits. `skillzip-git compress` would do this.",
    State.JUDGED: "the model finds the reworded text faithful. Its verdict is in the sidecar, marked for review.",
    State.REPORTED: "not rewritten, as the settings ask.",
}


@click.command("hook")
@click.argument("files", nargs=-1)
@format_option()
def command(files: tuple[str, ...], format: str) -> None:
    """Gate the staged skills, and absorb what they restate.

    Staged skills and sidecars are found in the index. FILES adds other Markdown files.
    """
    workspace = Workspace.open()
    git = workspace.git
    selection = select(workspace, files)
    if os.environ.get("GIT_PREFIX") and Path.cwd() == workspace.root:
        # Git runs hooks at the root, but the printed commands must work where `git commit` was typed.
        workspace = replace(workspace, here=workspace.root / os.environ["GIT_PREFIX"])
    outcomes: list[Outcome] = []
    staged: list[Pair] = []
    notice = ""
    if since := os.environ.get("PRE_COMMIT_FROM_REF"):
        head = git.commit(os.environ.get("PRE_COMMIT_TO_REF") or "HEAD")
        pairs = across(workspace, git.fork_point(since, head), head, selection.files)
        report = build_report(workspace, pairs, base=since)
    else:
        staged = uncommitted(workspace, INDEX, selection.files)
        report = build_report(workspace, [*staged, *_run_by_hand(workspace, selection.files, staged)])
        # Nobody can answer a handoff in the middle of a commit.
        if staged and not report.errors and workspace.settings.model not in (None, "handoff"):
            report, outcomes, notice = _with_model(workspace, staged, report)
        elif not report.errors and not is_blocked(report):
            outcomes, errors = zip_staged(workspace, staged)
            report = replace(report, errors=file_errors(workspace, errors))
    failed = is_blocked(report) or any(outcome.to_stage for outcome in outcomes)
    # A commit that is stopped has enough to read.
    due = {} if failed or report.errors else due_on_commit(workspace, staged)
    if notice:
        print(notice, file=sys.stderr)
    data = _data(workspace, report, outcomes, due) if format == "json" else {}
    closing = _left_out(workspace, report, staged) if is_blocked(report) else _reminder(workspace, due)
    finish(format, [*_paragraphs(workspace, report, outcomes), closing], data, report.errors, failed)


def _with_model(workspace: Workspace, staged: Sequence[Pair], report: Report) -> tuple[Report, list[Outcome], str]:
    """The report and outcomes, and a notice if the model failed."""
    from skillzip_git.repo.consulting import Consultant

    consultant = Consultant(workspace)
    if is_blocked(report):
        cleared = list(consultant.clear(staged, {skill.path: skill.blocking for skill in report.skills}))
        judged = {skill.path: skill for skill in build_report(workspace, cleared).skills}
        report = replace(report, skills=tuple(judged.get(skill.path, skill) for skill in report.skills))
        outcomes = [Outcome(pair.path, State.JUDGED, to_stage=(sidecar_of(pair.path),)) for pair in cleared]
    else:
        outcomes, errors = zip_staged(workspace, staged, consultant.on_write)
        report = replace(report, errors=file_errors(workspace, errors))
    causes = one_line("; ".join(consultant.failures))
    return report, outcomes, causes and f"warning: the model gave no answer ({causes}), so the offline result stands."


def _run_by_hand(workspace: Workspace, files: Collection[str], staged: Sequence[Pair]) -> list[Pair]:
    """`pre-commit run --all-files` names skills that are not staged. Their working copies are judged."""
    others = Selection(frozenset(files) - {pair.path for pair in staged}, frozenset())
    # Git sets GIT_INDEX_FILE for every hook of a commit.
    if not others.files or "PRE_COMMIT" not in os.environ or "GIT_INDEX_FILE" in os.environ:
        return []
    return with_unchanged(workspace, working_changes(workspace, others), find_skills(workspace, others))


def _paragraphs(workspace: Workspace, report: Report, outcomes: Sequence[Outcome]) -> Iterator[str]:
    if not outcomes and not any(map(_has_news, report.skills)):
        return
    from skillzip_git.report.text import render_losses, render_steps

    yield render_losses(report)
    for outcome in outcomes:
        path = workspace.shown(outcome.path)
        yield f"{render_steps(path, outcome.steps)}\n{name(path)}: {_SAID[outcome.state]}".lstrip("\n")
    waiting = [outcome for outcome in outcomes if outcome.to_stage]
    if not waiting:
        return
    add = git_add(workspace, [path for outcome in waiting for path in outcome.to_stage])
    if all(outcome.state in (State.JUDGED, State.UNTRACKED) for outcome in waiting):
        yield f"Stage the sidecar and commit again:\n  {add}"
    else:
        keep = with_paths(workspace, ["skillzip-git", "restore"], (outcome.path for outcome in waiting))
        yield f"To take the rewrite, stage it and commit again:\n  {add}\nTo keep the repetition:\n  {keep}"


def _has_news(skill: SkillReport) -> bool:
    warns = any(change.kind in (ChangeKind.CONFLICT, ChangeKind.BUDGET) for change in skill.verdict.changes)
    return warns or bool(skill.blocking) or skill.status is Status.DELETED


def _left_out(workspace: Workspace, report: Report, staged: Sequence[Pair]) -> str:
    blocked = {skill.path for skill in report.skills if skill.blocking}
    files = [file for pair in staged if workspace.shown(pair.path) in blocked for file in left_out(workspace, pair)]
    if not files:
        return ""
    naming = ", and name it in `git commit` too" if workspace.git.is_committing_named_paths else ""
    add = git_add(workspace, files)
    return f"This commit leaves out what may hold that text or its approval. If so, stage it{naming}:\n  {add}"


def _reminder(workspace: Workspace, due: Mapping[str, Sequence[str]]) -> str:
    if not due:
        return ""
    lines = [f"{name(workspace.shown(path))}: a repack is due, for {' and '.join(why)}." for path, why in due.items()]
    return "\n".join([*lines, f"When it suits you, run:\n  {with_paths(workspace, ['skillzip-git', 'repack'], due)}"])


def _data(
    workspace: Workspace, report: Report, outcomes: Sequence[Outcome], due: Mapping[str, Sequence[str]]
) -> dict[str, object]:
    from skillzip_git.report.json import report_data, steps_data

    rewrites = [
        {
            "path": workspace.shown(outcome.path),
            "state": outcome.state,
            "steps": steps_data(outcome.steps),
            "to_stage": [*map(workspace.shown, outcome.to_stage)],
        }
        for outcome in outcomes
    ]
    repacks = [{"path": workspace.shown(path), "due": why} for path, why in due.items()]
    return report_data(report) | {"rewrites": rewrites, "repacks_due": repacks}
