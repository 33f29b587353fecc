"""Replays real skill histories through the gate: `python -m benchmarks.replay CORPUS [--sample N]`."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from skillzip_git.contract.gate import judge
from skillzip_git.contract.memory import Version


def histories(corpus: Path) -> Iterator[list[Path]]:
    """Each folder under CORPUS/histories holds one skill's versions, in name order."""
    for folder in sorted((corpus / "histories").iterdir()):
        yield sorted(folder.glob("*.md"))


def read(path: Path) -> Version:
    return Version(path.read_bytes().decode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, default=0, help="print this many losses, drawn at random, for reading")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    commits = [
        (new, judge(read(old), read(new)).blocking())
        for versions in histories(options.corpus)
        for old, new in pairwise(versions)
    ]
    losses = [(path, loss) for path, found in commits for loss in found]
    blocked = sum(bool(found) for _, found in commits)
    print(f"{blocked} of {len(commits)} commits blocked ({blocked / len(commits):.0%}), for {len(losses)} losses")
    print(", ".join(f"{count} {kind}" for kind, count in Counter(loss.kind for _, loss in losses).most_common()))
    for path, loss in random.Random(options.seed).sample(losses, options.sample):
        print(f"\n{path.parent.name}/{path.name}: {loss.kind} {loss.type} {loss.detail}")
        for sign, excerpt in ("-", loss.old), ("+", loss.new):
            if excerpt:
                print(f"  {sign} line {excerpt.line} {excerpt.scope[-2:]}: {excerpt.text[:400]!r}")


if __name__ == "__main__":
    main()
