"""Taking candidates: only those that pay, do not overlap, and leave the original's contract provably covered."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from skillzip_git.contract.changes import Change
from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.gate import STRICT_KINDS, audit
from skillzip_git.contract.memory import Lock, Version
from skillzip_git.zip.candidate import Candidate, render
from skillzip_git.zip.counting import is_counted_on
from skillzip_git.zip.packing import Option, pack
from skillzip_git.zip.result import Rewrite, Step

_UNCOVERED = "the audit could not prove that the result covers it"


def take(original: str, version: Version, candidates: Iterable[Candidate]) -> Rewrite:
    """Applies the best of the candidates to `version`, which must itself cover `original`."""
    contract = contract_of(version.text)
    locked = {lock.unit for lock in version.memory.locks}
    rejected: list[Step] = []
    counted, paying = is_counted_on(contract), []
    for candidate in candidates:
        if any(unit.key in locked for unit in candidate.removed):
            rejected.append(candidate.step(contract, "it is locked"))
        elif any(map(counted, candidate.removed)):
            rejected.append(candidate.step(contract, "the text around it counts on it"))
        elif candidate.saved <= candidate.overhead:
            rejected.append(candidate.step(contract, "it costs as much as it saves"))
        else:
            paying.append(candidate)
    chosen = set(pack([Option(each.saved - each.overhead, frozenset(each.spans)) for each in paying]))
    rejected += [
        each.step(contract, "a better candidate overlaps it") for at, each in enumerate(paying) if at not in chosen
    ]
    proposed = [paying[at] for at in sorted(chosen)]
    taken = _covering(original, contract, [], proposed)
    passed = set(taken)
    refused = [candidate for candidate in proposed if candidate not in passed]
    rejected += [candidate.step(contract, _UNCOVERED) for candidate in refused]
    # What the audit had to put back is locked, so that no later pass tries it again.
    locks = version.memory.locks | {Lock(unit.key, "audit") for candidate in refused for unit in candidate.removed}
    records = version.memory.absorbed.union(*(candidate.records for candidate in taken))
    text = render(contract, taken) if taken else version.text
    result = replace(version, text=text, memory=replace(version.memory, absorbed=records, locks=locks))
    return Rewrite(result, tuple(candidate.step(contract) for candidate in taken), tuple(rejected))


def _covering(original: str, contract: Contract, safe: list[Candidate], tried: Sequence[Candidate]) -> list[Candidate]:
    """`safe`, and those of `tried` that pass the audit with it. One audit clears a batch; a failed one is split."""
    if not tried:
        return safe
    text = render(contract, [*safe, *tried])
    faults = audit(original, text).blocking(STRICT_KINDS)
    if not faults and len(text) < len(contract.document.text):
        return [*safe, *tried]
    if len(tried) == 1:
        return safe
    innocent = _not_blamed(tried, faults)
    if len(innocent) < len(tried):
        return _covering(original, contract, safe, innocent)
    half = len(tried) // 2
    return _covering(original, contract, _covering(original, contract, safe, tried[:half]), tried[half:])


def _not_blamed(candidates: Sequence[Candidate], faults: Sequence[Change]) -> list[Candidate]:
    lost = {(key, fault.old.scope) for fault in faults if fault.old for key in fault.old.keys}

    def is_lost(unit: Unit) -> bool:
        return (unit.key, unit.titles) in lost

    return [candidate for candidate in candidates if not any(map(is_lost, candidate.removed))]
