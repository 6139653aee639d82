"""`Trees`: all the minimal trees over a set of causes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, repeat
from typing import TYPE_CHECKING

from ninand_sym.errors import InputError, brief, expect, iterable, whole_number
from ninand_sym.trees import counts
from ninand_sym.trees.causes import numbered_causes, ordered_causes, quote
from ninand_sym.trees.labelling import deal_of, rank_labelling, rows, unrank_labelling
from ninand_sym.trees.patterns import template
from ninand_sym.trees.sampling import Rng, generator, random_below, tree_of_ticket
from ninand_sym.trees.shape import Shape, shape_of
from ninand_sym.trees.shape_order import ShapeOrder, shape_order
from ninand_sym.trees.tree import Tree, expect_tree, labelled

if TYPE_CHECKING:
    from fractions import Fraction

    from ninand_sym.arrays import Array
    from ninand_sym.pci.agreeing import AgreeingTrees, Pairs

MAX_ORDERED = 200


class Trees:
    """The minimal trees over `c1` to `cn`, or over your own names.

    Iteration streams each shape in turn, then each of its labellings. A tree's rank is the pair of
    those two positions, from 0. The methods named `count` generate nothing.

    Parameters
    ----------
    causes : int or iterable of str
        The number of causes, or their names in any order. Up to 1,000 can be counted and sampled,
        and up to 200 listed and ranked.

    Attributes
    ----------
    causes : tuple of str
        The causes, in natural order.
    n : int
        Their number.

    Examples
    --------
    >>> family = Trees(3)
    >>> family.count(), family.count_shapes()
    (8, 4)
    >>> print(*family.labellings(family.unrank_shape(1)))
    rif(udm(c1,c2),c3) rif(udm(c1,c3),c2) rif(udm(c2,c3),c1)
    """

    __slots__ = ("_causes",)

    def __init__(self, causes: int | Iterable[str]) -> None:
        if iterable(causes) or isinstance(causes, str):
            self._causes = ordered_causes(causes)
            whole_number(self.n, "the number of causes", 1, counts.MAX_COUNTED)
        else:
            n = whole_number(causes, "the number of causes", 1, counts.MAX_COUNTED)
            self._causes = numbered_causes(n)

    @property
    def causes(self) -> tuple[str, ...]:
        """The causes, in natural order."""
        return self._causes

    @property
    def n(self) -> int:
        """The number of causes."""
        return len(self._causes)

    def count(self) -> int:
        """The number of trees.

        Returns
        -------
        int
            The exact number, by recurrence.

        Examples
        --------
        >>> Trees(7).count()
        78416
        """
        return counts.count_trees(self.n)

    def count_shapes(self) -> int:
        """The number of shapes.

        Returns
        -------
        int
            The exact number, by recurrence.

        Examples
        --------
        >>> Trees(7).count_shapes()
        180
        """
        return counts.count_shapes(self.n)

    def count_by_gates(self) -> dict[int, int]:
        """The number of trees with each number of gates.

        Returns
        -------
        dict of int to int
            From gates to trees.

        Examples
        --------
        >>> Trees(4).count_by_gates()
        {1: 2, 2: 20, 3: 30}
        """
        return counts.trees_by_gates(self.n)

    def count_shapes_by_gates(self) -> dict[int, int]:
        """The number of shapes with each number of gates.

        Returns
        -------
        dict of int to int
            From gates to shapes, for up to 200 causes.

        Examples
        --------
        >>> Trees(4).count_shapes_by_gates()
        {1: 2, 2: 4, 3: 4}
        """
        n = self._size("to count shapes by gates", counts.MAX_SHAPES_BY_GATES)
        return counts.shapes_by_gates(n)

    def count_by_depth(self) -> dict[int, int]:
        """The number of trees of each depth.

        Returns
        -------
        dict of int to int
            From depth to trees, for up to 200 causes.

        Examples
        --------
        >>> Trees(4).count_by_depth()
        {1: 2, 2: 26, 3: 24}
        """
        return counts.trees_by_depth(self._size("to count by depth", counts.MAX_BY_DEPTH))

    def count_shapes_by_depth(self) -> dict[int, int]:
        """The number of shapes of each depth.

        Returns
        -------
        dict of int to int
            From depth to shapes, for up to 200 causes.

        Examples
        --------
        >>> Trees(4).count_shapes_by_depth()
        {1: 2, 2: 6, 3: 2}
        """
        return counts.shapes_by_depth(self._size("to count by depth", counts.MAX_BY_DEPTH))

    def count_labellings(self, shape: Shape) -> int:
        """The number of trees with this shape.

        Parameters
        ----------
        shape : Shape
            A shape of n causes, from `shapes` or `Tree.shape`.

        Returns
        -------
        int
            n! over the number of the shape's automorphisms.

        Examples
        --------
        >>> Trees(3).count_labellings(Shape("rif(udm(*,*),*)"))
        3
        """
        return deal_of(self._pattern(shape)).count

    def shapes(self) -> Iterator[Shape]:
        """Generate the shapes, in order.

        Returns
        -------
        iterator of Shape
            Those with a `rif` output gate come first.

        Examples
        --------
        >>> print(*Trees(2).shapes())
        rif(*,*) udm(*,*)
        """
        return map(shape_of, self._order())

    def labellings(self, shape: Shape) -> Iterator[Tree]:
        """Generate the trees with this shape, in order.

        Parameters
        ----------
        shape : Shape
            A shape of n causes, from `shapes` or `Tree.shape`.

        Returns
        -------
        iterator of Tree
            Each tree once.

        Examples
        --------
        >>> print(next(Trees(3).labellings(Shape("rif(udm(*,*),*)"))))
        rif(udm(c1,c2),c3)
        """
        pattern = self._pattern(shape)
        return map(labelled, repeat(pattern), rows(deal_of(pattern), self._causes))

    def texts(self) -> Iterator[str]:
        """Generate `map(str, self)` without building the trees.

        Returns
        -------
        iterator of str
            Each tree's notation, in rank order.

        Examples
        --------
        >>> list(Trees(2).texts())
        ['rif(c1,c2)', 'udm(c1,c2)']
        """
        names = [quote(name) for name in self._causes]
        return chain.from_iterable(
            map(template(pattern).__mod__, rows(deal_of(pattern), names))
            for pattern in self._order()
        )

    def rank(self, tree: Tree) -> tuple[int, int]:
        """The position of the tree's shape, and the tree's position among its labellings.

        Parameters
        ----------
        tree : Tree
            A tree over just these causes.

        Returns
        -------
        tuple of int
            The two positions, from 0.

        Examples
        --------
        >>> Trees(3).rank(Tree.parse("rif(udm(c2,c3),c1)"))
        (1, 2)
        """
        expect_tree(tree)
        if stray := set(tree.labels).symmetric_difference(self._causes):
            name = min(stray)
            verb = "lacks" if name in self._causes else "has the extra"
            raise InputError(f"the tree is not in this family: it {verb} cause {quote(name)}")
        pattern = str(tree.shape)
        number = {name: i for i, name in enumerate(self._causes)}
        row = [number[name] for name in tree.labels]
        return self._order().rank(pattern), rank_labelling(deal_of(pattern), row)

    def unrank(self, shape: int, labelling: int) -> Tree:
        """The tree with this rank.

        Parameters
        ----------
        shape, labelling : int
            The two positions that `rank` gives.

        Returns
        -------
        Tree
            It is found with no enumeration.

        Examples
        --------
        >>> print(Trees(3).unrank(1, 2))
        rif(udm(c2,c3),c1)
        """
        pattern = str(self.unrank_shape(shape))
        deal = deal_of(pattern)
        labelling = whole_number(labelling, "the labelling's rank", 0, deal.count - 1)
        return labelled(pattern, tuple(unrank_labelling(deal, list(self._causes), labelling)))

    def unrank_shape(self, shape: int) -> Shape:
        """The shape at this position.

        Parameters
        ----------
        shape : int
            A position in `shapes`, from 0.

        Returns
        -------
        Shape
            It is found with no enumeration.

        Examples
        --------
        >>> Trees(3).unrank_shape(1)
        Shape('rif(udm(*,*),*)')
        """
        order = self._order()
        return shape_of(order.unrank(whole_number(shape, "the shape's rank", 0, order.count - 1)))

    def sample(self, *, rng: Rng = None) -> Tree:
        """Draw a tree, each with exactly the same probability.

        Parameters
        ----------
        rng : int or numpy.random.Generator, optional
            A seed or a generator. Default: a fresh one.

        Returns
        -------
        Tree
            One of the family.

        Examples
        --------
        >>> Trees(30).sample(rng=0) in Trees(30)
        True
        """
        return tree_of_ticket(self._causes, random_below(self.count(), generator(rng)))

    def where(self, *, undermining: Pairs = (), reinforcing: Pairs = ()) -> AgreeingTrees:
        """The trees that agree with some known pairs, for up to 20 causes.

        Parameters
        ----------
        undermining, reinforcing : iterable of pairs of str
            The pairs that are known to interact so. All others are open.

        Returns
        -------
        AgreeingTrees
            A family to count, list and sample. It is empty if no tree agrees.

        Examples
        --------
        >>> print(*Trees(3).where(undermining=[("c1", "c2")], reinforcing=[("c2", "c3")]))
        rif(udm(c1,c2),c3) udm(rif(c2,c3),c1)
        """
        from ninand_sym.pci.agreeing import AgreeingTrees

        return AgreeingTrees(self._causes, undermining=undermining, reinforcing=reinforcing)

    def cpts(
        self,
        probabilities: Mapping[str, float | Fraction],
        leak: str | float | Fraction | None = None,
    ) -> Iterator[Array]:
        """Generate every tree's CPT, in blocks of bounded size, for up to 10 causes.

        Parameters
        ----------
        probabilities : mapping of str to float or Fraction
            Each cause's single-causal probability. Fractions give exact tables, up to 7 causes.
        leak : str or number, optional
            The cause that is always active, or the probability of a new one, as for `Model`.

        Returns
        -------
        iterator of numpy.ndarray
            A row for each tree, in rank order, which is its model's `cpt().ravel()`.

        Examples
        --------
        >>> [block.tolist() for block in Trees(["a", "b"]).cpts({"a": 0.5, "b": 0.25})]
        [[[0.0, 0.25, 0.5, 0.625]], [[0.0, 0.25, 0.5, 0.125]]]
        """
        from ninand_sym.family.cpts import cpt_blocks

        return cpt_blocks(self._causes, probabilities, leak)

    def sharing_cpts(
        self,
        probabilities: Mapping[str, float | Fraction],
        leak: str | float | Fraction | None = None,
    ) -> list[tuple[Tree, ...]]:
        """Find the trees whose CPTs are exactly equal, for up to 7 causes.

        Parameters
        ----------
        probabilities, leak
            As for `cpts`. A float is taken as the decimal that it prints as.

        Returns
        -------
        list of tuples of Tree
            Each group of two or more trees that share a table, in rank order.

        Examples
        --------
        >>> Trees(["a", "b"]).sharing_cpts({"a": 1, "b": 1})
        [(Tree.parse('rif(a,b)'), Tree.parse('udm(a,b)'))]
        """
        from ninand_sym.family.cpts import sharing_cpts

        return sharing_cpts(self._causes, probabilities, leak)

    def __iter__(self) -> Iterator[Tree]:
        return chain.from_iterable(map(self.labellings, self.shapes()))

    def __contains__(self, tree: object) -> bool:
        return isinstance(tree, Tree) and tree.causes == self._causes

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Trees):
            return NotImplemented
        return self._causes == other._causes

    def __hash__(self) -> int:
        return hash(self._causes)

    def __reduce__(self) -> tuple[type[Trees], tuple[tuple[str, ...]]]:
        return Trees, (self._causes,)

    def __repr__(self) -> str:
        return f"Trees({self.n if self._causes == numbered_causes(self.n) else list(self._causes)})"

    def _size(self, purpose: str, most: int) -> int:
        return whole_number(self.n, f"{purpose}, the number of causes", 1, most)

    def _ordered_size(self) -> int:
        return self._size("to list or rank trees", MAX_ORDERED)

    def _order(self) -> ShapeOrder:
        return shape_order(self._ordered_size())

    def _pattern(self, shape: Shape) -> str:
        expect(shape, Shape, "a Shape, from Trees.shapes() or Tree.shape")
        if shape.size != self._ordered_size():
            raise InputError(f"the shape {brief(str(shape))} has {shape.size} causes, not {self.n}")
        return str(shape)
