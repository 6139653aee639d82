"""What docs/methods/differences.md says of a direct gate beside a leak, by brute force."""

from fractions import Fraction
from itertools import product

import ninand_sym as ns


def direct_gates(tree):
    below = [gate for branch in tree.inputs for gate in direct_gates(branch)]
    return [tree, *below] if tree.gate == "udm" else below


def test_only_a_leak_that_shares_an_input_can_stop_a_direct_gate_from_undermining():
    family, seen = ns.Trees(4), set()
    trees = [next(iter(family.labellings(shape))) for shape in family.shapes()]
    for tree, values in product(trees, product([Fraction(1, 10), Fraction(9, 10)], repeat=4)):
        for leak, gate in product(tree.causes, direct_gates(tree)):
            model = ns.Model(tree, dict(zip(tree.causes, values, strict=True)), leak=leak)
            sets = [
                [c for c in each.causes if c != leak]
                for each in gate.inputs
                if each.causes != (leak,)
            ]
            if len(sets) < 2:
                continue
            shared = [each for each in gate.inputs if each.gate and leak in each.causes]
            lowered = all(
                model.probability(set(each.causes) - {leak}) < model.probability([])
                for each in shared
            )
            assert ns.interaction(model, sets) == ("undermine" if lowered else "neither")
            seen.add((leak in gate.causes, bool(shared), lowered))
    assert len(seen) == 4  # outside the gate, an input of its own, and inside an input both ways
