"""A model, or the scorer, set up for one run in one workspace."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from skillzip_git.contract.changes import Change, Verdict
from skillzip_git.contract.gate import audit
from skillzip_git.contract.memory import Version
from skillzip_git.document.document import digest
from skillzip_git.errors import InputError
from skillzip_git.models.advisor import CachedAdvisor
from skillzip_git.models.endpoint import Endpoint
from skillzip_git.models.handoff import Handoff
from skillzip_git.models.semantic import Semantic
from skillzip_git.repo.workspace import Workspace
from skillzip_git.zip.advice.assisted import compress_assisted
from skillzip_git.zip.advice.second_opinion import absorb_paraphrases, audit_assisted, clear_losses
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.repack import Compressor
from skillzip_git.zip.result import Rewrite

HANDOFF = "handoff"


@dataclass(frozen=True)
class Choice:
    model: str | None = None
    semantic: bool = False
    base_url: str | None = None
    timeout: float = 300
    retries: int = 2


class Assistance:
    def __init__(
        self,
        workspace: Workspace,
        choice: Choice,
        job: Sequence[str] = (),
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`job` names what the run works on, so that two handoffs do not share a folder."""
        settings = self._settings = workspace.settings
        self.scorer = Semantic() if choice.semantic else None
        self.handoff: Handoff | None = None
        self.advisor: CachedAdvisor | None = None
        if choice.model == HANDOFF:
            self.handoff = Handoff(workspace.state / HANDOFF / digest(str(workspace.root), *sorted(job), length=8))
        if choice.model:
            context, concurrency = settings.model_context, settings.model_concurrency
            endpoint = Endpoint(choice.model, choice.base_url, context, concurrency, choice.timeout, choice.retries)
            cache = workspace.state / "replies"
            self.advisor = CachedAdvisor(choice.model, self.handoff or endpoint, cache, context, progress)

    def compress(self, version: Version) -> Rewrite:
        with self.answered():
            return compress_assisted(version, self.advisor, self.scorer, self._settings.costs)

    def on_write(self, old: Version, new: Version) -> Rewrite:
        """Proved Zip-on-Write, and then the model's verdict on what is left of the patch."""
        proved = zip_on_write(old, new, self._settings.costs)
        if self.advisor is None:
            return proved
        with self.answered():
            judged = absorb_paraphrases(old, proved.version, self.advisor, self.scorer)
        return Rewrite(judged.version, proved.steps + judged.steps, judged.rejected)

    def clear(self, old: Version, new: Version, losses: Sequence[Change]) -> Version:
        with self.answered():
            return clear_losses(old, new, losses, self.advisor) if self.advisor else new

    def audit(self, old: str, new: str) -> Verdict:
        with self.answered():
            return audit_assisted(old, new, self.advisor) if self.advisor else audit(old, new)

    @contextmanager
    def answered(self) -> Iterator[None]:
        """Raises InputError if the model was asked something in the block, and never answered usably."""
        if self.advisor is None:
            yield
            return
        usage = self.advisor.usage
        answered, failures = usage.answered, usage.failures.copy()
        yield
        if usage.answered == answered and (causes := usage.failures - failures):
            raise InputError(f"{self.advisor.name} gave no usable answer: {'; '.join(causes)}.")


def model_compressor(workspace: Workspace, model: str) -> Compressor:
    """Compression with the named model at the endpoint in the environment. It raises InputError if none answers."""
    return Assistance(workspace, Choice(model)).compress
