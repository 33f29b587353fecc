"""Real models: `pytest -m real_models -n0`. The server is named by SKILLZIP_TEST_BASE_URL and SKILLZIP_TEST_MODEL."""

import os
import sys

import pytest

from skillzip_git.contract.judging.guard import objection
from skillzip_git.models.advisor import CachedAdvisor
from skillzip_git.models.endpoint import Endpoint
from skillzip_git.zip.advice.protocols import Audit, Compare, Comparison, Shown, Verify
from tests.models.server import CODE, FRONT, PARAPHRASE, RESULT, RULE, TEXT, TIGHT, WORDY

MODEL = os.environ.get("SKILLZIP_TEST_MODEL", "local")


def test_semantic_without_the_extra_says_how_to_install_it(wordy, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert ".[semantic]" in wordy.run("compress", "--semantic", status=2)


@pytest.fixture
def url():
    return os.environ.get("SKILLZIP_TEST_BASE_URL") or pytest.skip("SKILLZIP_TEST_BASE_URL is not set")


@pytest.mark.real_models
def test_a_real_server_answers_the_later_rounds(url, tmp_path):
    """A small model's proposals seldom get as far as these."""
    before, after = Shown("p1", "Rules", WORDY), Shown("p1", "Rules", TIGHT)
    questions = [Verify((before,), after), Audit((after,)), Compare((Comparison("p1", (WORDY,), (TIGHT,)),))]
    advisor = CachedAdvisor(MODEL, Endpoint(MODEL, url, 8192, 1, 900, 0), tmp_path, 8192, print)
    advisor.ask(questions)
    print(*map(advisor.answer, questions), sep="\n")
    assert (advisor.usage.answered, advisor.usage.failures) == (3, {})


@pytest.mark.real_models
def test_a_small_real_model_damages_nothing(url, unborn):
    unborn.write(TEXT)
    unborn.write("model_context = 8192\nmodel_concurrency = 1\n", ".skillzip.toml")
    unborn.commit()
    data = unborn.data("compress", "--model", MODEL, "--base-url", url, "--timeout", "900")
    text = unborn.read()
    print(data["model"], [step["refusal"] for step in data["skills"][0]["rejected"]], text)
    assert data["model"]["output_tokens"] > 0
    assert text.startswith(FRONT) and text.endswith(CODE) and len(text) <= len(TEXT)
    assert all(words in text for words in ("workbook", "spreadsheet", "at most 3 times", "5 seconds", "UTC"))
    unborn.hook()


@pytest.fixture
def hub_cache():
    """Comes before the sandbox, so that the models are downloaded once and not into its throwaway cache."""
    pytest.importorskip("sentence_transformers")


@pytest.mark.real_models
def test_scores_suggest_and_never_delete(hub_cache, wordy):
    same = "- Delete temporary files when the job ends.\n- Clean up scratch data once the run is over.\n"
    opposed = "- Indent Python code with tabs.\n- Indent Python code with spaces, never tabs.\n"
    wordy.write(text := f"{FRONT}## Rules\n\n- {RULE}\n- {PARAPHRASE}\n{same}{opposed}")
    output = wordy.run("compress", "--semantic")
    assert "suggestion with line" in output and "conflict with line" in output
    assert wordy.read() == text


@pytest.mark.real_models
def test_the_cross_encoder_vetoes_what_guard_and_verifier_let_through(hub_cache, wordy, server):
    old, new = "Be sure that you paint the exported chart red.", "Paint the exported chart blue."
    assert not objection((old,), new)
    wordy.append(f"\n{old}\n")
    server.model.edits = [*server.model.edits, ([old], new)]
    assert "cross-encoder finds a contradiction" in wordy.run("compress", "--semantic", "--model", "tiny")
    assert wordy.read() == f"{RESULT}\n{old}\n"
