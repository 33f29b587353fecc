"""A stand-in for GitHub's runner: it checks out an event from a bare remote, and runs the steps of action.yml."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from scripts.environment import ROOT
from tests.github.server import REPOSITORY, TOKEN, GitHub
from tests.repo.sandbox import Sandbox

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())


@dataclass(frozen=True)
class Event:
    name: str
    payload: dict
    sha: str
    ref: str


@dataclass(frozen=True)
class Result:
    log: str
    summary: str
    outputs: dict
    checkout: Sandbox
    fetches: int

    def annotations(self, level):
        return [line for line in self.log.splitlines() if line.startswith(f"::{level} ")]


@dataclass(frozen=True)
class Runner:
    # The author's clone, and the bare repository that stands for GitHub's.
    author: Sandbox
    remote: Sandbox
    github: GitHub

    def sha(self, revision="HEAD"):
        return self.author.git("rev-parse", revision).strip()

    def publish(self, *refspecs):
        self.author.git("push", "--quiet", "--force", "origin", *refspecs)

    def pull_request(self, name="pull_request", fork=False, base="main"):
        """From the author's current branch into main, with the trial merge that GitHub makes."""
        head = self.sha()
        tree = self.author.git("merge-tree", "--write-tree", "main", head).strip()
        merge = self.author.git("commit-tree", "-p", "main", "-p", head, "-m", "Merge", tree).strip()
        self.publish("main", f"{head}:refs/pull/7/head", f"{merge}:refs/pull/7/merge")
        source = {"full_name": "someone/skills" if fork else REPOSITORY}
        sides = {"head": {"sha": head, "repo": source}, "base": {"sha": self.sha(base), "ref": "main"}}
        payload = {"number": 7, "pull_request": {"number": 7, **sides}}
        if name == "pull_request_target":
            return Event(name, payload, self.sha("main"), "refs/heads/main")
        return Event(name, payload, merge, "refs/pull/7/merge")

    def push(self, before, forced=False):
        ref = self.author.git("symbolic-ref", "HEAD").strip()
        self.publish(*{"refs/heads/main", ref})
        return Event("push", {"before": before, "after": self.sha(), "ref": ref, "forced": forced}, self.sha(), ref)

    def on_main(self, name="schedule"):
        self.publish("main")
        return Event(name, {}, self.sha("main"), "refs/heads/main")

    def check_out(self, event, depth=1):
        """As actions/checkout does it. A depth of 0 is the whole history."""
        checkout = Sandbox(Path(tempfile.mkdtemp(dir=self.remote.root.parent)))
        checkout.git("init", "--quiet", "--template=")
        checkout.git("remote", "add", "origin", self.remote.root.as_uri())
        checkout.git("fetch", "--quiet", *([f"--depth={depth}"] if depth else []), "origin", event.sha)
        checkout.git("checkout", "--quiet", "--detach", event.sha)
        return checkout

    def run(self, event, status=0, checkout=None, install=False, **inputs):
        """Unless `install` is set, the Python that runs the tests stands for the install step's."""
        checkout = checkout or self.check_out(event)
        temp = Path(tempfile.mkdtemp(dir=self.remote.root.parent))
        variables = self._variables(event, temp)
        context = {"github.token": TOKEN, "steps.python.outputs.python-path": sys.executable}
        context["steps.install.outputs.python"] = sys.executable
        for name, spec in ACTION["inputs"].items():
            context[f"inputs.{name}"] = _expanded(inputs.pop(name.replace("-", "_"), spec["default"]), context)
        assert not inputs
        for step in ACTION["runs"]["steps"]:
            if "run" in step and (install or step["id"] != "install"):
                code, log = _run_step(step, checkout.root, variables, context)
                if code:
                    break
        assert code == status, log
        assert "this is a bug" not in log
        summary = (temp / "summary").read_text(encoding="utf-8")
        assert TOKEN not in log + summary
        outputs = {name: _expanded(spec["value"], context) for name, spec in ACTION["outputs"].items()}
        fetches = (temp / "trace").read_text(encoding="utf-8", errors="replace").count("built-in: git fetch")
        return Result(log, summary, outputs, checkout, fetches)

    def _variables(self, event, temp):
        (temp / "event").write_text(json.dumps({"repository": {"default_branch": "main"}} | event.payload))
        (temp / "summary").touch()
        (temp / "trace").touch()
        # A runner has no git identity, and nothing of a workflow that runs these tests may leak in.
        outside = ("GITHUB_", "RUNNER_", "OPENAI_", "SKILLZIP_", "GIT_AUTHOR_", "GIT_COMMITTER_")
        return {name: value for name, value in os.environ.items() if not name.startswith(outside)} | {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": event.name,
            "GITHUB_EVENT_PATH": str(temp / "event"),
            "GITHUB_SHA": event.sha,
            "GITHUB_REF": event.ref,
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "RUNNER_TEMP": str(temp),
            "GIT_TRACE": str(temp / "trace"),
            "no_proxy": "127.0.0.1," + os.environ.get("no_proxy", ""),
        }


def _run_step(step, folder, variables, context):
    assert step["shell"] == "bash"
    assert "${{" not in step["run"], "an expression would be pasted into the script"
    output = Path(variables["RUNNER_TEMP"], f"output-{step['id']}")
    output.touch()
    own = {name: _expanded(value, context) for name, value in step["env"].items()} | {"GITHUB_OUTPUT": str(output)}
    words = [shutil.which("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(words, cwd=folder, env=variables | own, capture_output=True, encoding="utf-8")
    for line in output.read_text(encoding="utf-8").splitlines():
        name, value = line.split("=", 1)
        context[f"steps.{step['id']}.outputs.{name}"] = value
    return done.returncode, done.stdout + done.stderr


def _expanded(text, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), text)
