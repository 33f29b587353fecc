from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from textwrap import indent

import click

from skillzip_git.cli.options import format_option, paths_argument
from skillzip_git.cli.output import finish, git_add
from skillzip_git.errors import InputError
from skillzip_git.github.workflows import FOLDER, workflow_files
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.files import decode, naming, read, with_lf
from skillzip_git.repo.journal import Write, write_together
from skillzip_git.repo.precommit import CONFIG, HOOK_ID, clonable, entry_text, installed_from, with_hook
from skillzip_git.repo.saving import save
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.safe import name, plain
from skillzip_git.report.summary import counted

_NAMED_SIDECARS = 5
_LOCAL_SOURCE = (
    "The hook's `repo:` is a folder on this machine. For others to use it, put a URL there that they can clone."
)
_ALLOW_PULL_REQUESTS = (
    "For the scheduled repack, turn on “Allow GitHub Actions to create and approve pull requests” "
    "in the repository's Actions settings."
)


@click.command("init")
@paths_argument
@click.option("--hook", is_flag=True, help=f"Add the hook to {CONFIG}.")
@click.option("--workflows", is_flag=True, help=f"Write the pull request gate and the scheduled repack to {FOLDER}.")
@click.option("--repo", metavar="URL", help="Where the hook and the action come from. Default: where this copy did.")
@click.option("--rev", metavar="REV", help="The tag or commit of that repository.")
@format_option()
def command(
    paths: tuple[str, ...], hook: bool, workflows: bool, repo: str | None, rev: str | None, format: str
) -> None:
    """Adopt skills, and set up the hook and the workflows.

    Writes a sidecar beside each skill, to be committed with it, and leaves the skill's text alone.
    """
    workspace = Workspace.open(paths)
    if repo is None:
        repo, installed_rev = installed_from()
        rev = rev or installed_rev
    source = (clonable(repo), rev) if repo and rev else None
    # First, so that an unknown source, or a configuration that cannot take the hook, stops everything.
    wanted = workflow_files(workspace.git, repo, rev) if workflows else {}
    written = _add_hook(workspace, source) if hook else []
    added, kept = _add_workflows(workspace, wanted)
    written += added
    selection = select(workspace, paths)
    skills = [*map(workspace.on_disk, find_skills(workspace, selection))]
    results, errors = run_each(partial(_adopt, workspace), skills, parallel=True)
    sidecars = [path for group in results for path in group]
    wrote = [f"Wrote {name(workspace.shown(path))}" for path in (*sidecars, *written)]
    if len(sidecars) > _NAMED_SIDECARS:
        wrote[: len(sidecars)] = [f"Wrote {len(sidecars):,} sidecars, each beside its skill"]
    written = [workspace.shown(path) for path in (*sidecars, *written)]
    adopted = f"{counted(len(results), 'skill')} adopted." if skills else "No SKILL.md was found."
    kept = [*map(workspace.shown, kept)]
    left = [f"Left {name(path)} as it is. To get a new one, delete it first." for path in kept]
    lines = "\n".join([*wrote, *left, adopted])
    next_step = (
        "Turn the hook on with `pre-commit install`, and commit the files." if hook else _set_up(workspace, source)
    )
    data = {
        "skills": [workspace.shown(skill.path) for skill in skills if skill.path not in errors],
        "written": written,
        "kept": kept,
    }
    finish(
        format,
        [
            lines,
            _ignored(workspace, sidecars),
            next_step,
            _LOCAL_SOURCE if hook and repo and Path(repo).is_dir() else "",
            _ALLOW_PULL_REQUESTS if added else "",
        ],
        data,
        file_errors(workspace, errors, selection.refused),
    )


def _adopt(workspace: Workspace, stored: Stored) -> list[str]:
    return save(workspace, stored, stored.version(), refresh=True, adopt=True)


def _ignored(workspace: Workspace, sidecars: Sequence[str]) -> str:
    """`git add FOLDER` would skip an ignored sidecar without a word."""
    if not (sidecars and workspace.repository and workspace.git.ignores(sidecars)):
        return ""
    return f"Git ignores sidecars here. To commit them all the same, run:\n  {git_add(workspace, sidecars)}"


def _add_hook(workspace: Workspace, source: tuple[str, str] | None) -> list[str]:
    if source is None:
        raise InputError("the hook's git repository and revision are not known. Give them with --repo URL --rev TAG.")
    file = workspace.root / CONFIG
    with naming(workspace.shown(CONFIG)):
        before = read(file)
        after = with_hook(decode(before or b""), *source).encode()
        write_together(workspace.state, [Write(file, before, after)])
    return [CONFIG] if after != before else []


def _add_workflows(workspace: Workspace, wanted: Mapping[str, str]) -> tuple[list[str], list[str]]:
    """The paths that were written, and those that hold something else already."""
    present = {path: read(workspace.root / path) for path in wanted}
    added = [path for path in wanted if present[path] is None]
    write_together(workspace.state, [Write(workspace.root / path, None, wanted[path].encode()) for path in added])
    return added, [path for path in wanted if with_lf(present[path]) not in (None, wanted[path].encode())]


def _set_up(workspace: Workspace, source: tuple[str, str] | None) -> str:
    if f"id: {HOOK_ID}".encode() in (read(workspace.root / CONFIG) or b""):
        return ""
    if source is None:
        return "To gate each commit, run `skillzip-git init --hook --repo URL --rev TAG`."
    entry = indent(plain(entry_text(*source).rstrip()), "  ")
    return f"To gate each commit, run `skillzip-git init --hook`, or add this under `repos` in {CONFIG}:\n{entry}"
