"""The benchmark of evolution rounds measures what it says."""

from benchmarks import rounds
from skillzip_git import audit


def test_an_earlier_start_is_shorter_and_loses_nothing():
    first, edits = rounds.synthetic(0)
    plain, late, early = (rounds.evolve(first, edits, start, hook_only=True) for start in (None, 8, 1))
    assert len(first) < len(early) < len(late) < len(plain)
    assert audit(plain, early)
    assert rounds.evolve(*rounds.synthetic(0), None) == plain


def test_a_commit_is_carried_over_to_the_compressed_text():
    assert rounds.merged("a\nrepeat\nb\nc\n", "a\nrepeat\nb\nc\nd\n", "a\nb\nc\n") == "a\nb\nc\nd\n"
