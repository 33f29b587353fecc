"""Random skills that are full of every kind of repetition, and of text that must not be touched."""

ACTIONS = [
    "sign the release tag with the key of the team",
    "write the checksum of every archive to the manifest",
    "check the licence of each new dependency",
    "keep the build logs for the auditors",
    "upload the symbols to the crash server",
]
FORMS = [
    "{Action}.",
    "Always {action}.",
    "**Note:** {action}.",
    "Make sure to {action}!",
    "Never {action}.",
    "{Action}. It matters.",
    "If the build is slow, {action}.",
    "For {case} builds, {action} and wait at most {n} minutes.",
]
STEPS = [
    f"{verb} the archive that the nightly job left on the shared mirror."
    for verb in ("Download", "Verify", "Extract", "Scan", "Publish")
]
FROZEN = [
    "```sh\nmake dist\nmake dist\n```",
    "| a | b |\n| - | - |\n| Sign the tag. | Sign the tag. |",
    "> Sign the tag.\n> Sign the tag.",
    "<!-- keep this -->",
    "Status: !`git status`",
    "Build $ARGUMENTS now.",
    "<!-- X_START -->\nSign the release tag with the key of the team.\n<!-- X_END -->",
]
TITLES = ["Rules", "Lessons learned", "Linux", "Windows", "Packaging", "Don't", "Example", "Workflow"]


def random_skill(rng):
    def rule():
        action = rng.choice(ACTIONS)
        return rng.choice(FORMS).format(
            action=action, Action=action.capitalize(), case=rng.choice(["debug", "beta", "final"]), n=rng.randint(2, 9)
        )

    def body():
        kind = rng.random()
        if kind < 0.05:
            return "\n".join(
                f"- If the nightly upload to the mirror fails, {action}." for action in rng.sample(ACTIONS, 2)
            )
        if kind < 0.1:
            return "\n".join(
                f"- For {case} builds, {ACTIONS[0]} and wait {n} days."
                for n, case in enumerate(["debug", "beta", "final"], 2)
            )
        if kind < 0.5:
            marker = rng.choice("-*")
            return "\n".join(f"{marker} {rule()}" for _ in range(rng.randint(1, 5)))
        if kind < 0.7:
            first = rng.randint(0, 2)
            return "\n".join(
                f"{number}. {step}" for number, step in enumerate(STEPS[first : first + rng.randint(3, 4)], 1)
            )
        return " ".join(rule() for _ in range(rng.randint(1, 3))) if kind < 0.85 else rng.choice(FROZEN)

    parts = ["---\nname: build\ndescription: Use when building.\n---"]
    for _ in range(rng.randint(1, 6)):
        parts += [f"## {rng.choice(TITLES)}", *(body() for _ in range(rng.randint(0, 2)))]
        shared = f"- {rule()}"
        for title in rng.sample(TITLES[2:5], rng.choice([0, 0, 2, 3])):
            parts += [f"### {title}", shared, body()]
    return ("\n\n".join(parts) + "\n").replace("\n", rng.choice(["\n", "\r\n"]))
