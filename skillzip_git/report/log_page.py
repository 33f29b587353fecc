"""A skill's history as one HTML page that loads nothing."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from importlib.resources import files

from skillzip_git.contract.biography import Event, Requirement
from skillzip_git.repo.timeline import Log
from skillzip_git.report.chart import chart
from skillzip_git.report.log import SHALLOW, extent, group_of, short_id, tallies
from skillzip_git.report.safe import clip, one_line
from skillzip_git.report.summary import UNIT_NOUNS, token_change

_FILTERS = {"all": "All", "present": "Present", "changed": "Changed", "gone": "Gone"}


def render_log_page(log: Log) -> str:
    style, script = (files(__package__).joinpath(f"log_page.{kind}").read_text("utf-8") for kind in ("css", "js"))
    # Should any text ever escape being text, the browser still runs and fetches nothing for it.
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    note = f"<p>{_text(SHALLOW)}</p>" if log.cut_short else ""
    has_links = any(revision.linked_tokens for revision in log.revisions)
    links = " Tokens include linked files; the dashed line is what loads on activation." if has_links else ""
    filters = "".join(
        f'<label><input type="radio" name="show" value="{value}"{" checked" * (value == "all")}> {title}</label>'
        for value, title in _FILTERS.items()
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_text(log.path)}: history</title>
<style>{style}</style>
</head>
<body>
<h1>{_text(log.path)}</h1>
<p class="quiet">{_text(extent(log))}</p>{note}
<dl>{"".join(_figures(log))}</dl>
<figure>{chart(log.revisions)}<figcaption class="quiet">Both lines start from the same point. Where tokens run above
requirements, the text grew faster than what it asks for.{links}</figcaption></figure>
<h2>Versions</h2>
<div class="versions"><table>
<thead><tr><th>Commit<th>Date<th>Subject<th>Tokens<th>Requirements<th>Added<th>Changed<th>Lost</thead>
<tbody>{"".join(reversed([*_versions(log)]))}</tbody>
</table></div>
<h2>Requirements</h2>
<nav><input type="search" placeholder="Search wording, reasons and commits" aria-label="Search">{filters}
<output class="quiet"></output></nav>
{"".join(_sections(log))}
<script>{script}</script>
</body>
</html>"""


def _figures(log: Log) -> Iterator[str]:
    first, last = log.revisions[0], log.revisions[-1]
    pairs = {"Tokens": (first.tokens, last.tokens), "Requirements": (first.requirements, last.requirements)}
    if last.linked_tokens:
        pairs["Tokens in linked files"] = first.linked_tokens, last.linked_tokens
    for title, (before, after) in pairs.items():
        yield _figure(title, after, "unchanged" if before == after else token_change(before, after))
    losses = [event for each in log.requirements for event in each.events if group_of(event) == "lost"]
    approved = sum(bool(event.approval) for event in losses)
    yield _figure("Losses", len(losses), f"of which {approved or 'none'} approved" if losses else "")


def _figure(title: str, number: int, remark: str) -> str:
    return f'<div><dt>{title}</dt><dd><b>{number:,}</b> <span class="quiet">{remark}</span></dd></div>'


def _versions(log: Log) -> Iterator[str]:
    for at, (revision, tally) in enumerate(zip(log.revisions, tallies(log), strict=True)):
        earlier = log.revisions[max(at - 1, 0)].path
        rename = f' <span class="quiet">renamed from {_text(earlier)}</span>' if earlier != revision.path else ""
        counts = "".join(
            f'<td class="{group}">{f"{tally[group]:,}" if tally[group] else ""}'
            for group in ("added", "changed", "lost")
        )
        yield (
            f'<tr id="v{at}"><td><code>{short_id(revision)}</code><td>{_text(revision.stamp.date)}'
            f'<td title="{_text(revision.stamp.author)}">{_text(revision.stamp.subject)}{rename}'
            f"<td>{revision.tokens:,}<td>{revision.requirements:,}{counts}\n"
        )


def _sections(log: Log) -> Iterator[str]:
    sections = defaultdict(list)
    for requirement in log.requirements:
        sections[requirement.file, *requirement.scope[:3]].append(requirement)
    for titles, requirements in sections.items():
        heading = " › ".join(clip(one_line(title), 70) for title in titles if title) or "Top of the file"
        entries = "".join(_requirement(log, each) for each in requirements)
        yield f"<section><h3>{_text(heading)}</h3>\n{entries}</section>\n"


def _requirement(log: Log, requirement: Requirement) -> str:
    events = requirement.events
    state = ("present" if requirement.present else "gone") + " changed" * (len(events) > 1 + (not requirement.present))
    steps = "".join(_event(log, event, requirement) for event in events)
    last = events[-1]
    when = log.revisions[last.version].stamp.date or "now"
    return (
        f'<details class="{state}"><summary><span class="quiet">{UNIT_NOUNS[requirement.type]}</span>'
        f'<span class="wording {requirement.type}" dir="auto">{_text(requirement.text)}</span>'
        f'<span class="{group_of(last)}">{last.kind} <span class="quiet">{_text(when)}</span></span></summary>'
        f"<ol>{steps}</ol></details>\n"
    )


def _event(log: Log, event: Event, requirement: Requirement) -> str:
    revision = log.revisions[event.version]
    detail = f" ({_text(event.detail)})" if event.detail else ""
    is_news = event.text and any(other.text not in ("", requirement.text) for other in requirement.events)
    wording = f'<blockquote dir="auto">{_text(event.text)}</blockquote>' if is_news else ""
    approval = f"<p>Accepted: {_text(event.approval)}</p>" if event.approval else ""
    return (
        f'<li><b class="{group_of(event)}">{event.kind}</b>{detail} in '
        f'<a href="#v{event.version}"><code>{short_id(revision)}</code></a> '
        f'<span class="quiet">{_text(revision.stamp.date)}</span> {_text(clip(revision.stamp.subject, 100))}'
        f"{approval}{wording}</li>"
    )


def _text(text: str) -> str:
    return escape(one_line(text))


def _hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
