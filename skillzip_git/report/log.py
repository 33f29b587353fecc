"""A skill's history for the terminal and for programs."""

from collections import Counter
from collections.abc import Sequence

from skillzip_git.contract.biography import Event
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind, UnitType
from skillzip_git.repo.git import WORKTREE
from skillzip_git.repo.timeline import Log, Revision
from skillzip_git.report.json import Data
from skillzip_git.report.safe import clip, name, one_line
from skillzip_git.report.summary import counted, token_change

SHALLOW = "This clone is shallow, so the history may start earlier. Run `git fetch --unshallow` to see all of it."

_BARS = "▁▂▃▄▅▆▇█"
_SPARK_WIDTH = 60
_ROWS = 20
_LOSSES = 10


def render_log(log: Log) -> str:
    revisions = log.revisions
    series = {"tokens": [each.tokens for each in revisions], "requirements": [each.requirements for each in revisions]}
    if any(each.linked_tokens for each in revisions):
        series["linked tokens"] = [each.linked_tokens for each in revisions]
    sparks = [f"{title:<14}{sparkline(values)}  {growth(values)}" for title, values in series.items()]
    paragraphs = [[f"{name(log.path)}: {extent(log)}"], sparks, _table(log), _losses(log), [SHALLOW] * log.cut_short]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def sparkline(values: Sequence[int]) -> str:
    """Bars from the lowest value to the highest. A long history is sampled evenly, with both its ends."""
    width = min(len(values), _SPARK_WIDTH)
    shown = [values[at * (len(values) - 1) // max(width - 1, 1)] for at in range(width)]
    low, rise = min(shown), max(shown) - min(shown)
    return "".join(_BARS[round((value - low) * (len(_BARS) - 1) / (rise or 1))] for value in shown)


def growth(values: Sequence[int]) -> str:
    first, last = values[0], values[-1]
    return f"{last:,}" if first == last else f"{first:,} → {last:,}, {token_change(first, last)}"


def extent(log: Log) -> str:
    dates = sorted({revision.stamp.date for revision in log.revisions} - {""})
    return ", ".join(filter(None, [counted(len(log.revisions), "version"), " to ".join(dates[:1] + dates[1:][-1:])]))


def short_id(revision: Revision) -> str:
    return "working" if revision.stamp.commit == WORKTREE else revision.stamp.commit[:7]


def tallies(log: Log) -> list[Counter[str]]:
    """For each version, how many requirements it added, changed and lost."""
    counts = [Counter[str]() for _ in log.revisions]
    for requirement in log.requirements:
        for event in requirement.events:
            counts[event.version][group_of(event)] += 1
    return counts


def group_of(event: Event) -> str:
    return "lost" if event.kind in LOSS_KINDS else "added" if event.kind is ChangeKind.ADDED else "changed"


def log_data(log: Log) -> Data:
    versions = [
        {
            "commit": _commit(revision),
            "date": revision.stamp.date or None,
            "author": revision.stamp.author or None,
            "subject": revision.stamp.subject,
            "path": revision.path,
            "tokens": revision.tokens,
            "linked_tokens": revision.linked_tokens,
            "requirements": revision.requirements,
        }
        for revision in log.revisions
    ]
    requirements = [
        {**requirement._asdict(), "events": [_event(log, event) for event in requirement.events]}
        for requirement in log.requirements
    ]
    return {"path": log.path, "shallow": log.cut_short, "versions": versions, "requirements": requirements}


def _commit(revision: Revision) -> str | None:
    return None if revision.stamp.commit == WORKTREE else revision.stamp.commit


def _event(log: Log, event: Event) -> Data:
    revision = log.revisions[event.version]
    reason = event.approval or revision.stamp.subject
    return {**event._asdict(), "approval": event.approval or None, "commit": _commit(revision), "reason": reason}


def _table(log: Log) -> list[str]:
    lines = [f"{'commit':<9}{'date':<10}{'tokens':>8}{'reqs':>7}{'added':>7}{'changed':>9}{'lost':>6}  subject"]
    for revision, tally in reversed([*zip(log.revisions, tallies(log), strict=True)][-_ROWS:]):
        added, changed, lost = (f"{tally[group]:,}" if tally[group] else "" for group in ("added", "changed", "lost"))
        lines.append(
            f"{short_id(revision):<9}{revision.stamp.date:<10}{revision.tokens:>8,}{revision.requirements:>7,}"
            f"{added:>7}{changed:>9}{lost:>6}  {clip(one_line(revision.stamp.subject), 50)}"
        )
    return lines + _more(len(log.revisions) - _ROWS)


def _losses(log: Log) -> list[str]:
    losses = []
    for requirement in log.requirements:
        text = ""
        for event in requirement.events:
            if event.kind in LOSS_KINDS:
                losses.append((event, text, requirement.type is UnitType.TOOL))
            text = event.text or text
    lines = ["Lost, newest first:"] if losses else []
    # Within a version, a lost rule says more than a lost line of code.
    for event, text, _ in sorted(losses, key=lambda loss: (-loss[0].version, loss[2]))[:_LOSSES]:
        revision = log.revisions[event.version]
        reason = f"accepted: {event.approval}" if event.approval else f"no approval: {revision.stamp.subject}"
        lines += [
            f"{short_id(revision)}  {event.kind}: {clip(one_line(text), 90)}",
            " " * 9 + clip(one_line(reason), 100),
        ]
    return lines + _more(len(losses) - _LOSSES)


def _more(count: int) -> list[str]:
    return [f"… and {count:,} more, which --format html and --format json show."] if count > 0 else []
