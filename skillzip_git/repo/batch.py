"""The same work on many files: bad input in one does not stop the others, and large batches use every core."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol, TypeVar

from skillzip_git.errors import InputError

# Below this many bytes, starting workers costs more than it saves.
_PARALLEL_FROM = 200_000


class _Item(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def size(self) -> int: ...


Item = TypeVar("Item", bound=_Item)
Result = TypeVar("Result")
# Told how many items are done, out of how many: once when the work has started, and then after each.
Progress = Callable[[int, int], None]


def run_each(
    work: Callable[[Item], Result], items: Sequence[Item], parallel: bool = False, progress: Progress | None = None
) -> tuple[list[Result], dict[str, str]]:
    """The results in order, and a message for each path that failed. Parallel work must be picklable."""
    attempt = partial(_attempt, work)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Windows can wait on 61 processes at most.
    workers = min(cores, len(items), 61)
    if parallel and workers > 1 and sum(item.size for item in items) >= _PARALLEL_FROM:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(workers) as pool:
            pending = pool.map(attempt, items, chunksize=1 + len(items) // (workers * 16))
            outcomes = _collect(pending, len(items), progress)
    else:
        outcomes = _collect(map(attempt, items), len(items), progress)
    errors = {item.path: str(each) for item, each in zip(items, outcomes, strict=True) if isinstance(each, InputError)}
    return [each for each in outcomes if not isinstance(each, InputError)], errors


def _collect(pending: Iterable[Result], total: int, progress: Progress | None) -> list[Result]:
    if progress is None:
        return list(pending)
    done: list[Result] = []
    progress(0, total)
    for each in pending:
        done.append(each)
        progress(len(done), total)
    return done


def _attempt(work: Callable[[Item], Result], item: Item) -> Result | InputError:
    try:
        return work(item)
    except InputError as error:
        return error
    except MemoryError:
        return InputError("it or its sidecar is too large for the memory. Make it smaller, or list it under `exclude`.")
