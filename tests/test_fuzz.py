import pytest

from tests.fuzzing import exercise


@pytest.mark.parametrize("batch", range(10))
def test_damaged_input_never_crashes_or_loses_a_requirement(batch):
    for seed in range(batch * 20, batch * 20 + 20):
        exercise(seed)
