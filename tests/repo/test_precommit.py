import pytest

from skillzip_git.errors import InputError
from skillzip_git.repo.precommit import with_hook

OURS = "- repo: ../source\n  rev: '1.0'\n  hooks:\n  - id: skillzip-git\n"
INDENTED = "".join(f"    {line}\n" for line in OURS.splitlines())
META = "- repo: meta  # why\n  hooks: [{id: identity}]\n"
DEEP = "    -   repo: meta\n        hooks: []\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"repos:\n{OURS}"),
        ("fail_fast: true", f"fail_fast: true\nrepos:\n{OURS}"),
        ("repos: []  # none\n", f"repos:  # none\n{OURS}"),
        ("repos:\nci: {}\n", f"repos:\n{OURS}ci: {{}}\n"),
        (f"repos:\n{META}\n# CI\nci: {{}}\n", f"repos:\n{META}{OURS}\n# CI\nci: {{}}\n"),
        (f"\ufeff---\nrepos:\n{DEEP}".rstrip(), f"\ufeff---\nrepos:\n{DEEP}{INDENTED}"),
        (f"repos:\n{META}".replace("\n", "\r\n"), f"repos:\n{META}{OURS}".replace("\n", "\r\n")),
        (f"repos:\n{OURS.replace('1.0', '0.9')}", f"repos:\n{OURS.replace('1.0', '0.9')}"),
    ],
)
def test_only_our_entry_is_added(before, after):
    assert with_hook(before, "../source", "1.0") == after


@pytest.mark.parametrize("text", ["repos: [{repo: meta, hooks: []}]", "repos: [", "- a list", "repos: 3"])
def test_anything_else_is_refused_with_the_entry_to_copy(text):
    with pytest.raises(InputError, match="id: skillzip-git"):
        with_hook(text, "../source", "1.0")
