"""Look-alike repeats that must stay, each beside a plain one that goes. The labels are model-labelled."""

import pytest

from skillzip_git.contract.memory import Version
from skillzip_git.zip.oneshot import compress

LONG = "- Ask the owner of the mirror for a written approval.\n"
WIPE = "- Delete the working folder from the build machine.\n"
STEPS = (
    "1. Download the archive from the mirror that is nearest to the build machine.\n"
    "2. Verify the signature of the archive against the key of the release team.\n"
    "3. Extract the archive into an empty folder that no other job can read.\n"
)


def cases(first, second, intro="", end=""):
    return f"## Stores\n\n{intro}### Wheels\n\n{first}\n### Images\n\n{second}{end}"


def twice(lead, last):
    return "".join(f"## {title}\n\n{lead}{STEPS}4. {last}\n\n" for title in ("Install", "Upgrade"))


TRAPS = [
    cases(f"- Copy the wheels.\n{WIPE}", f"- Push the images.\n{WIPE}"),
    cases(LONG + "- Sign them.\n", LONG + "- Scan them.\n", intro="Most stores take an upload at once.\n\n"),
    cases(LONG + "- Sign them.\n", LONG + "- Scan them.\n", end="\nOther stores take an upload at once.\n"),
    f"## Rules\n\n{LONG}\n## Nightly\n\nNone of the rules above apply here.\n\n{LONG}",
    "## Rules\n\n- Use tar for archives.\n- Switch to zip.\n- Use tar for archives.\n",
    "".join(f"<details><summary>{name}</summary>\n\n{LONG}\n</details>\n\n" for name in ("Wheels", "Images")),
    "Pick one:\n\n- Keep the draft and notify the owner.\n- Keep the draft.\n",
    "## Options\n\n- Sign the tag.\n- Sign the tag and push the branch.\n",
    twice("Choose one of the following:\n\n", "Start the service."),
    twice("", "Redo the last two steps for each region."),
    "- Tell the owner to close the ticket and restart the job.\n- Restart the job.\n",
    "- Use a new folder.\n- Use the new folder.\n",
    "## Rules\n\n- Never edit the lock file.\n\n## Subagent instructions\n\n- Read the diff.\n- Never edit the lock file.\n",
    "## Rules\n\n- Read the log.\n\n## What you can do without asking\n\n- Read the log.\n- List the tags.\n",
    "- Quote every path.\n\n## Shell\n\n- Quote every path.\n- Use strict mode.\n\nThe first rule matters most.\n",
    "- Never skip the scan.\n\n## Hotfixes\n\n- Never skip the scan.\n- The only exception is a revert.\n",
    'Return a JSON object with the fields `tag` and `url`.\n\nExample:\n\n```json\n{"tag": "...", "url": "..."}\n```\n\nKeep the order shown above.\n',
    cases("- Build the wheel.\n- Post the status to the release channel.\n", "- Push the image.\n- Post the status to the release channel.\n"),
    "## Deploy\n\n- Check the probe.\n- Switch the traffic.\n- Check the probe.\n",
    "- Do not leave the folder.\n- Do not leave the folder in a broken state.\n",
    "- Let the owner review the diff, merge the branch and delete the fork.\n- Delete the fork.\n",
    "- Build, test and update the docs.\n- Build the docs.\n",
    "- Change the directory before the build.\n- Edit the folder before the build.\n",
    "## Files\n\n" + "".join(f"### {name}\n\n- Use tabs in {name}.\n- Never commit the file to the shared repository.\n\n" for name in ("a.yaml", "b.env")),
    "- Ask before deleting files.\n\n## Unattended runs\n\n- Work silently.\n\n### Home\n\n- Ask before deleting files.\n- Skip dotfiles.\n",
    "- Run a test.\n- Run the tests.\n",
    "- Only read the config file.\n- Read the only config file.\n",
    "- Use the test key.\n\n## Demo\n\n- Ask for a key, or\n- Use the test key.\n",
    "- Use the test key.\n\n## Demo\n\n- Use the test key.\n- Or ask for a key.\n",
    "- Never share the key.\n\n## Support\n\nBe polite. Never share the key. No exceptions.\n",
    "- Never share the key.\n\n## Support\n\nNever share the key. Not even with staff.\n",
    "".join(f"- If the probe of the primary mirror still fails, {verb} the node.\n" for verb in ("restart", "replace")),
    "- Write the results.\n- Write the results in JSON.\n",
    "- Never move, copy and delete the fixtures.\n- Never delete the fixtures.\n",
    "- Do not skip the scan because it is slow.\n- Do not skip the scan.\n",
]  # fmt: skip
PLAIN = [
    "- Never commit API keys.\n- API keys must never be committed.\n",
    "- Encrypt backups.\n- Backups have to be encrypted.\n",
    "- Escape user input.\n- ⚠️ Escape user input!\n",
    "- Escape user input.\n- It is important to escape user input.\n",
    "- Never log tokens.\n- Never log tokens in debug mode.\n",
    "- Never put tokens in the report.\n- For drafts, never put tokens in the report.\n",
    "- Never move, copy or delete the fixtures.\n- Never copy the fixtures.\n",
    "- Lint the code, run the tests, and build the docs.\n- Run the tests.\n",
    "- Never use `eval`, because it runs any code.\n- Never use `eval`.\n",
    cases(LONG + "- Sign them.\n", LONG + "- Scan them.\n"),
    twice("", "Start the service."),
    "## Rules\n\n- Avoid global state.\n- Avoid global state.\n",
    "## Rules\n\n- Never edit `a.txt`.\n- Never edit `b.txt`.\n- Never edit `a.txt`.\n",
    "".join(
        f"- {order} when the nightly upload to the mirror fails.\n" for order in ("Keep the log", "Page the owner")
    ),
]


@pytest.mark.parametrize("text", TRAPS)
def test_a_trap_is_left_alone(text):
    assert compress(Version(text)).version.text == text


@pytest.mark.parametrize("text", PLAIN)
def test_its_plain_twin_is_shortened(text):
    assert len(compress(Version(text)).version.text) < len(text)
