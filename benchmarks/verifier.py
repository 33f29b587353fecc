"""How many labelled pairs that the guard lets through a verifier stops.

usage: python -m benchmarks.verifier PAIRS.tsv FOLDER

Each pair is merged into its first sentence. The requests are written to FOLDER, as `--model handoff` writes them.
Run it again once they are answered. The faithful pairs are among them, as a control.
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from skillzip_git.contract.judging.guard import objection
from skillzip_git.errors import InputError
from skillzip_git.models.advisor import CachedAdvisor
from skillzip_git.models.handoff import Handoff
from skillzip_git.zip.advice.protocols import Shown, Verify
from skillzip_git.zip.advice.trial import doubt_of


def main(pairs: Path, folder: Path) -> None:
    with pairs.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    questions = {}
    counts = Counter[tuple[str, str]]()
    for row in rows:
        group = "faithful" if row["label"] == "covered" else "lossy"
        kept, new = Shown("p1", "Rules", row["kept"]), Shown("p2", "Rules", row["new"])
        if objection((kept.text, new.text), kept.text):
            counts[group, "stopped by the guard"] += 1
        else:
            questions[Verify((kept, new), kept)] = group
    handoff = Handoff(folder)
    advisor = CachedAdvisor("handoff", handoff, folder.with_name(f"{folder.name}-answers"), 32_000, lambda _: None)
    try:
        advisor.ask(list(questions))
    except InputError:
        sys.exit(f"{len(handoff.open)} requests wait in {folder}; {len(handoff.malformed)} answers are malformed")
    for question, group in questions.items():
        stopped = bool(doubt_of(advisor.answer(question)))
        counts[group, "stopped by the verifier" if stopped else "let through"] += 1
        if stopped == (group == "faithful"):
            print(f"{'stopped' if stopped else 'LOST'}: {' | '.join(each.text for each in question.before)}")
    for (group, fate), count in sorted(counts.items()):
        print(f"{group} pairs {fate}: {count}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
