import pytest

from skillzip_git.document.document import Document
from skillzip_git.document.edits import Edit, apply_edits
from skillzip_git.document.removal import without_spans
from skillzip_git.errors import InputError


def trails(text):
    document = Document(text)
    return {block.text: scope.trail for block, scope in zip(document.blocks, document.scopes, strict=True)}


@pytest.mark.parametrize(
    ("text", "trail"),
    [
        ("## A\n\n### B\n\nrule\n", ("A", "B")),
        ("## A\n\n### B\n\n## C\n\nrule\n", ("C",)),
        ("A\n===\n\nrule\n", ("A",)),
        ("## A\n\n**Label**\n\n- rule\n", ("A", "Label")),
        ("If so:\n\n- rule\n", ("If so:",)),
        ("If so:\n\n- other\n\nrule\n", ()),
        ("- parent\n  - rule\n", ("parent",)),
        ("- sibling\n  - child\n- rule\n", ()),
        ("<good_example>\n- rule\n</good_example>\n", ("good example",)),
        ("<a>\n\n- other\n\n</a>\n\n<b>\n\n- rule\n\n</b>\n", ("b",)),
        ("    <a>\n- other\n    </a>\n    <b>\n- rule\n    </b>\n", ("b",)),
        ("<a>\n## Inside\n</a>\nrule\n", ()),
        ("```\n## not a heading\n<tag>\n```\n\nrule\n", ()),
        ("\ufeff---\r\nname: é\r\n---\r\n## 规则\r\n\r\n- rule\r\n", ("规则",)),
    ],
)
def test_scope(text, trail):
    assert trails(text)["rule"] == trail


def test_spans_count_characters_not_bytes():
    text = "# é😀\n\n- 不要 `x`\n\n| a |\n| - |\n| ü |\n"
    assert [text[block.start : block.end] for block in Document(text).blocks] == ["# é😀", "不要 `x`", "| a |", "| ü |"]


def test_a_block_keeps_its_id_when_rewrapped_or_pushed_down():
    first, second = Document("## A\n\none two\n"), Document("intro\n\n## A\n\none\ntwo\n\n## B\n\none two\n")
    assert first.block_id(first.blocks[1]) == second.block_id(second.blocks[2]) != second.block_id(second.blocks[4])


@pytest.mark.parametrize(
    ("opening", "closing", "foreign"),
    [
        ("SLOW_UPDATE_START", "SLOW_UPDATE_END", True),
        ("BEGIN toc", "END toc", True),
        ("docs:start", "docs:end", True),
        ("A_START", "B_END", False),
        ("prettier-ignore-start", "prettier-ignore-end", False),
    ],
)
def test_regions_of_other_tools_hold_no_blocks(opening, closing, foreign):
    assert ("inside" not in trails(f"before\n\n<!-- {opening} -->\ninside\n<!-- {closing} -->\n\nafter\n")) is foreign


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n- CUT\n- b\n", "- a\n- b\n"),
        ("- a\r\n\r\n- CUT\r\n\r\n- b\r\n", "- a\r\n\r\n- b\r\n"),
        ("1. a\n2. CUT\n3. b\n", "1. a\n2. b\n"),
        ("1. a\n1. CUT\n1. b\n", "1. a\n1. b\n"),
        ("One. CUT Two.\n", "One. Two.\n"),
        ("One.\nCUT Two.\n", "One.\nTwo.\n"),
        ("a\n\n## Empty\n\nThen:\n\n- CUT\n\n## Next\n\nb\n", "a\n\n## Next\n\nb\n"),
        ("a\n\n## Last\n\n- CUT", "a"),
        ("\ufeffCUT\n\nb\n", "\ufeffb\n"),
        ("<x>\nCUT\n</x>\n", "<x>\n</x>\n"),
    ],
)
def test_removal_tidies_up(text, expected):
    start = text.index("CUT")
    assert without_spans(Document(text), [(start, start + 3)]) == expected


def test_edits_may_not_overlap():
    assert apply_edits("abcd", [Edit(2, 3, "X"), Edit(0, 0, "<")]) == "<abXd"
    with pytest.raises(ValueError, match="overlaps"):
        apply_edits("abcd", [Edit(0, 2), Edit(1, 3)])


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="nested more than 64"):
        Document("".join(f"{'  ' * depth}- x\n" for depth in range(70)))
