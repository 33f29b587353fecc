"""Whether the gate sees a loss in a formatter's work: `python -m benchmarks.formatters CORPUS COMMAND...`.

The command gets a folder of Markdown files as its last argument, and rewrites them in place.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.replay import read
from skillzip_git.contract.gate import judge


def main(corpus: Path, command: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        skills = sorted(corpus.rglob("SKILL.md"))
        copies = {skill: Path(shutil.copyfile(skill, f"{folder}/{at}.md")) for at, skill in enumerate(skills)}
        subprocess.run([*command, folder], check=True, stdout=subprocess.DEVNULL)
        versions = {skill: (read(skill), read(copy)) for skill, copy in copies.items()}
    blocked = {skill: losses for skill, (old, new) in versions.items() if (losses := judge(old, new).blocking())}
    for skill, losses in blocked.items():
        print(f"{skill.parent.name}: {losses[0].kind} {losses[0].detail} ({len(losses)} in all)")
    changed = sum(old != new for old, new in versions.values())
    print(f"{changed} of {len(skills)} skills reformatted, {len(blocked)} blocked")
    return bool(blocked)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
