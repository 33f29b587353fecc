"""Merges, other kinds of checkout, and pre-commit run by hand."""

from tests.e2e.project import NEW_RULE, NOTES, REPEAT, RULE, SIDECAR, SKILL

THEIRS = "- Announce the release on the mailing list.\n"
NOTES_RULE = "- Keep the release notes under 40 lines.\n"


def commit_unchecked(project):
    project.git("add", "skills")
    project.git("commit", "--no-verify", "-m", "Change")


def diverge(project, our_loss=""):
    """The side branch removes a rule with approval, and both branches append to the same list."""
    project.git("switch", "--create", "side")
    project.edit(RULE, "")
    project.append(THEIRS)
    project.git("add", SKILL)
    project.run("skillzip-git", "accept", "-m", "Their reason")
    commit_unchecked(project)
    project.git("switch", "main")
    if our_loss:
        project.edit(our_loss, "")
        project.git("add", SKILL)
        project.run("skillzip-git", "accept", "-m", "Our reason")
    else:
        project.append(NEW_RULE)
    commit_unchecked(project)


def resolve(project, keeping):
    project.git("merge", "side", status=1)
    project.write(project.read().partition("<<<<<<<")[0] + keeping)
    project.git("add", SKILL)


def test_a_clean_merge_keeps_the_approvals_of_both_sides(project):
    diverge(project, our_loss=NOTES_RULE)
    project.git("merge", "--no-commit", "side")
    project.passes()
    assert "Their reason" in project.committed(SIDECAR)
    assert "Our reason" in project.committed(SIDECAR)


def test_a_conflict_resolved_by_keeping_both_passes(project):
    diverge(project)
    resolve(project, NEW_RULE + THEIRS)
    project.passes()
    assert len(project.git("log", "-1", "--format=%P").split()) == 2


def test_a_resolution_that_drops_our_rule_is_blocked(project):
    diverge(project)
    resolve(project, THEIRS)
    assert RULE.strip("- \n") not in project.is_blocked(quoting=NEW_RULE)


def test_a_resolution_that_drops_their_rule_is_blocked(project):
    diverge(project)
    resolve(project, NEW_RULE)
    project.follow(project.is_blocked(quoting=THEIRS), "skillzip-git accept")
    project.passes()


def test_a_linked_worktree(project, tmp_path):
    untouched = project.files()
    project.git("worktree", "add", str(tmp_path / "linked"))
    linked = project.at(tmp_path / "linked")
    linked.append("Unstaged here too.\n", NOTES)
    linked.append(REPEAT + NEW_RULE)
    linked.git("add", SKILL)
    linked.follow(linked.is_absorbed(), "git add")
    linked.passes()
    linked.edit(RULE, "")
    linked.git("add", SKILL)
    linked.follow(linked.is_blocked(), "skillzip-git accept")
    linked.passes()
    assert project.files() == untouched


def test_autocrlf(project, tmp_path):
    project.git("clone", "--config", "core.autocrlf=true", ".", str(tmp_path / "windows"))
    clone = project.at(tmp_path / "windows")
    clone.run("pre-commit", "install")
    original = clone.read()
    assert RULE.replace("\n", "\r\n") in original
    clone.append("Unstaged here too.\r\n", NOTES)
    clone.append((REPEAT + NEW_RULE).replace("\n", "\r\n"))
    clone.git("add", SKILL)
    clone.follow(clone.is_absorbed(), "git add")
    assert clone.read() == original + NEW_RULE.replace("\n", "\r\n")
    clone.passes()
    assert "\r" not in clone.committed()
    clone.edit(RULE.replace("\n", "\r\n"), "")
    clone.git("add", SKILL)
    clone.follow(clone.is_blocked(), "skillzip-git accept")
    clone.passes()


def test_all_files_leaves_old_repeats_and_unstaged_edits_alone(project):
    project.append(REPEAT)
    commit_unchecked(project)
    project.append(NEW_RULE)
    before = project.files()
    assert "Passed" in project.run("pre-commit", "run", "--all-files")
    assert project.files() == before


def test_all_files_sees_a_staged_loss(project):
    project.edit(RULE, "")
    project.git("add", SKILL)
    before = project.files()
    assert RULE.strip("- \n") in project.run("pre-commit", "run", "--all-files", status=1)
    assert project.files() == before


def test_from_ref_catches_a_loss_that_skipped_the_hook(project):
    since_main = ["pre-commit", "run", "--from-ref", "main", "--to-ref", "HEAD"]
    project.git("switch", "--create", "side")
    project.edit(RULE, "")
    project.append(REPEAT)
    commit_unchecked(project)
    before = project.files()
    said = project.run(*since_main, status=1)
    assert RULE.strip("- \n") in said
    assert project.files() == before
    project.follow(said, "skillzip-git accept")
    project.passes()
    assert "Passed" in project.run(*since_main)
