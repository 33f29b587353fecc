"""A file as people really save it gives the clean file's result, and keeps its form."""

import difflib
import os
import re
import unicodedata

import pytest

from tests.repo.sandbox import NEW_RULE, REPEAT, RULE, SIDECAR, SKILL, TEXT

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and file modes")

LOST = TEXT.replace(RULE, "")


def replacing(old, new):
    return lambda text: text.replace(old, new)


def mixed_ends(text):
    """Only the lines that no test adds or removes differ from the rest."""
    return re.sub(r"(service\.|fits\.|backup\.)\n", "\\1\r\n", text)


FORMS = {
    "clean": str,
    "crlf": replacing("\n", "\r\n"),
    "lone cr": replacing("\n", "\r"),
    "mixed ends": mixed_ends,
    "bom": lambda text: "\ufeff" + text,
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "bom before a heading": lambda text: "\ufeff" + text[text.index("## Rules") :],
    "tabs": replacing("\n- ", "\n-\t"),
    "stars": replacing("\n- ", "\n* "),
    "pluses": replacing("\n- ", "\n+ "),
    "indented bullets": replacing("\n- ", "\n  -   "),
    "trailing spaces": replacing(".\n", ". \n"),
    "setext": replacing("## Rules\n", "Rules\n-----\n"),
    "closed heading": replacing("## Rules\n", "## Rules ##\n"),
    "no front matter": lambda text: text[text.index("## Rules") :],
    "invalid yaml": replacing("Use when shipping", "Use when: shipping"),
    "spaces after the fences": replacing("---\n", "---  \n"),
    "blank line before the front matter": lambda text: "\n" + text,
    "no blank lines": replacing("\n\n", "\n"),
    "no final newline": str.rstrip,
    "blank lines at the end": lambda text: text + "\n\n",
}


@pytest.fixture(params=FORMS)
def form(request):
    return FORMS[request.param]


def every_form_but(*names):
    return pytest.mark.parametrize("form", [name for name in FORMS if name not in names], indirect=True)


def adopt(repo, text, path=SKILL):
    repo.write(text, path)
    repo.run("init")
    repo.commit()


def losses(repo, command):
    [skill] = repo.data(command, status=1)["skills"]
    return [(change["kind"], change["old"]["text"]) for change in skill["changes"] if change["blocking"]]


def diff(old, new):
    return "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), "a", "b"))


@every_form_but("lone cr", "trailing spaces")
def test_a_loss_is_blocked_and_restored(unborn, form):
    adopt(unborn, form(TEXT))
    unborn.write(form(LOST))
    unborn.stage()
    assert losses(unborn, "hook") == losses(unborn, "check") == [("removed", RULE[2:-1])]
    unborn.run("restore")
    assert unborn.read() == form(TEXT)


@every_form_but("lone cr", "trailing spaces", "no final newline")
def test_the_last_line_is_restored(unborn, form):
    adopt(unborn, form(TEXT + NEW_RULE))
    unborn.write(form(TEXT))
    unborn.run("restore")
    assert unborn.read() == form(TEXT + NEW_RULE)


def test_the_hook_absorbs_a_repeat(unborn, form):
    adopt(unborn, form(TEXT))
    unborn.write(form(TEXT + NEW_RULE + REPEAT))
    unborn.hook(status=1)
    assert unborn.read() == form(TEXT + NEW_RULE)
    unborn.hook()


def test_compress_and_audit(folder, form):
    folder.write(form(TEXT + REPEAT), "old.md")
    folder.write(form(TEXT + REPEAT))
    folder.run("compress", SKILL)
    assert folder.read() == form(TEXT)
    folder.run("audit", "old.md", SKILL)
    folder.write(form(LOST))
    assert RULE[2:-1] in folder.run("audit", "old.md", SKILL, status=1)


@pytest.mark.parametrize("heading", ["", "## Rules\n\n"])
def test_update_adds_a_fragment_in_the_form_of_the_file(folder, form, heading):
    folder.write(form(TEXT))
    folder.run("update", SKILL, "--patch", "-", input=heading + REPEAT + NEW_RULE)
    assert folder.read().replace(". \n", ".\n") == form(TEXT + NEW_RULE).replace(". \n", ".\n")


@pytest.mark.parametrize("name", ["crlf", "lone cr", "bom and crlf", "mixed ends", "no final newline"])
def test_line_ends_of_patch_and_skill_need_not_agree(folder, name):
    form = FORMS[name]
    patch = diff(TEXT, TEXT + NEW_RULE)
    for skill_form, patch_form in (form, str), (str, form):
        folder.write(skill_form(TEXT))
        folder.write(patch_form(patch), "edit.patch")
        folder.run("update", SKILL, "--patch", "edit.patch")
        assert folder.read() == skill_form(TEXT + NEW_RULE)


@every_form_but("no front matter", "bom before a heading", "invalid yaml", "lone cr")
def test_saving_in_another_form_loses_nothing(repo, form):
    repo.write(form(TEXT))
    repo.hook()
    assert repo.read() == form(TEXT)


@pytest.mark.parametrize("name", ["crlf", "lone cr", "bom and crlf", "no final newline"])
def test_settings_and_sidecar(repo, name):
    repo.write(FORMS[name](repo.read(SIDECAR)), SIDECAR)
    if name != "lone cr":
        repo.write(FORMS[name]("# Ours\nblock\t= []\n"), ".skillzip.toml")
        repo.remove(RULE)
    repo.hook()


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "latin-1"])
@pytest.mark.parametrize(
    "words", [["hook"], ["check"], ["compress"], ["update", SKILL], ["restore"], ["audit", SKILL, SKILL]]
)
def test_another_encoding_is_named_as_the_cause(repo, encoding, words):
    repo.write((TEXT + REPEAT + ("- Order a café.\n" if encoding == "latin-1" else "")).encode(encoding))
    repo.stage()
    before = repo.files()
    assert "Save it as UTF-8" in repo.run(*words, status=2)
    assert repo.files() == before


def go_through_every_command(repo, name, path):
    """`name` is what the user types for the file at `path`."""

    def save(text):
        mode = (repo.root / path).stat().st_mode
        (repo.root / path).unlink()
        repo.write(text, path)
        (repo.root / path).chmod(mode)

    save(LOST)
    assert RULE[2:-1] in repo.hook(status=1)
    repo.run("check", name, status=1)
    repo.run("restore", name)
    repo.run("audit", name, path)
    assert repo.read(path) == TEXT
    save(TEXT + REPEAT)
    repo.run("compress", name)
    assert repo.read(path) == TEXT
    save(TEXT + REPEAT)
    repo.hook(status=1)
    repo.run("update", name, "--patch", "-", input=NEW_RULE)
    assert repo.read(path) == TEXT + NEW_RULE
    repo.hook()


@pytest.mark.parametrize(
    "name", ["my skills", "café", unicodedata.normalize("NFD", "café"), "技能", "it's [new] & (odd)", "100%"]
)
def test_odd_paths(unborn, name):
    path = f"{name}/SKILL.md"
    adopt(unborn, TEXT, path)
    go_through_every_command(unborn, path, path)


@posix_only
def test_a_linked_folder(repo):
    link = repo.root / ".claude/skills/deploy"
    link.parent.mkdir(parents=True)
    link.symlink_to("../../skills/deploy")
    repo.commit()
    go_through_every_command(repo, ".claude/skills/deploy/SKILL.md", SKILL)
    assert link.is_symlink()


@posix_only
@pytest.mark.parametrize("name", [".claude/skills", ".claude"])
@pytest.mark.parametrize("where", ["folder", "unborn"])
def test_a_folder_of_links_stands_for_its_skills(request, where, name):
    place = request.getfixturevalue(where)
    place.write(TEXT + REPEAT)
    (place.root / ".claude/skills").mkdir(parents=True)
    (place.root / ".claude/skills/deploy").symlink_to("../../skills/deploy")
    place.write(TEXT + REPEAT, "skills/unlinked/SKILL.md")
    (place.root / ".claude/skills/all").symlink_to("../..")
    assert [skill["path"] for skill in place.data("compress", name)["skills"]] == [SKILL]
    assert place.read() == TEXT


@posix_only
def test_a_read_only_file_stays_read_only(repo):
    (repo.root / SKILL).chmod(0o444)
    go_through_every_command(repo, SKILL, SKILL)
    assert (repo.root / SKILL).stat().st_mode & 0o777 == 0o444


@pytest.mark.parametrize("empty", ["", "\n", "\ufeff"])
def test_an_empty_skill(unborn, empty):
    adopt(unborn, empty)
    for words in (
        ["hook"],
        ["check"],
        ["compress"],
        ["restore"],
        ["audit", SKILL, SKILL],
        ["inspect", SKILL],
        ["log", SKILL],
    ):
        unborn.run(*words)
    assert unborn.read() == empty
    unborn.run("update", SKILL, "--patch", "-", input=RULE)
    assert unborn.read() == empty.rstrip() + RULE


def test_emptying_a_skill_is_blocked_and_restored(repo):
    repo.write("")
    repo.hook(status=1)
    repo.run("restore")
    assert repo.read().rstrip() == TEXT.rstrip()
