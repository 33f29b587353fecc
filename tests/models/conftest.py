import pytest

from tests.models.server import TEXT, Server


@pytest.fixture
def server(monkeypatch):
    server = Server()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def wordy(unborn, server):
    """A repository whose one committed skill has two wordy rules and a paraphrase."""
    unborn.write(TEXT)
    unborn.commit()
    return unborn
