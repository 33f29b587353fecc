import pytest

from tests.github.server import GitHub
from tests.models.conftest import server  # noqa: F401
from tests.repo.sandbox import Sandbox

pytest.register_assert_rewrite("tests.github.runner")
from tests.github.runner import Runner  # noqa: E402


@pytest.fixture
def github():
    with GitHub() as api:
        yield api


@pytest.fixture
def on_main(repo, github, tmp_path):
    remote = Sandbox(tmp_path / "remote.git")
    repo.git("init", "--quiet", "--bare", "--template=", str(remote.root))
    repo.git("remote", "add", "origin", remote.root.as_uri())
    return Runner(repo, remote, github)


@pytest.fixture
def runner(on_main):
    """With the author on a new branch."""
    on_main.author.git("switch", "--quiet", "--create", "topic")
    return on_main
