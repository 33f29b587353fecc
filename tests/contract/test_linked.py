"""Text that moves between a skill and the files that it links."""

import pytest

from skillzip_git.contract.gate import judge
from skillzip_git.contract.linking.linked_findings import linked_findings
from skillzip_git.contract.linking.mentions import mentions, named_skills
from skillzip_git.contract.memory import Lock, Memory, Version
from skillzip_git.contract.restoring.recovery import restore

PDF = "references/pdf.md"
GLOBAL = "- Never upload a document to an outside service.\n"
PLAIN = "- Write timestamps in UTC.\n"
NEVER = "- Never flatten a signed form.\n"
BODY = f"{NEVER}- Extract tables with `camelot`, one page at a time.\n\n1. Decrypt the file.\n2. Rotate the pages.\n3. Merge the chapters.\n"
SECTION = f"## PDF files\n\n{BODY}"
WORD = "## Word files\n\n- Keep tracked revisions visible.\n\n"
LINK = f"[the guide]({PDF})"


def skill(pdf=SECTION, rules=GLOBAL + PLAIN, word=WORD, **files):
    linked = {PDF: files["file"]} if "file" in files else {}
    text = f"---\nname: docs\ndescription: Use for documents.\n---\n\n## Rules\n\n{rules}\n{word}{pdf}"
    return Version(text, linked=tuple((linked | files.get("more", {})).items()))


WHOLE = skill()
POINTER = f"## PDF files\n\nRead {LINK}.\n"
SPLIT = skill(POINTER, file=SECTION)
SIBLING = {"../pdf/SKILL.md": f"---\nname: pdf\ndescription: Use for PDFs.\n---\n\n# PDF\n\n{BODY}"}

MOVES = {
    "heading stays": SPLIT,
    "file has no heading": skill(POINTER, file=BODY),
    "file has a title": skill(POINTER, file=f"# Working with PDFs\n\n{BODY}"),
    "one line replaces the section": skill(f"When the input is a PDF, read {LINK}.\n", file=SECTION),
    "named in code": skill(f"## PDF files\n\nSee `{PDF}`.\n", file=SECTION),
    "named under a placeholder": skill(f"## PDF files\n\nRead ${{CLAUDE_SKILL_DIR}}/{PDF} first.\n", file=SECTION),
    "reference link": skill(f"## PDF files\n\nRead [the guide][g].\n\n[g]: {PDF}\n", file=SECTION),
    "in a list of links": skill(f"## References\n\n- For PDF files, see {LINK}.\n", file=SECTION),
    "in a table": skill(f"## Resources\n\n| Task | Read |\n| --- | --- |\n| PDF input | {LINK} |\n", file=SECTION),
    "reworded on the way": skill(POINTER, file=SECTION.replace("Extract tables", "Pull tables out")),
    "through an index": skill("## PDF files\n\nRead [the index](references/index.md).\n", file=SECTION, more={"references/index.md": "See [this](pdf.md).\n"}),
    "to a named skill": skill("## PDF files\n\nUse the `pdf` skill.\n", more=SIBLING),
    "to a linked skill": skill("For PDF files, follow [this](../pdf/SKILL.md).\n", more=SIBLING),
    "a plain global rule": skill(rules=f"{GLOBAL}- When writing dates, read {LINK}.\n", file=PLAIN),
    "an import loads always": skill(rules=f"{PLAIN}\n@{PDF}\n", file=GLOBAL),
    "other line ends": skill(POINTER, file="\ufeff" + SECTION.replace("\n", "\r\n")),
}  # fmt: skip


@pytest.mark.parametrize("name", MOVES)
def test_a_move_behind_a_link_passes_and_so_does_the_way_back(name):
    there = judge(WHOLE, MOVES[name])
    assert there.blocking() == []
    assert any(change.old and change.new and change.new.file for change in there.changes)
    assert judge(MOVES[name], WHOLE).blocking() == []


# The old version, the new one, and each loss as (kind, the file that it left).
LOSSES = {
    "global never": (WHOLE, skill(rules=f"{PLAIN}- Read {LINK}.\n", file=GLOBAL), [("rescoped", "")]),
    "global never, along with a branch": (WHOLE, skill(POINTER, rules=PLAIN, file=SECTION + "\n" + GLOBAL), [("rescoped", "")]),
    "link in another branch": (WHOLE, skill("## PDF files\n", word=WORD + f"See {LINK}.\n\n", file=SECTION), [("rescoped", "")] * 5),
    "link with the wrong condition": (WHOLE, skill("", rules=f"{GLOBAL}{PLAIN}- For image files, see {LINK}.\n", file=SECTION), [("rescoped", "")] * 5),
    "told not to read it": (WHOLE, skill(f"## PDF files\n\nDo not read {LINK}.\n", file=SECTION), [("rescoped", "")] * 5),
    "dropped on the way": (WHOLE, skill(POINTER, file=SECTION.replace(NEVER, "")), [("removed", "")]),
    "reversed on the way": (WHOLE, skill(POINTER, file=SECTION.replace("Never", "Always")), [("reversed", "")]),
    "reordered on the way": (WHOLE, skill(POINTER, file=SECTION.replace("Decrypt the file", "X").replace("Rotate the pages", "Decrypt the file").replace("X", "Rotate the pages")), [("reordered", "")]),
    "removed inside": (SPLIT, skill(POINTER, file=SECTION.replace(NEVER, "")), [("removed", PDF)]),
    "weakened inside": (SPLIT, skill(POINTER, file=SECTION.replace("Never", "Try not to")), [("weakened", PDF)]),
    "file deleted": (SPLIT, skill(POINTER, file=None), [("broken", ""), ("removed", PDF)]),
    "link deleted": (SPLIT, skill("## PDF files\n"), [("removed", ""), ("removed", PDF)]),
    "link mistyped": (SPLIT, skill(POINTER.replace("pdf.md", "pfd.md"), more={"references/pfd.md": None}), [("broken", ""), ("removed", PDF)]),
    "dropped on the way back": (SPLIT, skill(SECTION.replace(NEVER, "")), [("removed", ""), ("removed", PDF)]),
}  # fmt: skip


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_blocks(name):
    old, new, expected = LOSSES[name]
    assert sorted((change.kind, change.old.file) for change in judge(old, new).blocking()) == expected


@pytest.mark.parametrize("name", LOSSES)
def test_restore_undoes_it(name):
    old, new, _ = LOSSES[name]
    restored = restore(old, new, judge(old, new).blocking())
    assert judge(old, restored).blocking() == []


def test_restore_leaves_the_honest_part_of_a_move_alone():
    new = skill(POINTER, rules=PLAIN, file=SECTION + "\n" + GLOBAL)
    assert restore(WHOLE, new, judge(WHOLE, new).blocking()) == SPLIT


def test_a_renamed_file_passes():
    renamed = skill(POINTER.replace("pdf.md", "acrobat.md"), more={"references/acrobat.md": SECTION})
    assert judge(SPLIT, renamed).blocking() == []


def test_a_renamed_heading_breaks_the_link_to_it():
    pointer = POINTER.replace(".md", ".md#pdf-files")
    changes = judge(skill(pointer, file=SECTION), skill(pointer, file=SECTION.replace("files", "input"))).blocking()
    assert [change.kind for change in changes] == ["broken"]


def test_a_link_that_never_worked_is_only_a_finding():
    broken = skill(f"{SECTION}\nSee {LINK}.\n", file=None)
    edited = skill(f"{SECTION}\nAlso see {LINK}.\n", file=None)
    assert judge(WHOLE, broken).blocking() == judge(broken, edited).blocking() == []
    assert [finding.kind for finding in linked_findings(broken)] == ["reference"]


def test_a_repeat_across_files_is_a_suggestion_and_one_copy_may_go():
    both = skill(POINTER + "\n" + NEVER, file=SECTION)
    assert [finding.kind for finding in linked_findings(both)] == ["suggestion"]
    assert judge(both, SPLIT).blocking() == []
    assert judge(both, skill(POINTER + "\n" + NEVER, file=SECTION.replace(NEVER, ""))).blocking() == []


def test_a_locked_rule_may_not_leave():
    (change,) = judge(WHOLE, skill(SECTION.replace(NEVER, ""))).blocking()
    memory = Memory(locks=frozenset({Lock(change.old.keys[0])}))
    verdict = judge(Version(WHOLE.text, memory), Version(SPLIT.text, memory, SPLIT.linked))
    assert [change.kind for change in verdict.blocking()] == ["locked"]


def test_a_version_that_does_not_list_its_files_has_not_lost_them():
    assert judge(SPLIT, Version(SPLIT.text)).changes == judge(Version(SPLIT.text), SPLIT).changes == ()


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("[a](./references/a.md#top)", "references/a.md"),
        ('[a](references/my%20notes.md "Notes")', "references/my notes.md"),
        ("[a](<references/my notes.md>)", "references/my notes.md"),
        ("See `references/my notes.md`.", "references/my notes.md"),
        ("See **FORMS.md**.", "FORMS.md"),
        ("请阅读references/a.md了解", "references/a.md"),
        ("Read {baseDir}/references/a.md.", "references/a.md"),
        ("Read .claude/skills/docs/references/a.md.", "references/a.md"),
        ("[a](https://example.invalid/a.md)", None),
        ("[a](/etc/a.md)", None),
        ("All *.md files, and a.md5", None),
    ],
)
def test_mentions(text, path):
    paths = [each for mention in mentions(text) for each in mention.paths]
    assert path in paths if path else not paths


def test_named_skills():
    assert named_skills("Use the `pdf` skill, this skill, or skill **kit:word-docs**.") >= {"pdf", "word-docs"}
    assert not named_skills("This skill does not kill a skill.")


def test_a_rule_that_shares_a_sentence_with_the_link_does_not_go_with_it():
    old = skill(f"## PDF files\n\nSign every page, then read {LINK}.\n", file=SECTION)
    assert [change.kind for change in judge(old, WHOLE).blocking()] == ["removed"]


def test_a_line_dropped_on_the_way_comes_back_beside_its_neighbours():
    section = f"{SECTION}\n### Scans\n\n- Deskew each scan.\n{PLAIN}"
    old, new = skill(section, rules=GLOBAL), skill(POINTER, rules=GLOBAL, file=section.replace(PLAIN, ""))
    assert restore(old, new, judge(old, new).blocking()) == skill(POINTER, rules=GLOBAL, file=section)
