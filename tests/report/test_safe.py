import os
import shutil
import subprocess

import pytest

from skillzip_git.report.safe import command, plain


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2Jgone", "\\x1b[2Jgone"),
        ("\x9b31m", "\\x9b31m"),
        ("first\rsecond", "first\\rsecond"),
        ("one\r\ntwo", "one\ntwo"),
        ("abc\u202edef", "abc\\u202edef"),
        ("caf\udce9", "caf\\udce9"),
        ("::error::x", "\\::error::x"),
        ("ok\n \u00a0::set-output name=x::y", "ok\n \u00a0\\::set-output name=x::y"),
        ("a ##[error]b ##vso[task.complete]", "a ##\\[error]b ##vso\\[task.complete]"),
    ],
)
def test_plain_defuses(text, shown):
    assert plain(text) == shown
    assert plain(shown) == shown


@pytest.mark.parametrize("text", ["std::vector", "## Rules [1]", "a\tb\nc", "不要推送 İı 👩‍💻", "C:\\skills"])
def test_plain_leaves_ordinary_text_alone(text):
    assert plain(text) == text


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs a POSIX shell")
@pytest.mark.parametrize(
    "word", ["a/SKILL.md", "my skill", "it's", "$HOME `id`", "é", "a\n::b'\\", "\x1b[0m1", "##[x]", "\n##[x]", ""]
)
def test_a_shell_reads_a_command_back_exactly(word):
    line = command("printf", "%s", word)
    assert plain(line) == line
    assert "\n" not in line
    assert subprocess.run(["bash", "-c", line], capture_output=True, check=True).stdout == word.encode()
