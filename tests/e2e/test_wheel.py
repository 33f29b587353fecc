"""The built wheel, installed outside the checkout, with the network taken away."""

import socket
import subprocess
import sys
import venv

from scripts.environment import ROOT, programs_of, with_programs

# Python imports this at start-up. It also records each attempt, in case the caller swallows the error.
NO_NETWORK = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        with open({log!r}, "a") as log:
            print(event, file=log)
        raise OSError("no network")

sys.addaudithook(refuse)
"""


def test_the_wheel_runs_the_demo_with_no_network(tmp_path):
    def run(*words, status=0, variables=None):
        done = subprocess.run(words, cwd=tmp_path, env=variables, capture_output=True, text=True, errors="replace")
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    programs = programs_of(tmp_path / "environment")
    python = programs / "python"
    venv.create(programs.parent)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "pip", "--python", programs.parent, "install", "--no-compile", wheel)

    log = tmp_path / "attempts.log"
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK.format(log=str(log)), encoding="utf-8")
    offline = with_programs(programs) | {"PYTHONPATH": str(tmp_path), "TIKTOKEN_CACHE_DIR": str(tmp_path / "cache")}
    with socket.create_server(("127.0.0.1", 0)) as server:
        run(
            python, "-c", f"import socket; socket.socket().connect({server.getsockname()})", status=1, variables=offline
        )
    log.unlink()
    assert programs.parent.name in run(python, "-c", "import skillzip_git as it; print(it.__file__)", variables=offline)

    said = run(python, ROOT / "scripts" / "demo.py", "--command", programs / "skillzip-git", variables=offline)
    assert "2 losses accepted" in said
    assert not log.exists()
