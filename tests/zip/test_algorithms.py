"""The tree, mining and packing algorithms, against brute force on small seeded cases."""

import random
from itertools import combinations, count, pairwise

import pytest

from skillzip_git.zip.packing import Option, pack
from skillzip_git.zip.reuse.placement import Node, place
from skillzip_git.zip.reuse.repair import repeated_runs


def subsets(items):
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def tree(rng, names, depth):
    if depth == 0 or rng.random() < 0.3:
        state = rng.random()
        return Node(next(names), state < 0.75, 0.75 <= state < 0.9)
    return Node(next(names), False, False, tuple(tree(rng, names, depth - 1) for _ in range(rng.randint(2, 3))))


def nodes(node):
    return [node, *(each for child in node.children for each in nodes(child))]


def bound(node):
    """The leaves that a rule stated at the node would bind."""
    return {
        leaf.name
        for child in node.children or [node]
        if not child.excepts
        for leaf in nodes(child)
        if not leaf.children
    }


@pytest.mark.parametrize("seed", range(60))
def test_placement_is_the_cheapest_that_binds_exactly_the_same_leaves(seed):
    rng = random.Random(seed)
    root, rule, exception, scope = tree(rng, count(), 2), rng.randint(1, 12), rng.randint(1, 8), rng.randint(0, 6)
    required = {node.name for node in nodes(root) if node.states}

    def cost(placed):
        return sum(
            rule + (scope + exception * sum(child.excepts for child in node.children) if node.children else 0)
            for node in placed
        )

    feasible = [
        placed
        for placed in subsets([node for node in nodes(root) if bound(node) <= required])
        if set().union(*map(bound, placed)) == required
    ]
    found, placed = place(root, rule, exception, scope)
    assert set().union(*map(bound, placed)) == required
    assert found == cost(placed) == min(map(cost, feasible))


def test_packing_never_overlaps_and_is_close_to_the_best():
    total = best_total = 0
    for seed in range(150):
        rng = random.Random(seed)
        options = [Option(rng.randint(1, 20), frozenset(rng.sample(range(10), rng.randint(1, 3)))) for _ in range(7)]

        def is_disjoint(chosen):
            return all(first.claims.isdisjoint(second.claims) for first, second in combinations(chosen, 2))

        chosen = [options[at] for at in pack(options)]
        gain, best = (
            sum(option.gain for option in chosen),
            max(sum(option.gain for option in each) for each in subsets(options) if is_disjoint(each)),
        )
        assert is_disjoint(chosen)
        assert gain >= 0.75 * best
        total, best_total = total + gain, best_total + best
    assert total >= 0.99 * best_total


def test_exchange_corrects_a_greedy_choice():
    assert pack([Option(5, frozenset("b")), Option(8, frozenset("ab")), Option(3, frozenset("c"))]) == [1, 2]


@pytest.mark.parametrize("seed", range(40))
def test_mined_runs_are_equal_and_apart_and_found_whenever_a_pair_repeats(seed):
    rng = random.Random(seed)
    sequences = [rng.choices("abcde", k=rng.randint(0, 7)) for _ in range(3)]
    found = list(repeated_runs(sequences))
    for runs in found:
        assert len({tuple(sequences[run.sequence][run.start : run.end]) for run in runs}) == 1
        assert len(runs) > 1
        assert all(first.sequence != second.sequence or first.end <= second.start for first, second in pairwise(runs))
    pairs = [(row, at, pair) for row, sequence in enumerate(sequences) for at, pair in enumerate(pairwise(sequence))]
    assert bool(found) == any(a[2] == b[2] and (a[0] != b[0] or b[1] - a[1] > 1) for a, b in combinations(pairs, 2))
