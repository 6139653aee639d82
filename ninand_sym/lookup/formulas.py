"""Every entry of every tree's CPT. The trees of a shape share their formulas, up to names."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from ninand_sym.arrays import Bytes
from ninand_sym.errors import option, whole_number
from ninand_sym.family import Trees
from ninand_sym.files.write.columns import Batch, Column, arrow_array, text_array
from ninand_sym.files.write.table import Table, check_rows
from ninand_sym.lookup.trees import COLUMNS, MAX_ROWS, tree_batch
from ninand_sym.model.variables import MAX_STATES, Variable
from ninand_sym.symbolic.formulas import check_formula_table
from ninand_sym.symbolic.parameters import Parameters, parameters_of
from ninand_sym.symbolic.symbols import latex_formula
from ninand_sym.symbolic.texts import text_writer
from ninand_sym.trees.labelling import deal_of
from ninand_sym.trees.tabulation import label_rows
from ninand_sym.trees.tree import Tree

_BATCH_ROWS = 1 << 17


def formulas_table(n: int, expand: bool, states: int, levels: int) -> Table:
    """A row for each tree of n causes in rank order, row of its CPT, and level above 0."""
    family = Trees(n)
    states = whole_number(states, option("states"), 2, MAX_STATES)
    levels = whole_number(levels, option("levels"), 2, MAX_STATES)
    check_rows(rows := family.count() * states**family.n * (levels - 1), MAX_ROWS)
    structure = _parameters(family.unrank(0, 0), states, levels).structure
    check_formula_table(structure, expand, levels, f"give fewer {option('states', 'states')}")
    columns = (
        *(column for column in COLUMNS if column.name != "gates"),
        *(Column(name, "integer") for name in family.causes),
        *[Column("at_least", "integer")] * (levels > 2),
        Column("formula", "text", latex=latex_formula),
    )
    row_bytes = 16 * n + expand * n * round(1.5**n)
    return Table(
        "formulas", columns, rows, lambda: _batches(family, expand, states, levels), row_bytes
    )


def _parameters(tree: Tree, states: int, levels: int) -> Parameters:
    variables = [Variable(name, range(states)) for name in tree.causes]
    return parameters_of(tree, effect=Variable("e", range(levels)), variables=variables)


def _batches(family: Trees, expand: bool, states: int, levels: int) -> Iterator[Batch]:
    n = family.n
    grid = np.indices((*[states] * n, levels - 1), np.int16).reshape(n + 1, -1)
    ranks, level, entries = grid[:n], grid[n] + 1, grid.shape[1]
    step, shown = max(1, _BATCH_ROWS // entries), np.vstack([ranks, *[level] * (levels > 2)])
    for rank, shape in enumerate(family.shapes()):
        # In the first labelling the causes stand in order, so c1 stands for the first label.
        first = family.unrank(rank, 0)
        write = text_writer(parameters := _parameters(first, states, levels), expand)
        texts = [
            write(parameters.sides(dict(zip(first.labels, row, strict=True)), (k, levels)))
            for row, k in zip(ranks.T.tolist(), level.tolist(), strict=True)
        ]
        _, _, trees, _, codes = tree_batch(n, [(rank, str(shape))])
        every_label = label_rows(deal_of(str(shape)))
        for start in range(0, len(codes), step):
            labels = every_label[start : start + step]
            labellings = np.arange(start, start + len(labels)).repeat(entries)
            # The texts go by the places' states, and the rows by the causes'.
            by_place = states ** (n - 1 - labels.argsort(axis=1)) @ ranks * (levels - 1) + level - 1
            order = by_place + entries * np.arange(len(labels))[:, None]
            yield [
                np.full(len(labellings), rank),
                labellings,
                trees.take(arrow_array(labellings, "integer")),
                codes[labellings],
                *np.tile(shown, len(labels)),
                _relabelled(texts, labels).take(arrow_array(order.ravel(), "integer")),
            ]


def _relabelled(texts: list[str], labels: Bytes) -> pa.Array:
    """The texts for each row of labels in turn. Within the limit, a cause's number is one digit."""
    template = np.frombuffer("".join(texts).encode(), np.uint8)
    digits = np.flatnonzero(template == ord("c")) + 1
    filled = np.tile(template, (len(labels), 1))
    filled[:, digits] = labels[:, template[digits] - ord("1")] + ord("1")
    return text_array(np.tile(list(map(len, texts)), len(labels)), filled)
