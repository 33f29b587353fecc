"""Tokens against requirements over a skill's versions, as inline SVG."""

import math
from collections.abc import Iterator, Sequence
from html import escape

from skillzip_git.repo.timeline import Revision
from skillzip_git.report.log import short_id
from skillzip_git.report.safe import one_line

_WIDTH, _HEIGHT = 960, 340
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 896, 34, 308
_MOST_DATES = 6


def chart(revisions: Sequence[Revision]) -> str:
    """Both lines start from one point, so the gap between them is text that grew faster than what it requires."""
    totals = [each.tokens + each.linked_tokens for each in revisions]
    rate = next(
        (total / each.requirements for total, each in zip(totals, revisions, strict=True) if each.requirements), 1
    )
    series: dict[str, Sequence[float]] = {
        "tokens": totals,
        "requirements": [each.requirements * rate for each in revisions],
    }
    if any(each.linked_tokens for each in revisions):
        series["loaded"] = [each.tokens for each in revisions]
    highest = max(1, *(value for values in series.values() for value in values))
    step = _round_step(highest / 5)
    ceiling = math.ceil(highest / step) * step
    spacing = (_RIGHT - _LEFT) / max(len(revisions) - 1, 1)
    xs = [_LEFT + at * spacing for at in range(len(revisions))]
    parts = [*_axes(ceiling, step, rate), *_dates(revisions, xs)]
    for name, values in series.items():
        points = [(x, _y(value, ceiling)) for x, value in zip(xs, values, strict=True)]
        parts.append(f'<polyline class="{name}" points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in points)}"/>')
        parts += [f'<circle class="{name}" cx="{x:.1f}" cy="{y:.1f}" r="3"/>' for x, y in points if spacing > 9]
    parts += _columns(revisions, xs, min(spacing, 2 * _LEFT))
    label = "Tokens and requirements in each version"
    return f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{label}">{"".join(parts)}</svg>'


def _y(tokens: float, ceiling: int) -> float:
    return _BOTTOM - tokens / ceiling * (_BOTTOM - _TOP)


def _round_step(rough: float) -> int:
    power: int = 10 ** max(math.floor(math.log10(rough)), 0)
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)


def _axes(ceiling: int, step: int, rate: float) -> Iterator[str]:
    for tokens in range(0, ceiling + 1, step):
        y = _y(tokens, ceiling)
        yield f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{y:.1f}" y2="{y:.1f}"/>'
        yield _text(_LEFT - 10, y + 4, "end", f"{tokens:,}", "tokens")
    for count in range(0, int(ceiling / rate) + 1, _round_step(ceiling / rate / 6)):
        yield _text(_RIGHT + 10, _y(count * rate, ceiling) + 4, "start", f"{count:,}", "requirements")
    yield _text(4, 14, "start", "● Tokens", "tokens")
    yield _text(_WIDTH - 4, 14, "end", "● Requirements", "requirements")


def _dates(revisions: Sequence[Revision], xs: Sequence[float]) -> Iterator[str]:
    for at in sorted({round(tick * (len(xs) - 1) / (_MOST_DATES - 1)) for tick in range(_MOST_DATES)}):
        yield _text(xs[at], _BOTTOM + 22, "middle", revisions[at].stamp.date or "now", "date")


def _columns(revisions: Sequence[Revision], xs: Sequence[float], width: float) -> Iterator[str]:
    """A strip over each version, which names it on hover and leads to its row."""
    for at, (revision, x) in enumerate(zip(revisions, xs, strict=True)):
        figures = f"{revision.tokens + revision.linked_tokens:,} tokens, {revision.requirements:,} requirements"
        title = escape(f"{short_id(revision)} {one_line(revision.stamp.subject)}\n{figures}")
        box = f'x="{x - width / 2:.1f}" y="{_TOP}" width="{width:.1f}" height="{_BOTTOM - _TOP}"'
        yield f'<a href="#v{at}"><rect {box}><title>{title}</title></rect></a>'


def _text(x: float, y: float, anchor: str, text: str, style: str) -> str:
    return f'<text class="{style}" x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'
