"""Compression with a model's advice. The model proposes; the host and separate calls decide.

There are four rounds of calls: reading, relating and proposing; verifying; the blind audit; and its comparison.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.gate import judge
from skillzip_git.contract.judging.judged import text_hash
from skillzip_git.contract.memory import Reviewed, Version
from skillzip_git.contract.remembered import pruned
from skillzip_git.zip.advice.kinship import Kin, kin_of, questions_on, remark, revisions_for, scored_remarks, verdicts
from skillzip_git.zip.advice.passages import Passage, by_scope, passages_of, with_context
from skillzip_git.zip.advice.protocols import Advisor, Extract, Proposals, Propose, Scorer
from skillzip_git.zip.advice.reading import Reading, reading_of
from skillzip_git.zip.advice.revision import Revision
from skillzip_git.zip.advice.trial import Trial
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.result import Operation, Rewrite, Step
from skillzip_git.zip.tokens import count_tokens

# The share of words that makes two passages worth a verdict. Proposals find the fainter likenesses.
_ALIKE = 0.7


def compress_assisted(
    version: Version, advisor: Advisor | None, scorer: Scorer | None = None, costs: Costs = Costs()
) -> Rewrite:
    proved = compress(version, costs)
    contract = contract_of(proved.version.text)
    passages = passages_of(proved.version)
    kin = kin_of(passages, passages, scorer, _ALIKE)
    if scorer:
        proved = replace(proved, rejected=(*proved.rejected, *scored_remarks(contract, kin, scorer)))
    if advisor is None or Reviewed(text_hash(contract), advisor.name) in version.memory.reviewed:
        return proved
    if all(passage.frozen for passage in passages):
        return proved
    trial = Trial(version, proved.version, advisor, scorer)
    reading = _propose(trial, proved.version, advisor, passages, kin)
    trial.verify()
    trial.audit(reading)
    judged = trial.result()
    rest = compress(judged.version, costs) if judged.steps else Rewrite(judged.version)
    result = Rewrite(rest.version, proved.steps + judged.steps + rest.steps, proved.rejected + judged.rejected)
    # Each stage passed the gate against the one before. The commit will be judged against the first.
    if judged.steps and not _is_sound(version, result.version):
        result = replace(result, version=judged.version, steps=proved.steps + judged.steps)
        if not _is_sound(version, result.version):
            return replace(proved, rejected=result.rejected)
    return replace(result, version=_reviewed(result.version, advisor)) if trial.complete else result


def _is_sound(old: Version, new: Version) -> bool:
    return count_tokens(new.text) < count_tokens(old.text) and not judge(old, new).blocking()


def _reviewed(version: Version, advisor: Advisor) -> Version:
    contract = contract_of(version.text)
    memory = pruned(version.memory, contract)
    mark = Reviewed(text_hash(contract), advisor.name)
    return replace(version, memory=replace(memory, reviewed=memory.reviewed | {mark}))


def _propose(
    trial: Trial, version: Version, advisor: Advisor, passages: Sequence[Passage], kin: Sequence[Kin]
) -> Reading:
    """The first round. Returns the model's reading of the text as it is."""
    contract = contract_of(version.text)
    shown = [passage.shown for passage in passages]
    # A reading is longer than the text that it quotes.
    extractions = [Extract(part) for part in by_scope(shown, advisor.room // 2)]
    proposals = [Propose(part) for part in by_scope(with_context(version, passages), advisor.room)]
    relations = questions_on(kin, advisor.room)
    trial.ask([*proposals, *extractions, *relations])
    by_id = {passage.id: passage for passage in passages}
    reading = reading_of(map(advisor.answer, extractions), shown)
    trial.lock(by_id[name] for name in reading.doubted)
    trial.rejected += [_refused("reading", each.quote, f"the reading {fault}") for each, fault in reading.faults]
    related = verdicts(advisor, relations, kin)
    conflicts = [pair for pair, relation in related.items() if relation == "conflicts"]
    trial.rejected += [remark(contract, pair, "conflict", f"{advisor.name} finds a conflict") for pair in conflicts]

    def fault(revision: Revision) -> str:
        if any(source.id in reading.doubted for source in revision.sources):
            return "the model is not sure what the passage requires"
        if any(source.id in reading.ordered for source in revision.merged):
            return "it would take a step out of its order"
        merges_conflict = any(first in revision.sources and second in revision.sources for first, second in conflicts)
        return "it merges passages that conflict" * merges_conflict

    offered = list(_offered(trial, filter(None, map(advisor.answer, proposals)), by_id))
    trial.admit(
        [*offered, *(each for pair, verdict in related.items() for each in revisions_for(pair, verdict))], fault
    )
    return reading


def _offered(trial: Trial, answers: Iterable[Proposals], by_id: Mapping[str, Passage]) -> Iterator[Revision]:
    for edit in (edit for answer in answers for edit in answer.edits):
        if not by_id.keys() >= {edit.keep, *edit.remove}:
            trial.rejected.append(_refused("judged merge", edit.text, "it cites a passage that does not exist"))
            continue
        merged = sorted({by_id[name] for name in edit.remove if name != edit.keep}, key=lambda passage: passage.start)
        yield Revision(by_id[edit.keep], tuple(merged), edit.text.strip() or by_id[edit.keep].text)


def _refused(kind: str, text: str, reason: str) -> Step:
    return Step(Operation.EXTEND, kind, (), None, 0, written=text, refusal=reason)
