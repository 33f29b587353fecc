import json
import random
import shutil
import subprocess

import pytest

from tests.repo.sandbox import NEW_RULE, REPEAT, RULE, SECOND_RULE, SIDECAR, SKILL, TEXT


def records(text):
    return {json.dumps(item) for item in json.loads(text)["memory"] if isinstance(item, dict)}


def on_disk(repo):
    return records(repo.read(SIDECAR))


def diverge(repo, ours, theirs):
    """Commits one change on `side` and one on `main`. Returns the records of each."""
    repo.git("checkout", "-qb", "side")
    theirs()
    repo.commit()
    side = on_disk(repo)
    repo.git("checkout", "-q", "main")
    ours()
    repo.commit()
    return on_disk(repo), side


def clashing(repo):
    """Each side approves a loss and refreshes the checkpoint, whose neighbouring lines then conflict."""

    def drop(rule):
        repo.remove(rule)
        repo.run("accept", "-m", "Obsolete")
        repo.run("init")

    def ours():
        drop(RULE)
        repo.run("unlock", SKILL, "timestamps")
        repo.run("accept", "-m", "Free to change")

    repo.write(f"{RULE}\nOutages are costly.\n\n{SECOND_RULE}\n- Write timestamps in UTC.\n")
    repo.run("init")
    repo.run("lock", SKILL, "timestamps")
    repo.commit()
    lock = on_disk(repo)
    main, side = diverge(repo, ours, lambda: drop(SECOND_RULE))
    assert lock and lock <= side
    return (main | side) - lock


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_both_sides_are_kept_and_a_removal_is_honoured(repo, operation):
    expected = clashing(repo)
    repo.git(operation, "side", status=1)
    assert "skillzip-git resolve" in repo.run("compress", status=2)
    assert "without the 1 that one side took out" in repo.run("resolve")
    assert on_disk(repo) == expected
    assert repo.git("ls-files", "-u") == ""
    repo.run("hook")
    assert "No sidecar" in repo.run("resolve")


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_markers_are_enough_when_git_has_forgotten_the_conflict(repo, style, newline):
    expected = clashing(repo)
    repo.git("-c", f"merge.conflictStyle={style}", "merge", "side", status=1)
    repo.write(repo.read(SIDECAR).replace("\n", newline), SIDECAR)
    repo.commit()
    assert repo.data("resolve", SIDECAR)["resolved"][0]["staged"] is False
    assert on_disk(repo) == expected
    assert ("\r\n" in repo.read(SIDECAR)) == (newline == "\r\n")
    repo.run("check")


def test_two_first_sidecars_merge_while_the_text_is_still_in_conflict(unborn):
    unborn.write(TEXT)
    unborn.commit()

    def change(line, target):
        unborn.append(line)
        unborn.run("lock", SKILL, target)

    main, side = diverge(unborn, lambda: change(NEW_RULE, "rollback"), lambda: change("- Tag it.\n", "timestamps"))
    unborn.git("merge", "side", status=1)
    text = unborn.read()
    assert "still has conflict markers" in unborn.run("resolve")
    assert (on_disk(unborn), unborn.read()) == (main | side, text)
    assert len(main | side) == 2


def test_a_sidecar_deleted_on_one_side_keeps_the_others_records(repo):
    repo.git("checkout", "-qb", "side")
    repo.git("rm", "-q", SIDECAR)
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.run("lock", SKILL, "timestamps")
    repo.commit()
    expected = on_disk(repo)
    repo.git("merge", "side", status=1)
    repo.run("resolve")
    assert on_disk(repo) == expected


def test_a_damaged_side_is_refused_and_nothing_is_written(repo):
    repo.write('<<<<<<< ours\n{"version": 1,\n=======\n{"version": 1, "memory": []}\n>>>>>>> theirs\n', SIDECAR)
    before = repo.files()
    assert "damaged" in repo.run("resolve", status=2)
    assert repo.files() == before


THINGS = "backup bundle certificate dataset image invoice ledger manifest report schema snapshot ticket".split()  # noqa: SIM905
SECTIONS = {
    thing: (f"- Never publish an unsigned {thing}.\n", f"- Always archive the {thing} log.\n") for thing in THINGS
}
LONG = "# Upkeep\n" + "".join(f"\n## Each {thing}\n\n{''.join(rules)}" for thing, rules in SECTIONS.items())


def work_on(repo, chance, things):
    """One commit's worth of approvals, locks and absorbed repeats, each in a section of its own."""
    for thing in things:
        first, second = SECTIONS[thing]
        action = chance.choice(["accept", "lock", "absorb"])
        if action == "accept":
            repo.remove(first)
            repo.run("accept", "-m", f"Obsolete since release {chance.randrange(1000)}")
        elif action == "lock":
            repo.run("lock", SKILL, f"archive the {thing} log")
        else:
            repo.write(repo.read().replace(second, second + first.replace("Never", "Do not")))
            repo.hook(status=1)
    if chance.random() < 0.1:
        repo.run("init")
    repo.git("commit", "-qam", "Change")
    return on_disk(repo)


def test_100_pairs_of_branches_lose_no_record(unborn):
    repo, chance = unborn, random.Random(6)
    repo.write(LONG + REPEAT)
    repo.run("init")
    repo.run("lock", SKILL, "image digest")
    repo.commit()
    # Ten branches in each half of the skill make a hundred pairs.
    branches = {}
    for side, things in ("left", THINGS[:6]), ("right", THINGS[6:]):
        for number in range(10):
            repo.git("checkout", "-qb", f"{side}{number}", "main")
            # Each is another person's clone: the hook has not seen the same repeat staged before.
            shutil.rmtree(repo.root / ".git/skillzip-git")
            branches[f"{side}{number}"] = work_on(repo, chance, chance.sample(things, chance.randint(1, 3)))
            assert len(branches[f"{side}{number}"]) > 1
    clean = 0
    for left, right in [(f"left{one}", f"right{other}") for one in range(10) for other in range(10)]:
        repo.git("checkout", "-qf", "--detach", left)
        if subprocess.run(["git", "merge", "--no-commit", right], capture_output=True).returncode:
            repo.run("resolve")
            assert repo.git("ls-files", "-u") == ""
        else:
            clean += 1
        assert on_disk(repo) == branches[left] | branches[right]
        repo.run("hook")
    print(f"{clean} of 100 pairs merged with no conflict")
    assert 80 <= clean < 100
