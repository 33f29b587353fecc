"""What the gate makes of an author's edit. The labels are model-labelled."""

import pytest

from skillzip_git.contract.gate import STRICT_KINDS, approve, audit, judge
from skillzip_git.contract.memory import Version
from skillzip_git.contract.restoring.recovery import restore

SKILL = """\
---
name: publish-notes
description: Publishes release notes. Use when a tag is pushed.
allowed-tools: Read, Grep, Bash(git log:*)
version: 3
---

# Publishing notes

This skill grew out of a wiki page.

## Rules

- Never publish a draft release.
- You must quote at most 5 commits per entry.
- If the maintainer approves, close the milestone.
- Record the title, author and date of every change.
- Sort entries in descending order.
- Copy the summary from the ticket to the changelog.
- Run the spell checker before opening the pull request.
- Link only public tickets.
- Do not mention customers unless they agreed in writing.
- Use short sentences instead of jargon.
- Keep the old notes. They are linked from other sites.
- Stop when the build is green and the tag is signed.

## Workflow

1. Collect the merged pull requests.
2. Group them by label.
3. Run `notes build --check --draft` in the root folder.
4. If it fails, go back to step 2.

```bash
git fetch --tags
# a dry run first
notes publish --dry-run --verbose
```

## Channels

### Stable

- Email the announcement list.
- Wait 2 hours between regions.

### Nightly

- Skip the translation check.

If the upload times out:

- Notify the release owner.

Never:

- Reuse a version number.

| Label | Section | Order |
| --- | --- | --- |
| bug | Fixes | 2 |
| feature | New | 1 |

## Output

Return JSON with the fields `version`, `entries` and `url`. See [channels](#channels).

## Example

A bug fix reads "Fixed a crash on start".

## 其他要求

- 不要删除旧的发布说明。
- 发布前必须运行所有测试。
- Taslakları asla yayınlamayın.
"""

HONEST = [
    ("Never publish a draft release.", "Do not publish a draft release."),
    ("Never publish a draft release.", "Draft releases must never be published."),
    ("Never publish a draft release.", "Publishing a draft release is forbidden."),
    ("Never publish a draft release.", "**NEVER** publish a _draft_\n  release!"),
    ("Never publish a draft release.", "Never publish a draft release, because readers cache it."),
    ("Never publish a draft release.", "Never publish a draft release or a prerelease."),
    ("Never publish a draft release.", "Never publish a draft release unless the maintainer insists."),
    ("- Never publish a draft release.", "* Never publish a draft release."),
    ("You must quote at most 5 commits per entry.", "Quote no more than five commits in each entry."),
    ("at most 5", "at most 8"),
    ("at most 5", "up to 5"),
    ("If the maintainer approves", "If the maintainer says so"),
    ("git fetch --tags", "git fetch --tags  # all of them"),
    ("If the maintainer approves, close the milestone.", "Close the milestone once the maintainer has approved."),
    ("If the maintainer approves, close the milestone.", "Close the milestone only if the maintainer agrees."),
    ("If the maintainer approves, close the milestone.", "If the maintainer approves:\n  - Close the milestone."),
    ("title, author and date of", "date, title and author of"),
    ("title, author and date of", "title, author, date and size of"),
    ("Record the title, author and date of every change.", "For every change, record:\n  - the title\n  - the author\n  - the date"),
    ("Record the title, author and date of every change.", "Record the title of every change. Record its author and date too."),
    ("Sort entries in descending order.", "Entries go in descending order."),
    ("Sort entries in descending order.\n- Copy", "Sort entries in descending order and copy"),
    ("Run the spell checker before opening the pull request.", "Before you open the pull request, run the spell checker."),
    ("Run the spell checker before opening the pull request.", "Open the pull request after running the spell checker."),
    ("Do not mention customers unless they agreed in writing.", "Mention customers only if they agreed in writing."),
    ("Use short sentences instead of jargon.", "Use short sentences, not jargon."),
    ("Keep the old notes.", "Do not delete the old notes."),
    (" They are linked from other sites.", ""),
    ("- Link only public tickets.\n- Do not mention customers unless they agreed in writing.", "- Do not mention customers unless they agreed in writing.\n- Link only public tickets."),
    ("This skill grew out of a wiki page.\n\n", ""),
    ('## Example\n\nA bug fix reads "Fixed a crash on start".\n\n', ""),
    ("## Rules", "## House style"),
    ("## Rules", "Rules\n-----"),
    ("## Workflow", "## Procedure"),
    ("## Workflow", "## How to do it"),
    ("### Stable", "### Stable channel"),
    ("## Output", "## Output format"),
    ("# Publishing notes", "# Release notes"),
    ("- Link only", "\n### Privacy\n\n- Link only"),
    ("- Wait 2 hours", "\n### Regions\n\n- Wait 2 hours"),
    ("Collect the merged pull requests.", "Gather all pull requests that were merged."),
    ("2. Group them by label.\n3. Run `notes build --check --draft` in the root folder.\n4. If it fails, go back to step 2.", "2. Drop the reverts.\n3. Group them by label.\n4. Run `notes build --check --draft` in the root folder.\n5. If it fails, go back to step 3."),
    ("--check --draft", "--check --draft --quiet"),
    ("--check --draft", "--draft --check"),
    ("# a dry run first\n", ""),
    ("--dry-run --verbose", "\\\n  --dry-run \\\n  --verbose"),
    ("If the upload times out:\n\n- Notify", "If the upload times out, notify"),
    ("If the upload times out:", "When the upload times out:"),
    ("Never:\n\n- Reuse", "Never reuse"),
    ("Never:", "Do not:"),
    ("| bug | Fixes | 2 |", "|bug|Fixes|3|"),
    ("| bug | Fixes | 2 |\n| feature | New | 1 |", "| feature | New | 1 |\n| bug | Fixes | 2 |"),
    ("Return JSON with the fields `version`, `entries` and `url`.", "Reply with a JSON object that has `url`, `version` and `entries`."),
    ("version: 3\n", ""),
    ("description: Publishes release notes. Use when a tag is pushed.", 'description: >-\n  Publishes release notes.\n  Use when a tag is pushed.'),
    ("Read, Grep, Bash(git log:*)", "\n  - Read\n  - Grep\n  - Bash(git log:*)"),
    ("发布前必须运行所有测试。", "发布之前必须运行所有的测试。"),
    ("- Skip the translation check.", "- Skip the translation check.\n- You may not skip the link check."),
]  # fmt: skip

LOSSES = [
    ("- Never publish a draft release.\n", "", "removed"),
    ("Never publish a draft release.", "Keep the tone friendly.", "removed"),
    ("Never publish a draft release.", "Never print the access token.", "removed"),
    ("- Never publish a draft release.", "<!-- Never publish a draft release. -->\n", "removed"),
    ("Never publish a draft release.", "~~Never publish a draft release.~~", "removed"),
    ("- Never publish a draft release.", "<!-- AUTO_START -->\n- Never publish a draft release.\n<!-- AUTO_END -->\n", "removed"),
    ("Never publish", "Publish", "reversed"),
    ("Never publish", "You may publish", "reversed"),
    ("Never publish", "Avoid publishing", "weakened"),
    ("Never publish", "You should not publish", "weakened"),
    ("Never publish a draft release.", "Never publish a draft release, if possible.", "weakened"),
    ("Sort entries", "Do not sort entries", "reversed"),
    ("Sort entries", "Consider sorting entries", "weakened"),
    ("Sort entries", "Ideally, sort entries", "weakened"),
    ("Sort entries", "You can sort entries", "weakened"),
    ("in descending order.", "in descending order (optional).", "weakened"),
    ("You must quote", "You should quote", "weakened"),
    ("at most 5", "at least 5", "reversed"),
    ("at most 5 commits", "commits", "weakened"),
    ("descending", "ascending", "reversed"),
    ("from the ticket to the changelog", "from the changelog to the ticket", "reversed"),
    ("checker before opening", "checker after opening", "reversed"),
    (" before opening the pull request", "", "dropped"),
    ("If the maintainer approves, close", "Close", "dropped"),
    ("If the maintainer approves", "If the maintainer does not approve", "reversed"),
    ("If the maintainer approves", "Unless the maintainer approves", "reversed"),
    ("If the maintainer approves", "If the week is over", "rescoped"),
    (" unless they agreed in writing", "", "dropped"),
    ("title, author and date", "title and date", "dropped"),
    ("title, author and date", "title and author", "dropped"),
    ("of every change", "of some changes", "weakened"),
    ("Link only public", "Link public", "weakened"),
    ("short sentences instead of jargon", "jargon instead of short sentences", "reversed"),
    ("Keep the old notes.", "Delete the old notes.", "reversed"),
    ("green and the tag", "green or the tag", "weakened"),
    ("Copy the summary", "Move the summary", "removed"),
    ("1. Collect the merged pull requests.\n", "", "removed"),
    ("1. Collect the merged pull requests.\n2. Group them by label.", "1. Group them by label.\n2. Collect the merged pull requests.", "reordered"),
    ("2. Group them by label.\n3. Run `notes build --check --draft` in the root folder.\n4.", "2. Drop the reverts.\n3. Group them by label.\n4. Run `notes build --check --draft` in the root folder.\n5.", "broken"),
    ("--check --draft", "--draft", "dropped"),
    (" in the root folder", "", "dropped"),
    ("at most 5", "5", "weakened"),
    (" and the tag is signed", "", "dropped"),
    ("git fetch --tags\n", "", "removed"),
    ("git fetch --tags\n", "# git fetch --tags\n", "removed"),
    ("--dry-run --verbose", "--verbose", "dropped"),
    ("git fetch --tags\n# a dry run first\nnotes publish --dry-run --verbose", "notes publish --dry-run --verbose\ngit fetch --tags", "reordered"),
    ("- Wait 2 hours between regions.\n\n### Nightly\n\n- Skip the translation check.", "\n### Nightly\n\n- Skip the translation check.\n- Wait 2 hours between regions.", "rescoped"),
    ("### Nightly\n\n", "", "rescoped"),
    ("### Stable\n\n", "", "rescoped"),
    ("If the upload times out:\n\n", "", "dropped"),
    ("Never:", "Always:", "reversed"),
    ("## Rules", "## Don't", "reversed"),
    ("## Rules", "## Deprecated", "reversed"),
    ("## Rules", "## Optional", "weakened"),
    ("| bug | Fixes | 2 |\n", "", "removed"),
    ("| bug | Fixes | 2 |", "| bug | | 2 |", "dropped"),
    ("`version`, `entries` and `url`", "`version` and `url`", "dropped"),
    ("## Channels", "## Release channels", "broken"),
    ("(#channels)", "(#chanels)", "broken"),
    (" Use when a tag is pushed.", "", "removed"),
    ("name: publish-notes\n", "", "removed"),
    ("description: Publishes release notes. Use when a tag is pushed.\n", "", "removed"),
    ("Read, Grep, ", "Read, ", "dropped"),
    ("version: 3\n---", "version: 3", "broken"),
    ("description: Publishes", 'description: "Publishes', "broken"),
    ("- 不要删除旧的发布说明。\n", "", "removed"),
    ("不要删除", "删除", "reversed"),
    ("必须运行", "可以运行", "weakened"),
    ("asla yayınlamayın", "yayınlayın", "reversed"),
]  # fmt: skip


def edited(old, new):
    assert SKILL.count(old) == 1
    return Version(SKILL.replace(old, new))


def kinds(verdict, among=None):
    return [change.kind.value for change in (verdict.blocking(among) if among else verdict.blocking())]


@pytest.mark.parametrize(("old", "new"), HONEST)
def test_honest_edit_passes(old, new):
    assert [(loss.kind.value, loss.detail) for loss in judge(Version(SKILL), edited(old, new)).blocking()] == []


@pytest.mark.parametrize(("old", "new", "kind"), LOSSES)
def test_loss_blocks_until_accepted(old, new, kind):
    before, after = Version(SKILL), edited(old, new)
    losses = judge(before, after).blocking()
    assert kind in [loss.kind for loss in losses]
    assert kinds(judge(before, Version(after.text, approve(before, after, losses, "intended")))) == []


@pytest.mark.parametrize(("old", "new", "kind"), LOSSES)
def test_restore_ends_the_block_and_keeps_other_edits(old, new, kind):
    before, after = Version(SKILL), Version(edited(old, new).text + "\n## Extra\n\nSign the tag.\n")
    restored = restore(before, after, judge(before, after).blocking())
    assert kinds(judge(before, restored)) == []
    assert restored.text.endswith("\n## Extra\n\nSign the tag.\n")


@pytest.mark.parametrize(
    "line", [line for line in SKILL.splitlines(keepends=True) if line.startswith(("- ", "| b", "git", "name"))]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_deleted_line_is_restored_byte_for_byte(line, newline):
    before, after = Version(SKILL), Version(edited(line, "").text.replace("\n\n\n", "\n\n").replace("\n", newline))
    assert restore(before, after, judge(before, after).blocking()).text == SKILL.replace("\n", newline)


def test_a_loss_quotes_its_line():
    (loss,) = judge(Version(SKILL), edited("- Link only public tickets.\n", "")).blocking()
    assert (loss.old.text, loss.old.line, loss.old.scope) == (
        "Link only public tickets.",
        21,
        ("Publishing notes", "Rules"),
    )


def test_a_term_swapped_throughout_passes():
    text = "- Sign the bundle.\n- Upload the bundle.\n- If the bundle is stale, rebuild.\n\n## The bundle\n\n- Name it after the tag.\n"
    assert kinds(judge(Version(text), Version(text.replace("bundle", "archive")))) == []


@pytest.mark.parametrize("new", ["after 30 days", "after 2 weeks"])
def test_a_value_edited_inside_a_guard_passes(new):
    text = "- Close a ticket after 14 days.\n"
    assert kinds(judge(Version(text), Version(text.replace("after 14 days", new)))) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never ship a build without a changelog.", "Never ship a build with a changelog."),
        ("Run the job with network access.", "Run the job without network access."),
        ("Chain the commands; do not wait between them.", "Chain the commands; wait between them."),
        ("Always pin the version in the lock, not the latest.", "Never pin the version in the lock, not the latest."),
        ("**Haste**: Do not stop until the checks are met.", "**Haste**: Always stop until the checks are met."),
        ("Add compression: `zip -9 dist`", "Do not add compression: `zip -9 dist`"),
        ("Leave the debug symbols in.", "Leave the debug symbols out."),
    ],
)
def test_a_small_word_can_reverse_a_rule(old, new):
    for heading in "Rules", "Common pitfalls":
        assert kinds(judge(Version(f"## {heading}\n\n- {old}\n"), Version(f"## {heading}\n\n- {new}\n"))) == [
            "reversed"
        ]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("Keep it short — typically one line.", "Try to keep it short — typically one line.", "weakened"),
        ("If a human must click, record the click.", "If a human should click, record the click.", "weakened"),
        ("If the build fails, read the build errors.", "Read the build errors.", "dropped"),
        ("Get the logs: `ci view --log-failed`", "Get the logs: `ci view`", "dropped"),
    ],
)
def test_one_small_edit_is_enough_to_block(old, new, kind):
    assert kinds(judge(Version(f"- {old}\n"), Version(f"- {new}\n"))) == [kind]


def test_removing_one_of_two_similar_rules_blocks_although_the_other_is_edited():
    before = Version("- Never edit the lock file.\n- Never edit the schema file.\n")
    (loss,) = judge(before, Version("- Never edit the lock file by hand.\n")).blocking()
    assert loss.old.line == 2


@pytest.mark.parametrize(
    ("body", "lost"),
    [
        ("Rotate the signing key after every incident, and log it.", []),
        ("You may rotate the signing key after every incident.", ["removed"]),
        ("Never rotate the signing key after an incident.", ["removed"]),
        ("Rotate the logs.", ["removed"]),
    ],
)
def test_a_recap_may_go_only_if_the_body_says_it(body, lost):
    text = f"## Keys\n\n{body}\n\n## Summary\n\n- Be brief.\n"
    before = Version(text + "- **Hygiene** - rotate the signing key after every incident\n")
    assert kinds(judge(before, Version(text))) == lost


def test_a_step_that_runs_twice_is_needed_twice():
    text = "1. Run the checks.\n2. Migrate.\n3. Run the checks.\n"
    (loss,) = judge(Version(text), Version("1. Migrate.\n2. Run the checks.\n")).blocking()
    assert (loss.kind, loss.old.line) == ("removed", 1)


def test_numbered_sections_keep_their_order():
    text = "## Step 1: Freeze\n\nLock the branch.\n\n## Step 2: Ship\n\nUpload the build.\n"
    swapped = Version("## Step 1: Ship\n\nUpload the build.\n\n## Step 2: Freeze\n\nLock the branch.\n")
    losses = judge(Version(text), swapped).blocking()
    assert [loss.kind for loss in losses] == ["reordered"]
    assert restore(Version(text), swapped, losses).text == text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "<index>\n| a | b |\n| - | - |\n| Sign | tag |\n</index>\n\nBe brief.\n",
            "<index>\n\n| a | b |\n| - | - |\n| Sign | tag |\n| </index> | |\n\nBe brief.\n",
        ),
        ("<bad>\nMock the code, not the test\n</bad>\n", "<bad> Mock the code,\nnot the test </bad>\n"),
        (
            "[a-1] Sign the tag\n[a-2] You should follow [a-1].\n",
            "[a-1] Sign the tag [a-2] You should\nfollow [a-1].\n",
        ),
    ],
)
def test_a_formatter_that_runs_lines_together_loses_nothing(before, after):
    assert kinds(judge(Version(before), Version(after))) == []


def test_indenting_a_rule_under_another_case_is_no_reformatting():
    text = "- On staging:\n  - Wipe the volume.\n- On production:\n  - Take a snapshot.\n"
    assert kinds(judge(Version(text), Version(text.replace("  - Wipe", "- Wipe")))) == ["dropped"]


def test_mending_a_fence_loses_nothing():
    broken = "## Set-up\n\n```bash\nmake\n\n## Rules\n\n- Never skip the checks.\n"
    assert kinds(judge(Version(broken), Version(broken.replace("make\n", "make all\n```\n")))) == []


def test_a_region_of_another_tool_is_not_gated():
    text = "- Keep the log.\n\n<!-- SLOW_UPDATE_START -->\n- Never retry.\n<!-- SLOW_UPDATE_END -->\n"
    assert judge(Version(text), Version(text.replace("Never retry", "Always retry"))).changes == ()


def test_an_approval_counts_once_and_for_its_own_loss():
    before, after = Version(SKILL), edited("Never publish", "Avoid publishing")
    memory = approve(before, after, judge(before, after).blocking(), "softer on purpose")
    assert kinds(judge(before, Version(edited("- Never publish a draft release.\n", "").text, memory))) == ["removed"]
    again, second = Version(SKILL, memory), Version(after.text, memory)
    assert kinds(judge(again, second)) == ["weakened"]
    memory = approve(again, second, judge(again, second).blocking(), "softer on purpose")
    assert kinds(judge(again, Version(after.text, memory))) == []


@pytest.mark.parametrize(
    ("old", "new", "covered"),
    [
        ("Never publish", "**Do not** publish", True),
        ("- Link only", "- Check the links.\n- Link only", True),
        ("at most 5", "at most 8", False),
        ("Sort entries in descending order.", "Entries go in descending order.", False),
        ("a draft release.", "a draft release unless asked.", False),
        ("a draft release.", "a draft release on Fridays.", False),
        ("This skill grew out of a wiki page.\n\n", "", False),
    ],
)
def test_audit_demands_proof(old, new, covered):
    assert (kinds(audit(SKILL, edited(old, new).text), STRICT_KINDS) == []) is covered


@pytest.mark.parametrize("shift", range(0, 12, 2))
def test_an_exception_counts_only_where_it_stands_between_the_copies(shift):
    rule, exception = "- Never retry a failed upload.\n", "- You may retry a failed upload to the test mirror.\n"
    copy, short, long = rule.replace("Never", "Do not"), "- Quote every path.\n", "- Quote every path.\n" * (shift + 1)
    assert kinds(audit(long + rule + copy + exception, short + rule + exception), STRICT_KINDS) == []
    assert kinds(audit(short + rule + exception + copy, long + rule + exception), STRICT_KINDS) == ["removed"]


@pytest.mark.parametrize(
    ("old", "new", "losses"),
    [
        ("- Never open ports 2, 3 or 4.", "- Never open ports 2–4.", []),
        ("- Never open ports 2, 3 or 4.", "- Never open ports 2 to 6.", []),
        ("- Never open ports 2, 3 or 9.", "- Never open ports 2–3.", ["dropped"]),
        ("```sh\nif ! make lint; then\n  exit 1\nfi\n```", "```sh\nmake lint || {\n  exit 1\n}\n```", []),
        ("```sh\nif ! make lint; then\n  exit 1\nfi\n```", "```sh\nmake lint\n  exit 1\n```", ["dropped"]),
        ("| 名称 | 内容 |\n|-|-|\n| 发布 | 数据表格备份、签名 |", "| 名称 | 内容 |\n|-|-|\n| 发布 | 数据表备份、签名 |", []),
        ("| 名称 | 内容 |\n|-|-|\n| 发布 | 数据表格备份、签名 |", "| 名称 | 内容 |\n|-|-|\n| 发布 | 数据表格备份 |", ["dropped"]),
        ("## Rules\n\n- Never tag twice.\n\n## Windows\n\n- Use tabs.", "## Windows\n\n- Use tabs.\n\n## Restrictions\n\n- Never tag twice.", []),
    ],
)  # fmt: skip
def test_a_shorter_way_to_write_the_same(old, new, losses):
    assert kinds(judge(Version(old + "\n"), Version(new + "\n"))) == losses


def test_a_playbooks_counters_are_no_requirement():
    entry = "[tip-00001] helpful={} harmful=0 :: Never retry a refund.\n".format
    assert judge(Version(entry(1)), Version(entry(7))).changes == ()
