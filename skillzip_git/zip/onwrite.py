"""Zip-on-Write: compress what a patch added, and nothing else."""

from skillzip_git.contract.diff import alignment_of
from skillzip_git.contract.memory import Version
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.oneshot import absorb
from skillzip_git.zip.result import Rewrite


def zip_on_write(old: Version, new: Version, costs: Costs = Costs(), refine: bool = False) -> Rewrite:
    return absorb(new, alignment_of(old.text, new.text).added)
