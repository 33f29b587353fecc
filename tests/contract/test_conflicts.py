from pathlib import Path

import pytest

from skillzip_git.contract.alignment.diff import alignment_of
from skillzip_git.contract.memory import Version
from skillzip_git.contract.rivalry.conflicts import conflict_findings, introduced_conflicts


def pairs(table):
    return [tuple(side.strip() for side in line.split("|")) for line in table.strip().splitlines()]


CONFLICTS = pairs("""
Squash the commits. | Never squash the commits.
Always sign release tags. | Don't sign release tags.
Cache responses on disk. | Avoid caching responses on disk.
Build the image with the layer cache. | Build the image without the layer cache.
Add comments to generated code. | Add no comments to generated code.
Delete the scratch folder. | Do not remove the scratch directory.
Logs must be compressed. | Never compress logs.
Titles must be bold. | Titles must not be bold.
You may push to main. | Never push to main.
Never use stubs. | Use stubs in unit tests.
Always close the session. | If the job fails, do not close the session.
If the job fails, restart the worker. | Do not restart the worker when the job fails.
For dates, use `arrow`. | Never use `arrow` for dates.
Pin the versions because builds drift. | Do not pin the versions.
Validate the form and log every error. | Never log errors.
Lint shell scripts. | **Important:** do not lint shell scripts.
Frobnicate widgets daily. | Never frobnicate widgets daily.
Poll the queue at most 4 times. | Poll the queue no more than six times.
Poll the queue at most 4 times. | Never poll the queue more than 6 times.
Poll the queue up to 4 times. | Poll the queue at least 6 times.
Wait 10 seconds between calls. | Wait 10 minutes between calls.
Set the deadline to 30s. | Set the deadline to 2 minutes.
Keep titles under 50 characters. | Keep titles under 72 characters.
Lines must not exceed 80 characters. | Lines must not exceed 100 characters.
Round totals to two decimal places. | Round totals to 3 decimal places.
Indent with 2 spaces. | Indent with 4 spaces.
Use 2-space indentation. | Use 4-space indentation.
Limit uploads to 5 MB. | Limit uploads to 5 GB.
Keep coverage above 80%. | Keep coverage above 90%.
The page size is 50 rows. | The page size is 100 rows.
Use port 8080 for the server. | Use port 9090 for the server.
Set the log level to `debug`. | Set the log level to `info`.
Prefer lists over tables. | Prefer tables over lists.
Use `rg` instead of `grep`. | Use `grep` rather than `rg`.
List the tags in ascending order. | List the tags in descending order.
Include drafts in the index. | Exclude drafts from the index.
Enable telemetry. | Disable telemetry.
Keep the temporary files. | Remove the temporary files.
Allow anonymous uploads. | Reject anonymous uploads.
Show line numbers in the output. | Hide line numbers in the output.
Use absolute paths in links. | Use relative paths in links.
Indent with tabs. | Indent with spaces.
Use single quotes for strings. | Use double quotes for strings.
Write keywords in uppercase. | Write keywords in lowercase.
Run the jobs in parallel. | Run the jobs sequentially.
Round the total up. | Round the total down.
Put the summary first. | Put the summary last.
Put imports at the top of the file. | Put imports at the bottom of the file.
List the newest entries first. | List the oldest entries first.
Turn on strict mode. | Turn off strict mode.
Make the repository public. | Make the repository private.
Keep answers short. | Keep answers long.
Retry once. | Retry twice.
Time out after 30 seconds. | Time out after 60 seconds.
Spend no more than $5 per run. | Spend no more than $10 per run.
Timeout: 30 seconds | Timeout: 60 seconds
Use emojis in headings. | No emojis in headings.
Use emojis. | Refrain from using emojis.
Make backups. | Avoid making backups.
Notes must be written in English. | Never write notes in English.
Force pushes are allowed. | Force pushes are not allowed.
The title is required. | The title is optional.
Use case-sensitive matching. | Use case-insensitive matching.
Return absolute paths. | Return relative paths.
Place the caption above the table. | Place the caption below the table.
Send the file encrypted. | Send the file unencrypted.
Use `npm` to install packages. | Use `yarn` to install packages.
If the check fails, continue. | If the check fails, stop.
""")
NEAR_MISSES = pairs("""
Never squash commits. | Do not squash commits.
Include drafts in the index. | Do not exclude drafts from the index.
Never use tabs. | Never use spaces.
Never merge without review. | Merge with review.
Never merge without review. | Never merge with conflicts.
Never drop a table. | If the user confirms, drop the table.
Never drop a table unless it is empty. | Drop the table if it is empty.
Never push to main. | Exception: push to main for hotfixes.
Never push to main. | Push to main during an outage. This overrides the rule above.
Never push to main. The one exception is an outage. | Push to main during an outage.
Use stubs. | In integration tests, do not use stubs.
Use stubs in unit tests. | Do not use stubs in integration tests.
If the job passes, delete the logs. | If the job fails, keep the logs.
**CSV:** include the header. | **JSON:** do not include the header.
Set the timeout to 60 seconds. | Set the timeout to 1 minute.
Set the timeout to 30 seconds. | If the file is large, set the timeout to 90 seconds.
Set the read timeout to 30 seconds. | Set the write timeout to 90 seconds.
Give at least 2 examples. | Give at most 5 examples.
Give 3 examples. | Give at most 5 examples.
Keep titles under 50 characters. | Keep titles under 10 words.
Open port 80. | Open port 443.
Read section 3 carefully. | Read section 4 carefully.
Test on Python 3.11. | Test on Python 3.12.
Stop if the exit code is 1. | Stop if the exit code is 2.
Never wait 5 seconds. | Never wait 9 seconds.
Run `make lint`. | Run `make test`.
Open the file. | Close the file.
Start the server. | Stop the server.
Validate the input. | Validate the output.
Sort the input. | Sort the output.
Log the request body. | Log the response body.
Document public methods. | Document private methods.
Run the tests before merging. | Run the tests after merging.
Delete the first row. | Delete the last row.
Keep the first row. | Keep the last row.
Keep local branches. | Keep remote branches.
You may use tabs. | You may use spaces.
You do not need to restart the server. | Never restart the server.
The cache may be stale. Delete it. | The lock is shared. Never delete it.
Use the request id. | Use the response id.
Handle 404 errors. | Handle 500 errors.
Retry on 429 responses. | Retry on 503 responses.
Export icons at 16 px. | Export icons at 32 px.
Use level 2 headings. | Use level 3 headings.
Reject names under 3 characters. | Reject names over 40 characters.
Test with a network. | Test without a network.
Never delete files. | Delete files in the scratch folder only.
Rounds 1-3 — ask the author. | Rounds 4-5 — ask the owner.
Should I squash the commits? | Never squash the commits.
""")


def skill(*rules):
    return "# Skill\n\n## Rules\n\n" + "".join(f"- {rule}\n" for rule in rules)


def lines(text):
    return [finding.lines for finding in conflict_findings(Version(text))]


def introduced(old, new):
    return [(change.old.line, change.new.line) for change in introduced_conflicts(alignment_of(old, new))]


@pytest.mark.parametrize(("first", "second"), CONFLICTS)
def test_a_conflict_is_found_whichever_rule_came_first(first, second):
    for old, new in (first, second), (second, first):
        assert lines(skill(old, "Be brief.", new)) == [(5, 7)]
        assert introduced(skill(old, "Be brief."), skill(old, "Be brief.", new)) == [(5, 7)]


@pytest.mark.parametrize(("first", "second"), NEAR_MISSES)
def test_a_near_miss_is_left_alone(first, second):
    assert lines(skill(first, second)) == []
    assert lines(skill(second, first)) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never sign tags.\n\n## Releases\n\nSign tags.\n", [(1, 5)]),
        ("## Rules\n\nSign tags.\n\n## Lessons learned\n\nNever sign tags.\n", [(3, 7)]),
        ("Sign tags.\n\n## Never\n\n- Sign tags.\n", [(1, 5)]),
        ("Never sign tags.\n\n## Steps\n\n1. Build.\n2. Sign the tags.\n", [(1, 6)]),
        ("## Rules\n\n1. Sign tags.\n2. Never sign tags.\n", [(3, 4)]),
        ("Never sign tags.\n\n## Never\n\n- Sign tags.\n", []),
        ("## Nightly\n\nNever sign tags.\n\n## Releases\n\nSign tags.\n", []),
        ("Never sign tags.\n\n## Exceptions\n\nSign tags.\n", []),
        ("Never sign tags.\n\n## Releases\n\nThe rules above do not apply here.\n\nSign tags.\n", []),
        ("Never sign tags.\n\n## Example\n\nSign tags.\n", []),
        ("Never sign tags.\n\n> Sign tags.\n\n```\nSign tags.\n```\n", []),
        ("Never sign tags.\n\nIf the user asks:\n\n- Sign tags.\n", []),
        ("## Steps\n\n1. Disable the cache.\n2. Build.\n3. Enable the cache.\n", []),
    ],
)
def test_scopes_must_overlap(text, expected):
    assert lines(text) == expected


def test_an_old_conflict_is_not_this_changes_business():
    old = skill("Wait 5 seconds between calls.", "Wait 9 seconds between calls.")
    assert introduced(old, old + "- Be brief.\n") == []
    assert introduced(old, old.replace("Wait 9", "Always wait 9")) == []
    assert introduced(old, old.replace("Rules", "Calls")) == []


def test_an_edit_or_a_move_can_introduce_one():
    old = skill("Sign release tags.", "Never sign release tags unless the key is present.")
    assert introduced(old, old.replace(" unless the key is present", "")) == [(5, 6)]
    apart = "## Nightly\n\nNever sign tags.\n\n## Releases\n\nSign tags.\n"
    assert introduced(apart, apart.replace("## Releases\n\n", "")) == [(3, 5)]


def test_two_new_rules_are_one_conflict():
    assert introduced(skill("Be brief."), skill("Be brief.", "Sign tags.", "Never sign tags.")) == [(6, 7)]


def test_many_rivals_give_no_more_findings_than_rules():
    assert len(lines(skill(*(f"Wait {seconds} seconds." for seconds in range(1, 301))))) == 299


def test_the_manuals_examples_are_true():
    manual = (Path(__file__).parents[2] / "docs/conflicts.md").read_text(encoding="utf-8")
    for section, expected in zip(manual.split("\n## ")[1:3], ([(5, 6)], []), strict=True):
        rows = [row.split("|")[2:4] for row in section.splitlines() if row.startswith("|")][2:]
        assert len(rows) > 5
        assert [lines(skill(*map(str.strip, row))) for row in rows] == [expected] * len(rows)


def test_a_new_conflict_stops_a_commit_only_if_the_settings_say_so(repo):
    repo.append("- Never write timestamps in UTC.\n")
    assert "Write timestamps in UTC." in repo.hook()
    repo.write('block = ["conflict"]\n', ".skillzip.toml")
    repo.hook(status=1)
    repo.run("accept", "-m", "Settled in review")
    repo.hook()
