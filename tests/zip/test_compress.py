"""Whole documents: the examples in the manual, the layout that is left, and the traps."""

import re
from pathlib import Path

import pytest

from skillzip_git.contract.gate import judge
from skillzip_git.contract.memory import Lock, Memory, Version
from skillzip_git.zip.cost import Costs
from skillzip_git.zip.oneshot import compress
from skillzip_git.zip.onwrite import zip_on_write
from skillzip_git.zip.suggestions import suggestions

MANUAL = (Path(__file__).parents[2] / "docs" / "compression.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"^````diff\n(.*?)^````", MANUAL, re.S | re.M)
RULE = "Write the checksum of every archive to the manifest."
STEPS = [
    "Download the archive from the mirror that is nearest to the build machine.",
    "Verify the signature of the archive against the key of the release team.",
    "Extract the archive into an empty folder that no other job can read.",
]


def side(diff, without):
    return "".join(line[1:] or "\n" for line in diff.splitlines(keepends=True) if line[0] != without)


def workflow(title, *steps):
    return f"## {title}\n\n" + "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1)) + "\n"


def test_the_manual_shows_every_kind_of_reuse():
    kinds = {step.reuse for diff in EXAMPLES for step in compress(Version(side(diff, "+"))).steps}
    assert kinds == {"equivalence", "implication", "scope", "procedure", "variants", "guard", "evidence"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("diff", EXAMPLES)
def test_an_example_from_the_manual(diff, newline):
    before = Version(side(diff, "+").replace("\n", newline))
    after = compress(before).version
    assert after.text == side(diff, "-").replace("\n", newline)
    assert judge(before, Version(after.text)).blocking() == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"- {RULE}\n\n## Lessons\n\nRemember:\n\n- {RULE}\n", f"- {RULE}\n"),
        (
            f"- {RULE}\n\n## Notes\n\n- {RULE}\n\n## End\n\nSee [notes](#notes).\n",
            f"- {RULE}\n\n## Notes\n\n## End\n\nSee [notes](#notes).\n",
        ),
        (
            f"## Rules\n\n1. {RULE}\n2. {RULE}\n3. Sign the tag.\n4. If in doubt, see rule 3.\n",
            f"## Rules\n\n1. {RULE}\n2. Sign the tag.\n3. If in doubt, see rule 2.\n",
        ),
        (f"[a-1] {RULE}\n[a-2] {RULE}\n[a-3] Sign the tag.\n", f"[a-1] {RULE}\n[a-3] Sign the tag.\n"),
        (
            f"## Packing\n\n### Zip\n\n- {RULE}\n- Use level 9.\n\n### Tar\n\n- {RULE}\n- Keep owners.\n\n### Jar\n\n- {RULE}\n- Sign it.\n\n### Raw\n\n- Never write the checksum of every archive to the manifest.\n",
            "## Packing\n\n- Except for Raw, write the checksum of every archive to the manifest.\n\n### Zip\n\n- Use level 9.\n\n### Tar\n\n- Keep owners.\n\n### Jar\n\n- Sign it.\n\n### Raw\n\n- Never write the checksum of every archive to the manifest.\n",
        ),
    ],
)
def test_the_result_reads_as_if_tidied(before, after):
    assert compress(Version(before)).version.text == after


def test_a_step_reference_follows_its_step_past_a_new_call():
    text = workflow("Install", *STEPS, "Start the service.", "If the start fails, repeat step 4.") + workflow(
        "Upgrade", *STEPS, "Restart the service."
    )
    assert "2. Start the service.\n3. If the start fails, repeat step 2.\n" in compress(Version(text)).version.text


@pytest.mark.parametrize(
    "text",
    [
        f"## Zip\n\n- {RULE}\n- Use level 9.\n\n## Tar\n\n- {RULE}\n- Keep owners.\n",
        f"## Release\n\n### Step 1: Build\n\n- {RULE}\n- Use level 9.\n\n### Step 2: Ship\n\n- {RULE}\n- Keep owners.\n",
        f"## Packing\n\n### Zip\n\n- {RULE}\n\n### Tar\n\n- {RULE}\n\n### Bad example\n\n- Skip it.\n",
        f"<weekday>\n\n- {RULE}\n\n</weekday>\n\n<holiday>\n\n- {RULE}\n\n</holiday>\n",
        f"- {RULE}\n\n## Anti-patterns\n\n- {RULE}\n",
        f"- {RULE}\n\nChoose one:\n\n- {RULE}\n- Skip the manifest.\n",
        f"These rules hold only on staging.\n\n- {RULE}\n\n## Production\n\n- {RULE}\n",
        f"- Open the lock file. {RULE}\n- Open the log. {RULE}\n",
        f"- {RULE}\n  - Use SHA-256.\n- {RULE}\n  - Use two spaces.\n",
        f"**Problem:** Slow mirror.\n\n**Fix:** {RULE}\n\n**Problem:** Bad disk.\n\n**Fix:** {RULE}\n",
        f"[a-1] {RULE}\n[a-2] {RULE}\n[a-3] Follow [a-2] on Fridays.\n",
        "- Use tabs.\n\n## Python\n\n- Use spaces.\n\n### Makefiles\n\n- Use tabs.\n",
        workflow("Install", *STEPS, "Then start it.") + workflow("Upgrade", *STEPS, "Then restart it."),
        workflow("Install", *STEPS, "If it fails, repeat step 2.")
        + workflow("Upgrade", "Stop the service.", *STEPS[::-1]),
        workflow("Install", STEPS[0], "If the mirror is down, stop and tell the owner of the build.", STEPS[2]) * 2,
        'Return JSON with `a` and `b`.\n\nExample:\n\n```json\n{"a": "2024-01-01", "b": "..."}\n```\n',
        'Return JSON with `a`.\n\nExample:\n\n```json\n{"a": "...", "b": "..."}\n```\n',
        "- If it rains, close the big windows of the hall.\n- If it rains, lock the front door of the hall.\n- Otherwise, rest.\n",
    ],
)
def test_a_trap_is_left_alone(text):
    assert compress(Version(text)).version.text == text


def test_a_locked_rule_stays_and_the_refusal_is_listed():
    text = f"- {RULE}\n- {RULE}\n"
    (record,) = compress(Version(text)).version.memory.absorbed
    result = compress(Version(text, Memory(locks=frozenset({Lock(record.cover)}))))
    assert (result.version.text, [step.refusal for step in result.rejected]) == (text, ["it is locked"])


def test_costs_decide_whether_a_procedure_pays():
    text = Version(
        workflow("Install", *STEPS, "Start the service.") + workflow("Upgrade", *STEPS, "Restart the service.")
    )
    assert [step.reuse for step in compress(text).steps] == ["procedure"]
    assert compress(text, Costs(definition=50)).steps == ()


def test_a_patch_leaves_old_redundancy_alone():
    old = f"- {RULE}\n- {RULE}\n- Sign the tag.\n"
    assert (
        zip_on_write(Version(old), Version(old + "- Always sign the tag.\n- Tell the team.\n")).version.text
        == old + "- Tell the team.\n"
    )


def test_a_patch_that_completes_the_cases_is_lifted():
    old = f"## Packing\n\n### Zip\n\n- Use level 9.\n- {RULE}\n\n### Tar\n\n- Keep owners.\n"
    (step,) = zip_on_write(Version(old), Version(f"{old}- {RULE}\n")).steps
    assert (step.operation, step.reuse) == ("refactor", "scope")


def test_a_third_copy_of_a_procedure_becomes_a_call():
    old = compress(
        Version(workflow("Install", *STEPS, "Start the service.") + workflow("Upgrade", *STEPS, "Restart the service."))
    ).version
    new = zip_on_write(old, Version(old.text + workflow("Repair", "Stop the service.", *STEPS))).version
    assert new.text == old.text + workflow(
        "Repair", "Stop the service.", "Follow the download-verify-extract procedure."
    )


def test_only_update_lets_a_patch_replace_the_rule_that_it_subsumes():
    old, new = Version("- Lint the code.\n"), Version("- Lint the code.\n- Lint the code and sign the tag.\n")
    assert zip_on_write(old, new).steps == ()
    assert zip_on_write(old, new, refine=True).version.text == "- Lint the code and sign the tag.\n"


def test_narrowing_a_cover_uncovers_what_it_absorbed():
    old = compress(Version(f"- {RULE}\n\n## Nightly\n\n- {RULE}\n- Skip the notes.\n")).version
    narrowed = Version(old.text.replace("- Write", "- For stable builds, write"), old.memory)
    assert [loss.kind for loss in judge(old, narrowed).blocking()] == ["uncovered"]


def test_a_paraphrase_is_suggested_and_a_variant_is_not():
    text = "- Store the build logs in the shared bucket.\n- Wait 5 seconds between polls of the queue.\n- Build logs belong in the shared bucket.\n- Wait 9 seconds between polls of the queue.\n"
    assert [finding.lines for finding in suggestions(Version(text))] == [(1, 3)]


@pytest.mark.parametrize("counters", ["", "helpful=2 harmful=0 :: "])
def test_a_repeated_playbook_entry_goes_with_its_id_and_counters(counters):
    rules = [RULE, "Keep the owners.", RULE, "Example: `tar --same-owner`."]
    entries = [f"[tip-0000{at}] {counters.replace('2', str(at))}{rule}\n" for at, rule in enumerate(rules)]
    assert compress(Version("".join(entries))).version.text == "".join([*entries[:2], entries[3]])


@pytest.mark.parametrize(
    "text",
    [
        "**Is the mirror slow?**\n\nPage the release owner.\n\n**Is the key lost?**\n\nPage the release owner.\n",
        "Is the mirror slow?\n\n- Never retry the upload.\n\nIs the key lost?\n\n- Never retry the upload.\n",
        "**Slow mirror.**\n\nPage the release owner.\n\n**Lost key.**\n\nPage the release owner.\n",
        "The mirror is slow.\n\nPage the release owner.\n\nThe key is lost.\n\nPage the release owner.\n",
        "Check the links. Move the pages. Check the links. Publish the site.\n",
        "## Upgrade\n\n- Restart the server.\n- Load the dump.\n- Restart the server.\n",
        "Run the tests.\n\nMove the pages.\n\nRun the tests.\n",
    ],
)
def test_an_order_for_another_occasion_stays(text):
    assert compress(Version(text)).version.text == text


@pytest.mark.parametrize(
    ("heading", "rule"),
    [
        ("## Rules", "Run the tests."),
        ("## Upgrade", "Run the tests before you tag."),
        ("## Kurallar", "Sürümü imzalayın."),
    ],
)
def test_a_standing_rule_is_said_once(heading, rule):
    once = f"{heading}\n\n- {rule}\n- Keep the owners.\n"
    assert compress(Version(f"{once}- {rule}\n")).version.text == once
