"""The Python API, as a program that makes one call and as an evolver that makes sixteen."""

from benchmarks.bench import SKILL, Bench, Comparison, Process

OPENING = f"import skillzip_git as api; skill = open({SKILL!r}, encoding='utf-8').read()\n"
ROUND = "skill = api.update(skill, f'- Record the checksum of archive {number} in the ledger.')"
PROGRAMS = {
    "`compress()`": "api.compress(skill)",
    "`audit()`": "assert api.audit(skill, skill + '\\n- Sign the ledger.\\n')",
    "`update()`": f"number = 1; {ROUND}",
    "`update()`, 16 rounds": f"for number in range(16): {ROUND}",
}


def cases(bench: Bench):
    for size, text in ("median", bench.median), ("largest", bench.largest):
        folder = bench.repository({SKILL: text})
        for work, program in PROGRAMS.items():
            ours = Process(["python", "-c", OPENING + program], folder)
            yield Comparison(f"{work}, {size} skill", ours, "skillsaw", bench.lint(folder))
