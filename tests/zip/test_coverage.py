"""Which of two rules in one list may go. The labels are model-labelled."""

import pytest

from skillzip_git.contract.memory import Version
from skillzip_git.zip.oneshot import compress

COVERED = [
    ("Never rename the branch.", "Don't rename the branch."),
    ("Never rename the branch.", "You must not rename the branch."),
    ("Never rename the branch.", "The branch must never be renamed."),
    ("Never rename the branch.", "Avoid renaming the branch."),
    ("Sign the tag.", "**Warning:** please sign the tag!"),
    ("Sign the tag.", "Remember to sign the tag."),
    ("Sign the tag.", "You should sign the tag."),
    ("Check the logs after deploying.", "After you deploy, check the logs."),
    ("If the cache is cold, warm the cache.", "Warm the cache when the cache is cold."),
    ("List at least three options.", "List no fewer than 3 options."),
    ("Run the linter prior to merging.", "Execute the linter before merging."),
    ("Escape each field.", "Escape all fields."),
    ("Create the report in the output folder.", "Create the report in the output directory."),
    ("Use tabs instead of spaces.", "Use tabs rather than spaces."),
    ("Lint the code and sign the tag.", "Sign the tag."),
    ("Never print the token or the password.", "Never print the token."),
    ("Remove stale locks, and list them in the log.", "Remove stale locks."),
    ("Never run macros or external queries.", "Never run macros."),
    ("Never sell or lease client data.", "Do not lease client data."),
    ("Never store cookies or tokens.", "Never store tokens."),
    ("Ensure that the queue is empty.", "Make sure the queue is empty."),
    ("Normalise the colour table.", "Normalize the color table."),
    ("Do not merge until the build ends.", "Until the build ends, do not merge."),
    ("Write dates in UTC.", "When exporting a report, write dates in UTC."),
    ("Never log secrets.", "In production, never log secrets."),
    ("Sign the tag. Unsigned tags are rejected.", "Sign the tag. Unsigned tags are rejected."),
    ("Yayınlamadan önce tüm testleri çalıştırın.", "Yayınlamadan önce tüm testleri çalıştırın"),
    ("배포 전에 모든 테스트를 실행하세요.", "배포 전에 모든 테스트를 실행하세요."),
    ("必ずテストを実行してください。", "必ずテストを実行してください。"),
]

DISTINCT = [
    ("Delete the backup.", "Delete the backups."),
    ("Log the called function.", "Log the calling function."),
    ("Send the diff to the reviewer.", "Send the diff to the review."),
    ("Write the summary.", "Save the summary."),
    ("Compare the input and the output.", "Compare the input."),
    ("Delete the cache and log files.", "Log files."),
    ("Open the file and read the header in binary mode.", "Read the header."),
    ("Never delete log or temp files.", "Never delete the log."),
    ("Never delete sheets or ranges in the template.", "Never delete sheets."),
    ("Never delete sheets or ranges owned elsewhere.", "Never delete sheets."),
    ("Delete logs and traces older than a week.", "Delete logs."),
    ("Delete logs and traces you created.", "Delete logs."),
    ("Never push and merge.", "Never push."),
    ("Sign the tag or the commit.", "Sign the tag."),
    ("Send only reports to admins.", "Send reports to admins only."),
    ("Always deploy the build.", "If the tests pass, deploy the build."),
    ("Close the session.", "If the test fails, close the session."),
    ("Sort the rows.", "In the output file, sort the rows."),
    ("Wait for the lock.", "Before writing, wait for the lock."),
    ("Check if the file exists.", "If the file exists, check."),
    ("Choose option A.", "Choose option B."),
    ("Use Go for the tool.", "Use go for the tool."),
    ("Keep x < 5.", "Keep x > 5."),
    ("Set the offset to -1.", "Set the offset to 1."),
    ("Wait 1.5 seconds.", "Wait 15 seconds."),
    ("Wait 5 ms.", "Wait 5 Ms."),
    ("Pass `all` to the tool.", "Pass all to the tool."),
    ("Use C++ for the core.", "Use C for the core."),
    ("Add a few tests.", "Add few tests."),
    ("Re-sign the package.", "Resign the package."),
    ("Sign the tag.", "Sign the tag?"),
    ("Not every row must be signed.", "Every row must not be signed."),
    ("You may not sign the tag.", "You may sign the tag."),
    ("Sign the tag.", "**Windows:** sign the tag."),
    ("Sign the tag.", "Then sign the tag."),
    ("Sign the tag.", "Sign the tag again."),
    ("Run $ARGUMENTS twice.", "Run $ARGUMENTS twice."),
    ("Read [the guide](a.md) first.", "Read [the guide](a.md) first."),
    ("Never edit it by hand.", "Never edit it by hand."),
    ("不要删除数据库。", "要删除数据库。"),
    ("先备份再删除。", "先删除再备份。"),
]


def merged(first, second):
    return compress(Version(f"## Rules\n\n- {first}\n- {second}\n")).version.text.removeprefix("## Rules\n\n")


@pytest.mark.parametrize(("kept", "restated"), COVERED)
def test_a_restatement_goes(kept, restated):
    assert merged(kept, restated) == f"- {kept}\n"


@pytest.mark.parametrize(("first", "second"), [*DISTINCT, *(pair[::-1] for pair in DISTINCT)])
def test_a_near_miss_stays(first, second):
    assert merged(first, second) == f"- {first}\n- {second}\n"
