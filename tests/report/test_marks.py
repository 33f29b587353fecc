"""What every format must show: judged changes, linked files, conflicts, budgets and moved tokens."""

import json
import re
from dataclasses import replace
from urllib.parse import unquote

import pytest

from skillzip_git.report.annotations import render_annotations
from skillzip_git.report.markdown import render_markdown
from skillzip_git.report.render import render
from skillzip_git.report.results import FileError, Report
from skillzip_git.report.text import render_losses, render_text
from tests.report.samples import ADDED, REMOVED, WEAKENED, change, excerpt, skill

RENDERERS = [render_text, render_markdown, render_annotations, lambda report: render(report, "json")]
JUDGED = change("absorbed", "Tag it.", "Tag the commit.", judged_by="small-model")
CONFLICT = change("conflict", "Never squash.", "Always squash.")
BUDGET = change("budget", detail="5,100 tokens, and the budget is 5,000")
LINKED = replace(REMOVED, old=replace(excerpt("Never push to main.", 7), file="references/git.md"))


@pytest.mark.parametrize("renderer", RENDERERS)
def test_a_judged_change_names_its_model(renderer):
    assert "small-model" in renderer(Report((skill(JUDGED),)))


def test_a_judged_change_is_not_folded_away_with_the_rest():
    page = render_markdown(Report((skill(JUDGED, *[ADDED] * 30),)))
    assert page.startswith("### ⚠️ No requirement lost, 1 change judged by a model")
    assert page.index("small-model") < page.index("<details>")


@pytest.mark.parametrize("renderer", [*RENDERERS, render_losses])
@pytest.mark.parametrize("blocking", [(), (CONFLICT, BUDGET)])
def test_conflicts_and_budgets_show_whether_or_not_they_block(renderer, blocking):
    shown = renderer(Report((skill(CONFLICT, BUDGET, blocking=blocking),)))
    for part in "Never squash.", "Always squash.", "contradicts", "the budget is 5,000":
        assert part in shown
    assert "<del>" not in shown
    assert "requirements lost" not in shown


def test_a_loss_in_a_linked_file_points_at_that_file():
    report = Report((skill(LINKED),))
    assert "release/references/git.md:7: removed rule" in render_losses(report)
    assert "restore release/SKILL.md" in render_losses(report)
    assert "was line 7 of `references/git.md`" in render_markdown(report)
    assert render_annotations(report).startswith("::error file=release/references/git.md,line=7,")
    assert json.loads(render(report, "json"))["findings"][0]["path"] == "release/references/git.md"


@pytest.mark.parametrize("renderer", [render_text, render_markdown])
@pytest.mark.parametrize(("moved", "said"), [(50, ""), (60, ", +10 (+5.0%) otherwise")])
def test_moved_tokens_never_read_as_saved(renderer, moved, said):
    shown = renderer(Report((skill(tokens_moved=moved),)))
    assert f"{moved} moved to linked files{said}" in shown
    assert "-50" not in shown


def test_what_compress_would_still_save():
    skills = tuple(skill(path=f"{count}.md", tokens_to_save=count) for count in range(6))
    assert "save 15 tokens: 5 in `5.md`, 4 in `4.md`, 3 in `3.md`, 3 in 2 other skills." in render_markdown(
        Report(skills)
    )
    assert "would still save" not in render_markdown(Report(skills[:1]))


def test_advice_replaces_the_commands_only_when_blocked():
    assert render_text(Report((skill(REMOVED),)), "Do this.").endswith("checked).\n\nDo this.")
    assert "Do this." not in render_text(Report((skill(ADDED),)), "Do this.")


def test_an_annotation_gives_the_line_both_texts_and_the_way_on():
    head, message = render_annotations(Report((skill(WEAKENED),), base="abc")).removeprefix("::").split("::")
    assert head == "error file=release/SKILL.md,line=12,title=Weakened rule [d4e5f6]"
    assert unquote(message).splitlines() == [
        "weakened rule (must → may): You must run the tests.",
        "Now: You may run the tests.",
        "To put it back: skillzip-git restore release/SKILL.md --base abc",
        "If it is intended: skillzip-git accept release/SKILL.md --base abc -m REASON",
    ]


def test_users_text_stays_inside_its_annotation():
    odd = "50%0A,line=1::x\r\n::warning::y ##[error]z \x1b[2J"
    lines = render_annotations(Report((skill(change("removed", odd), path=odd),), (FileError(odd, odd),))).splitlines()
    assert len(lines) == 2
    for line in lines:
        assert re.fullmatch(r"::error file=[^,:]+,(line=10,)?title=[^,:]+::.+", line)
        assert "50%250A" in line
        assert "##[" not in line
        assert "\x1b" not in line


def test_the_last_annotation_that_github_shows_counts_the_rest():
    lines = render_annotations(Report((skill(*[REMOVED] * 25),))).splitlines()
    assert len(lines) == 10
    assert lines[-1].endswith("::16 more are in the full report.")
