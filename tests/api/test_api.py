"""The Python API, and the examples in its manual."""

import doctest
import subprocess
import sys
from pathlib import Path

import pytest

import skillzip_git
from skillzip_git import InputError, LossError, Settings, audit, compress, update
from tests.repo.sandbox import NARROWER, NEW_RULE, REPEAT, RULE, SIDECAR, SKILL, TEXT


def test_the_manuals_examples():
    outcome = doctest.testfile(str(Path(__file__).parents[2] / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_the_hook_does_not_import_it():
    code = "import sys, skillzip_git.cli.hook; sys.exit('skillzip_git.api' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert not hasattr(skillzip_git, "nothing")


def test_it_gives_what_the_commands_write(folder):
    folder.write(TEXT + NARROWER)
    folder.run("compress")
    result = compress(TEXT + NARROWER)
    assert (result.text, result.sidecar) == (folder.read(), folder.read(SIDECAR))
    folder.run("update", SKILL, "--patch", "-", input=REPEAT + NEW_RULE)
    result = update(result, REPEAT + NEW_RULE)
    assert (result.text, result.sidecar) == (folder.read(), folder.read(SIDECAR))
    assert result.text == TEXT + NEW_RULE


def test_a_sidecars_lock_holds(folder):
    folder.write(TEXT)
    folder.run("lock", SKILL, "rollback")
    edited = TEXT.replace("a rollback", "a tested rollback")
    assert update(TEXT, edited=edited).text == edited
    with pytest.raises(LossError, match="locked"):
        update(TEXT, edited=edited, sidecar=folder.read(SIDECAR).encode())


def test_a_failed_audit_is_false():
    assert not audit(TEXT, TEXT.replace(RULE, ""))
    assert audit(TEXT, TEXT + NEW_RULE)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: update(TEXT), TypeError),
        (lambda: update(TEXT, RULE, edited=TEXT), TypeError),
        (lambda: compress(Path(SKILL)), TypeError),
        (lambda: compress(TEXT, sidecar="{"), InputError),
        (lambda: update(TEXT, "@@ -1 +1 @@\n-absent\n+line\n"), InputError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()


@pytest.mark.parametrize("values", [{"block": ["remove"]}, {"repack_patches": "3"}])
def test_settings_are_checked_as_in_a_file(values):
    with pytest.raises(InputError):
        Settings(**values)
