from itertools import product

import pytest

import ninand_sym as ns
from ninand_sym.lookup.support import _by_recurrence
from tests.learning.tables import table


@pytest.mark.parametrize(
    ("model", "prior"), [("noisy", "uniform"), ("noisy", "generic"), ("linear", "sufficiency")]
)
@pytest.mark.parametrize("n", [3, 4])
def test_each_row_is_that_of_its_own_table(model, prior, n):
    tables = [table(b, n, a, n) for b, a in product(range(n + 1), repeat=2)]
    expected = ns.learn(tables, model, prior=prior)
    rows = list(ns.lookup_table("support", n, model=model, prior=prior))
    assert rows == [pytest.approx(row, abs=1e-13) for row in expected]


def test_the_recurrence_keeps_its_digits_past_the_largest_float():
    figures = list(_by_recurrence(1000))
    for b, a in product((0, 1, 333, 999, 1000), repeat=2):
        expected = next(iter(ns.learn(table(b, 1000, a, 1000))))
        assert figures[b][:, a].tolist() == pytest.approx(expected[-4:], rel=1e-11)


def test_bad_input():
    with pytest.raises(ns.InputError, match="at most 1000"):
        ns.lookup_table("support", 1001)
    with pytest.raises(ns.InputError, match="only for the support table"):
        ns.lookup_table("trees", 3, prior="ns")
