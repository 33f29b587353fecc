"""One-shot compression: every kind of reuse over the whole skill, until nothing more pays."""

from collections.abc import Callable, Iterable, Sequence

from skillzip_git.contract.extraction.extract import Contract, contract_of
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.memory import Version
from skillzip_git.zip.candidate import Candidate
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.result import Rewrite, Step
from skillzip_git.zip.reuse.equivalence import absorptions
from skillzip_git.zip.reuse.evidence import spare_examples
from skillzip_git.zip.reuse.lifting import lifts
from skillzip_git.zip.reuse.procedures import procedures
from skillzip_git.zip.reuse.variants import variants
from skillzip_git.zip.selection import take
from skillzip_git.zip.tokens import count_tokens

Proposer = Callable[[Contract, Sequence[Unit], Costs], Iterable[Candidate]]

# Plain deletion comes first, since it writes no new text and leaves the others less to do.
PROPOSERS: tuple[Proposer, ...] = (absorptions, spare_examples, lifts, variants, procedures)


def compress(version: Version, costs: Costs = Costs()) -> Rewrite:
    return shorten(version, costs)


def shorten(
    version: Version,
    costs: Costs,
    patch_in: Callable[[str], Sequence[Unit]] | None = None,
    proposers: Sequence[Proposer] = PROPOSERS,
) -> Rewrite:
    """`patch_in` gives the units of a text that a patch added; with it, only candidates that involve one count."""
    original = version
    steps: list[Step] = []
    rejected: list[Step] = []
    at = 0
    while at < len(proposers):
        contract = contract_of(version.text)
        focus = patch_in(version.text) if patch_in else contract.units
        candidates = list(proposers[at](contract, focus, costs))
        if patch_in and candidates:
            patch = set(focus)
            candidates = [each for each in candidates if each.cover in patch or not patch.isdisjoint(each.removed)]
        result = take(original.text, version, candidates) if candidates else Rewrite(version)
        steps += result.steps
        version = result.version
        if result.steps:
            # One saving can open the way to another of any kind. The last round finds every refusal again.
            at, rejected = 0, []
        else:
            at, rejected = at + 1, [*rejected, *result.rejected]
    if not steps or count_tokens(version.text) >= count_tokens(original.text):
        return Rewrite(original, (), tuple(rejected))
    return Rewrite(version, tuple(steps), tuple(rejected))
