"""The `skillzip-git` command: finds the subcommand, and turns every failure into a message and an exit code."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from skillzip_git.errors import InputError

# Each is a module beside this one with a `command`, imported only when it is called.
COMMANDS = (
    *("init", "hook", "accept", "restore", "check", "audit", "diff", "update", "compress", "repack"),
    *("inspect", "lock", "unlock", "split", "log", "resolve", "action"),
)
# A run makes many small objects and few cycles, so Python's default of 700 only costs time.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"skillzip_git.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        # Frozen objects are spared the collection that Python runs on its way out.
        atexit.register(gc.freeze)
        for stream in sys.stdout, sys.stderr:
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except InputError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"{error}. Check the path, its permissions and the free space.")
        except MemoryError:
            _fail("the input is too large for the memory. Name fewer or smaller files.")
        except KeyboardInterrupt:
            _fail("interrupted.", 130)
        except Exception as error:
            _fail(f"this is a bug in skillzip-git ({error!r:.200}). Please report it with {_save_traceback()}.")


def _save_traceback() -> str:
    import tempfile
    import traceback

    with tempfile.NamedTemporaryFile(prefix="skillzip-git-", suffix=".log", delete=False) as log:
        log.write(traceback.format_exc().encode(errors="backslashreplace"))
    return log.name


def _fail(message: str, status: int = 2) -> NoReturn:
    from skillzip_git.report.safe import plain

    if click.get_current_context().meta.get("format") == "json":
        from skillzip_git.cli.output import as_json
        from skillzip_git.report.results import FileError

        print(as_json({}, [FileError("", message)], failed=True))
    print(plain(f"error: {message}"), file=sys.stderr)
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="skillzip-git")
def main() -> None:
    """Keep agent skills short, and let no requirement leave unnoticed.

    Start with `skillzip-git init --hook`. PATHS are files or folders, and default to every skill in the repository.

    Exit codes: 0 done or clean; 1 a requirement is lost, or the hook rewrote a skill; 2 bad usage or input, or a
    failed service; 3 waiting for handoff answers.
    """
