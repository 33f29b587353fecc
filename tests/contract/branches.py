"""A skill that edits itself at random, the way authors do."""

VERBS = ["Check", "Report", "Archive", "Sign", "Sort", "Never delete", "Never rename", "Always quote"]
ADJECTIVES = ["stale", "nightly", "remote", "signed", "draft", "weekly", "shared", "hidden", "tagged", "foreign"]
NOUNS = ["ledger", "invoice", "bundle", "ticket", "schema", "banner", "cursor", "quota", "manifest", "receipt"]
TITLES = ["Billing", "Packaging", "Support", "Storage", "Routing", "Auditing", "Printing", "Mailing", "Rules"]


class Skill:
    def __init__(self, random):
        self.random = random
        self.sections = [[title, [self.rule() for _ in range(4)]] for title in random.sample(TITLES, 3)]

    def rule(self):
        choice = self.random.choice
        return [choice(VERBS), "the", choice(ADJECTIVES), choice(NOUNS), "of the", choice(ADJECTIVES), choice(NOUNS)]

    def text(self):
        bodies = (
            f"## {title}\n\n" + "".join(f"- {' '.join(rule)}.\n" for rule in rules) for title, rules in self.sections
        )
        return "---\nname: office\ndescription: Use for office work.\n---\n\n" + "\n".join(bodies)

    def edit(self):
        random = self.random
        section = random.choice(self.sections)
        rules = section[1]
        action = random.choice(["rename", "add", "remove", "move", "reword", "reword", "reword", "narrow"])
        if action == "rename":
            section[0] = random.choice(
                [title for title in TITLES if title not in [other for other, _ in self.sections]]
            )
        elif action == "add" or len(rules) < 2:
            rules.insert(random.randrange(len(rules) + 1), self.rule())
        elif action == "remove":
            rules.pop(random.randrange(len(rules)))
        elif action == "move":
            random.choice(self.sections)[1].append(rules.pop(0))
        elif action == "narrow":
            random.choice(rules).append(f"if the {random.choice(NOUNS)} is late")
        else:
            at = random.choice([2, 3, 5, 6])
            rules[0][at] = random.choice(ADJECTIVES if at in (2, 5) else NOUNS)
