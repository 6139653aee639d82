import random

import numpy as np
import pytest

import ninand_sym as ns
from ninand_sym.trees.labelling import deal_of
from ninand_sym.verification.codes import codes_of
from ninand_sym.verification.degrees import census_of, first_stray
from tests import oracles


def kernel_codes(n):
    return [c for shape in ns.Trees(n).shapes() for c in codes_of(deal_of(str(shape))).tolist()]


@pytest.mark.parametrize("n", range(1, 8))
def test_the_kernel_gives_the_codes_of_plain_iteration_in_order(n):
    assert kernel_codes(n) == [ns.Pci.of(tree).code for tree in ns.Trees(n)]


@pytest.mark.parametrize("n", range(1, 7))
def test_the_codes_are_the_graphs_with_no_induced_path_on_four_nodes(n):
    assert sorted(kernel_codes(n)) == sorted(oracles.codes_without_induced_path(n))


@pytest.mark.parametrize("n", [8, 9, 10, 11])
def test_sampled_codes_of_larger_trees_and_their_groups(n):
    family, chance = ns.Trees(n), random.Random(n)
    last = family.count_shapes() - 1
    for i in [0, last, *chance.sample(range(last), 40)]:
        pattern = str(family.unrank_shape(i))
        codes = codes_of(deal_of(pattern))
        for j in [0, len(codes) - 1, *chance.choices(range(len(codes)), k=5)]:
            assert codes[j] == oracles.code(oracles.plain(family.unrank(i, j)), family.causes)
            graph = ns.Pci.from_code(family.causes, codes[j]).to_networkx()
            assert census_of(pattern) == sum(16**degree for _, degree in graph.degree)


def test_a_stray_is_any_code_with_other_degrees():
    pattern = "rif(udm(rif(*,*),*),udm(*,*))"
    codes, census = np.tile(codes_of(deal_of(pattern)), 10), census_of(pattern)
    for code in range(1 << 10):
        codes[code % 300] = code
        graph = ns.Pci.from_code(oracles.names(5), code).to_networkx()
        fits = sorted(degree for _, degree in graph.degree) == [1, 1, 1, 1, 2]
        assert first_stray(codes, 5, census, range(1 << 10)) == (None if fits else code % 300)
        codes[code % 300] = codes[code % 300 - 1]


@pytest.mark.parametrize(
    ("span", "stray"), [(range(1, 5), None), (range(2, 5), 0), (range(1, 4), 2), (range(2), 1)]
)
def test_a_stray_is_any_code_outside_its_batch(span, stray):
    assert (
        first_stray(np.array([1, 2, 4], np.uint64), 3, census_of("rif(udm(*,*),*)"), span) == stray
    )
