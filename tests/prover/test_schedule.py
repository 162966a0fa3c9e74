"""A larger time limit gives an early attempt no more work."""

import pytest

from checker.prover import schedule
from checker.workers import clock


@pytest.fixture(autouse=True)
def stopped_clock(monkeypatch):
    monkeypatch.setattr(clock.time, "process_time", lambda: 0.0)


@pytest.mark.parametrize(
    ("limit", "given", "holds_back"), [(1, 0.25, False), (8, 2, False), (600, 2, True)]
)
def test_a_budget_is_a_fixed_amount_that_leaves_time_for_later_attempts(limit, given, holds_back):
    budget = schedule.Budget(seconds=2, share=0.25)
    with clock.limit(limit):
        assert budget.holds_back() == holds_back
        with budget.limit():
            assert clock.remaining() == given
        assert clock.remaining() == limit
