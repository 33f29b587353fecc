import json
from pathlib import Path

from tests.models.server import RESULT, TEXT, WORDY, Model

RUN = ("compress", "--model", "handoff")


def answer_file(request):
    return Path(request.replace(".request.md", ".answer.json"))


def answer(requests):
    for request in requests:
        text = Path(request).read_text(encoding="utf-8")
        assert answer_file(request).name in text
        data = json.loads(text.rpartition("```json")[2].strip("`\n"))
        reply = Model().answer(Path(request).name.partition("-")[0], data)
        answer_file(request).write_text(json.dumps(reply), encoding="utf-8-sig")


def test_four_rounds_of_files_shorten_the_skill(wordy, server):
    output = wordy.run(*RUN, status=3)
    assert "Tell your coding agent" in output and "INSTRUCTIONS.md" in output
    for _ in range(4):
        handoff = wordy.data(*RUN, status=3)["handoff"]
        assert wordy.git("status", "--porcelain", "--ignored") == ""
        assert "fresh context" in Path(handoff["folder"], "INSTRUCTIONS.md").read_text(encoding="utf-8")
        answer(handoff["requests"])
    wordy.run(*RUN)
    assert (wordy.read(), server.requests) == (RESULT, [])
    assert "0 calls" in wordy.run(*RUN)


def test_a_malformed_answer_is_named_and_asked_again(wordy):
    first, *others = wordy.data(*RUN, status=3)["handoff"]["requests"]
    answer(others)
    answer_file(first).write_text("Here you go!")
    assert f"{answer_file(first).name}: malformed" in wordy.run(*RUN, status=3)
    assert wordy.data(*RUN, status=3)["handoff"]["requests"] == [first]


def test_an_answer_about_older_text_is_named_and_not_used(wordy):
    requests = wordy.data(*RUN, status=3)["handoff"]["requests"]
    answer(requests)
    wordy.write(TEXT.replace(WORDY, "Leave the workbook open."))
    assert f"{answer_file(requests[0]).name}: stale" in wordy.run(*RUN, status=3)


def test_update_and_audit_wait_too(wordy):
    wordy.write(RESULT, "new.md")
    audit = ("audit", "skills/deploy/SKILL.md", "new.md", "--model", "handoff")
    answer(wordy.data(*audit, status=3)["handoff"]["requests"])
    wordy.run(*audit)
    patch = "## Rules\n\n- Do not ever rename the source spreadsheet of a customer.\n"
    wordy.run("update", "skills/deploy", "--patch", "-", "--model", "handoff", input=patch, status=3)
    assert wordy.read() == TEXT
