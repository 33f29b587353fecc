"""The report on the skills that an event changes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from skillzip_git.errors import InputError
from skillzip_git.github.job import annotate
from skillzip_git.github.remote import FULL_CLONE, Remote
from skillzip_git.github.revisions import Revisions
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.pairs import Pair, Span
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import build_report, file_errors
from skillzip_git.report.results import Report, SkillReport
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.tokens import count_tokens

# Unique in the largest repositories, and short enough to leave the printed commands readable.
_BASE_DIGITS = 12


def assess(
    workspace: Workspace, remote: Remote, revisions: Revisions, pairs: Sequence[Pair]
) -> tuple[Report, list[str]]:
    """The report, and any reason to doubt it.

    The two ends are compared first. Only a suspected loss needs the commits between them, each of which may have
    passed the hook, and only then is a shallow clone deepened.
    """
    skills, errors = _judge_each(workspace, pairs)
    doubts = []
    suspects = [pair for pair in pairs if pair.path in skills and skills[pair.path].blocking]
    if suspects and revisions.base:
        span = Span(revisions.base, revisions.head)
        try:
            remote.connect(*span)
        except InputError as error:
            annotate("warning", str(error))
            doubts.append(f"The single commits could not be read, so only their sum was judged. {FULL_CLONE}")
        else:
            # After a forced push the commits do not lead from the base, so they cannot vouch for the difference.
            if workspace.git.merge_base(*span) == span.base:
                traced, failures = _judge_each(workspace, [replace(pair, span=span) for pair in suspects])
                skills, errors = skills | traced, errors | failures
    base = revisions.base and revisions.base[:_BASE_DIGITS]
    return Report(tuple(skills.values()), file_errors(workspace, errors), base), doubts


def _judge_each(workspace: Workspace, pairs: Sequence[Pair]) -> tuple[dict[str, SkillReport], dict[str, str]]:
    skills, errors = run_each(partial(_judge, workspace), pairs, parallel=True)
    return {skill.path: skill for skill in skills}, errors


def _judge(workspace: Workspace, pair: Pair) -> SkillReport:
    """The verdict and the trial compression together, so that they share one parse."""
    report = build_report(workspace, [pair], tokens=True)
    if report.errors:
        raise InputError(report.errors[0].message)
    [skill] = report.skills
    if not skill.tokens_after or workspace.settings.is_generated(pair.path):
        return skill
    rewrite = compress(pair.new.version(), workspace.settings.costs)
    saving = skill.tokens_after - count_tokens(rewrite.version.text) if rewrite.steps else 0
    return replace(skill, tokens_to_save=saving)
