"""The model that the settings give the hook. Whatever goes wrong with it, the offline result stands."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from skillzip_git.contract.changes import Change
from skillzip_git.contract.memory import Version
from skillzip_git.errors import InputError
from skillzip_git.repo.assistance import Assistance, Choice
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.pairs import Pair
from skillzip_git.repo.saving import save
from skillzip_git.repo.stash import stashed_paths
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.result import Rewrite

# Someone is waiting to commit.
_SECONDS = 8


class Consultant:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._assistance = Assistance(workspace, Choice(workspace.settings.model, timeout=_SECONDS, retries=0))

    @property
    def failures(self) -> list[str]:
        return list(self._assistance.advisor.usage.failures) if self._assistance.advisor else []

    def on_write(self, old: Version, new: Version) -> Rewrite:
        with suppress(InputError):
            return self._assistance.on_write(old, new)
        return zip_on_write(old, new, self._workspace.settings.costs)

    def clear(self, pairs: Sequence[Pair], losses: Mapping[str, Sequence[Change]]) -> Iterator[Pair]:
        """Writes the verdicts that clear losses to the working sidecars. Yields those pairs, with them staged."""
        for pair in pairs:
            suspects = losses.get(self._workspace.shown(pair.path))
            if (
                not suspects
                or pair.merge
                or not self._workspace.settings.rewrite
                or sidecar_of(pair.path) in stashed_paths()
            ):
                continue
            with suppress(InputError):
                new = pair.new.version()
                if (
                    records := self._assistance.clear(pair.old.baseline(), new, suspects).memory.judged
                    - new.memory.judged
                ):
                    working = self._workspace.on_disk(pair.path)
                    memory = replace(working.memory(), judged=working.memory().judged | records)
                    save(self._workspace, working, Version(working.text(), memory))
                    yield replace(pair, new=replace(pair.new, sidecar=self._workspace.on_disk(pair.path).sidecar))
