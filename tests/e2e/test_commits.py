"""Each way of making a commit, through real git and real pre-commit."""

from tests.e2e.project import NEW_RULE, OTHER_SKILL, REPEAT, RULE, SIDECAR, SKILL


def test_first_commit_with_sidecars(unborn):
    unborn.run("skillzip-git", "init")
    unborn.git("add", ".")
    unborn.append(NEW_RULE)
    unborn.passes()
    assert NEW_RULE not in unborn.committed()


def test_first_commit_without_sidecars_is_the_baseline_of_the_next(unborn):
    unborn.git("add", ".")
    unborn.passes()
    unborn.edit(RULE, "")
    unborn.is_blocked("-a")


def test_a_first_sidecar_cannot_be_left_out_by_commit_all(unborn):
    unborn.git("add", ".")
    unborn.git("commit", "--no-verify", "-m", "First")
    unborn.append(REPEAT)
    unborn.is_absorbed("-a")
    unborn.follow(unborn.fails("-a"), "git add")
    unborn.passes("-a")
    assert unborn.committed(SIDECAR) == unborn.read(SIDECAR)


def test_a_repeat_is_absorbed_and_the_printed_command_finishes_the_commit(project):
    project.append(REPEAT + NEW_RULE)
    project.git("add", SKILL)
    project.follow(project.is_absorbed(), "git add")
    project.passes()
    assert project.committed().count(REPEAT) == project.committed().count(NEW_RULE) == 1
    assert project.committed(SIDECAR) == project.read(SIDECAR)


def test_restore_undoes_a_pending_rewrite_and_keeps_the_repeat(project):
    project.append(REPEAT)
    written = project.read()
    project.git("add", SKILL)
    assert "skillzip-git restore" in project.is_absorbed()
    project.run("skillzip-git", "restore", SKILL)
    assert project.read() == written
    project.passes()
    assert project.committed() == written


def test_the_printed_restore_puts_a_lost_rule_back(project):
    project.edit(RULE, "")
    project.append(NEW_RULE)
    project.git("add", SKILL)
    said = project.is_blocked()
    assert f"{SKILL}:17" in said
    project.follow(said, "skillzip-git restore")
    project.git("add", SKILL)
    project.passes()
    assert RULE in project.committed()
    assert NEW_RULE in project.committed()


def test_commit_all(project):
    project.edit(RULE, "")
    project.is_blocked("-a")
    project.run("skillzip-git", "accept", "-m", "Any branch may publish now")
    project.passes("-a")
    assert "Any branch may publish now" in project.committed(SIDECAR)
    project.append(REPEAT + NEW_RULE)
    project.is_absorbed("-a")
    project.passes("-a")
    assert project.committed().count(REPEAT) == 1


def test_commit_path_judges_only_that_path(project):
    project.edit(RULE, "")
    project.git("add", SKILL)
    project.append("- Credit the reporter in the advisory.\n", OTHER_SKILL)
    project.passes(OTHER_SKILL)
    assert RULE in project.committed()
    project.is_blocked(SKILL)


def test_commit_path_needs_the_sidecar_too(project):
    project.append(REPEAT + NEW_RULE)
    project.is_absorbed(SKILL)
    assert SIDECAR in project.fails(SKILL)
    project.passes(SKILL, SIDECAR)
    assert project.git("status", "--porcelain", "skills") == ""


def test_an_unstaged_loss_does_not_block(project):
    project.append(NEW_RULE)
    project.git("add", SKILL)
    project.edit(RULE, "")
    project.passes()
    assert RULE in project.committed()


def test_an_unstaged_repair_does_not_hide_a_staged_loss(project):
    whole = project.read()
    project.edit(RULE, "")
    project.git("add", SKILL)
    project.write(whole)
    project.is_blocked()


def test_a_skill_with_unstaged_edits_is_never_rewritten(project):
    project.append(REPEAT)
    project.git("add", SKILL)
    project.append(NEW_RULE)
    project.passes()
    assert project.committed().count(REPEAT) == 2
    assert NEW_RULE not in project.committed()


def test_amend(project):
    project.edit(RULE, "")
    project.git("add", SKILL)
    project.follow(project.is_blocked("--amend"), "skillzip-git accept")
    project.passes("--amend")
    project.append(NEW_RULE)
    project.git("add", SKILL)
    project.passes("--amend")
    assert project.git("rev-list", "--count", "HEAD") == "1\n"
    assert RULE not in project.committed()


def test_the_same_rule_removed_twice_needs_two_approvals(project):
    whole = project.read()
    for reason in "First reason", "Second reason":
        project.edit(RULE, "")
        project.git("add", SKILL)
        project.is_blocked()
        project.run("skillzip-git", "accept", "-m", reason)
        project.passes()
        assert reason in project.committed(SIDECAR)
        project.write(whole)
        project.git("add", SKILL)
        project.passes()


def test_commit_path_is_told_that_the_approval_is_left_out(project):
    project.edit(RULE, "")
    project.run("skillzip-git", "accept", "-m", "The job enforces it")
    assert f"name it in `git commit` too:\n  git add {SIDECAR}" in project.is_blocked(SKILL)
    project.passes(SKILL, SIDECAR)


def test_text_that_moved_to_an_untracked_file_is_named(project):
    rule = "- Embed the fonts in every report.\n"
    project.append(f"\n## PDF files\n\n{rule}")
    project.passes(SKILL)
    project.edit(rule, "Read [the guide](pdf.md).\n")
    project.write(rule, "skills/release/pdf.md")
    project.git("add", SKILL)
    project.follow(project.is_blocked(quoting=rule), "git add")
    project.passes()


def test_an_editors_literal_pathspecs_change_nothing(project):
    project.append(REPEAT)
    project.git("add", SKILL)
    assert "git add" in project.git("--literal-pathspecs", "commit", "-m", "Change", status=1)
