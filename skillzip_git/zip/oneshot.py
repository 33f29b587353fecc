"""One-shot compression."""

from collections.abc import Sequence
from dataclasses import replace

from skillzip_git.contract.coverage import Relation
from skillzip_git.contract.extract import contract_of
from skillzip_git.contract.gate import STRICT_KINDS, audit
from skillzip_git.contract.memory import Absorbed, Version
from skillzip_git.contract.units import Unit
from skillzip_git.document.removal import without_spans
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.equivalence import absorptions
from skillzip_git.zip.result import Operation, Rewrite, Step
from skillzip_git.zip.tokens import count_tokens


def compress(version: Version, costs: Costs = Costs()) -> Rewrite:
    steps: list[Step] = []
    while (result := absorb(version, contract_of(version.text).units)).steps:
        version = result.version
        steps += result.steps
    return Rewrite(version, tuple(steps))


def absorb(version: Version, units: Sequence[Unit]) -> Rewrite:
    contract = contract_of(version.text)
    locked = {lock.unit for lock in version.memory.locks}
    found = list(absorptions(contract, [unit for unit in units if unit.key not in locked]))
    while found:
        text = without_spans(
            contract.document,
            [(unit.start, unit.end) for unit, _, _ in found],
            lambda scope: not scope.opener or scope.opener.item is None,
        )
        faults = audit(version.text, text).blocking(STRICT_KINDS)
        if not faults:
            break
        found = found[:-1]
    if not found:
        return Rewrite(version)
    steps = tuple(
        Step(
            Operation.ABSORB,
            "equivalence",
            (contract.excerpt([unit]),),
            contract.excerpt([cover]),
            count_tokens(unit.text),
        )
        for unit, cover, _ in found
    )
    records = {
        Absorbed(
            " ".join(unit.text.split()), contract.excerpt([unit]).scope, cover.key, relation is not Relation.EQUIVALENT
        )
        for unit, cover, relation in found
    }
    return Rewrite(Version(text, replace(version.memory, absorbed=version.memory.absorbed | records)), steps)
