"""Small edits of the kinds that people make when they tidy a skill. The labels are model-labelled."""

import pytest

from skillzip_git.contract.gate import STRICT_KINDS, audit, judge
from skillzip_git.contract.memory import Version
from skillzip_git.contract.restoring.recovery import restore

PYTHON = "```python\nif confirmed:\n    back_up(old)\n    drop(old)\n```"
EVERYDAY = [
    ("- Yönetici onay verirse sürümü yayınlayın.", "- Sürümü yayınlayın.", ["dropped"]),
    ("If the probe fails, roll back. Otherwise, promote the build.", "If the probe fails, roll back. Promote the build.", ["dropped"]),
    ("If the probe fails, roll back. Otherwise, promote the build.", "If the probe fails, roll back. If not, promote the build.", []),
    ("- Strip secrets (tokens, keys and passwords).", "- Strip secrets (tokens and keys).", ["dropped"]),
    ("- Strip secrets (e.g. tokens, keys and passwords).", "- Strip secrets (e.g. tokens and keys).", []),
    ("- 最多重试 3 次。", "- 至少重试 3 次。", ["reversed"]),
    ("- 最多重试 3 次。", "- 至多重试 3 次。", []),
    ("- 公開の前にタグを付ける。", "- 公開の後にタグを付ける。", ["reversed"]),
    ("- Sürümden önce yedeği alın.", "- Sürümden sonra yedeği alın.", ["reversed"]),
    ("- The author sends the patch to the owner.", "- The owner sends the patch to the author.", ["reversed"]),
    ("You must not:\n\n- reuse a tag", "You should not:\n\n- reuse a tag", ["weakened"]),
    ("You must:\n\n- sign the tag", "You should:\n\n- sign the tag", ["weakened"]),
    ("You should:\n\n- sign the tag", "You must:\n\n- sign the tag", []),
    ("- Every release needs two reviewers.", "- Ideally, every release has two reviewers.", ["weakened"]),
    ("- Every release needs two reviewers.", "- Every release must have two reviewers.", []),
    ("Run `make check`.", "Run:\n\n```sh\nmake check\n```", []),
    ("Run `make check --all` before you tag.", "Before you tag, run:\n\n```sh\n$ make check --all\n```", []),
    ("Run `make check --all`.", "Run:\n\n```sh\nmake check\n```", ["dropped"]),
    ("Run:\n\n```sh\nmake check\n```", "Run `make check`.", []),
    ("Run:\n\n```sh\nmake check --all\n```", "Run `make check --all`.", []),
    ("## Don't\n\n- Reuse a tag.", "## Don't\n\n- Don't reuse a tag.", []),
    ("## Don't\n\n- Never reuse a tag.", "## Don't\n\n- Reuse a tag.", []),
    ("## Don't\n\n- Never reuse a tag.", "## Don't\n\n- Always reuse a tag.", ["reversed"]),
    ("First compare the notes with the log, then fix the dates.", "1. Compare the notes with the log.\n2. Fix the dates.", []),
    ("- Reject any change without a ticket.", "- Reject any change that has no ticket.", []),
    ("- Merge the change without a ticket.", "- Do not merge the change with a ticket.", ["reversed"]),
    ("- Apologise once.", "- Apologise once; more of them would ring false.", []),
    ("- Always run the tests.", "- Never run the migrations.", ["reversed"]),
    ("- Sign every commit.", "- Never commit binaries.", ["removed"]),
    ("- Sign every commit.", "- Commit often.", ["removed"]),
    ("- Encrypt every backup.", "- Never backup logs.", ["reversed"]),
    ("- Run the scan before you upload.", "- Do not run the scan until you upload.", ["reversed"]),
    ("- Wait for the scan before you upload.", "- Do not upload until the scan is done.", []),
    ("- Keep each summary under 72 characters.", "- Never let a summary exceed 72 characters.", []),
    ("| Action | Allowed |\n|-|-|\n| Force push | No |", "| Action | Allowed |\n|-|-|\n| Force push | Yes |", ["reversed"]),
    ("| Action | A | B |\n|-|-|-|\n| Tag | ❌ | ✅ |", "| Action | A | B |\n|-|-|-|\n| Tag | ✅ | ❌ |", ["reversed"]),
    ("- Run teh tests befor you push.", "- Run the tests before you push.", []),
    ("### Windows\n\n- Use backslashes.", "### Linux\n\n- Use backslashes.", ["rescoped"]),
    ("### Windows\n\n- Use backslashes.", "### Windows and Linux\n\n- Use backslashes.", []),
    ("### Windows\n\n- Use backslashes.", "### Examples\n\n- Use backslashes.", ["rescoped"]),
    ("### GitHub\n\n- Tag it on GitHub.\n- Watch GitHub.", "### GitLab\n\n- Tag it on GitLab.\n- Watch GitLab.", []),
    ("- Sign the tag.", "<<<<<<< HEAD\n- Sign the tag.\n=======\n- Pin the base.\n>>>>>>> topic", ["broken"]),
    ("<<<<<<< HEAD\nSign the tag.\n=======\nPin the base.\n>>>>>>> topic", "Sign the tag.\n\nPin the base.", []),
    ("- Sign the tag.", "- Sign the tag.\n\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```", []),
    ("- Call `upload(path, retries, region)` once.", "- Call `upload(path, retries)` once.", ["dropped"]),
    ("- Get written approval from the owner before you touch the mirror.", "- Let the owner know before you touch the mirror.", ["dropped"]),
    ("- Get approval from the owner before you touch the mirror.", "- Have the owner confirm before you touch the mirror.", []),
    ("- Only the owner may delete a release.", "- Any member may delete a release.", ["weakened"]),
    ("- Nobody may approve their own release.", "- Owners may approve their own release.", ["reversed"]),
    ("- Quote the log, not the ticket.", "- Quote the log and the ticket.", ["reversed"]),
    ("- Quote the log, not the ticket.", "- Quote the ticket, not the log.", ["reversed"]),
    ("- Use tags, not branches.", "- Use tags rather than branches.", []),
    ("- Keep the archive for at least 9 days.", "- Keep the archive for no more than 9 days.", ["reversed"]),
    ("- Ask the owner about orders above $50.", "- Ask the owner about orders under $50.", ["reversed"]),
    ("- Send at most 9 mails per hour to each list.", "- Never send more than 9 mails per hour to any list.", []),
    ("On Mondays, tag the build. On Fridays, freeze the branch.", "On Fridays, tag the build. On Mondays, freeze the branch.", ["rescoped"] * 2),
    ("- Retry 2 times on Mondays.\n- Wait 5 minutes on Fridays.", "- Retry 5 times on Mondays.\n- Wait 2 minutes on Fridays.", []),
    ("- Skip builds that lack a tag.", "- Fetch builds that lack a tag.", ["reversed"]),
    ("- Skip builds that lack a tag.", "- Ignore builds that lack a tag.", []),
    ("- You must sign the tag.", "- It helps to sign the tag.", ["weakened"]),
    ("- Upload to the mirror before the store.", "- Upload to the store, then the mirror.", ["reordered"]),
    ("- Do not publish the notes until the owner has read them.", "- Publish the notes only after the owner has read them.", []),
    ("- Give up after five attempts.", "- Stop after five attempts.", []),
    ("1. Build it.\n2. Test it.\n\nIf step 2 fails, redo step 1.", "1. Pull.\n2. Build it.\n3. Test it.\n\nIf step 3 fails, redo step 2.", []),
    ("### Before you start\n\nLock the branch.", "### Prerequisites\n\nLock the branch.", []),
    ("### Never\n\n- Reuse a tag.", "### Checklist\n\n- Reuse a tag.", ["reversed"]),
    ("Sign any of the following:\n\n- wheels\n- tags\n- images\n- notes", "Sign wheels, tags, images and notes.", []),
    ("Sign any of the following:\n\n- wheels\n- tags\n- images\n- notes", "Sign wheels, tags and notes.", ["removed"]),
    ("- Wheels\n  - Sign each one.\n- Images\n  - Scan each layer.", "### Wheels\n\n- Sign each one.\n\n### Images\n\n- Scan each layer.", []),
    ("- Do not restart the mirror or flush the cache.", "- Do not restart the mirror. Flush the cache.", ["reversed"]),
    ("- Do not restart the mirror or flush the cache.", "- Do not restart the mirror. Do not flush the cache.", []),
    ("- Keep code and notes in separate commits.", "- Keep code and notes in the same commit.", ["reversed"]),
    ("Drafts may be shared, but they must be labelled.", "Drafts may be shared.", ["dropped"]),
    ("- Turn off the alarms during the upgrade.", "- Turn off the alarms.", ["dropped"]),
    ("- Use the test key on staging.", "- Use the test key.", ["dropped"]),
    ('- Avoid slang (for example, "LGTM" or "WIP").', "- Avoid slang.", []),
    ("- In order to keep things short, try to limit notes to two lines.", "- Try to limit notes to two lines.", []),
    ("- Poll the mirror every 30 minutes.", "- Poll the mirror every hour.", []),
    ("- Never tag from a dirty working tree.", "- Never tag when the working tree is dirty.", []),
    ("- Do not merge the pull request yourself.", "- Never merge the PR yourself.", []),
    ("- Ignore generated files, except for lockfiles.", "- Ignore generated files. Lockfiles are the exception.", []),
    ("Return a report with these fields:\n\n- `tag`: the tag\n- `url`: the link", "Return a report with `tag` (the tag) and `url` (the link).", []),
    ("- Never tag on Friday, and keep at least 3 mirrors.", "- Tag on Friday, and always keep at least 3 mirrors.", ["reversed"]),
    ("- Never tag until the tests pass.", "- Tag only before the tests pass.", ["reversed"]),
    ("- Do not delete the dump until the copy is verified.", "- Delete the dump only when the copy is not verified.", ["reversed"]),
    ("- Run the tests before you merge.", "- Never merge until the tests fail.", ["reversed"]),
    ("- Never delete files, except logs.", "- Always delete files, with the exception of logs.", ["reversed"]),
    ("```sh\nrm -rf build\nmake all\n```", "Never run `rm -rf build`.\n\n```sh\nmake all\n```", ["reversed"]),
    ("```sh\nif ! test -f lock; then\n  exit 1\nfi\n```", "```sh\ntest -f lock && {\n  exit 1\n}\n```", ["dropped"]),
    ("### Before deleting data\n\nLock the branch.", "### Preferences\n\nLock the branch.", ["dropped"]),
    ("- Once the owner approves, apply the plan.", "- Apply the plan and show it to the owner.", ["dropped"]),
    ("- Keep 5 backups.", "- Keep backups daily.", ["dropped"]),
    ("- Delete the cache following each deploy.", "- Delete the cache.", ["dropped"]),
    ("- Use only approved libraries.", "- Use only vetted libraries.", []),
    ("- Use the linter on each module.\n- Run a formatter on the notes.", "- Run the linter on each module.\n- Use a formatter on the notes.", []),
    (PYTHON, PYTHON.replace("    drop", "drop"), ["rescoped"]),
    (PYTHON, PYTHON.replace("    ", "  "), []),
    (PYTHON, PYTHON.replace("    drop(old)", "    try:\n        drop(old)\n    finally:\n        close()"), []),
    ("```yaml\nsteps:\n  - run: make\n```", "```yaml\nsteps:\n- run: make\n```", []),
]  # fmt: skip


@pytest.mark.parametrize(("old", "new", "losses"), EVERYDAY)
def test_an_everyday_edit(old, new, losses):
    before, after = (Version(f"## Releases\n\n{text}\n") for text in (old, new))
    found = judge(before, after).blocking()
    assert [loss.kind for loss in found] == losses
    if "<<<" not in new:
        assert not judge(before, restore(before, after, found)).blocking()


def test_audit_cannot_prove_a_renamed_branch():
    text = "## {}\n\n- Never drop a table.\n".format
    assert audit(text("Reports"), text("Imports")).blocking(STRICT_KINDS)
    assert not audit(text("Rules"), text("Guidelines")).blocking(STRICT_KINDS)
