"""Files that a staged skill depends on, whose present state the commit leaves out."""

from collections.abc import Iterator

from skillzip_git.contract.linking.mentions import is_own
from skillzip_git.repo.files import sidecar_of, with_lf
from skillzip_git.repo.linking import beside, working_copy
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.stash import stashed_paths
from skillzip_git.repo.workspace import Workspace


def left_out(workspace: Workspace, pair: Pair) -> Iterator[str]:
    """The sidecar and the linked files that differ in the working tree. They may hold an approval or moved text."""
    working, stashed = working_copy(workspace, workspace.on_disk(pair.path)), stashed_paths()
    on_disk = dict(working.linked)
    files = {beside(pair.path, name): (staged, on_disk.get(name)) for name, staged in pair.new.linked if is_own(name)}
    files[sidecar_of(pair.path)] = pair.new.sidecar, working.sidecar
    for path, (staged, present) in files.items():
        if path in stashed or (present and with_lf(present) != with_lf(staged)):
            yield path


def lacks_first_sidecar(workspace: Workspace, pair: Pair) -> bool:
    """Whether `commit -a` would take a compressed skill without the untracked record of the rules that it absorbed."""
    sidecar = sidecar_of(pair.path)
    if pair.old.sidecar or pair.new.sidecar or pair.is_unchanged or not (workspace.root / sidecar).exists():
        return False
    working = workspace.on_disk(pair.path)
    is_staged_text = working.content[0] == pair.new.content[0]
    protects = any(record.narrower for record in working.baseline().memory.absorbed)
    return is_staged_text and protects and not workspace.git.ignores([sidecar])
