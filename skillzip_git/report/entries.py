"""One change as an item of a Markdown list."""

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt
from skillzip_git.report import summary
from skillzip_git.report.markup import code, prose, word_changes
from skillzip_git.report.safe import clip

_SCOPE_WIDTH = 60


def list_item(change: Change, title: str, with_id: bool = False) -> str:
    facts = [f"**{title.capitalize()}**", *_whereabouts(change)]
    item = f"- {', '.join(facts)}"
    if change.detail:
        item += f": {prose(change.detail)}"
    if change.judged_by:
        item += f" · **judged by {code(change.judged_by)}**"
    if with_id and change.id:
        item += f" · id {code(change.id)}"
    if quote := _quote(change):
        item += f"\n  > {quote}"
    if change.approval:
        item += f"\n\n  Reason: {prose(change.approval.reason)}"
    return item


def _whereabouts(change: Change) -> list[str]:
    old, new, facts = change.old, change.new, []
    if anchor := summary.anchor_of(change):
        facts.append(_line(anchor) if anchor is new else f"was {_line(anchor)}")
    if old and new and old.file != new.file and change.kind is not ChangeKind.CONFLICT:
        facts.append(f"from {code(old.file) if old.file else 'the skill itself'}")
    if (excerpt := new or old) and excerpt.scope:
        facts.append(f"under “{prose(clip(excerpt.scope[-1], _SCOPE_WIDTH))}”")
    return facts


def _line(excerpt: Excerpt) -> str:
    return f"line {excerpt.line}" + (f" of {code(excerpt.file)}" if excerpt.file else "")


def _quote(change: Change) -> str:
    old, new = change.old, change.new
    if not (old and new):
        # Striking out a whole sentence would make it hard to read, and the title already says that it is gone.
        only = old or new
        return prose(only.text) if only else ""
    if change.kind is ChangeKind.CONFLICT:
        return f"{prose(new.text)}<br>contradicts {_line(old)}: {prose(old.text)}"
    if change.kind is ChangeKind.ABSORBED:
        return f"<del>{prose(old.text)}</del><br>covered by: {prose(new.text)}"
    return word_changes(old.text, new.text)
