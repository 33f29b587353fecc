import json
import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from skillzip_git.report.log import sparkline
from skillzip_git.zip.tokens import count_tokens
from tests.repo.sandbox import NEW_RULE, REPEAT, RULE, SECOND_RULE, SKILL, TEXT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
HOSTILE = "</span></details><script>document.title='owned'</script><img src=x onerror=alert(1)> &amp; \"'"


def commit(repo, subject):
    repo.stage()
    repo.git("commit", "-qm", subject)


def lives(repo, words, path=SKILL):
    return [each for each in repo.data("log", path)["requirements"] if words in each["text"]]


def story(requirement):
    return [(event["kind"], event["reason"]) for event in requirement["events"]]


def test_a_requirement_is_followed_from_arrival_to_removal_across_a_rename(repo):
    repo.append("- Wait 5 minutes between deploys.\n")
    commit(repo, "Slow down")
    repo.git("mv", "skills/deploy", "skills/[ship] é")
    path = "skills/[ship] é/SKILL.md"
    repo.write(repo.read(path).replace("5 minutes", "9 minutes"), path)
    commit(repo, "Rename")
    repo.remove("- Wait 9 minutes between deploys.\n", path)
    repo.run("accept", "-m", "The queue does it")
    commit(repo, "Speed up")
    [wait] = lives(repo, "Wait", path)
    assert story(wait) == [("added", "Slow down"), ("edited", "Rename"), ("removed", "The queue does it")]
    assert not wait["present"]
    versions = repo.data("log", path)["versions"]
    assert [each["path"] for each in versions] == [SKILL, SKILL, path, path]
    assert [each["requirements"] - versions[0]["requirements"] for each in versions] == [0, 1, 1, 0]
    assert versions[0]["tokens"] == count_tokens(TEXT)
    text = repo.run("log", path)
    assert "▁██▁" in text and "accepted: The queue does it" in text


def test_a_copy_starts_its_own_history(repo):
    repo.write(TEXT, "skills/copy/SKILL.md")
    commit(repo, "Copy")
    assert [each["subject"] for each in repo.data("log", "skills/copy")["versions"]] == ["Copy"]


def test_uncommitted_work_is_the_last_version(repo):
    repo.git("mv", "skills/deploy", "skills/ship")
    repo.append(NEW_RULE, "skills/ship/SKILL.md")
    assert [each["commit"] is None for each in repo.data("log", "skills/ship")["versions"]] == [False, True]


def test_a_repository_without_commits_has_one_version(unborn):
    unborn.write(TEXT)
    assert "1 version" in unborn.run("log", SKILL)
    assert "<svg" in unborn.run("log", SKILL, "--format", "html")


def test_an_absorbed_repeat_ends_and_its_cover_goes_on(repo):
    repo.write(TEXT.replace(RULE, "- Do not deploy without a rollback plan.\n") + RULE)
    commit(repo, "Repeat")
    repo.write(TEXT.replace(RULE, "") + RULE)
    commit(repo, "Tidy")
    assert sorted((each["present"], story(each)[-1][0] == "absorbed") for each in lives(repo, "rollback")) == [
        (False, True),
        (True, False),
    ]


def test_a_merge_keeps_the_reason_given_on_the_branch(repo):
    repo.git("checkout", "-qb", "side")
    repo.write(TEXT.replace("staging database", "staging database and its logs"))
    commit(repo, "Widen")
    repo.remove(SECOND_RULE.replace("staging database", "staging database and its logs"))
    repo.run("accept", "-m", "No staging any more")
    commit(repo, "Drop")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    assert story(*lives(repo, "staging"))[-1] == ("removed", "No staging any more")


def test_a_deleted_or_unreadable_version_does_not_end_the_history(repo):
    repo.write(b"\xff")
    commit(repo, "Garble")
    repo.git("rm", "-rq", "skills")
    commit(repo, "Delete")
    repo.write(TEXT)
    commit(repo, "Bring back")
    assert [each["tokens"] > 0 for each in repo.data("log", SKILL)["versions"]] == [True, False, True]


def test_text_that_moves_behind_a_link_lives_on(repo):
    section = "## Rollbacks\n\n- Restore the previous image.\n"
    repo.append(f"\n{section}")
    commit(repo, "Add")
    repo.write(TEXT + "\n## Rollbacks\n\nFor rollbacks, read [the guide](references/rollbacks.md).\n")
    repo.write(section, "skills/deploy/references/rollbacks.md")
    commit(repo, "Split")
    [life] = lives(repo, "previous image")
    assert (life["present"], life["file"], story(life)[0]) == (True, "references/rollbacks.md", ("added", "Add"))


def test_a_shallow_clone_says_so(repo, tmp_path):
    repo.remove(REPEAT)
    commit(repo, "Drop")
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "shallow"))
    assert "--unshallow" in repo.run("log", str(tmp_path / "shallow" / SKILL))
    assert "--unshallow" not in repo.run("log", SKILL)


def test_outside_git_it_says_what_is_missing(folder):
    folder.write(TEXT)
    assert "git init" in folder.run("log", SKILL, status=2)


def test_a_long_sparkline_keeps_both_ends():
    line = sparkline(range(1000))
    assert (len(line), line[0], line[-1]) == (60, "▁", "█")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_the_page_works_in_a_browser_and_shows_hostile_text_as_text(repo, tmp_path):
    repo.append(f"\n## {HOSTILE}\n\n- Never paste {HOSTILE} into \x1b[31m a page.\n")
    commit(repo, HOSTILE)
    repo.remove(RULE)
    repo.run("accept", "-m", HOSTILE)
    commit(repo, "Drop")
    assert "\x1b" not in repo.run("log", SKILL)
    file, requests = tmp_path / "history.html", tmp_path / "requests.json"
    file.write_text(repo.run("log", SKILL, "--format", "html"), encoding="utf-8")
    options = ["--headless", "--dump-dom", f"--user-data-dir={tmp_path / 'profile'}", f"--log-net-log={requests}"]
    options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += ["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []
    done = subprocess.run([CHROMIUM, *options, file.as_uri()], capture_output=True, encoding="utf-8", timeout=120)
    page = Page(done.stdout)
    tags = [tag for tag, _ in page.tags]
    assert f"<title>{SKILL}: history</title>" in done.stdout, done.stderr
    assert f"Never paste {HOSTILE}" in page.text and f"Accepted: {HOSTILE}" in page.text
    assert (tags.count("script"), tags.count("polyline"), tags.count("img")) == (1, 2, 0)
    # The page's own script writes this, so the policy lets it run.
    assert f"{tags.count('details')} of {tags.count('details')}" in page.text
    assert all(attrs.get("href", "#")[0] == "#" and "src" not in attrs for _, attrs in page.tags)
    # The browser's own requests have no initiating origin; one from a local page would have "null".
    events = json.loads(requests.read_text(encoding="utf-8"))["events"]
    assert not [event for event in events if event.get("params", {}).get("initiator") in ("null", "file://")]


def test_an_approval_in_a_later_commit_gives_the_reason(repo):
    repo.remove(RULE)
    commit(repo, "Tidy")
    repo.run("accept", "--base", "HEAD~", "-m", "The pipeline has one")
    commit(repo, "Approve")
    [plan] = lives(repo, "rollback plan")
    assert story(plan)[-1] == ("removed", "The pipeline has one")
