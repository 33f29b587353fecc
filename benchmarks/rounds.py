"""A skill's length after 16 synthetic rounds of evolution, and after real histories.

python -m benchmarks.rounds [CORPUS] [--seeds N]
"""

import argparse
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import mean

from benchmarks.lessons import GUARDS, LESSONS, OPENING, Lesson
from benchmarks.replay import histories, read
from skillzip_git import Settings, audit
from skillzip_git.contract.memory import Version
from skillzip_git.repo.accrual import thresholds_of
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.patch import apply_patch
from skillzip_git.zip.repack import take_edit
from skillzip_git.zip.tokens import count_tokens
from skillzip_git.zip.triggers import Accrual, size_of

ROUNDS = 16
LATE_START = 8
RULES_PER_PATCH = 3
RULES_AT_FIRST = 6
# The chance of each kind of rule in a patch, in percent. The result depends on this mix more than on anything else.
MIX = {"verbatim": 15, "reworded": 15, "narrower": 10, "paraphrase": 20, "refine": 10, "extend": 30}

# One round's edit, applied to whatever text the skill has by then.
Edit = Callable[[str], str]


def synthetic(seed: int) -> tuple[str, list[Edit]]:
    chance = random.Random(seed)
    unknown = chance.sample(LESSONS, len(LESSONS))
    known = [unknown.pop() for _ in range(RULES_AT_FIRST)]
    first = OPENING + "".join(f"- {lesson.rule}\n" for lesson in known)
    edits: list[Edit] = []
    for _ in range(ROUNDS):
        rules = []
        for kind in chance.choices(list(MIX), list(MIX.values()), k=RULES_PER_PATCH):
            if kind != "extend":
                rules.append(wording(kind, chance.choice(known), chance))
            elif unknown:
                known.append(unknown.pop())
                rules.append(known[-1].rule)
        patch = "## Lessons learned\n\n" + "".join(f"- {rule}\n" for rule in rules) if rules else ""
        edits.append(partial(apply_patch, patch=patch))
    return first, edits


def wording(kind: str, lesson: Lesson, chance: random.Random) -> str:
    if kind == "narrower":
        return f"{chance.choice(GUARDS)}, {lesson.rule[0].lower()}{lesson.rule[1:]}"
    return getattr(lesson, {"verbatim": "rule", "refine": "refined"}.get(kind, kind))


def real(paths: Sequence[Path]) -> tuple[str, list[Edit]]:
    texts = [read(path).text for path in paths]
    return texts[0], [partial(merged, old, new) for old, new in pairwise(texts)]


def merged(old: str, new: str, compressed: str) -> str:
    """The author's commit carried over to the compressed text. Where the two collide, the author's lines win."""
    if compressed == old:
        return new
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {"compressed": compressed, "old": old, "new": new}.items():
            Path(folder, name).write_bytes(text.encode())
        words = ["git", "merge-file", "--theirs", "--stdout", "compressed", "old", "new"]
        return subprocess.run(words, cwd=folder, capture_output=True, check=True).stdout.decode()


def evolve(first: str, edits: Sequence[Edit], start: int | None, hook_only: bool = False) -> str:
    """The final text, with Zip-on-Write from round `start`. Every loss counts as approved, so no round is skipped."""
    settings, version, accrual = Settings(), Version(first), Accrual(size_of(first))
    for number, edit in enumerate(edits, 1):
        old, version = version, replace(version, text=edit(version.text))
        if start is None or number < start:
            accrual = Accrual(size_of(version.text))
        elif hook_only:
            version = zip_on_write(old, version, settings.costs).version
        else:
            taken = take_edit(old, version, accrual.patched(), thresholds_of(settings), settings.costs)
            version, accrual = taken.version, taken.accrual
    return version.text


def report(runs: Sequence[tuple[str, list[Edit]]], late: str) -> None:
    """A late start is as far through each run as round 8 is through 16."""
    at_first = sum(count_tokens(first) for first, _ in runs)
    plain = [evolve(first, edits, None) for first, edits in runs]
    full = [*map(count_tokens, plain)]
    print("| Compression | Mean final tokens | Times the first | Cut | Cut per run | Fail the audit |")
    print("| --- | --- | --- | --- | --- | --- |")
    print(f"| None | {mean(full):,.0f} | {sum(full) / at_first:.2f} | | | |")
    for tool, hook_only in ("`hook`", True), ("`update`", False):
        for when, is_late in (late, True), ("round 1", False):
            finals = [
                evolve(first, edits, max(1, len(edits) * LATE_START // ROUNDS) if is_late else 1, hook_only)
                for first, edits in runs
            ]
            tokens = [*map(count_tokens, finals)]
            cuts = [1 - after / before for before, after in zip(full, tokens, strict=True)]
            failed = sum(not audit(before, after) for before, after in zip(plain, finals, strict=True))
            figures = f"{mean(tokens):,.0f} | {sum(tokens) / at_first:.2f} | {1 - sum(tokens) / sum(full):.1%}"
            print(f"| {tool} from {when} | {figures} | {min(cuts):.1%} to {max(cuts):.1%} | {failed} of {len(runs)} |")


def absorbed_by_kind() -> Counter[str]:
    """How many lessons end as one rule when they are followed by each kind of repeat."""
    counts: Counter[str] = Counter()
    chance = random.Random(0)
    for kind in (kind for kind in MIX if kind != "extend"):
        for lesson in LESSONS:
            edit = partial(apply_patch, patch=f"- {wording(kind, lesson, chance)}")
            counts[kind] += evolve(f"{OPENING}- {lesson.rule}\n", [edit], 1).count("\n- ") == 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="?", help="a folder whose histories/ holds real skills' versions")
    parser.add_argument("--seeds", type=int, default=20, help="how many synthetic runs (default: 20)")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    if options.corpus and not (options.corpus / "histories").is_dir():
        parser.error(f"{options.corpus} has no histories folder")
    print(f"Synthetic: {options.seeds} seeded runs of {ROUNDS} rounds, with {RULES_PER_PATCH} rules drawn per patch.")
    print("Mix: " + ", ".join(f"{share}% {kind}" for kind, share in MIX.items()))
    merges = ", ".join(f"{count} {kind}" for kind, count in absorbed_by_kind().items())
    print(f"Merged by `update`, of {len(LESSONS)} each: {merges}\n")
    report([*map(synthetic, range(options.seeds))], f"round {LATE_START}")
    if options.corpus:
        runs = [real(paths) for paths in histories(options.corpus) if len(paths) > 1]
        print(f"\nReal: {len(runs)} histories, with {sum(len(edits) for _, edits in runs)} commits.\n")
        report(runs, "halfway")


if __name__ == "__main__":
    main()
