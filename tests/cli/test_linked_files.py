"""Linked files, other instruction files and budgets, through real git."""

import pytest

from skillzip_git.contract.extraction.extract import contract_of
from skillzip_git.contract.judging.judged import id_of
from skillzip_git.contract.memory import Judged, Memory, Source, Version
from skillzip_git.repo.saving import save
from skillzip_git.repo.workspace import Workspace
from tests.repo.sandbox import NEW_RULE, RULE, SKILL, TEXT

FILE = "skills/deploy/references/canary.md"
CHECK = "- Never promote a canary that has run for less than an hour.\n"
SECTION = f"\n## Canary releases\n\n{CHECK}- Send five percent of the traffic first.\n"
POINTER = "\n## Canary releases\n\nRead [the guide](references/canary.md).\n"


@pytest.fixture
def whole(repo):
    repo.append(SECTION)
    repo.commit()
    return repo


@pytest.fixture
def linked(repo):
    repo.append(POINTER)
    repo.write(SECTION, FILE)
    repo.commit()
    return repo


def test_a_move_passes_once_its_file_is_staged_and_counts_as_moved(whole):
    whole.write(TEXT + POINTER)
    whole.write(SECTION, FILE)
    whole.git("add", SKILL)
    whole.run("hook", status=1)
    whole.hook()
    (skill,) = whole.data("diff", "HEAD")["skills"]
    assert skill["tokens_moved"] > skill["tokens_before"] - skill["tokens_after"] > 0


def test_a_commit_to_a_linked_file_alone_is_gated_and_restored_there(linked):
    linked.write(SECTION.replace(CHECK, "").replace("\n", "\r\n"), FILE)
    assert f"{FILE}:4: removed" in linked.hook(status=1)
    assert linked.run("hook", FILE, status=1).count("removed") == 1
    linked.run("check", FILE, status=1)
    assert f"git add {FILE}" in linked.run("restore")
    assert (linked.read(), linked.read(FILE)) == (TEXT + POINTER, SECTION.replace("\n", "\r\n"))


def test_an_accepted_loss_in_a_linked_file_passes_the_range(linked):
    linked.git("branch", "base")
    linked.remove(CHECK, FILE)
    linked.run("accept", "-m", "The pipeline waits")
    linked.hook()
    linked.commit()
    linked.run("check", "--base", "base")
    linked.remove("- Send five percent of the traffic first.\n", FILE)
    linked.commit()
    assert "1 requirement lost" in linked.run("check", "--base", "base", status=1)


def test_a_move_and_then_an_accepted_loss_pass_as_one_range(whole):
    whole.git("branch", "base")
    whole.write(TEXT + POINTER)
    whole.write(SECTION, FILE)
    whole.commit()
    whole.remove(CHECK, FILE)
    whole.run("accept", "-m", "The pipeline waits")
    whole.commit()
    whole.run("check", "--base", "base")


def test_a_deleted_file_blocks_and_comes_back(linked):
    linked.git("rm", "--quiet", FILE)
    assert "no longer leads anywhere" in linked.hook(status=1)
    linked.run("restore")
    assert linked.read(FILE) == SECTION


def test_restoring_a_link_keeps_the_edits_in_its_file(linked):
    linked.write(TEXT)
    linked.append(NEW_RULE, FILE)
    linked.run("restore")
    assert (linked.read(), linked.read(FILE)) == (TEXT + POINTER, SECTION + NEW_RULE)


def test_a_renamed_skill_keeps_its_files_and_an_unlinked_file_is_free(linked):
    linked.write(SECTION, "skills/deploy/notes.md")
    linked.commit()
    linked.git("rm", "--quiet", "skills/deploy/notes.md")
    linked.git("mv", "skills/deploy", "skills/ship")
    linked.hook()


def test_a_merge_does_not_answer_for_the_other_branch(linked):
    linked.git("switch", "--quiet", "--create", "other")
    linked.remove(CHECK, FILE)
    linked.commit()
    linked.git("switch", "--quiet", "main")
    linked.write(TEXT + NEW_RULE + POINTER)
    linked.commit()
    linked.git("merge", "--no-commit", "other")
    linked.hook()
    linked.remove("- Send five percent of the traffic first.\n", FILE)
    linked.hook(status=1)


@pytest.mark.parametrize("other", ["skills/canary/SKILL.md", "plugins/ops/canary/SKILL.md"])
def test_a_move_into_a_named_skill_and_back(whole, other):
    whole.write(TEXT + "\n## Canary releases\n\nUse the `canary` skill.\n")
    whole.hook(status=1)
    whole.write(SECTION, other)
    whole.hook()
    whole.commit()
    whole.write(TEXT + SECTION)
    whole.git("rm", "--quiet", other)
    whole.hook()


@pytest.mark.parametrize("link", [FILE, "skills/deploy/references"])
def test_nothing_is_read_or_written_through_a_symbolic_link(linked, tmp_path, link):
    outside = tmp_path / "outside" / "canary.md"
    outside.parent.mkdir()
    outside.write_text("- Keep the zebra secret.\n")
    linked.git("rm", "--quiet", FILE)
    (linked.root / link).parent.mkdir(exist_ok=True)
    (linked.root / link).symlink_to(outside if link == FILE else outside.parent)
    assert "zebra" not in linked.run("check", status=1) + linked.run("diff", "HEAD")
    assert "symbolic link" in linked.run("restore", status=2)
    assert outside.read_text() == "- Keep the zebra secret.\n"


def test_a_link_out_of_the_repository_covers_nothing(whole, tmp_path):
    (tmp_path / "canary.md").write_text(SECTION)
    whole.write(TEXT + POINTER.replace("references", "../../.."))
    whole.run("check", status=1)


def test_a_linked_file_in_an_old_encoding_is_still_gated(linked):
    content = SECTION.encode() + b"- Warn the caf\xe9 team.\n"
    linked.write(content, FILE)
    linked.hook()
    linked.commit()
    linked.write(content.replace(CHECK.encode(), b""), FILE)
    linked.hook(status=1)
    linked.run("restore")
    assert linked.files()[FILE] == content


def test_instruction_files_share_a_folder_without_sharing_a_sidecar(repo):
    names = ["AGENTS.md", "CLAUDE.md", "prompts/review.md"]
    repo.write('include = ["prompts/*.md"]\n', ".skillzip.toml")
    for name in names:
        repo.write(RULE + NEW_RULE, name)
    repo.commit()
    for name in names:
        repo.remove(RULE, name)
    assert "3 requirements lost" in repo.hook(status=1)
    assert repo.data("accept", "-m", "Gone")["staged"] == [f"{name}.skillzip.json" for name in names]
    repo.hook()


@pytest.mark.parametrize("is_link", [True, False])
def test_claude_md_may_become_a_way_to_agents_md(repo, is_link):
    repo.write(RULE + NEW_RULE, "CLAUDE.md")
    repo.commit()
    repo.git("mv", "CLAUDE.md", "AGENTS.md")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md") if is_link else repo.write("@AGENTS.md\n", "CLAUDE.md")
    repo.run("check")
    repo.hook()
    repo.commit()
    repo.remove(RULE, "AGENTS.md")
    repo.write("Notes.\n", "notes.md")
    assert "1 requirement lost" in repo.run("check", status=1)
    assert "1 requirement lost" in repo.hook(status=1)


def test_agents_md_gates_the_pages_it_links_but_not_the_readme(repo):
    repo.write("Update [the readme](README.md). Before a release, read docs/release.md.\n", "AGENTS.md")
    for name in "README.md", "docs/release.md":
        repo.write(RULE + NEW_RULE, name)
    repo.commit()
    repo.remove(RULE, "README.md")
    repo.hook()
    repo.remove(RULE, "docs/release.md")
    repo.hook(status=1)


def test_crossing_the_budget_is_reported_but_passes(repo):
    repo.write("budget = 75\n", ".skillzip.toml")
    repo.append(SECTION)
    assert "crossed its budget of 75 tokens" in repo.run("check")
    assert "crossed its budget" in repo.hook()
    repo.commit()
    assert [finding["kind"] for finding in repo.data("check")["findings"]] == ["budget"]


def test_a_blocking_budget_stops_growth_until_it_is_accepted(repo):
    repo.write('budget = 10\nblock = ["budget"]\n', ".skillzip.toml")
    repo.commit()
    repo.git("branch", "base")
    for addition in NEW_RULE, SECTION:
        repo.append(addition)
        assert "grew while over" in repo.hook(status=1)
        repo.run("accept", "-m", "Needed")
        repo.hook()
        repo.commit()
    repo.remove(CHECK)
    repo.hook()
    repo.commit()
    repo.run("check", "--base", "base")


def test_the_file_behind_a_symbolic_claude_md_is_gated(repo):
    repo.write(RULE + NEW_RULE, "docs/rules.md")
    (repo.root / "CLAUDE.md").symlink_to("docs/rules.md")
    repo.commit()
    repo.remove(RULE, "docs/rules.md")
    assert "docs/rules.md:1: removed" in repo.hook(status=1)
    repo.run("restore")
    assert repo.read("docs/rules.md") == RULE + NEW_RULE


def test_restore_undoes_a_judged_edit_by_its_id(repo):
    before, after = "Write timestamps in UTC.", "Write times in UTC."
    old, new = (contract_of(TEXT.replace(before, text)).units[-1] for text in (before, after))
    record = Judged((Source(before, ("Rules",), (old.key,)),), after, (new.key,), "some-model")
    workspace = Workspace.open()
    memory = Memory(judged=frozenset({record}))
    save(workspace, workspace.on_disk(SKILL), Version(TEXT.replace(before, after), memory))
    assert "some-model" in repo.run("check")
    assert "undid the judged edit" in repo.run("restore", "--only", id_of(record))
    assert repo.read() == TEXT
