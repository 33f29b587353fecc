import html
import random
import re

import pytest
from markdown_it import MarkdownIt

from skillzip_git.contract.changes import Finding
from skillzip_git.contract.memory import Approval
from skillzip_git.report.markdown import render_markdown
from skillzip_git.report.markup import prose, without_bold, word_changes
from skillzip_git.report.results import FileError, Report
from tests.report.samples import ADDED, EDITED, REMOVED, REWORDED, WEAKENED, change, skill

to_html = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
ACCEPTED = change("removed", "Wait a day.", approval=Approval("a1b2c3", "removed", "The queue is gone"))
PIECES = [
    *["@team", "#12", "GH-12", "a/b#3", "https://example.invalid/1", "www.example.invalid", "a@example.invalid"],
    *["![x](y)", "[x](y)", "[^1]", "<img src=x>", "</details>", "<!--", "&amp;", ":tada:", "$x$", "**b**", "_i_"],
    *["~~s~~", "`", "`c`", "`a|b`", "```", "~~~", "|", "\\", "\\|", "\n", "\n\n", "- ", "1. ", "# ", "> ", "---", " "],
]
# What GitHub turns into mentions, references, links, emoji and formulas outside code.
LIVE = re.compile(r"@\w|#\d|GH-\d|://|www\.|:\w+:|\$.+\$")


def report_quoting(text):
    changes = (
        change("removed", text, detail=text, scope=(text,)),
        change("weakened", f"You must do it now {text}", f"You may do it now {text}"),
        change("removed", text, approval=Approval(text, text, text)),
        change("added", new=text),
        change("edited", f"run\n{text}".replace("`", ""), "run", unit="tool"),
    )
    claims, findings = [Approval(text, text, f"{text}.")], (Finding("repeat", (1,), text),)
    quoting = skill(*changes, path=text, old_path=text, status="renamed", claims=claims, findings=findings)
    return Report((quoting,), (FileError(text, text),), base=text)


def skeleton(page):
    return [tag for tag in re.findall(r"<(/?\w+|!)", page) if tag.strip("/") not in ("code", "span")]


def test_any_text_leaves_the_page_as_it_is_and_stays_inert():
    expected = skeleton(to_html(render_markdown(report_quoting("word"))))
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices(PIECES, k=chance.randint(1, 5))) + "z"
        page = to_html(render_markdown(report_quoting(text)))
        assert skeleton(page) == expected, text
        for node in re.split(r"(?s)<code.*?</code>|<.*?>", page):
            assert not LIVE.search(node), text


@pytest.mark.parametrize("text", [piece.strip() for piece in PIECES if piece.strip() and piece not in ("`c`", "`a|b`")])
def test_escaped_text_reads_as_typed(text):
    assert html.unescape(re.sub("<.*?>", "", to_html(prose(text)))).replace("\u200b", "").strip() == text


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        ("You must wait", "You may wait", "You <del>must</del> <ins>may</ins> wait"),
        ("Run `a -x` now", "Run `a` now", "Run <del>`a -x`</del> <ins>`a`</ins> now"),
        ("Lint, test and tag", "Lint and tag", "Lint<del>, test</del> and tag"),
        ("请不要推送代码", "请要推送代码", "请<del>不</del>要推送代码"),
        ("One thing here", "Quite another matter", "Was: One thing here<br>Now: Quite another matter"),
        ("Copy (flat)", "Copy (deep)", "Copy (<del>flat</del> <ins>deep</ins>)"),
        ("a x b x c x d x e", "f x g x h x i x j", "Was: a x b x c x d x e<br>Now: f x g x h x i x j"),
        ("Same\n  text", "Same text", "Same text"),
    ],
)
def test_word_changes(old, new, shown):
    assert word_changes(old, new) == shown


def test_a_change_deep_in_a_long_text_is_shown():
    filler = "check the input again " * 100
    shown = word_changes(f"{filler}never {filler}", f"{filler}always {filler}")
    assert "<del>never</del> <ins>always</ins>" in shown
    assert len(shown) < 1000


@pytest.mark.parametrize("text", ["Match `**a**`", "src/**/a and lib/**/b", "f(**a, **b)", "2**8 + 2**9", "** a **"])
def test_only_bold_marks_are_left_out(text):
    assert without_bold(f"**Note:** {text}") == f"Note: {text}"


def test_code_keeps_its_lines_and_dashes():
    page = render_markdown(Report((skill(change("dropped", "make \\\n  --safe", "make", unit="tool")),)))
    assert "**Partly dropped tool use**" in page
    assert "  ```diff\n  - make \\\n  - --safe\n  + make\n  ```" in page


def test_a_change_deep_in_a_long_command_is_shown():
    long = "run " + "--flag " * 60
    edit = change("edited", f"{long}5", f"{long}9", unit="tool")
    assert "<del>5</del> <ins>9</ins>" in render_markdown(Report((skill(edit),)))


def test_order_of_the_page():
    spare = Approval("ffffff", "removed", "Spare approval")
    page = render_markdown(Report((skill(EDITED, REWORDED, ADDED, ACCEPTED, WEAKENED, claims=[spare]),), base="abc123"))
    order = [
        "1 requirement lost, 1 loss accepted",
        "| 200 | 150 | -50 (-25.0%) |",
        "<del>must</del> <ins>may</ins>",
        "skillzip-git accept release/SKILL.md --base abc123 -m REASON",
        "The queue is gone",
        "Spare approval",
        "Reworded rule",
        "Workflow",
        "Rules",
    ]
    assert sorted(order, key=page.index) == order


def test_added_renamed_and_deleted_skills():
    skills = (
        skill(ADDED, path="new.md", status="added", tokens_before=None),
        skill(path="b.md", old_path="a.md", status="renamed", tokens_after=200),
        skill(REMOVED, path="gone.md", status="deleted", blocking=(), tokens_after=None),
        skill(path="same.md", status="unchanged"),
    )
    lines = render_markdown(Report(skills)).splitlines()
    assert lines[0] == "### ⚠️ 1 skill deleted"
    assert lines[4:8] == [
        "| `gone.md` (**deleted**) | 200 | – | -200 | 1 removed |",
        "| `new.md` (new) | – | 150 | +150 | 1 added |",
        "| `b.md`<br>renamed from `a.md` | 200 | 200 | 0 |  |",
        "| **All 3 skills** | 400 | 350 | -50 (-12.5%) |  |",
    ]


def test_a_loss_that_the_settings_allow_is_still_shown():
    page = render_markdown(Report((skill(REMOVED, blocking=()),)))
    assert page.startswith("### ⚠️ 1 loss allowed by the settings")
    assert "Never push to main." in page


def test_only_long_diffs_are_folded():
    assert "<details>" not in render_markdown(Report((skill(ADDED),)))
    assert "<details>" in render_markdown(Report((skill(*[ADDED] * 30),)))


BIG = Report(tuple(skill(*[ADDED] * 9, REWORDED, ACCEPTED, REMOVED, path=f"s{n}/SKILL.md") for n in range(30)))


@pytest.mark.parametrize("limit", [0, 20, *range(100, 30000, 997)])
def test_a_shortened_page_fits_and_is_well_formed(limit):
    page = render_markdown(BIG, limit)
    assert len(page.encode()) <= limit
    assert page.count("```") % 2 == 0
    assert page.count("<details>") == page.count("</details>")


def test_the_least_important_parts_go_first():
    whole = render_markdown(BIG)
    assert render_markdown(BIG, len(whole.encode())) == whole
    page = render_markdown(BIG, len(whole) * 2 // 3)
    assert page.count("Never push to main.") == page.count("The queue is gone") == page.count("Reworded rule") == 30
    assert page.count("Sign the tag.") < 270
    assert "Shortened to fit" in page
    tight = render_markdown(BIG, 3000)
    assert "skillzip-git accept" in tight
    assert "Never push to main." in tight
    assert "The queue is gone" not in tight
