"""The options that bring in a model, and what a run with one reports."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from skillzip_git.cli.output import finish
from skillzip_git.cli.progress import progress
from skillzip_git.errors import InputError
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.results import FileError
from skillzip_git.report.safe import command, name, one_line
from skillzip_git.report.summary import counted
from skillzip_git.zip.repack import Compressor

WAITING_STATUS = 3


class Help:
    """With no model and no scorer it does nothing, and imports nothing."""

    def __init__(self, workspace: Workspace, job: Sequence[str], options: Mapping[str, Any]) -> None:
        self.assistance = None
        self.doing = ""
        if options["model"] or options.get("semantic"):
            from skillzip_git.repo.assistance import Assistance, Choice

            self.assistance = Assistance(workspace, Choice(**options), job, self._note)
        self.advisor = self.assistance.advisor if self.assistance else None
        self.compressor: Compressor | None = self.assistance.compress if self.assistance else None

    def _note(self, doing: str) -> None:
        self.doing = doing

    @contextmanager
    def reporting(self, format: str, path: str) -> Iterator[None]:
        """For a command on one file: shows progress, and ends the run if the model fails or answers are awaited."""
        if self.advisor is None:
            yield
            return
        try:
            with progress("Asking", lambda: self.doing) as note:
                note(0, 1)
                yield
        except InputError as error:
            self.finish(format, [], {}, [FileError(path, str(error).removeprefix(f"{path}: "))])

    def finish(
        self,
        format: str,
        paragraphs: Iterable[str],
        data: Mapping[str, object],
        errors: Sequence[FileError] = (),
        failed: bool = False,
    ) -> NoReturn:
        if self.assistance is None or self.advisor is None:
            finish(format, paragraphs, data, errors, failed)
        from skillzip_git.models.handoff import WAITING

        usage, handoff = self.advisor.usage, self.assistance.handoff
        errors = [error for error in errors if not error.message.endswith(WAITING)]
        counts = {key: getattr(usage, key) for key in ("calls", "cached", "input_tokens", "output_tokens")}
        data = {**data, "model": {"name": self.advisor.name, **counts, "failures": dict(usage.failures)}}
        spent = (
            f"{name(self.advisor.name)}: {counted(usage.calls, 'call')}, {usage.cached:,} from the cache, "
            f"{usage.input_tokens:,} tokens in and {usage.output_tokens:,} out."
        )
        warnings = [f"{counted(count, 'request')} failed: {cause}" for cause, count in usage.failures.items()]
        if handoff:
            stale = handoff.sweep()
            warnings += [f"{path}: stale answer, deleted. Its request is no longer asked." for path in stale]
            warnings += [f"{path}: malformed answer, to be rewritten: {why}" for path, why in handoff.malformed.items()]
            data["handoff"] = {
                "folder": str(handoff.folder),
                "requests": [*map(str, handoff.open.values())],
                "stale": [*map(str, stale)],
                "malformed": [*map(str, handoff.malformed)],
            }
        for warning in warnings:
            print(f"warning: {one_line(warning)}", file=sys.stderr)
        if not (handoff and handoff.open):
            finish(format, [*paragraphs, spent], data, errors, failed)
        waiting = "\n".join(_waiting(str(handoff.folder), len(handoff.open)))
        # The closing total would count only the skills that are done.
        with suppress(SystemExit):
            finish(format, [*list(paragraphs)[:-1], waiting], data, errors, failed=True)
        sys.exit(2 if errors else WAITING_STATUS)


def _waiting(folder: str, count: int) -> Iterator[str]:
    again = command("skillzip-git", *sys.argv[1:])
    yield f"Waiting for answers to {counted(count, 'request')} in {name(folder)}"
    yield "Tell your coding agent:"
    yield f"  Follow {name(f'{folder}/INSTRUCTIONS.md')} for the command: {again}"
