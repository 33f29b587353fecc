"""How the host's guard treats labelled edits, and faults planted in them.

usage: python -m benchmarks.guard CASES CORPUS [--verbose]

CASES holds pairs.tsv and rewrites/NAME.json, whose edits replace lines of CORPUS/*/NAME/SKILL.md.
"""

import csv
import json
import random
import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

from skillzip_git.contract.judging.guard import objection
from skillzip_git.contract.memory import Version
from skillzip_git.zip.advice.passages import one_line, passages_of
from skillzip_git.zip.tokens import count_tokens
from tests.contract.planting import planted

SAMPLE = 100
MARKER = re.compile(r"(?m)^\s*(?:[-*+] |\d+[.)] )")
# The host takes a heading away with the last passage under it; it is not part of the edit.
HEADING = re.compile(r"(?m)^(?:<br/?>)*#+ [^<\n]*(?:<br/?>)?")


def prose(markdown: str) -> str:
    return MARKER.sub("", HEADING.sub("", markdown)).strip()


def passages(lines: list[str], numbers: list[int]) -> tuple[str, ...]:
    found: list[str] = []
    for number in numbers:
        line = lines[number - 1]
        if found and number - 1 in numbers and lines[number - 2].strip() and not MARKER.match(line):
            found[-1] += f"\n{line}"
        else:
            found.append(line)
    return tuple(filter(None, map(prose, found)))


def rewrites(cases: Path, corpus: Path, verbose: bool) -> None:
    saved, plants = Counter[bool](), Counter[tuple[str, bool]]()
    for path in sorted(cases.glob("rewrites/*.json")):
        lines = next(corpus.glob(f"*/{path.stem}/SKILL.md")).read_text(encoding="utf-8").split("\n")
        for edit in json.loads(path.read_bytes()):
            before, after = passages(lines, edit["replaces"]), prose(edit["text"])
            if not edit["faithful"]:
                continue
            fault = objection(before, after)
            saving = count_tokens("\n".join(lines[at - 1] for at in edit["replaces"])) - count_tokens(edit["text"])
            saved[not fault] += saving
            if fault and verbose:
                print(f"refused, {saving} tokens: {path.stem} {edit['replaces']}: {fault}")
            for kind, damaged in planted(after) if not fault else ():
                stopped = bool(objection(before, damaged))
                plants[kind, stopped] += 1
                if not stopped and verbose:
                    print(f"missed {kind}:\n  {after}\n  {damaged}")
    print(f"faithful edits: {saved[True]} of {saved.total()} saved tokens pass ({saved[True] / saved.total():.1%})")
    tell("planted in the labelled rewrites,", plants)


def unlabelled(corpus: Path, verbose: bool) -> None:
    """Plants faults in real passages: two neighbours joined, in reverse order and without their articles."""
    joined = []
    for path in sorted(corpus.glob("*/*/SKILL.md")):
        bodies = [one_line(each.text) for each in passages_of(Version(path.read_text(encoding="utf-8")))]
        joined += [pair for pair in pairwise(bodies) if all(len(body) > 100 and body[-1] == "." for body in pair)]
    plants = Counter[tuple[str, bool]]()
    for before in random.Random(3).sample(joined, SAMPLE):
        after = re.sub(r" (?:the|an?) (?=[a-z])", " ", " ".join(before[::-1]))
        for kind, damaged in planted(after) if not objection(before, after) else ():
            plants[kind, (stopped := bool(objection(before, damaged)))] += 1
            if not stopped and verbose:
                print(f"missed {kind}:\n  {after}\n  {damaged}")
    tell("planted in corpus passages,", plants)


def tell(title: str, counts: Counter[tuple[str, bool]]) -> None:
    for kind in sorted({kind for kind, _ in counts}):
        print(f"{title} {kind}: {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} stopped")


def pairs(cases: Path) -> None:
    """Each pair is merged into its first sentence, and into its second. Stopped means stopped both ways."""
    counts = Counter[tuple[str, bool]]()
    with (cases / "pairs.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            kept, new = row["kept"], row["new"]
            edits = [((new,), kept), ((kept, new), kept)]
            if row["new_covers_kept"] == "no" and row["label"] != "covered":
                edits += [((kept,), new), ((kept, new), new)]
            counts[f"{row['label']} {row['kind']}", all(objection(*edit) for edit in edits)] += 1
    tell("pairs,", counts)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    rewrites(Path(sys.argv[1]), Path(sys.argv[2]), "--verbose" in sys.argv)
    pairs(Path(sys.argv[1]))
    unlabelled(Path(sys.argv[2]), "--verbose" in sys.argv)
