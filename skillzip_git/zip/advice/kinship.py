"""Passages that may say the same, and what a verdict on two of them allows."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.zip.advice.passages import Passage, batches, one_line, size_of
from skillzip_git.zip.advice.protocols import Advisor, Pair, Relate, Scorer
from skillzip_git.zip.advice.revision import Revision
from skillzip_git.zip.result import Operation, Step

Kin = tuple[Passage, Passage]

_NEAREST = 2
_COMMONEST = 50
_LEAST_COSINE = 0.6
_SURE = 0.9


def kin_of(wanted: Sequence[Passage], passages: Sequence[Passage], scorer: Scorer | None, least: float) -> list[Kin]:
    """Each wanted passage with its nearest others, the earlier first. `least` is the share of common words."""
    found = set(_by_words(wanted, passages, least))
    if scorer and wanted:
        nearest = scorer.similarities([each.text for each in wanted], [each.text for each in passages], _NEAREST + 1)
        for passage, others in zip(wanted, nearest, strict=True):
            found |= {(passage, passages[at]) for at, cosine in others if cosine >= _LEAST_COSINE}
    ordered = {(one, other) if one.start < other.start else (other, one) for one, other in found if one is not other}
    return sorted(ordered, key=lambda pair: (pair[0].start, pair[1].start))


def _by_words(wanted: Sequence[Passage], passages: Sequence[Passage], least: float) -> Iterator[Kin]:
    postings: dict[str, list[Passage]] = defaultdict(list)
    for passage in passages:
        for word in passage.content:
            postings[word].append(passage)
    for passage in wanted:
        shared = Counter(other for word in passage.content for other in postings[word][:_COMMONEST])
        shares = [
            (count / min(len(passage.content), len(other.content)), -other.start, other)
            for other, count in shared.items()
            if other is not passage and count > 1
        ]
        nearest = sorted(shares, key=lambda share: share[:2], reverse=True)[:_NEAREST]
        yield from ((passage, other) for share, _, other in nearest if share >= least)


def questions_on(kin: Sequence[Kin], room: int) -> list[Relate]:
    pairs = (Pair(_name(pair), pair[0].shown, pair[1].shown) for pair in kin)
    return [Relate(batch) for batch in batches(pairs, lambda pair: size_of(pair.first) + size_of(pair.second), room)]


def _name(pair: Kin) -> str:
    return f"{pair[0].id}-{pair[1].id}"


def verdicts(advisor: Advisor, questions: Sequence[Relate], kin: Sequence[Kin]) -> dict[Kin, str]:
    named = {_name(pair): pair for pair in kin}
    answers = filter(None, map(advisor.answer, questions))
    return {named[each.pair]: each.relation for answer in answers for each in answer.relations if each.pair in named}


def revisions_for(pair: Kin, relation: str, patch: Collection[Passage] | None = None) -> Iterator[Revision]:
    """With `patch`, only its passages may go, and nothing is reworded."""
    first, second = pair
    covers = {
        "equivalent": [(first, second), (second, first)],
        "first_implies_second": [(first, second)],
        "second_implies_first": [(second, first)],
    }.get(relation, [])
    reaching = [(cover, copy) for cover, copy in covers if _reaches(cover, copy) and (patch is None or copy in patch)]
    yield from (Revision(cover, (copy,), cover.text) for cover, copy in reaching)
    if relation == "equivalent" and not reaching and patch is None:
        # With one wording in both scopes, proved compression can lift or share them.
        shorter, longer = sorted(pair, key=lambda passage: len(passage.text))
        yield Revision(longer, (), shorter.text)


def _reaches(cover: Passage, copy: Passage) -> bool:
    path = cover.units[0].path
    return copy.units[0].path[: len(path)] == path


def remark(contract: Contract, pair: Kin, kind: str, reason: str) -> Step:
    """A conflict or a suggestion, which is reported and never acted on."""
    first, second = (contract.excerpt(passage.units) for passage in pair)
    return Step(Operation.EXTEND, kind, (second,), first, 0, refusal=reason)


def scored_remarks(contract: Contract, kin: Sequence[Kin], scorer: Scorer) -> Iterator[Step]:
    """Only passages of which one binds where the other stands can repeat or contradict each other."""
    kin = [pair for pair in kin if _reaches(*pair) or _reaches(*pair[::-1])]
    texts = [(one_line(first.text), one_line(second.text)) for first, second in kin]
    forward, backward = scorer.inferences(texts), scorer.inferences([pair[::-1] for pair in texts])
    for pair, there, back in zip(kin, forward, backward, strict=True):
        if min(there.contradiction, back.contradiction) > _SURE:
            yield remark(contract, pair, "conflict", "the cross-encoder reads them as contradicting each other")
        elif max(there.entailment, back.entailment) > _SURE:
            yield remark(contract, pair, "suggestion", "one may restate the other, but a score is no proof")


def vetoed(revisions: Sequence[Revision], scorer: Scorer) -> set[Revision]:
    """Edits whose text contradicts a passage that it replaces."""
    cases = [(revision, one_line(source.text)) for revision in revisions for source in revision.sources]
    scores = scorer.inferences([(one_line(revision.body), source) for revision, source in cases])
    return {revision for (revision, _), score in zip(cases, scores, strict=True) if score.contradiction > _SURE}
