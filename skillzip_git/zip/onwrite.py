"""Zip-on-Write: compress what a patch added, within its neighbourhood.

A restatement is absorbed (ABSORB), an old rule that the patch subsumes gives way to it (REFINE), structure that the
patch makes worth sharing is shared (REFACTOR), and anything else stays as written (EXTEND).
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from skillzip_git.contract.alignment.diff import alignment_of
from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.gate import judge
from skillzip_git.contract.memory import Version
from skillzip_git.contract.proving.coverage import stands_alone
from skillzip_git.contract.proving.covers import neighbourhood
from skillzip_git.zip.candidate import Candidate
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.oneshot import PROPOSERS, shorten
from skillzip_git.zip.result import Operation, Rewrite
from skillzip_git.zip.reuse.equivalence import absorptions


def zip_on_write(old: Version, new: Version, costs: Costs = Costs(), refine: bool = False) -> Rewrite:
    """Without `refine`, an old rule stays even where the patch says more: that is not worth failing a commit for."""
    proposers = (PROPOSERS[0], _refinements, *PROPOSERS[1:]) if refine else PROPOSERS
    rewrite = shorten(new, costs, lambda text: alignment_of(old.text, text).added, proposers)
    # The result covers the patched text. It must also get through the gate wherever that text did.
    if rewrite.steps and len(judge(old, rewrite.version).blocking()) > len(judge(old, new).blocking()):
        return Rewrite(new)
    return rewrite


def _refinements(contract: Contract, patch: Sequence[Unit], costs: Costs) -> Iterator[Candidate]:
    added = set(patch)
    # The old rule may be either half of a new one, so each half's words are searched for.
    words = [
        replace(unit, given_type=unit.type, tokens=unit.tokens[:end])
        for unit in filter(stands_alone, patch)
        for end in _ends(unit)
    ]
    near = [unit for block in neighbourhood(contract, words) for unit in contract.units_of(block) if unit not in added]
    for candidate in absorptions(contract, near, costs):
        if candidate.cover in added and candidate.reuse == "implication":
            yield replace(candidate, operation=Operation.REFINE)


def _ends(unit: Unit) -> list[int]:
    return [len(unit.tokens), *(at for at, token in enumerate(unit.tokens) if at > 1 and token.word in ("and", "or"))]
