"""Evidence: an example goes when everything it shows is stated elsewhere."""

from collections.abc import Collection, Iterator

from skillzip_git.contract.extraction.extract import Contract
from skillzip_git.contract.extraction.units import Unit
from skillzip_git.contract.proving.examples import is_whole_example, shown_elsewhere
from skillzip_git.zip.candidate import Candidate
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.result import Operation


def spare_examples(contract: Contract, focus: Collection[Unit], costs: Costs) -> Iterator[Candidate]:
    for block in dict.fromkeys(unit.block for unit in focus):
        if (
            is_whole_example(contract, block)
            and "$" not in block.text
            and (cover := shown_elsewhere(contract, block, contract))
        ):
            yield Candidate(Operation.ABSORB, "evidence", contract.units_of(block), cover)
