"""What `split` moves, what it leaves, and that links still work afterwards."""

import pytest

from skillzip_git.contract.gate import judge
from skillzip_git.contract.memory import Version
from skillzip_git.zip.splitting.split import split
from skillzip_git.zip.tokens import count_tokens

FRONT = "---\nname: docs\ndescription: Use for documents.\narguments: [target]\n---\n\n# Documents\n\n"
WORKFLOW = "## Workflow\n\n1. Open the file.\n2. Edit the copy.\n\n"
BODY = "".join(f"- Check the margin of sheet {number} against the printed proof.\n" for number in range(8))
CODE = "```python\n" + "".join(f"render(page_{number}, margin={number}, scale=2)\n" for number in range(14)) + "```\n"


def run(text, budget=1, **options):
    result = split(Version(text), budget, **options)
    after = Version(result.text, linked=tuple((moved.file, moved.text) for moved in result.moved))
    assert judge(Version(text), after).blocking() == []
    assert not split(after, budget).moved
    return result


def test_a_branch_moves_verbatim_and_leaves_one_line():
    result = run(f"{FRONT}{WORKFLOW}## PDF forms\n\n{BODY}")
    line = "When the task involves PDF forms, read [the details](references/pdf-forms.md).\n"
    assert result.text == f"{FRONT}{WORKFLOW}## PDF forms\n\n{line}"
    assert [(moved.file, moved.text) for moved in result.moved] == [
        ("references/pdf-forms.md", f"## PDF forms\n\n{BODY}")
    ]


STAYS = {
    "## Rules\n\n": "global rules",
    "## Safety\n\n": "global rules",
    "## Don't\n\n": "global rules",
    "## Overview\n\nYou must ask first.\n\n": "global rules",
    "## Before you start\n\n": "global rules",
    "## When to use\n\n": "says when the skill applies",
    "## Output format\n\n": "output contract",
    "## Step 1: Proofs\n\n": "main workflow",
    "## 第一步：校对\n\n": "main workflow",
    "## Workflow\n\n### Proofs\n\n": "main workflow",
    "## Printing\n\n1. Load the tray.\n2. Press start.\n\n": "main workflow",
    "## Proofs\n\nUse $ARGUMENTS.\n\n": "holds text that works only in the skill itself",
    "## Proofs\n\n```sh\nlp $1\n```\n\n": "holds text that works only in the skill itself",
    "## Proofs\n\nPrint $target.\n\n": "holds text that works only in the skill itself",
    "## Proofs\n\nRun ${CLAUDE_SKILL_DIR}/a.py.\n\n": "holds text that works only in the skill itself",
    "## Proofs\n\nStatus: !`git status`\n\n": "holds text that works only in the skill itself",
    "## Proofs\n\nSee @docs/proofs.txt now.\n\n": "holds text that works only in the skill itself",
    "## Proofs\n\n<!-- NOTES_START -->\nA note.\n<!-- NOTES_END -->\n\n": "holds text that works only in the skill itself",
    "Apply [shr-00012] twice.\n\n## Proofs\n\n[shr-00012] Sign the proof.\n\n": "other text refers to it",
    "Read [the map].\n\n## Proofs\n\n[the map]: map.png\n\n": "other text refers to it",
}  # fmt: skip


@pytest.mark.parametrize("opening", STAYS)
def test_what_stays_is_named(opening):
    result = run(FRONT + opening + BODY)
    assert (result.text, result.kept[0].reason) == (FRONT + opening + BODY, STAYS[opening])


@pytest.mark.parametrize(
    "section",
    [
        f"## Proofs\n\nOne costs $10, or $0.50 a page.\n\n{BODY}",
        f"## Proofs\n\nNever fold one.\n\n### Steps\n\n1. Load the tray.\n2. Press start.\n\n{BODY}",
        f"### If the printer jams\n\n{BODY}",
        f"Proofs\n------\n{BODY}\n---\n\n## Rules\n\n- Never guess.",
        f"## Proofs\n{BODY}## Rules\n- Never guess.",
        f"## Printing\n\n<guide>\n\n### Proofs\n\n{BODY}\n</guide>\n",
        f"**Example:**\n\n{CODE}\nNever guess.\n",
    ],
)
def test_what_moves(section):
    result = run(FRONT + WORKFLOW + section)
    (moved,) = result.moved
    assert (BODY if BODY in section else CODE) in moved.text
    assert result.text.startswith(FRONT + WORKFLOW)
    assert ("Never guess." in result.text) == ("Never guess." in section)
    assert result.text.count("<guide>") == result.text.count("</guide>")


def test_it_stops_at_the_budget_and_moves_examples_first():
    text = f"{FRONT}{WORKFLOW}## Proofs\n\n{BODY}{BODY}\n## Example\n\n{CODE}"
    assert not run(text, count_tokens(text)).moved
    result = run(text, count_tokens(text) - 20)
    assert ([moved.title for moved in result.moved], result.kept) == (["Example"], ())


def test_links_and_anchors_keep_working():
    links = "Use [a](scripts/a.py), ![b](./b.png), [c](references/c.txt), [d](https://example.invalid/d), `[e](e.py)`, [f][g], [up](#workflow), [in](#tips), [on](#tips-1).\n"
    text = f"{FRONT}See [tips](#tips-1) and [proofs](#proofs).\n\n[g]: g.png\n\n{WORKFLOW}## Proofs\n\n{links}\n### Tips\n\n{BODY}\n## Covers\n\n### Tips\n\n{CODE}"
    result = run(text)
    assert "See [tips](references/covers.md#tips) and [proofs](#proofs)." in result.text
    assert "Use [a](../scripts/a.py), ![b](../b.png), [c](c.txt), [d](https://example.invalid/d), `[e](e.py)`, [f][g], [up](../SKILL.md#workflow), [in](#tips), [on](covers.md#tips).\n" in result.moved[0].text  # fmt: skip
    assert result.moved[0].text.endswith("\n[g]: ../g.png\n")


def test_line_ends_are_kept_and_taken_names_avoided():
    text = "\ufeff" + f"{FRONT}{WORKFLOW}## Proofs\n\n{BODY}".replace("\n", "\r\n")
    result = run(text, taken=["references/PROOFS.md"])
    assert result.moved[0].file == "references/proofs-2.md"
    assert "\n" not in (result.text + result.moved[0].text).replace("\r\n", "")
