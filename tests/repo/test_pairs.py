import os

import pytest

from skillzip_git.errors import InputError
from skillzip_git.repo.git import INDEX, WORKTREE
from skillzip_git.repo.pairs import uncommitted
from skillzip_git.repo.workspace import Workspace
from tests.repo.sandbox import NEW_RULE, SIDECAR, SKILL, TEXT

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX file names and links")
MOVED = "skills/ship/SKILL.md"
UNRELATED = "---\nname: other\n---\n\n- Answer in the language of the question.\n"


def changes(head=INDEX):
    pairs = uncommitted(Workspace.open(), head)
    return {(pair.old.path if pair.old.exists else None, pair.path if pair.new.exists else None) for pair in pairs}


@pytest.mark.parametrize("head", [INDEX, WORKTREE])
@pytest.mark.parametrize(
    ("text", "moves_sidecar", "renamed"),
    [
        (TEXT, False, True),
        (UNRELATED.replace("other", "'deploy'"), False, True),
        (UNRELATED, True, True),
        (TEXT.replace("name: deploy", "name: ship")[:150], False, True),
        (UNRELATED, False, False),
    ],
    ids=["same text", "same name", "moved sidecar", "similar text", "unrelated"],
)
def test_renames(repo, head, text, moves_sidecar, renamed):
    (repo.root / SKILL).unlink()
    repo.write(text, MOVED)
    if moves_sidecar:
        (repo.root / SIDECAR).rename(repo.root / "skills/ship/skillzip.json")
    if head == INDEX:
        repo.stage()
    assert changes(head) == ({(SKILL, MOVED)} if renamed else {(SKILL, None), (None, MOVED)})


@posix_only
@pytest.mark.parametrize("name", ["a b", "-x", ":(glob)*", "line\nbreak", 'yayın "notu"', "0:x"])
def test_odd_paths(unborn, name):
    path = f"{name}/SKILL.md"
    unborn.write(TEXT, path)
    unborn.commit()
    unborn.append(NEW_RULE, path)
    unborn.stage()
    [pair] = uncommitted(Workspace.open(), INDEX)
    assert (pair.path, pair.old.text(), pair.new.text()) == (path, TEXT, TEXT + NEW_RULE)


def test_other_markdown_counts_once_it_has_a_sidecar(repo):
    for path in "AGENTS.md", "README.md":
        repo.write(TEXT, path)
    repo.run("init", "AGENTS.md")
    repo.commit()
    for path in "AGENTS.md", "README.md":
        repo.append(NEW_RULE, path)
    repo.stage()
    assert changes() == {("AGENTS.md", "AGENTS.md")}


@posix_only
def test_links_and_intended_files_are_not_staged_skills(repo):
    (repo.root / "SKILL.md").symlink_to(SKILL)
    repo.stage()
    repo.write(TEXT, MOVED)
    repo.git("add", "--intent-to-add", MOVED)
    assert changes() == set()


def test_line_ends_alone_are_no_change(repo):
    repo.write(TEXT.replace("\n", "\r\n"))
    assert changes(WORKTREE) == set()


def test_a_temporary_index_is_honoured(repo, monkeypatch):
    repo.append(NEW_RULE)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/other-index")
    repo.stage()
    assert changes() == {(SKILL, SKILL)}
    monkeypatch.delenv("GIT_INDEX_FILE")
    assert changes() == set()


def test_the_root_is_found_when_a_hook_sets_git_dir_in_a_subfolder(repo, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    monkeypatch.chdir("skills")
    assert Workspace.open().root == repo.root


@pytest.mark.parametrize("revision", ["nowhere", "--all", "", "^HEAD", "HEAD:skills", "HEAD..HEAD"])
def test_only_a_commit_is_a_revision(repo, revision):
    with pytest.raises(InputError, match="is not a commit"):
        Workspace.open().git.commit(revision)
