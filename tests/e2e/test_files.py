"""Skills and sidecars that are renamed, deleted or left unstaged."""

import pytest

from tests.e2e.project import NEW_RULE, REPEAT, RULE, SIDECAR, SKILL

NARROWER = "- On Fridays, never force-push a release tag.\n"


def test_a_renamed_skill_passes(project):
    project.git("mv", "skills/release", "skills/publish")
    project.passes()


def test_a_rename_does_not_hide_a_loss(project):
    renamed = "skills/yayın notları/SKILL.md"
    project.git("mv", "skills/release", "skills/yayın notları")
    project.edit(RULE, "", renamed)
    project.git("add", "skills")
    said = project.is_blocked()
    assert renamed in said
    project.follow(said, "skillzip-git accept")
    project.passes()


@pytest.mark.parametrize("paths", [[SKILL, SIDECAR], [SKILL]], ids=["with its sidecar", "alone"])
def test_a_deleted_skill_passes(project, paths):
    project.git("rm", *paths)
    project.passes()


def test_a_sidecar_with_nothing_to_remember_may_go_and_the_skill_is_still_gated(project):
    project.git("rm", SIDECAR)
    project.passes()
    project.edit(RULE, "")
    project.git("add", SKILL)
    project.is_blocked()


def test_deleting_the_sidecar_does_not_hide_a_loss(project):
    project.edit(RULE, "")
    project.git("add", SKILL)
    project.git("rm", SIDECAR)
    project.is_blocked()


def test_a_sidecar_that_holds_a_narrower_rule_may_not_go(project):
    project.append(NARROWER)
    project.git("add", SKILL)
    project.follow(project.is_absorbed(), "git add")
    project.passes()
    project.git("rm", SIDECAR)
    project.is_blocked(quoting=NARROWER)


def test_a_rewritten_skill_is_not_committed_without_its_sidecar(project):
    project.append(REPEAT + NEW_RULE)
    project.git("add", SKILL)
    project.is_absorbed()
    project.git("add", SKILL)
    project.follow(project.fails(), "git add")
    project.passes()
    assert project.committed(SIDECAR) == project.read(SIDECAR)


def test_an_unstaged_approval_does_not_count(project):
    project.edit(RULE, "")
    project.git("add", SKILL)
    project.run("skillzip-git", "accept", "-m", "Intended")
    project.git("restore", "--staged", SIDECAR)
    project.fails()
    project.git("add", SIDECAR)
    project.passes()
