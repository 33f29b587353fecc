from skillzip_git.contract.changes import Finding
from skillzip_git.contract.memory import Approval
from skillzip_git.report.render import render
from skillzip_git.report.results import FileError, Report
from skillzip_git.report.text import render_losses, render_steps
from skillzip_git.zip.result import Operation, Step
from tests.report.samples import ADDED, EDITED, REMOVED, REWORDED, WEAKENED, change, excerpt, skill


def test_losses_are_quoted_with_the_way_on():
    assert render_losses(Report((skill(ADDED, REMOVED, REWORDED, WEAKENED),))).splitlines() == [
        "release/SKILL.md:10: removed rule [a1b2c3]",
        "  - Never push to main.",
        "",
        "release/SKILL.md:12: weakened rule [d4e5f6]: must → may",
        "  - You must run the tests.",
        "  + You may run the tests.",
        "",
        "Not blocked, but worth a look:",
        "  release/SKILL.md:12: reworded: Keep the notes brief.",
        "",
        "2 requirements lost.",
        "",
        "To put the text back:",
        "  skillzip-git restore release/SKILL.md",
        "If it is intended, say why:",
        "  skillzip-git accept release/SKILL.md -m REASON",
        "Add --only ID to either command to pick single changes by the id in brackets.",
    ]


def test_nothing_is_said_when_nothing_is_lost():
    assert render_losses(Report((skill(ADDED, REWORDED),))) == ""


def test_commands_name_the_base_and_only_the_blocked_skills():
    skills = (skill(REMOVED, path="my  skill/SKILL.md"), skill(ADDED), skill(REMOVED, path="-x/SKILL.md"))
    text = render_losses(Report(skills, base="main~1"))
    assert "skillzip-git accept 'my  skill/SKILL.md' ./-x/SKILL.md --base 'main~1' -m REASON" in text


def test_deleted_skills_come_first():
    report = Report((skill(REMOVED), skill(path="old/SKILL.md", status="deleted")))
    assert render_losses(report).startswith("old/SKILL.md: the whole skill is deleted")
    assert render(report, "text").startswith("old/SKILL.md: skill deleted")


def test_clipping_keeps_the_difference_in_sight():
    opening, ending = "Check the input. " * 100, " Then go on." * 100
    text = render_losses(Report((skill(change("reversed", f"{opening}Never{ending}", f"{opening}Always{ending}")),)))
    assert "Never" in text
    assert "Always" in text
    assert max(map(len, text.splitlines())) < 250


def test_skill_text_cannot_drive_a_terminal_or_a_runner():
    odd = "::error::\x1b[31m\n::warning::x ##[group]"
    accepted = change("removed", odd, approval=Approval("a", "removed", odd))
    moved = change("rescoped", odd, odd, detail=odd)
    report = Report((skill(moved, accepted, path=odd, findings=(Finding("repeat", (1,), odd),)),))
    steps = [Step(Operation.ABSORB, "repeat", (excerpt(odd),), excerpt(odd), 3)]
    for text in render_losses(report), render(report, "text"), render_steps(odd, steps):
        assert "\x1b" not in text
        assert "##[" not in text
        assert not any(line.lstrip().startswith("::") for line in text.splitlines())


def test_the_full_report_groups_by_unit_type_and_lists_every_approval():
    accepted = change("removed", "Never push to main.", approval=Approval("a1b2c3", "removed", "Now enforced"))
    text = render(
        Report((skill(EDITED, REWORDED, ADDED, accepted, claims=[Approval("ffffff", "removed", "Spare")]),)), "text"
    )
    order = ["200 -> 150 tokens, -50 (-25.0%)", "enforced", "brief", "Spare", "Workflow", "Rules", "1 loss accepted"]
    assert sorted(order, key=text.index) == order


def test_an_unread_file_is_not_called_clean():
    assert render(Report((), (FileError("a/SKILL.md", "not UTF-8"),)), "text").startswith("1 file not checked")


def test_steps_show_what_went_and_what_covers_it():
    step = Step(Operation.ABSORB, "repeat", (excerpt("Do not push.", 20),), excerpt("Never push.", 5), 6)
    assert render_steps("a/SKILL.md", [step]).splitlines() == [
        "a/SKILL.md:20: absorb (repeat), saves 6 tokens",
        "  - Do not push.",
        "  covered by line 5: Never push.",
    ]


def test_steps_show_new_text_once():
    old, new = excerpt("Please do not push.", 20), excerpt("Do not push.", 0)
    step = Step(Operation.REFINE, "judged wording", (old,), new, 1, written=new.text)
    assert render_steps("a/SKILL.md", [step]).splitlines()[1:] == ["  - Please do not push.", "  + Do not push."]
