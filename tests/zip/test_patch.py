import difflib

import pytest

from skillzip_git.errors import InputError
from skillzip_git.zip.patch import apply_patch

TEXT = "## Rules\n\n- Sign it.\n\n### Nightly\n\n- Skip it.\n\n## Output\n\nReturn JSON.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("patch", "expected"),
    [
        ("- Tag it.\n", TEXT + "\n- Tag it.\n"),
        ("\ufeff## rules\r\n\r\n- Tag it.\r\n", TEXT.replace("Sign it.\n", "Sign it.\n- Tag it.\n")),
        ("## Lessons\n\n- Tag it.", TEXT + "\n## Lessons\n\n- Tag it.\n"),
        ("  \n", TEXT),
    ],
)
def test_a_fragment_joins_the_section_that_it_names(patch, expected, newline):
    assert apply_patch(TEXT.replace("\n", newline), patch) == expected.replace("\n", newline)


@pytest.mark.parametrize("context", [0, 3])
@pytest.mark.parametrize(
    "new", [TEXT.replace("Skip", "Run"), "Intro.\n\n" + TEXT, TEXT + "More.\n", TEXT.replace("- Sign it.\n", "")]
)
def test_a_unified_diff_gives_the_new_text(new, context):
    diff = "".join(difflib.unified_diff(TEXT.splitlines(True), new.splitlines(True), "a", "b", n=context))
    assert apply_patch(TEXT, diff) == new


@pytest.mark.parametrize("words", [["diff", "HEAD^"], ["show"], ["format-patch", "--stdout", "HEAD^"]])
@pytest.mark.parametrize("old", [TEXT, TEXT.rstrip()])
@pytest.mark.parametrize("new", [TEXT + "More.\n", TEXT + "More.", "Intro.\n\n" + TEXT.rstrip()])
def test_a_patch_as_git_prints_it(unborn, words, old, new):
    for text in old, new:
        unborn.write(text)
        unborn.commit()
    assert apply_patch(old, unborn.git(*words)) == new


def test_spaces_at_the_ends_of_lines_do_not_stop_a_hunk():
    patch = "@@ -5,3 +5,3 @@  \n ### Nightly  \n   \n-- Skip it.  \n+- Run it.\n  \n  \n"
    assert apply_patch(TEXT, patch) == TEXT.replace("Skip", "Run")


def test_a_fragment_may_show_a_diff():
    fragment = "Send this:\n\n```diff\n--- a\n+++ b\n@@ -1 +1 @@\n-x\n+y\n```\n"
    assert apply_patch(TEXT, fragment) == f"{TEXT}\n{fragment}"


@pytest.mark.parametrize(
    ("text", "patch", "added"),
    [
        ("*   Sign it.\n", "- Tag it.\n- Push it.", "*   Tag it.\n*   Push it.\n"),
        ("*   Sign it.\n", "- Tag it:\n  - twice", "* Tag it:\n  - twice\n"),
        ("* Sign it:\n  - twice\n", "- Tag it.", "* Tag it.\n"),
        ("1. Sign it.\n", "- Tag it.", "- Tag it.\n"),
        ("* Sign it.\n", "1. Tag it.", "1. Tag it.\n"),
    ],
)
def test_added_bullets_follow_the_list(text, patch, added):
    assert apply_patch(text, patch) == text + added


def test_a_hunk_with_wrong_line_numbers_is_found_by_its_text():
    assert apply_patch(TEXT, "@@ -40,1 +40,1 @@\n-- Skip it.\n+- Run it.\n") == TEXT.replace("Skip", "Run")


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ("@@ -1,1 +1,1 @@\n-absent\n+x\n", "does not fit"),
        ("--- a\n+++ a\n@@ -1 +1 @@\n-## Rules\n+x\n--- b\n+++ b\n@@ -1 +1 @@\n-y\n+z\n", "more than one file"),
        ("--- a\n+++ b\n@@\n+- Tag it.\n", "no `@@` line with line numbers"),
        ("@@ ... @@\n+- Tag it.\n", "no `@@` line with line numbers"),
        ("@@ -40,1 +40,1 @@\n-\n+x\n", "does not fit"),
        ("---\nname: x\n---\n", "front matter"),
    ],
)
def test_a_bad_patch_names_its_cause(patch, cause):
    with pytest.raises(InputError, match=cause):
        apply_patch(TEXT, patch)


@pytest.mark.parametrize(
    ("text", "fragment", "result"),
    [
        ("## Rules\n\n- A.\n\n**Never:**\n\n- B.\n", "## Rules\n\n- New.\n", "## Rules\n\n- A.\n- New.\n\n**Never:**\n\n- B.\n"),
        ("- A.\n\nIf it fails:\n\n- B.\n", "- New.\n", "- A.\n- New.\n\nIf it fails:\n\n- B.\n"),
        ("## Rules\nNever:\n- B.\n", "- New.\n", "## Rules\n\n- New.\n\nNever:\n- B.\n"),
        ("- A.\n\nIf it fails:\n\n- B.\n", "**Optional**\n\n- New.\n", "- A.\n\nIf it fails:\n\n- B.\n\n**Optional**\n\n- New.\n"),
        ("## Rules\n\n- A.\n\n## Don't\n\n- B.\n", "Never:\n\n- C.\n\n## Rules\n\n- New.\n", "## Rules\n\n- A.\n- New.\n\nNever:\n\n- C.\n\n## Don't\n\n- B.\n"),
        ("# Anti-patterns\n\n- B.\n", "- New.\n", "# Anti-patterns\n\n- B.\n\n# Rules\n\n- New.\n"),
        ("## S\n\nBefore you tag:\n\n1. A.\n", "## S\n\n2. New.\n", "## S\n\nBefore you tag:\n\n1. A.\n2. New.\n"),
        ("- A.\n\nIf it fails, stop.\n", "- New.\n", "- A.\n- New.\n\nIf it fails, stop.\n"),
        ("If it fails:\n\n- B.\n", "- New.\n", "- New.\n\nIf it fails:\n\n- B.\n"),
        ("## Rules\n\n- A.\n\n## Don't\n\n- B.\n", "- New.\n", "## Rules\n\n- A.\n- New.\n\n## Don't\n\n- B.\n"),
        ("# T\n\n## Don't\n\n- B.\n", "- New.\n", "# T\n\n## Don't\n\n- B.\n\n## Rules\n\n- New.\n"),
        ("## L\n\n### S\n\n- A.\n\n### C\n\n- B.\n", "## L\n\n### S\n\n- New.\n", "## L\n\n### S\n\n- A.\n- New.\n\n### C\n\n- B.\n"),
        ("# T\n\n## Rules\n\n- A.\n", "# T\n\n## X\n\n- B.\n\n## Rules\n\n- New.\n", "# T\n\n## Rules\n\n- A.\n- New.\n\n## X\n\n- B.\n"),
    ],
)  # fmt: skip
def test_a_fragment_keeps_its_own_scope(text, fragment, result):
    assert apply_patch(text, fragment) == result


def test_a_diff_that_creates_another_file_is_refused():
    with pytest.raises(InputError, match="creates another file"):
        apply_patch(TEXT, "--- /dev/null\n+++ b/notes.md\n@@ -0,0 +1 @@\n+- New.\n")
