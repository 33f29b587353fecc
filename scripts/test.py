"""Install skillzip-git and its test tools into .venv, then run the tests. Arguments go to pytest."""

import subprocess
import sys

from environment import ROOT, install, with_programs

if __name__ == "__main__":
    programs = install("--editable", ".[dev]")
    pytest = [str(programs / "python"), "-m", "pytest", *sys.argv[1:]]
    sys.exit(subprocess.run(pytest, cwd=ROOT, env=with_programs(programs)).returncode)
