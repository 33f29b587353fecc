"""Progress on standard error, for runs that turn out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from skillzip_git.repo.batch import Progress
from skillzip_git.report.summary import counted

_QUIET_SECONDS = 2.0
# A log keeps every line, so it gets few.
_LOG_SECONDS = 15.0
_TERMINAL_SECONDS = 0.5


@contextmanager
def progress(verb: str, detail: Callable[[], str] = str) -> Iterator[Progress]:
    """A thread does the printing, so that one large skill shows signs of life too."""
    started, finished = time.monotonic(), Event()
    state = ""

    def show() -> None:
        terminal, pause, line = sys.stderr.isatty(), _QUIET_SECONDS, ""
        while not finished.wait(pause):
            shown, line = line, f"{verb}: {state} done, {time.monotonic() - started:.0f} s"
            line = (f"{line} ({detail()})" if detail() else line).ljust(len(shown) if terminal else 0)
            print(line, end="\r" if terminal else "\n", file=sys.stderr, flush=True)
            pause = _TERMINAL_SECONDS if terminal else _LOG_SECONDS
        if terminal and line:
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)

    thread = Thread(target=show, daemon=True)

    def note(done: int, total: int) -> None:
        nonlocal state
        state = f"{done:,} of {counted(total, 'skill')}"
        # Not sooner: a process with threads cannot safely fork its workers.
        if thread.ident is None:
            thread.start()

    try:
        yield note
    finally:
        finished.set()
        if thread.is_alive():
            thread.join()
