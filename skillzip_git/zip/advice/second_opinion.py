"""A model's word on one patch: whether it only restates something, and whether a suspected loss is one.

The model sees the patch and its nearest neighbours, and nothing else of the skill.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from skillzip_git.contract.alignment.diff import alignment_of
from skillzip_git.contract.changes import Change, ChangeKind, Verdict
from skillzip_git.contract.gate import STRICT_KINDS, audit, judge
from skillzip_git.contract.judging.guard import objection, scope_objection
from skillzip_git.contract.memory import Judged, Memory, Source, Version
from skillzip_git.zip.advice.kinship import kin_of, questions_on, revisions_for, verdicts
from skillzip_git.zip.advice.passages import Passage, passages_of
from skillzip_git.zip.advice.protocols import Advisor, Scorer, Verify
from skillzip_git.zip.advice.trial import Trial, doubt_of
from skillzip_git.zip.result import Rewrite

# A paraphrase may share few words with what it restates.
_ALIKE = 0.3
# What a rewording or a merge can look like to the gate. A reversal or a broken lock is never cleared.
_SUSPECTED = {
    ChangeKind.REMOVED,
    ChangeKind.DROPPED,
    ChangeKind.RESCOPED,
    ChangeKind.REWORDED,
    ChangeKind.EDITED,
    ChangeKind.TRIMMED,
    ChangeKind.NARROWED,
}


def absorb_paraphrases(old: Version, new: Version, advisor: Advisor, scorer: Scorer | None = None) -> Rewrite:
    added = set(alignment_of(old.text, new.text).added)
    passages = passages_of(new) if added else []
    patch = [each for each in passages if added.issuperset(each.units) and not (each.pinned or each.frozen)]
    kin = kin_of(patch, passages, scorer, _ALIKE)
    if not kin:
        return Rewrite(new)
    trial = Trial(old, new, advisor, scorer)
    questions = questions_on(kin, advisor.room)
    trial.ask(questions)
    related = verdicts(advisor, questions, kin)
    trial.admit(each for pair, relation in related.items() for each in revisions_for(pair, relation, patch))
    trial.verify()
    return trial.result()


def clear_losses(old: Version, new: Version, losses: Sequence[Change], advisor: Advisor) -> Version:
    """The new version with a record for each passage that the model finds to be still required."""
    records = _confirmed(old, new, losses, advisor)
    cleared = _with(new, records)
    left = (
        {key for change in judge(old, cleared).blocking() if change.old for key in change.old.keys} if records else ()
    )
    return _with(new, [record for record in records if not any(key in left for key in record.sources[-1].keys)])


def audit_assisted(old: str, new: str, advisor: Advisor) -> Verdict:
    """The strict audit, less what the guard and the model find carried over. Those changes are marked as judged."""
    verdict = audit(old, new)
    records = _confirmed(Version(old), Version(new), verdict.blocking(STRICT_KINDS), advisor)
    keys = {key for record in records for source in record.sources for key in source.keys}
    lost = {change.old.start for change in judge(Version(old), _with(Version(new), records)).blocking() if change.old}

    def reviewed(change: Change) -> Change:
        is_cleared = change.old and keys.issuperset(change.old.keys) and change.old.start not in lost
        return replace(change, judged_by=advisor.name) if is_cleared and change.kind in _SUSPECTED else change

    return replace(verdict, changes=tuple(map(reviewed, verdict.changes)))


def _with(version: Version, records: Collection[Judged]) -> Version:
    return replace(version, memory=replace(version.memory, judged=version.memory.judged | set(records)))


def _confirmed(old: Version, new: Version, changes: Sequence[Change], advisor: Advisor) -> list[Judged]:
    questions: dict[Judged, Verify] = {}
    for sources, heir in _heirs(old, new, changes):
        faults = [scope_objection(each.text, each.units[0].frames, heir.units[0].frames, heir.text) for each in sources]
        if not any(faults) and not objection(tuple(source.text for source in sources), heir.text):
            cited = tuple(Source(each.text, _keys(each), each.scope) for each in sources)
            question = Verify(tuple(source.shown for source in sources), heir.shown)
            questions[Judged(cited, heir.text, _keys(heir), advisor.name)] = question
    advisor.ask(list(questions.values()))
    return [record for record, question in questions.items() if not doubt_of(advisor.answer(question))]


def _keys(passage: Passage) -> tuple[str, ...]:
    return tuple(unit.key for unit in passage.units)


def _heirs(old: Version, new: Version, changes: Sequence[Change]) -> Iterator[tuple[list[Passage], Passage]]:
    """Each new passage that is most like a suspect one, with all the old passages that it would stand for."""
    spans = [
        (each.old.start, each.old.end) for each in changes if each.old and each.kind in _SUSPECTED and not each.old.file
    ]
    if not spans:
        return
    before, after = (passages_of(replace(version, memory=Memory())) for version in (old, new))
    suspects = [each for each in before if any(start < each.end and each.start < end for start, end in spans)]
    heirs: dict[Passage, list[Passage]] = {}
    for suspect in suspects if after else ():
        heirs.setdefault(max(after, key=lambda other: _likeness(suspect, other)), []).append(suspect)
    staying = {(each.scope, _keys(each)) for each in after}
    for heir, sources in heirs.items():
        # The heir's own earlier wording comes first: it is where the edit stands.
        others = [each for each in before if (each.scope, _keys(each)) not in staying or _keys(each) == _keys(heir)]
        home = max([*sources, *others], key=lambda other: _likeness(heir, other))
        yield [home, *(source for source in sources if source is not home)], heir


def _likeness(passage: Passage, other: Passage) -> tuple[float, int]:
    shared = len(passage.content & other.content) / max(len(passage.content), 1)
    return shared + (passage.scope == other.scope) / 10, -len(other.content)
