from collections import Counter

import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.trees.sampling import random_below, tree_of_ticket


def chi_square(seen, expected):
    return sum((seen[key] - mean) ** 2 / mean for key, mean in expected.items())


@pytest.mark.parametrize("n", range(1, 7))
def test_each_tree_has_exactly_one_ticket(n):
    family = ns.Trees(n)
    drawn = Counter(tree_of_ticket(family.causes, ticket) for ticket in range(family.count()))
    assert drawn == Counter(family)


def test_draws_are_uniform():
    family, rng = ns.Trees(4), np.random.default_rng(0)
    seen = Counter(family.sample(rng=rng) for _ in range(5200))
    assert chi_square(seen, dict.fromkeys(family, 100)) < 88  # the 0.999 quantile, 51 degrees


def test_tickets_past_64_bits_are_uniform_at_both_ends():
    limit, rng = 5 << 100, np.random.default_rng(0)
    tickets = [random_below(limit, rng) for _ in range(4000)]
    seen = Counter((ticket >> 100, ticket % 2) for ticket in tickets)
    assert max(tickets) < limit
    assert chi_square(seen, {(high, low): 400 for high in range(5) for low in range(2)}) < 28


def test_gates_at_100_causes_follow_the_counts():
    family, rng, draws = ns.Trees(100), np.random.default_rng(0), 400
    shares = {gates: count / family.count() for gates, count in family.count_by_gates().items()}
    mean = sum(gates * share for gates, share in shares.items())
    variance = sum((gates - mean) ** 2 * share for gates, share in shares.items())
    seen = np.mean([family.sample(rng=rng).shape.gates for _ in range(draws)])
    assert abs(seen - mean) < 3.3 * (variance / draws) ** 0.5


@pytest.mark.parametrize("n", [17, 1000])
def test_a_seed_repeats(n):
    family = ns.Trees(n)
    assert (
        family.sample(rng=1) == family.sample(rng=np.random.default_rng(1)) != family.sample(rng=2)
    )
    assert family.sample() in family
