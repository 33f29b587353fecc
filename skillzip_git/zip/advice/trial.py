"""The way from proposed edits to accepted ones. A bad edit is dropped alone, with its reason."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.memory import Lock, Version
from skillzip_git.zip.advice.kinship import vetoed
from skillzip_git.zip.advice.passages import Passage, batches, by_scope, one_line
from skillzip_git.zip.advice.protocols import Advisor, Audit, Compare, Comparison, Question, Scorer, Verification
from skillzip_git.zip.advice.reading import Reading, reading_of
from skillzip_git.zip.advice.revising import revised, that_hold
from skillzip_git.zip.advice.revision import Revision, fault_of
from skillzip_git.zip.result import Rewrite, Step
from skillzip_git.zip.tokens import count_tokens


def doubt_of(answer: Verification | None) -> str:
    """Why the verifying call does not confirm an edit, or nothing."""
    if answer is None:
        return "the verifying call failed"
    if answer.faithful and not answer.lost and not answer.added:
        return ""
    return f"the verifier objects: {'; '.join([*answer.lost, *answer.added]) or 'not faithful'}"


class Trial:
    def __init__(self, base: Version, version: Version, advisor: Advisor, scorer: Scorer | None) -> None:
        self._version, self._advisor, self._scorer = version, advisor, scorer
        self._base = base
        self._standing: list[Revision] = []
        self._locked: set[Passage] = set()
        self.rejected: list[Step] = []
        # False once a question has gone unanswered.
        self.complete = True

    def ask(self, questions: Sequence[Question[object]]) -> None:
        self._advisor.ask(questions)
        self.complete &= all(self._advisor.answer(question) is not None for question in questions)

    def lock(self, passages: Iterable[Passage]) -> None:
        self._locked.update(passages)

    def admit(self, revisions: Iterable[Revision], fault: Callable[[Revision], str] = lambda _: "") -> None:
        """Runs the host's guard. Of edits that share a passage, the one that saves most goes on."""
        self._standing = list(revisions)
        self._drop(lambda revision: _guarded(fault_of(revision)) or fault(revision))
        taken: set[Passage] = set()
        chosen = []
        for revision in sorted(self._standing, key=lambda revision: -revision.saving):
            if taken.isdisjoint(revision.sources):
                taken.update(revision.sources)
                chosen.append(revision)
        self._standing = sorted(chosen, key=lambda revision: revision.home.start)
        if self._scorer:
            contradicted = vetoed(self._standing, self._scorer)
            self._drop(lambda revision: "the cross-encoder finds a contradiction" * (revision in contradicted))
        self._keep_what_holds()

    def verify(self) -> None:
        self.ask([revision.question for revision in self._standing])
        self._drop(lambda revision: doubt_of(self._advisor.answer(revision.question)))

    def audit(self, original: Reading) -> None:
        """The blind audit. Whatever it cannot recover from the result is restored, and locked."""
        results = [revision.question.after for revision in self._standing]
        audits = [Audit(part) for part in by_scope(results, self._advisor.room // 2)]
        self.ask(audits)
        answered = {shown.id for audit in audits if self._advisor.answer(audit) for shown in audit.passages}
        self._drop(lambda revision: "the blind audit failed" * (revision.home.id not in answered))
        recovered = reading_of(map(self._advisor.answer, audits), results)
        comparisons = {revision: _comparison(revision, original, recovered) for revision in self._standing}
        open_ones = [each for each in comparisons.values() if each.original and each.recovered]
        questions = [Compare(batch) for batch in batches(open_ones, _size_of, self._advisor.room * 2)]
        self.ask(questions)
        answers = filter(None, map(self._advisor.answer, questions))
        missing = {each.id: each.original for each in comparisons.values() if not (each.original and each.recovered)}
        for each in (each for answer in answers for each in answer.comparisons):
            missing[each.id] = (*missing.get(each.id, ()), *each.missing)
        self._drop(lambda revision: "the audit's comparison failed" * (revision.home.id not in missing))
        self.lock(source for revision in self._standing if missing[revision.home.id] for source in revision.sources)
        self._drop(lambda revision: _missed(missing[revision.home.id]))

    def result(self) -> Rewrite:
        self._keep_what_holds()
        version = revised(self._version, self._standing, self._advisor.name) if self._standing else self._version
        keys = {unit.key for unit in contract_of(version.text).units}
        locks = {Lock(unit.key, "audit") for passage in self._locked for unit in passage.units if unit.key in keys}
        version = replace(version, memory=replace(version.memory, locks=version.memory.locks | locks))
        contract = contract_of(self._version.text)
        return Rewrite(version, tuple(revision.step(contract) for revision in self._standing), tuple(self.rejected))

    def _keep_what_holds(self) -> None:
        holding = that_hold(self._base, self._version, self._standing, self._advisor.name)
        self._drop(lambda revision: "the result would not pass the gate" * (revision not in holding))

    def _drop(self, reason_for: Callable[[Revision], str]) -> None:
        reasons = {revision: reason_for(revision) for revision in self._standing}
        contract = contract_of(self._version.text)
        self.rejected += [revision.step(contract, reason) for revision, reason in reasons.items() if reason]
        self._standing = [revision for revision, reason in reasons.items() if not reason]


def _guarded(fault: str) -> str:
    return fault and f"the guard refuses an edit that {fault}"


def _missed(missing: Sequence[str]) -> str:
    return f"the blind audit misses: {'; '.join(missing)}" if missing else ""


def _comparison(revision: Revision, original: Reading, recovered: Reading) -> Comparison:
    """The requirements that the audit did not find word for word. The built-in units stand in for a missing reading."""
    found = tuple(each.quote for each in recovered.requirements[revision.home.id])
    wanted = []
    for source in revision.sources:
        read = [each.quote for each in original.requirements[source.id] if each.type != "evidence"]
        wanted += read if original.requirements[source.id] else [one_line(source.text)]
    return Comparison(revision.home.id, tuple(quote for quote in wanted if quote not in found), found)


def _size_of(comparison: Comparison) -> int:
    return count_tokens(" ".join([*comparison.original, *comparison.recovered]))
