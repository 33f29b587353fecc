"""The checkout's own virtual environment, made with the standard library alone."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def programs_of(environment: Path) -> Path:
    return environment / ("Scripts" if os.name == "nt" else "bin")


def install(*requirements: str, environment: Path = ROOT / ".venv") -> Path:
    """Install into the environment, making it if needed, and return its folder of programs."""
    if sys.version_info < (3, 11):  # noqa: UP036 (runs before pip has checked the version)
        sys.exit(f"skillzip-git needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    programs = programs_of(environment)
    print(f"Installing into {environment} ...", flush=True)
    if not any(programs.glob("pip*")):
        venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    pip = [str(programs / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*pip, *requirements], cwd=ROOT).returncode:
        sys.exit(f"pip failed; its message is above. If {environment} is damaged, delete it and try again.")
    return programs


def with_programs(programs: Path) -> dict[str, str]:
    """Variables that put these programs first and keep git away from any repository that we were started in."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("GIT_", "PRE_COMMIT"))}
    return variables | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}


def scratch_variables(programs: Path, home: Path) -> dict[str, str]:
    """The same for a scratch repository, which must not depend on the user's git settings or fill their caches."""
    return with_programs(programs) | {
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Scratch",
        "GIT_AUTHOR_EMAIL": "scratch@example.invalid",
        "GIT_COMMITTER_NAME": "Scratch",
        "GIT_COMMITTER_EMAIL": "scratch@example.invalid",
        "PRE_COMMIT_HOME": str(home / "pre-commit"),
    }
