"""The manual against the product: its commands run, its settings load, and its links lead somewhere."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import click
import pytest

from skillzip_git.cli.main import COMMANDS, main
from skillzip_git.contract.changes import LOSS_KINDS, ChangeKind
from skillzip_git.contract.extraction.references import slug
from skillzip_git.repo.settings import Settings, load_settings
from skillzip_git.repo.sidecar import parse
from tests.repo.sandbox import RULE, SKILL, TEXT

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(text for path, text in PAGES.items() if path.name != "example-comment.md")
# What a reader would put for each placeholder.
VALUES = {"OLD": SKILL, "NEW": SKILL, "SKILL": SKILL, "BASE": "HEAD", "TARGET...": "8"}
# These need a server, a repository's address or an id, and other tests run them.
TESTED_ELSEWHERE = re.compile(r"--model|--hook\s+#|--workflows \[|--only ID$|unlock")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.S | re.M)


def options_of(name):
    command = main.get_command(click.Context(main), name)
    return {option for parameter in command.params if isinstance(parameter, click.Option) for option in parameter.opts}


LINES = [line for block in blocks("sh") for line in block.splitlines() if re.search(r"(?:^|\| )skillzip-git ", line)]


@pytest.mark.parametrize("line", [line for line in LINES if not TESTED_ELSEWHERE.search(line)])
def test_a_command_line_runs(repo, line):
    for path in "SKILL.md", "skills/docs/SKILL.md", "skills/release/SKILL.md":
        repo.write(TEXT, path)
    repo.commit()
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    if " accept " in line or " restore " in line:
        repo.remove(RULE)
    piped, _, command = re.sub(r"\[[^]]*\](?:\.\.\.)?| > \S+", "", line).rpartition("skillzip-git ")
    words = [VALUES.get(word, word) for word in shlex.split(command, comments=True)]
    repo.run(*words, input=shlex.split(piped)[1] if piped else None)


def test_every_option_that_is_named_exists():
    for name, rest in re.findall(r"(?:^|`|\| )skillzip-git (\w+)([^`#\n]*)", MANUAL, re.M):
        assert set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", rest)) <= options_of(name), name + rest


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_long_option_is_documented(name):
    assert f"`{name}`" in PAGES[ROOT / "docs/commands.md"]
    for parameter in main.get_command(click.Context(main), name).params:
        assert not isinstance(parameter, click.Option) or any(
            each in MANUAL for each in (*parameter.opts, parameter.envvar) if each
        )


@pytest.mark.parametrize("text", blocks("toml"))
def test_example_settings_load(text):
    assert load_settings({".skillzip.toml": text.encode()}.get) != Settings()


def test_the_settings_page_has_every_key_and_kind():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", PAGES[ROOT / "docs/settings.md"], re.M))
    for field in fields(Settings):
        if isinstance(field.default, int | float):
            assert rows[field.name] == f"`{field.default}`".lower()
        assert field.name in rows
    assert {kind for kind in ChangeKind if rows.get(kind) == "Yes"} == LOSS_KINDS


def test_the_example_sidecar_opens():
    [text] = blocks("json")
    [approval] = parse("skillzip.json", text.encode()).memory.approvals
    assert approval.kind == "removed"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(`+).*?\1", "", PAGES[page], flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / name).resolve() if name else page
        assert target.exists(), name
        if anchor:
            assert anchor in map(slug, re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)), anchor
