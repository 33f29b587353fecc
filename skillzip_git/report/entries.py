"""One change as an item of a Markdown list."""

from textwrap import indent

from skillzip_git.contract.changes import Change, ChangeKind, Excerpt, UnitType
from skillzip_git.report import summary
from skillzip_git.report.markup import code, fits_as_code, line_changes, prose, without_bold, word_changes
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
    if _is_code(change):
        old, new = (excerpt.text if excerpt else "" for excerpt in (change.old, change.new))
        item += "\n" + indent(line_changes(old, new), "  ")
    elif quote := _quote(change):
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
        facts.append(f"under “{prose(clip(without_bold(excerpt.scope[-1]), _SCOPE_WIDTH))}”")
    return facts


def _line(excerpt: Excerpt) -> str:
    return f"line {excerpt.line}" + (f" of {code(excerpt.file)}" if excerpt.file else "")


def _is_code(change: Change) -> bool:
    """A tool's use is a line of a code block, unless it is a sentence around a code span."""
    texts = [excerpt.text for excerpt in (change.old, change.new) if excerpt]
    if change.type is not UnitType.TOOL or any("`" in text for text in texts):
        return False
    if len(texts) < 2:
        return bool(texts)
    is_edit = texts[0] != texts[1] and change.kind not in (ChangeKind.CONFLICT, ChangeKind.ABSORBED)
    # Cutting a long one short could hide the very difference.
    return is_edit and all(map(fits_as_code, texts))


def _quote(change: Change) -> str:
    old, new = (without_bold(excerpt.text) if excerpt else "" for excerpt in (change.old, change.new))
    if not (old and new):
        # Striking out a whole sentence would make it hard to read, and the title already says that it is gone.
        return prose(old or new)
    if change.kind is ChangeKind.CONFLICT and change.old:
        return f"{prose(new)}<br>contradicts {_line(change.old)}: {prose(old)}"
    if change.kind is ChangeKind.ABSORBED:
        return f"<del>{prose(old)}</del><br>covered by: {prose(new)}"
    return word_changes(old, new)
