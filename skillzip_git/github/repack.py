"""The scheduled repack: one commit on a branch of our own, and one pull request for it."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from skillzip_git.errors import InputError
from skillzip_git.github.api import BODY_LIMIT
from skillzip_git.github.job import Job, annotate, masked
from skillzip_git.github.proposal import Proposal, commit_repack
from skillzip_git.github.publish import publish
from skillzip_git.github.remote import Remote, git_variables
from skillzip_git.repo.assistance import HANDOFF, model_compressor
from skillzip_git.repo.git import Git
from skillzip_git.repo.pairs import compare
from skillzip_git.repo.repacking import Repacked, repack_skills
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report import summary
from skillzip_git.report.build import build_report
from skillzip_git.report.markdown import Framing, render_markdown
from skillzip_git.report.markup import code, prose
from skillzip_git.report.results import FileError, Report
from skillzip_git.report.summary import counted

_NAMED_REASONS = 10
_NOTHING = "No repack is due, or none saves a token."
_INTRODUCTION = (
    "`skillzip-git repack --if-due` shortened these skills. The next run replaces this branch, "
    "unless you have committed to it."
)


def run_repack(job: Job, checkout: Workspace, paths: Sequence[str], model: str | None) -> Report:
    if job.is_pull_request or not job.ref.startswith("refs/heads/"):
        raise InputError("a repack starts from a branch. Run it on a schedule, a push or workflow_dispatch.")
    if model == HANDOFF:
        raise InputError("no coding agent can answer a handoff in a workflow. Name a model, or leave `model` out.")
    remote, base = Remote(checkout.git, job), checkout.git.commit("HEAD")
    remote.unshallow(base)
    with _scratch_copy(checkout, base) as workspace:
        results, errors = _repack_due(workspace, paths, model)
        shorter = [result for result in results if result.written and result.tokens_after < result.tokens_before]
        if not shorter:
            print(_NOTHING)
            report = Report((), errors)
            publish(report, Framing(notes=[_NOTHING]))
            return report
        saved = sum(result.tokens_before - result.tokens_after for result in shorter)
        title = f"Repack {counted(len(shorter), 'skill')}, saving {counted(saved, 'token')}"
        commit = commit_repack(workspace.git, base, [path for result in shorter for path in result.written], title)
        # What the gate will say of the pull request, not what the compressor says of itself.
        pairs = compare(workspace, base, commit, [result.path for result in shorter])
        report = build_report(workspace, pairs, base=base, tokens=True)
    report = replace(report, errors=(*errors, *report.errors))
    framing = Framing(f"{counted(saved, 'token')} saved. ", [_INTRODUCTION, _reasons(shorter)])
    publish(report, framing)
    if summary.count_losses(report):
        annotate("error", "The repack would lose a requirement, so nothing was pushed.")
    else:
        body = render_markdown(report, BODY_LIMIT, framing)
        Proposal(remote, job.ref.removeprefix("refs/heads/")).offer(commit, title, body)
    return report


def _repack_due(
    workspace: Workspace, paths: Sequence[str], model: str | None
) -> tuple[list[Repacked], tuple[FileError, ...]]:
    names = [str(workspace.root / path) for path in paths]
    compressor = model_compressor(workspace, model) if model else None
    results, failures = repack_skills(workspace, names, if_due=True, compressor=compressor)
    # An endpoint's complaint may repeat the key, and GitHub masks no secret in a pull request.
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    return results, tuple(FileError(path, masked(message, key)) for path, message in failures.items())


def _reasons(results: Sequence[Repacked]) -> str:
    lines = [f"- {code(result.path)}: {prose('; '.join(result.due))}" for result in results[:_NAMED_REASONS]]
    more = [f"- and {len(results) - _NAMED_REASONS:,} more"] if len(results) > _NAMED_REASONS else []
    return "\n".join(["Why now:\n", *lines, *more])


@contextmanager
def _scratch_copy(checkout: Workspace, commit: str) -> Iterator[Workspace]:
    """The checkout stays as it is for later steps, and what earlier steps left in it is not committed."""
    with tempfile.TemporaryDirectory(prefix="skillzip-git-") as folder:
        root = Path(folder, "tree").resolve()
        with git_variables({"GIT_LFS_SKIP_SMUDGE": "1"}):
            checkout.git.run("worktree", "add", "--quiet", "--detach", str(root), commit)
        try:
            yield Workspace(root, Git.find(root), checkout.settings_at(commit), root)
        finally:
            checkout.git.run("worktree", "remove", "--force", str(root))
