"""Compression of ten times the rules."""

import random
from itertools import product

from benchmarks.bench import SKILL, Bench, Comparison, Process

MODALS = ["Always", "Never", "You should"]
VERBS = "archive audit compress copy delete encrypt export index merge publish rename review sign upload"
KINDS = "billing cached customer daily draft expired internal legacy nightly pending shared staging"
THINGS = "backup bundle certificate dataset image invoice ledger manifest report schema snapshot ticket"
PLACES = "bucket cluster dashboard gateway mirror portal queue registry sandbox tracker vault wiki"
ACTIONS = list(product(*map(str.split, (VERBS, KINDS, THINGS, PLACES))))


def skill_with(count: int) -> str:
    """Rules in sections of 50. Two in each section repeat an earlier one."""
    chance = random.Random(0)
    lines = ["---", "name: sample", "description: Use when timing compression.", "---"]
    for number, (verb, kind, thing, place) in enumerate(chance.sample(ACTIONS, count)):
        if number % 50 == 0:
            lines += ["", f"## Service {number // 50}", ""]
        repeat = number % 50 in (19, 39)
        lines.append(lines[-10] if repeat else f"- {chance.choice(MODALS)} {verb} the {kind} {thing} in the {place}.")
    return "\n".join(lines) + "\n"


def compress(bench: Bench, count: int) -> Process:
    text = skill_with(count)
    folder = bench.repository({SKILL: text})
    return Process(["skillzip-git", "compress", SKILL], folder, prepare=lambda: bench.stage(folder, text))


def cases(bench: Bench):
    yield Comparison("`compress`, 20,000 rules", compress(bench, 20_000), "2,000 rules", compress(bench, 2_000), 12)
