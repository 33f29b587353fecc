"""The long fuzzing run: `python -m benchmarks.fuzz [COUNT]`. Each failure prints its seed."""

import sys
import traceback
from concurrent.futures import ProcessPoolExecutor

from tests.fuzzing import exercise


def failure(seed: int) -> str | None:
    try:
        exercise(seed)
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return f"seed {seed}: {error!r:.80} in {frame.name}, line {frame.lineno}"
    return None


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 20_000
    with ProcessPoolExecutor() as pool:
        failures = list(filter(None, pool.map(failure, range(count), chunksize=50)))
    print(*failures, f"{len(failures)} failures in {count:,} inputs", sep="\n")
    sys.exit(bool(failures))
