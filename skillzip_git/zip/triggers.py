"""When a global repack is due."""

from dataclasses import dataclass

# A few new lines are a large share of a tiny skill, and still nothing to repack.
_LEAST_GROWTH = 400


@dataclass(frozen=True)
class Thresholds:
    saving: float
    growth: float
    patches: int


@dataclass(frozen=True)
class Accrual:
    """What has happened to a skill since its last repack."""

    # Its size then.
    repacked_size: int
    patches: int = 0

    def patched(self, times: int = 1) -> "Accrual":
        return Accrual(self.repacked_size, self.patches + times)


def size_of(text: str) -> int:
    """Bytes stand in for tokens, so that the hook needs no tokenizer. Every checkout gets the same figure."""
    return len(text.encode()) - text.count("\r\n")


def why_due(thresholds: Thresholds, accrual: Accrual, size: int, saving: float = 0) -> tuple[str, ...]:
    """A phrase for each trigger that has fired. `saving` is the estimated share of the skill's tokens."""
    reasons = []
    if saving >= thresholds.saving:
        reasons.append(f"an estimated saving of {saving:.1%}")
    grown = size - accrual.repacked_size
    if accrual.repacked_size > 0 and grown >= max(_LEAST_GROWTH, accrual.repacked_size * thresholds.growth):
        reasons.append(f"growth of {grown / accrual.repacked_size:.0%} since the last repack")
    if accrual.patches >= thresholds.patches:
        reasons.append(f"{accrual.patches:,} {'patch' if accrual.patches == 1 else 'patches'} since the last repack")
    return tuple(reasons)
