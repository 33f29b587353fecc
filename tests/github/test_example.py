from scripts.environment import ROOT
from tests.repo.sandbox import Sandbox

EXAMPLE = "docs/example-comment.md"


def test_the_example_comment_is_current(on_main, repo, tmp_path, monkeypatch):
    # The comment names commits, so their ids must be the same on every run.
    for role in "AUTHOR", "COMMITTER":
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-01-01T00:00:00Z")
    repo.git("switch", "--quiet", "--orphan", "topic")
    for path, content in Sandbox(ROOT / "fixtures").files().items():
        if path.startswith("skills/"):
            repo.write(content, path)
    repo.commit()
    repo.git("branch", "--force", "main")
    for name in "blocked", "absorbed":
        repo.git("apply", str(ROOT / f"fixtures/commits/{name}.patch"))
    repo.commit()
    comment = on_main.run(on_main.pull_request(), status=1).summary
    fresh = tmp_path / "example-comment.md"
    fresh.write_bytes(comment.encode())
    assert Sandbox(ROOT).read(EXAMPLE) == comment, f"Copy {fresh} to {EXAMPLE}."


def test_the_readme_shows_it():
    quoted = (line.removeprefix(">").removeprefix(" ") for line in Sandbox(ROOT).read("README.md").splitlines())
    assert Sandbox(ROOT).read(EXAMPLE).strip() in "\n".join(quoted)
