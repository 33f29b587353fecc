"""`split` on real files."""

import pytest

from tests.repo.sandbox import SIDECAR, SKILL, TEXT

FILE = "skills/deploy/references/canary-releases.md"
SECTION = "## Canary releases\n\n" + "".join(
    f"- Watch error rate {n} for an hour before promoting.\n" for n in range(9)
)


@pytest.fixture
def large(repo):
    repo.append(f"\n{SECTION}")
    repo.commit()
    return repo


def test_the_result_passes_the_hook_and_tells_activation_from_total(large):
    large.write("budget = 120\n", ".skillzip.toml")
    (skill,) = large.data("split", SKILL)["skills"]
    assert skill["activation_tokens_after"] <= 120 < skill["total_tokens_before"] < skill["total_tokens_after"]
    assert (skill["written"], large.read(FILE)) == ([SKILL, SIDECAR, FILE], SECTION)
    large.hook()


def test_a_preview_writes_nothing_and_names_what_stays(large):
    before = large.files()
    output = large.run("split", SKILL, "--budget", "10", "--diff")
    assert f"+++ b/{FILE}" in output
    assert "global rules: “Rules” (line 6)" in output
    assert large.files() == before


def test_an_existing_file_is_left_alone(large):
    large.write("Mine.\n", FILE)
    large.run("split", SKILL, "--budget", "120")
    assert (large.read(FILE), large.read(FILE.replace(".md", "-2.md"))) == ("Mine.\n", SECTION)


@pytest.mark.parametrize("setting", ['generated = ["skills"]', 'exclude = ["references"]', ""])
def test_a_refusal_writes_nothing(large, tmp_path, setting):
    large.write(setting, ".skillzip.toml")
    (tmp_path / "outside").mkdir()
    if not setting:
        (large.root / FILE).parent.symlink_to(tmp_path / "outside")
    before = large.files()
    large.run("split", SKILL, "--budget", "120", status=2)
    assert (large.files(), list((tmp_path / "outside").iterdir())) == (before, [])


def test_it_needs_no_git(folder):
    folder.write(f"{TEXT}\n{SECTION}")
    folder.run("split", "skills", "--budget", "120")
    assert folder.read(FILE) == SECTION
