from collections.abc import Collection
from functools import partial

import click

from skillzip_git.cli.options import base_option, format_option, only_option, paths_argument
from skillzip_git.cli.output import finish, git_add, listing
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.files import sidecar_of
from skillzip_git.repo.git import INDEX, WORKTREE
from skillzip_git.repo.losses import find_losses, judged_ids, put_back, undo_judged
from skillzip_git.repo.notes import current_notes
from skillzip_git.repo.rewrites import decline, is_pending
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.safe import name, one_line

_UNDONE = "the hook's rewrite is undone, and the next commit keeps the repetition."
_NOTHING = (
    "Nothing to restore. For losses that are committed already, add --base REV. "
    "To take back an approval, delete its line from the sidecar first."
)
_EDITED_SINCE = "left as it is, because it was edited after the hook's rewrite. What is staged can be committed."


@click.command("restore")
@paths_argument
@only_option
@base_option
@format_option()
def command(paths: tuple[str, ...], only: tuple[str, ...], base: str | None, format: str) -> None:
    """Put lost text back, or undo the hook's rewrite or a judged edit."""
    workspace = Workspace.open(paths).as_strict_as(base)
    selection = select(workspace, paths)
    stored = [*map(workspace.on_disk, find_skills(workspace, selection))] if only else []
    judged = {each.path: ids for each in stored if (ids := judged_ids(each) & set(only))}
    loss_ids = set(only).difference(*judged.values())
    losses, errors = find_losses(workspace, selection, base, loss_ids) if loss_ids or not only else ([], {})
    # A skill with losses was blocked, so those are what the user is asking about.
    settled = {each.path for each in losses} | errors.keys()
    notes = {} if only or base else current_notes(workspace)
    pending = [
        path for path in sorted(notes.keys() - settled) if selection.covers(path) and is_pending(workspace, notes[path])
    ]
    declined, undo_errors = run_each(
        lambda working: (working.path, decline(workspace, notes[working.path])), [*map(workspace.on_disk, pending)]
    )
    done, failures = run_each(partial(put_back, workspace), losses)
    reverted, refusals = run_each(partial(undo_judged, workspace, only), [*map(workspace.on_disk, judged)])
    undone = [path for path, was_undone in declined if was_undone]
    linked = [path for each in losses for side in each.sides for path in side.pair.linked_paths]
    to_stage = _unstaged(workspace, dict.fromkeys([*undone, *reverted, *(each.path for each in done), *sorted(linked)]))
    lines, restored = listing(workspace, "restored", ((each.path, each.back) for each in done))
    lost_lines, lost = listing(workspace, "still lost", ((each.path, each.still_lost) for each in done))
    replaced = [{"path": workspace.shown(each.path), "text": text} for each in done for text in each.overwritten]
    paragraphs = [
        lines,
        "\n".join(f"{name(each['path'])}: your wording was: {one_line(each['text'])}" for each in replaced),
        "\n".join(
            f"{name(workspace.shown(path))}: undid the judged edit [{id}]"
            for path in reverted
            for id in sorted(judged[path])
        ),
        lost_lines and f"{lost_lines}\nThese could not be put back. Edit the file yourself, or accept them.",
        "\n".join(f"{name(workspace.shown(path))}: {_UNDONE if was else _EDITED_SINCE}" for path, was in declined),
        f"Look over the working tree, then stage it:\n  {git_add(workspace, to_stage)}" if to_stage else "",
    ]
    problems = file_errors(workspace, errors | undo_errors | failures | refusals, selection.refused)
    data = {
        "restored": restored,
        "replaced": replaced,
        "still_lost": lost,
        "undone": [*map(workspace.shown, [*undone, *reverted])],
        "to_stage": [*map(workspace.shown, to_stage)],
    }
    finish(format, paragraphs if any(paragraphs) or problems else [_NOTHING], data, problems, bool(lost))


def _unstaged(workspace: Workspace, skills: Collection[str]) -> list[str]:
    loaded = workspace.load([(at, path) for path in skills for at in (INDEX, WORKTREE)])
    return [
        file
        for path in skills
        for part, file in enumerate((path, sidecar_of(path)))
        if loaded[INDEX, path].content[part] != loaded[WORKTREE, path].content[part]
    ]
