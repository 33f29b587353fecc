"""What `compress` saves with no model: `python -m benchmarks.savings CORPUS`."""

import sys
from pathlib import Path

from benchmarks.replay import read
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.tokens import count_tokens


def main(corpus: Path) -> None:
    print("| Skills | Count | Shortened | Tokens before | Saved | Most in one skill |\n|" + " --- |" * 6)
    for group in "evolved", "written":
        skills = [read(path) for path in sorted(corpus.glob(f"{group}/*/SKILL.md"))]
        counts = [(count_tokens(skill.text), count_tokens(compress(skill).version.text)) for skill in skills]
        before, after = map(sum, zip(*counts, strict=True))
        shortened, most = sum(new < old for old, new in counts), max(1 - new / old for old, new in counts)
        saved = f"{before - after:,} ({1 - after / before:.2%})"
        print(f"| {group.capitalize()} | {len(skills)} | {shortened} | {before:,} | {saved} | {most:.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
