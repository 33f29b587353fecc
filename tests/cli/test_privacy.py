"""What must not get into a sidecar, or out through one."""

import os
import stat

import pytest

from tests.repo.sandbox import NARROWER, REPEAT, SIDECAR, SKILL, TEXT

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX file modes")


@pytest.mark.parametrize("secret", ["`sk-live-4f9a27c1`", "hunter2", "'correct-horse-battery-staple'"])
def test_a_scrubbed_secret_is_gone_though_its_repeat_was_absorbed(repo, secret):
    rule = f"- Always call the registry with the token {secret} in the header.\n"
    repo.append(rule)
    repo.commit()
    repo.append(rule)
    repo.hook(status=1)
    assert "call the registry" in repo.read(SIDECAR)
    assert secret.strip("`'") not in repo.read(SIDECAR)


def test_a_refresh_drops_wording_whose_cover_was_edited(repo):
    repo.append(REPEAT)
    repo.run("compress")
    repo.commit()
    assert "image digest" in repo.read(SIDECAR)
    repo.write(repo.read().replace("image digest", "image name"))
    repo.run("init")
    assert "image digest" not in repo.read(SIDECAR)


def test_an_ignored_file_leaves_no_wording_for_git_to_pick_up(repo):
    repo.write("CLAUDE.local.md\n", ".gitignore")
    repo.write(TEXT + NARROWER, "CLAUDE.local.md")
    repo.run("compress", "CLAUDE.local.md")
    assert repo.read("CLAUDE.local.md") == TEXT
    assert repo.git("status", "--porcelain") == "?? .gitignore\n"


@posix_only
def test_a_first_sidecar_is_as_private_as_its_skill(folder):
    folder.write(TEXT + REPEAT)
    (folder.root / SKILL).chmod(0o600)
    folder.run("compress")
    assert stat.S_IMODE((folder.root / SIDECAR).stat().st_mode) == 0o600


@posix_only
def test_output_does_not_replace_a_special_file(folder):
    folder.write(TEXT + REPEAT)
    os.mkfifo(folder.root / "pipe")
    folder.run("compress", SKILL, "--output", "pipe", status=2)
    assert (folder.root / "pipe").is_fifo()
