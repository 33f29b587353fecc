import json

from skillzip_git.contract.changes import Finding
from skillzip_git.report.json import steps_data
from skillzip_git.report.render import render
from skillzip_git.report.results import FileError, Report
from skillzip_git.zip.result import Operation, Step
from tests.report.samples import ADDED, REMOVED, change, excerpt, skill


def test_losses_findings_and_errors_share_one_list():
    checked = skill(ADDED, REMOVED, findings=(Finding("repeat", (3, 9), "Said twice"),))
    data = json.loads(render(Report((checked,), (FileError("b/SKILL.md", "Not UTF-8"),)), "json"))
    assert [[finding[key] for key in ("kind", "path", "lines", "message")] for finding in data["findings"]] == [
        ["removed", "release/SKILL.md", [10], "removed rule: Never push to main."],
        ["repeat", "release/SKILL.md", [3, 9], "Said twice"],
        ["error", "b/SKILL.md", [], "Not UTF-8"],
    ]
    assert not data["ok"]
    assert [(each["kind"], each["blocking"]) for each in data["skills"][0]["changes"]] == [
        ("added", False),
        ("removed", True),
    ]


def test_a_clean_report_has_no_findings():
    data = json.loads(render(Report((skill(ADDED),)), "json"))
    assert (data["ok"], data["findings"]) == (True, [])


def test_text_is_exact_once_parsed_and_harmless_before():
    odd = "##[error]\x1b[0m 不要"
    text = render(Report((skill(change("removed", odd)),)), "json")
    assert "##[" not in text
    assert "\x1b" not in text
    assert json.loads(text)["skills"][0]["changes"][0]["old"]["text"] == odd


def test_steps_are_plain_data():
    [step] = json.loads(json.dumps(steps_data([Step(Operation.ABSORB, "repeat", (excerpt("Again.", 7),), None, 2)])))
    assert (step["operation"], step["removed"][0]["line"], step["cover"], step["saved"]) == ("absorb", 7, None, 2)
