"""Making and recording a model's edits, as far as they pass the gate together."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.gate import judge
from skillzip_git.contract.language.words import tokenize
from skillzip_git.contract.memory import Judged, Source, Version
from skillzip_git.document.blocks import BlockKind
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import removal_edits
from skillzip_git.document.scopes import Scope, ScopeKind
from skillzip_git.zip.advice.passages import Passage, is_prose
from skillzip_git.zip.advice.revision import Revision

_HARMFUL = LOSS_KINDS | {ChangeKind.NARROWED}
_LONGEST_PLAIN_TITLE = 8


def that_hold(
    base: Version, version: Version, revisions: Sequence[Revision], model: str, kept: Sequence[Revision] = ()
) -> list[Revision]:
    """Those of the edits that together pass the gate, along with `kept`. Halving finds the ones that do not.

    `base` is what `version` was made from, and what the commit will be judged against.
    """
    if not revisions or _holds(base, version, revised(version, [*kept, *revisions], model)):
        return list(revisions)
    if len(revisions) == 1:
        return []
    half = len(revisions) // 2
    first = that_hold(base, version, revisions[:half], model, kept)
    return [*first, *that_hold(base, version, revisions[half:], model, [*kept, *first])]


def _holds(base: Version, old: Version, new: Version) -> bool:
    def untouchable(version: Version) -> list[str]:
        blocks = contract_of(version.text).document.blocks
        return [block.text for block in blocks if block.kind is not BlockKind.HEADING and not is_prose(block)]

    # An edit that the ordinary comparison would let through must still be one that the record accounts for.
    keys = {unit.key for unit in contract_of(new.text).units}
    is_recorded = all(record.keys and keys.issuperset(record.keys) for record in new.memory.judged - old.memory.judged)
    if not is_recorded or untouchable(old) != untouchable(new) or judge(old, new).blocking(_HARMFUL):
        return False
    return base == old or len(judge(base, new).blocking()) <= len(judge(base, old).blocking())


def revised(version: Version, revisions: Sequence[Revision], model: str) -> Version:
    """The version with the edits made and recorded. No two of them may share a passage."""
    contract = contract_of(version.text)
    document = contract.document
    spans = [_with_id(source) for revision in revisions for source in revision.merged]
    edits = removal_edits(document, spans, _is_plain_title) if spans else []
    written = {
        revision: Edit(revision.home.start, revision.home.end, revision.text.replace("\n", document.newline))
        for revision in revisions
        if revision.rewords
    }
    edits = sorted([*edits, *written.values()])
    result = contract_of(apply_edits(version.text, edits))

    def now(offset: int) -> int:
        """Where an old offset stands in the result; one in removed text stands where that was."""
        earlier = edits[: bisect_left(edits, (offset,))]
        return offset + sum(len(edit.text) - (min(edit.end, offset) - edit.start) for edit in earlier)

    starts = [unit.start for unit in result.units]
    records = set()
    for revision in revisions:
        start = now(revision.home.start)
        end = start + len(written[revision].text) if revision in written else now(revision.home.end)
        keys = tuple(unit.key for unit in result.units[bisect_left(starts, start) : bisect_left(starts, end)])
        sources = [_source(contract, revision.home, "")]
        places = {end: revision.home.units[-1].key}
        for passage in revision.merged:
            at = bisect_left(starts, now(passage.start))
            place = result.units[at - 1].end if at else 0
            sources.append(_source(contract, passage, places.get(place, result.units[at - 1].key if at else "")))
            places[place] = passage.units[-1].key
        records.add(Judged(tuple(sources), revision.text, keys, model))
    memory = replace(version.memory, judged=version.memory.judged | records)
    return replace(version, text=result.document.text, memory=memory)


def _with_id(passage: Passage) -> tuple[int, int]:
    """The span to remove, which takes in the label or markup at the edges of its block."""
    block, is_first = passage.block, passage.units[0].position == 0
    is_last = not tokenize(block.text[passage.end - block.start :])
    return (block.start if is_first else passage.start), (block.end if is_last else passage.end)


def _is_plain_title(scope: Scope) -> bool:
    """A heading that only names its section goes with the last passage under it."""
    is_title = scope.kind in (ScopeKind.HEADING, ScopeKind.LABEL)
    return is_title and len(scope.title.split()) <= _LONGEST_PLAIN_TITLE and "<" not in scope.title


def _source(contract: Contract, passage: Passage, follows: str) -> Source:
    document = contract.document
    keys = tuple(unit.key for unit in passage.units)
    lead = document.text[document.line_start(passage.start) : passage.start]
    previous = document.text[max(document.line_start(passage.start) - 4, 0) : document.line_start(passage.start)]
    gap = "\n\n" if previous.replace("\r", "").endswith("\n\n") else "\n"
    openers = (scope.opener for scope in document.scope_of(passage.block).lineage())
    titles = tuple(opener.text.strip() if opener and not opener.item else "" for opener in openers)
    return Source(passage.text, keys, passage.scope, follows, gap + lead, titles)
