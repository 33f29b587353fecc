from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import click

from skillzip_git.cli.options import format_option
from skillzip_git.cli.output import finish, git_add
from skillzip_git.contract.linking.tree import MAIN, Tree
from skillzip_git.repo.batch import run_each
from skillzip_git.repo.discovery import find_skills, select
from skillzip_git.repo.linking import beside
from skillzip_git.repo.splitting import split_skill
from skillzip_git.repo.stored import Stored
from skillzip_git.repo.workspace import Workspace
from skillzip_git.report.build import file_errors
from skillzip_git.report.safe import clip, name, one_line, plain
from skillzip_git.report.summary import counted, token_change
from skillzip_git.report.unified import unified
from skillzip_git.zip.splitting.split import DEFAULT_BUDGET, Kept, Split
from skillzip_git.zip.tokens import count_tokens

_NAMED_PER_REASON = 3


@click.command("split")
@click.argument("paths", nargs=-1, required=True)
@click.option(
    "--budget",
    type=click.IntRange(1),
    metavar="N",
    help=f"The most tokens to load on activation. Default: the `budget` setting, or {DEFAULT_BUDGET:,}.",
)
@click.option("--diff", "preview", is_flag=True, help="Show the edits as a diff, and write nothing.")
@format_option()
def command(paths: tuple[str, ...], budget: int | None, preview: bool, format: str) -> None:
    """Move branch sections and long examples into references/.

    Each leaves one line that says when to read it. Global rules, the main workflow and the output contract stay.
    """
    workspace = Workspace.open(paths)
    selection = select(workspace, paths)
    budget = budget or workspace.settings.budget or DEFAULT_BUDGET
    skills = [*map(workspace.on_disk, find_skills(workspace, selection))]
    done, errors = run_each(partial(split_skill, workspace, budget, not preview), skills)
    results = [_Result(workspace, budget, preview, *each) for each in done]
    written = [path for result in results for path in result.written]
    paragraphs = ["\n".join(result.lines()) for result in results]
    if written and workspace.repository:
        paragraphs.append(f"Read the new lines, then stage the files together:\n  {git_add(workspace, written)}")
    problems = file_errors(workspace, errors, selection.refused)
    data = {"budget": budget, "skills": [result.data() for result in results]}
    finish(format, paragraphs if paragraphs or problems else ["No skill found."], data, problems)


@dataclass(frozen=True)
class _Result:
    workspace: Workspace
    budget: int
    preview: bool
    stored: Stored
    split: Split
    written: list[str]

    @cached_property
    def activation(self) -> tuple[int, int]:
        return count_tokens(self.stored.text()), count_tokens(self.split.text)

    @cached_property
    def total(self) -> tuple[int, int]:
        tree = Tree(self.stored.version())
        linked = sum(count_tokens(tree.texts[file]) for file in tree.own if file != MAIN)
        moved = sum(count_tokens(each.text) for each in self.split.moved)
        return self.activation[0] + linked, self.activation[1] + linked + moved

    def lines(self) -> Iterator[str]:
        path, (before, after) = name(self.workspace.shown(self.stored.path)), self.activation
        if self.preview and self.split.moved:
            yield plain(self.diff).removesuffix("\n")
        for each in self.split.moved:
            verb = "would move" if self.preview else "moved"
            tokens = counted(count_tokens(each.text), "token")
            yield f"{path}:{each.line}: {verb} {_title(each.title)} to {name(each.file)}, {tokens}"
        if self.split.moved:
            yield f"{path}: {before:,} -> {after:,} tokens on activation, {token_change(before, after)}"
            yield f"{path}: {self.total[0]:,} -> {self.total[1]:,} tokens in total, with linked files"
        if after <= self.budget:
            yield f"{path}: {after:,} tokens, within the budget of {self.budget:,}"
        else:
            yield f"{path}: still {after - self.budget:,} tokens over the budget of {self.budget:,}. What had to stay:"
            yield from _by_reason(self.split.kept)

    def data(self) -> dict[str, object]:
        return {
            "path": self.workspace.shown(self.stored.path),
            "fits": self.activation[1] <= self.budget,
            "activation_tokens_before": self.activation[0],
            "activation_tokens_after": self.activation[1],
            "total_tokens_before": self.total[0],
            "total_tokens_after": self.total[1],
            "moved": [
                {
                    "title": each.title,
                    "line": each.line,
                    "file": self._shown(each.file),
                    "tokens": count_tokens(each.text),
                }
                for each in self.split.moved
            ],
            "kept": [each._asdict() for each in self.split.kept],
            "written": [*map(self.workspace.shown, self.written)],
            "diff": (self.diff or None) if self.preview else None,
        }

    @cached_property
    def diff(self) -> str:
        path = self.workspace.shown(self.stored.path)
        added = (unified("", each.text, self._shown(each.file)) for each in self.split.moved)
        return "".join([unified(self.stored.text(), self.split.text, path), *added])

    def _shown(self, file: str) -> str:
        return self.workspace.shown(beside(self.stored.path, file))


def _by_reason(kept: tuple[Kept, ...]) -> Iterator[str]:
    tokens: Counter[str] = Counter()
    for each in kept:
        tokens[each.reason] += each.tokens
    for reason, count in tokens.most_common():
        named = [f"{_title(each.title)} (line {each.line})" for each in kept if each.reason == reason and each.title]
        rest = f" and {len(named) - _NAMED_PER_REASON:,} more" if len(named) > _NAMED_PER_REASON else ""
        yield f"  {count:>7,}  {reason}: {', '.join(named[:_NAMED_PER_REASON])}{rest}".removesuffix(": ")


def _title(title: str) -> str:
    return f"“{clip(one_line(title), 60)}”"
