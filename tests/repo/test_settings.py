import pytest

from skillzip_git.errors import InputError
from skillzip_git.repo.settings import Settings, load_settings
from skillzip_git.repo.workspace import Workspace


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, Settings()),
        ({".skillzip.toml": b"\xef\xbb\xbfrewrite = false\r\n"}, Settings(rewrite=False)),
        ({"pyproject.toml": b'[tool.skillzip-git]\nblock = ["removed"]'}, Settings(block=frozenset({"removed"}))),
        ({"pyproject.toml": b"not ours [["}, Settings()),
        ({"pyproject.toml": b'[project]\ndependencies = ["skillzip-git"]'}, Settings()),
        ({".skillzip.toml": b"", "pyproject.toml": b"[tool.skillzip-git]\nrewrite = false"}, Settings()),
    ],
)
def test_sources(files, expected):
    assert load_settings(files.get) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"rewrit = false", "`rewrit` is not a setting"),
        (b'rewrite = "no"', "true or false"),
        (b'exclude = "vendor"', "list of strings"),
        (b"generated = [1]", "list of strings"),
        (b'block = ["gone"]', "'gone'"),
        (b"block = [", "not valid TOML"),
        (b"# \xff", "not UTF-8"),
    ],
)
def test_bad_settings_name_the_file_and_the_cause(content, cause):
    with pytest.raises(InputError, match=rf"^\.skillzip\.toml: .*{cause}"):
        load_settings({".skillzip.toml": content}.get)


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("vendor", "vendor/a/SKILL.md", True),
        ("vendor/", "skills/vendor/a/SKILL.md", True),
        ("vendor", "vendors/SKILL.md", False),
        ("/vendor", "skills/vendor/SKILL.md", False),
        ("./vendor/**", "vendor/a/SKILL.md", True),
        ("skills/*/SKILL.md", "skills/a/SKILL.md", True),
        ("skills/*/SKILL.md", "skills/a/b/SKILL.md", False),
        ("skills/**/SKILL.md", "skills/SKILL.md", True),
        ("draft-?", "skills/draft-1/SKILL.md", True),
        ("a.b", "axb/SKILL.md", False),
    ],
)
def test_patterns(pattern, path, matches):
    assert Settings(exclude=(pattern,)).excludes(path) is matches


def test_settings_load_from_a_revision(repo):
    repo.write("rewrite = false", ".skillzip.toml")
    repo.commit()
    repo.write("", ".skillzip.toml")
    workspace = Workspace.open()
    assert workspace.settings.rewrite
    assert not workspace.settings_at(workspace.git.commit("main")).rewrite
