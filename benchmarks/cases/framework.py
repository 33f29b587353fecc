"""The hook as people run it: installed and started by pre-commit."""

from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench, Comparison, Size

CONFIG = ".pre-commit-config.yaml"


def cases(bench: Bench):
    # Both tools pay for pre-commit's own start-up, so skillsaw runs as a hook too.
    lint = f"{{id: lint, name: lint, entry: '{bench.skillsaw} lint', language: system, pass_filenames: false}}"
    configs = {CONFIG: bench.hook_config, "peer.yaml": f"repos:\n- repo: local\n  hooks: [{lint}]\n"}
    for size, text in ("median", bench.median), ("largest", bench.largest):
        ours = replace(bench.ordinary_commit(text, configs), words=["pre-commit", "run"])
        bench.run(ours.folder, "pre-commit", "install-hooks")
        other = replace(ours, words=["pre-commit", "run", "--config", "peer.yaml"], statuses=(0, 1))
        yield Comparison(f"`pre-commit run`, ordinary commit, {size} skill", ours, "skillsaw as a hook", other)

    files = Path(bench.variables["PRE_COMMIT_HOME"]).glob("*/py_env-*/**/*")
    yield Size("The hook's environment", sum(path.lstat().st_size for path in files) / 2**20, 150)
