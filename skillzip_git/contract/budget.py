"""A limit on the tokens that a skill loads on activation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from skillzip_git.contract.changes import Change, ChangeKind, Finding, UnitType
from skillzip_git.contract.memory import Approval
from skillzip_git.document.document import digest

_ADVICE = "`skillzip-git split` moves what only some tasks need into linked files"


@dataclass(frozen=True)
class Budget:
    limit: int
    count: Callable[[str], int]

    def tokens_over(self, text: str) -> int | None:
        """The text's tokens if they exceed the limit. No token is shorter than a byte, so most need no counting."""
        if len(text.encode(errors="replace")) <= self.limit:
            return None
        tokens = self.count(text)
        return tokens if tokens > self.limit else None

    def change(self, earlier: Iterable[str], text: str, claims: Iterable[Approval]) -> Change | None:
        """For a text that crossed the limit, or grew while over it. A merge has two `earlier` texts."""
        earlier = list(earlier)
        if text in earlier or (after := self.tokens_over(text)) is None:
            return None
        before = max(map(self.count, earlier))
        if after <= before:
            return None
        how = "grew while over" if before > self.limit else "crossed"
        detail = f"{how} its budget of {self.limit:,} tokens, from {before:,} to {after:,}; {_ADVICE}"
        # Named by the size reached, so that approving it approves no further growth.
        name = digest(ChangeKind.BUDGET, str(after), length=7)
        approval = next((claim for claim in claims if claim.loss == name), None)
        return Change(ChangeKind.BUDGET, UnitType.RESIDUAL, None, None, detail, name, approval)

    def findings(self, text: str) -> list[Finding]:
        if (tokens := self.tokens_over(text)) is None:
            return []
        return [Finding("budget", (), f"{tokens:,} tokens, over the budget of {self.limit:,}; {_ADVICE}.")]
