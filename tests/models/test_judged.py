"""Judged edits at the gate, and the hook's own use of a model."""

import re
import subprocess
import sys

import pytest

from tests.models.server import PARAPHRASE, RESULT, RETRY, RULE, SHORT_RETRY, TEXT, TIGHT
from tests.repo.sandbox import SIDECAR

RENAME = "Do not ever give the source spreadsheet of a customer another name."


@pytest.fixture
def judged(wordy, server):
    """Compressed with a model, and not yet committed."""
    wordy.run("compress", "--model", "tiny")
    server.requests.clear()
    return wordy


def test_the_commit_passes_with_no_model_and_is_marked_for_review(judged, server):
    judged.hook()
    assert "judged by tiny" in judged.run("check")
    judged.commit()
    judged.write(RESULT.replace("Write dates", "Always write dates"))
    judged.commit()
    assert "judged by tiny" in judged.run("check", "--base", "HEAD~2")
    assert server.requests == []


def test_without_its_record_the_same_commit_is_blocked(judged):
    (judged.root / SIDECAR).unlink()
    assert PARAPHRASE in judged.hook(status=1)


@pytest.mark.parametrize("committed", [False, True])
def test_later_edits_are_judged_against_the_new_text(judged, committed):
    if committed:
        judged.commit()
    judged.write(RESULT.replace(RULE, RULE.replace("spreadsheet", "spreadsheet file")))
    judged.hook()
    judged.write(RESULT.replace(RULE, RULE.replace("Never", "Always")))
    judged.hook(status=1)
    judged.write(RESULT.replace(f"- {SHORT_RETRY}\n", ""))
    judged.hook(status=1)


def test_a_forged_record_does_not_count(judged):
    forged = SHORT_RETRY.replace("retry", "never retry")
    judged.write(RESULT.replace(SHORT_RETRY, forged))
    judged.write(judged.read(SIDECAR).replace(SHORT_RETRY, forged), SIDECAR)
    assert "judged record does not count" in judged.hook(status=1)


def test_a_record_excuses_no_second_removal(judged):
    judged.commit()
    judged.write(RESULT.replace("in UTC.\n", f"in UTC.\n- {PARAPHRASE}\n"))
    judged.commit()
    judged.write(RESULT)
    judged.hook(status=1)


def test_restore_undoes_one_edit_for_good(judged):
    ids = dict.fromkeys(re.findall(r"judged edit (\w+)", judged.run("check")))
    judged.commit()
    first, *others = ids
    judged.run("restore", "--only", first)
    assert TIGHT not in judged.read() and SHORT_RETRY in judged.read()
    judged.hook()
    judged.run("restore", *(word for other in others for word in ("--only", other)))
    assert judged.read() == TEXT
    judged.hook()
    judged.run("compress", "--model", "tiny")
    assert judged.read() == TEXT


def test_old_wording_leaves_the_sidecar_with_its_result(judged):
    judged.commit()
    judged.remove(f"- {SHORT_RETRY}\n")
    judged.run("accept", "-m", "Scrubbed")
    assert RETRY not in judged.read(SIDECAR) and SHORT_RETRY not in judged.read(SIDECAR)


@pytest.fixture
def configured(wordy):
    wordy.write('model = "tiny"\n', ".skillzip.toml")
    wordy.commit()
    return wordy


def test_the_hook_absorbs_a_paraphrase_and_shows_the_model_only_its_neighbours(configured, server):
    configured.write(RESULT)
    configured.commit()
    server.model.equivalent = [{RULE, PARAPHRASE}]
    configured.write(RESULT.replace("in UTC.\n", f"in UTC.\n- {PARAPHRASE}\n"))
    assert "git add" in configured.hook(status=1)
    assert configured.read() == RESULT
    assert not any(SHORT_RETRY in text for text in server.asked())
    configured.hook()
    assert "judged by tiny" in configured.run("check")


def test_the_hook_clears_a_suspected_loss_and_exits_1_once(configured, server):
    configured.remove(f"- {PARAPHRASE}\n")
    output = configured.hook(status=1)
    assert f"git add {SIDECAR}" in output and "accept" not in output
    assert not any(RETRY in text for text in server.asked())
    configured.hook()
    assert len(server.requests) == 1


def test_a_model_that_agrees_clears_no_real_loss(configured):
    for text in TEXT.replace(f"- {RETRY}\n", ""), TEXT.replace("Never overwrite", "Overwrite"):
        configured.write(text)
        assert "accept" in configured.hook(status=1)
        assert not (configured.root / SIDECAR).exists()


def test_with_the_endpoint_down_the_offline_result_stands(configured, server):
    server.shutdown()
    server.server_close()
    configured.write(TEXT.replace("in UTC.\n", f"in UTC.\n- {RENAME}\n"))
    assert "offline result stands" in configured.hook()
    configured.write(TEXT.replace(f"- {PARAPHRASE}\n", ""))
    output = configured.hook(status=1)
    assert "cannot be reached" in output and "accept" in output


def test_a_commit_with_nothing_to_ask_loads_no_client(configured):
    configured.write(TEXT.replace("in UTC.\n", "in UTC.\n- Compress logs weekly.\n"))
    configured.stage()
    words = [sys.executable, "-X", "importtime", "-m", "skillzip_git", "hook"]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert "skillzip_git.repo.consulting" in imports
    assert not re.search(r"\| +(openai|pydantic|tiktoken)$", imports, re.M)


@pytest.mark.parametrize("repeat", [RULE, "In batch jobs, never overwrite the customer's source spreadsheet."])
def test_a_rule_may_be_reworded_after_it_absorbed_a_proved_repeat(wordy, server, repeat):
    short = "Never overwrite customer source spreadsheets."
    server.model.edits = [([RULE], short)]
    wordy.write(TEXT.replace(PARAPHRASE, repeat))
    wordy.commit()
    wordy.run("compress", "--model", "tiny")
    assert wordy.read() == TEXT.replace(RULE, short).replace(f"- {PARAPHRASE}\n", "")
    wordy.hook()


def test_a_range_passes_after_the_record_was_pruned(judged):
    judged.commit()
    judged.write(RESULT.replace(RULE, RULE.replace("spreadsheet", "spreadsheet file")))
    judged.run("repack")
    assert PARAPHRASE not in judged.read(SIDECAR)
    judged.hook()
    judged.commit()
    judged.run("check", "--base", "HEAD~2")
