import os
import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from skillzip_git.cli.options import format_option, paths_argument
from skillzip_git.cli.output import as_json, is_blocked
from skillzip_git.errors import InputError
from skillzip_git.github.job import Job, annotate
from skillzip_git.repo.git import Git
from skillzip_git.repo.settings import Settings
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.json import report_data
from skillzip_git.report.results import Report

_MODEL_INPUTS = (("OPENAI_API_KEY", "SKILLZIP_API_KEY"), ("OPENAI_BASE_URL", "SKILLZIP_ENDPOINT"))


@click.command("action")
@paths_argument
@click.option(
    "--mode",
    type=click.Choice(["check", "repack"]),
    default="check",
    envvar="SKILLZIP_MODE",
    help="Gate the change (default), or open a pull request that repacks.",
)
@click.option("--comment/--no-comment", default=True, envvar="SKILLZIP_COMMENT", help="Comment on the pull request.")
@click.option("--fail/--no-fail", default=True, envvar="SKILLZIP_FAIL", help="Fail on a loss or an unreadable skill.")
@click.option("--model", metavar="NAME", envvar="SKILLZIP_MODEL", help="Repack with this language model.")
@format_option()
def command(paths: tuple[str, ...], mode: str, comment: bool, fail: bool, model: str | None, format: str) -> None:
    """Run as a step of a GitHub workflow.

    Reads GitHub's standard environment and GITHUB_TOKEN. With `--format json`, the log goes to standard error.
    """
    job = Job.from_environment()
    # The runner reads annotations from either stream.
    with redirect_stdout(sys.stderr if format == "json" else sys.stdout):
        try:
            report = _run(job, paths, mode, comment, fail, model)
        except InputError as error:
            # An annotation shows on the run's page, where a plain message would need a look at the log.
            annotate("error", str(error))
            raise
    if format == "json":
        print(as_json(report_data(report), report.errors, is_blocked(report)))
    if fail:
        sys.exit(2 if report.errors else int(is_blocked(report)))


def _run(job: Job, paths: tuple[str, ...], mode: str, comment: bool, fail: bool, model: str | None) -> Report:
    workspace = _checkout()
    names = paths or _listed(os.environ.get("SKILLZIP_PATHS", ""), workspace.root)
    if mode == "repack":
        from skillzip_git.github.repack import run_repack

        # An input that was left out arrives empty, and must not hide the job's own variable.
        os.environ.update({name: value for name, given in _MODEL_INPUTS if (value := os.environ.get(given))})
        return run_repack(job, workspace, names, model)
    from skillzip_git.github.gate import run_gate

    return run_gate(job, workspace, names, comment, fail)


def _checkout() -> Workspace:
    """Without the working tree's settings, which a pull request may have changed."""
    git = Git.find(Path.cwd())
    if git is None:
        raise InputError(f"{Path.cwd()} is not a git repository. Run actions/checkout before this step.")
    return Workspace(git.root, git, Settings(), git.root)


def _listed(text: str, root: Path) -> tuple[str, ...]:
    """One path on each line. A line that names no file may hold several, as on a command line."""
    paths: list[str] = []
    for line in filter(None, map(str.strip, text.splitlines())):
        try:
            paths += [line] if os.path.lexists(root / line) else shlex.split(line)
        except ValueError as error:
            raise InputError(f"the `paths` input cannot be read ({error}). Put one path on each line.") from error
    return tuple(paths)
