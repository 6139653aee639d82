"""`Model`: a tree, its variables, and what each cause does alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ninand_sym import notebook
from ninand_sym.arrays import Array
from ninand_sym.errors import expect, whole_number
from ninand_sym.files.documents import read_json, write_json
from ninand_sym.files.guard import FilePath, as_path, explained
from ninand_sym.model import distributions, storage
from ninand_sym.model.evaluation import Evaluator, listed_chances
from ninand_sym.model.leak import Leak, placed_leak
from ninand_sym.model.probabilities import Number, all_exact
from ninand_sym.model.rows import checked_ranks
from ninand_sym.model.rules import NUMBERS, evaluate, slopes
from ninand_sym.model.structure import DEFAULT_EFFECT, Active, Structure, Variables, structure_of
from ninand_sym.model.variables import Joint, Variable
from ninand_sym.trees.sampling import Rng, generator
from ninand_sym.trees.tree import Tree

MAX_TABLE_CAUSES = 28
MAX_EXACT_TABLE_CAUSES = 20
MAX_SAMPLED_CELLS = 2_000_000_000


class Cases(NamedTuple):
    """Single cases, as `Model.sample` draws them and `identify` takes them.

    Attributes
    ----------
    active : array or data frame
        A row for each case, with a column for each cause: 0 for inactive, then 1, 2, ... A data
        frame's columns are taken by name.
    effect : array
        The effect's level in each case.

    Examples
    --------
    >>> active, effect = Cases(active=[[1, 0], [0, 0]], effect=[1, 0])
    >>> effect
    [1, 0]
    """

    active: Array
    effect: Array


class Model:
    """A tree, and the effect's distribution under each cause alone. It is immutable and hashable.

    Each active cause draws a level of the effect. A `rif` gate passes on the highest level among
    its active inputs, and a `udm` gate the lowest.

    Parameters
    ----------
    tree : Tree
        How the causes interact.
    probabilities : mapping
        For each cause of the tree, a distribution over the effect's states, or just the
        probability of an effect that has two. A graded cause maps each active state to one, and a
        `Joint` stands for a group. Results are exact fractions if a number is a Fraction or
        Decimal, and none is a float.
    leak : str, number or distribution, optional
        The name of a cause that is always active. Otherwise a new leaky cause joins at a `rif`
        output gate, as in a leaky noisy-OR.
    effect : Variable or str, default "e"
        The effect. A name alone has the states "false" and "true".
    variables : list of Variable, optional
        The causes that have other states than "false" and "true".

    Examples
    --------
    >>> model = Model(Tree.parse("rif(udm(a, b), c)"), {"a": 0.5, "b": 0.5, "c": 0.2})
    >>> model.probability(["a", "b"]), model.probability()
    (0.25, 0.4)
    >>> pain, dose = Variable("pain", ["none", "mild", "severe"]), Variable("dose", [0, 10, 20])
    >>> doses = {10: [0.5, 0.5, 0], 20: [0, 0.5, 0.5]}
    >>> Model(Tree.parse("dose"), {"dose": doses}, effect=pain, variables=[dose]).cpt()
    array([0. , 0.5, 1. ])
    """

    _number: Callable[[Any], Number]

    def __init__(
        self,
        tree: Tree,
        probabilities: Mapping[str, Any],
        leak: Leak = None,
        *,
        effect: Variable | str | None = None,
        variables: Variables = (),
    ) -> None:
        expect(probabilities, Mapping, "a mapping from each cause to its probability")
        tree, leak, given = placed_leak(tree, leak, probabilities)
        groups = {label: each.causes for label, each in given.items() if isinstance(each, Joint)}
        self._structure = structure_of(tree, leak, effect, variables, groups)
        chances = distributions.checked_chances(self._structure, given)
        numbers = [number for rows in chances.values() for row in rows for number in row]
        self._number = Fraction if all_exact(numbers) else float
        if set(map(type, numbers)) != {self._number}:
            for rows in chances.values():
                rows[:] = [tuple(self._number(chance) for chance in row) for row in rows]
        self._chances = chances

    @property
    def tree(self) -> Tree:
        """The tree, with the leaky cause if there is one. A group of joint causes is one label."""
        return self._structure.tree

    @property
    def causes(self) -> tuple[str, ...]:
        """The causes that can be active or not, in natural order."""
        return self._structure.causes

    @property
    def leak(self) -> str | None:
        """The name of the leaky cause, or of the group that holds the leak."""
        return self._structure.leak

    @property
    def effect(self) -> Variable:
        """The effect's variable."""
        return self._structure.effect

    @property
    def variables(self) -> Mapping[str, Variable]:
        """Each cause's variable: in the order given if all were, or else in that of `causes`."""
        return MappingProxyType(self._variables)

    @property
    def probabilities(self) -> Mapping[str, Any]:
        """For each label of the tree, its probability, distribution, states or `Joint`."""
        return MappingProxyType(self._probabilities)

    @property
    def exact(self) -> bool:
        """Whether results are fractions."""
        return self._number is Fraction

    def probability(self, active: Active = None, *, at_least: Any = None) -> Number:
        """Give P(effect | exactly these causes are active), for any number of causes.

        Parameters
        ----------
        active : collection of str or mapping, optional
            The active causes, all by default, or a mapping from causes to their states. A graded
            cause that is only named is in its highest state. A leak is always active.
        at_least : state, optional
            The level to reach. By default any above the inactive one will do.

        Returns
        -------
        float or Fraction

        Examples
        --------
        >>> Model(Tree.parse("udm(a, b)"), {"a": 0.75, "b": 0.5}).probability(["a"])
        0.75
        """
        values = input_values(self, self._structure.ranks(active), self._structure.level(at_least))
        return self._number(evaluate(self.tree, values, NUMBERS.success) or 0)

    def distribution(self, active: Active = ()) -> Array:
        """Give the probability of each of the effect's states, for any number of causes.

        Parameters
        ----------
        active : mapping or collection of str, optional
            Some causes' states, or the active causes as for `probability`. Others are inactive.

        Returns
        -------
        ndarray
            It follows `effect.states`.

        Examples
        --------
        >>> Model(Tree.parse("udm(a, b)"), {"a": 0.75, "b": 0.5}).distribution({"a": "true"})
        array([0.25, 0.75])
        """
        ranks = self._structure.ranks(active)
        values = (input_values(self, ranks, level) for level in range(1, len(self.effect.states)))
        reached = [[self._number(evaluate(self.tree, x, NUMBERS.success) or 0)] for x in values]
        return listed_chances(self.effect, np.array(reached))[:, 0]

    def sensitivity(self, active: Active = None, *, at_least: Any = None) -> dict[str, Number]:
        """Give the derivative of `probability` in each cause's own chance of reaching that level.

        Parameters
        ----------
        active : collection of str or mapping, optional
            The active causes, all by default, or their states.
        at_least : state, optional
            The level to reach. By default any above the inactive one will do.

        Returns
        -------
        dict of str to number
            A derivative for each label of the tree, the leak included.

        Examples
        --------
        >>> Model(Tree.parse("rif(a, b)"), {"a": 0.75, "b": 0.5}).sensitivity()
        {'a': 0.5, 'b': 0.25}
        """
        values = input_values(self, self._structure.ranks(active), self._structure.level(at_least))
        found = slopes(self.tree, values, NUMBERS)
        return {label: self._number(found.get(label, 0)) for label in self._chances}

    def predict(self, rows: ArrayLike, *, at_least: Any = None) -> Array:
        """Give the probability of the effect in each of many rows.

        Parameters
        ----------
        rows : array, list or data frame
            A column for each of `causes`, of states or their numbers: 0 for inactive, then 1,
            2, ... Columns that have names, as in pandas, Polars, Arrow or a dict, are taken by
            name, and other columns may stand beside them.
        at_least : state, optional
            The level to reach. By default any above the inactive one will do.

        Returns
        -------
        ndarray
            A probability for each row.

        Examples
        --------
        >>> Model(Tree.parse("udm(a, b)"), {"a": 0.75, "b": 0.5}).predict([[1, 0], [1, 1]])
        array([0.75 , 0.375])
        """
        ranks = checked_ranks(rows, self.causes, self._structure.declared)
        return self._evaluator.in_rows(ranks)[self._structure.level(at_least) - 1, :]

    def cpt(self, *, at_least: Any = None) -> Array:
        """Give the whole table of P(effect | causes), for up to 2^28 rows, or 2^20 if exact.

        Parameters
        ----------
        at_least : state, optional
            The level to reach. By default any above the inactive one will do.

        Returns
        -------
        ndarray
            It has an axis for each of `causes`, which follows its states: by default, index 1 is
            active.

        Examples
        --------
        >>> Model(Tree.parse("udm(a, b)"), {"a": 0.75, "b": 0.5}).cpt().tolist()
        [[0.0, 0.5], [0.75, 0.375]]
        """
        most = MAX_EXACT_TABLE_CAUSES if self.exact else MAX_TABLE_CAUSES
        self._structure.check_whole_table(most, 2, "probability and predict give single rows")
        return self._evaluator.reaching(self._structure.level(at_least))

    def distributions(self, rows: ArrayLike | None = None) -> Array:
        """Give the effect's distribution in every case, or in each of some rows.

        Parameters
        ----------
        rows : array, list or data frame, optional
            Rows as for `predict`. Without them the result is the whole table, of up to 2^28 cells,
            or 2^21 if exact.

        Returns
        -------
        ndarray
            It has an axis for each of `causes`, or one for the rows, and then the effect's. A
            variable's axis follows its states.

        Examples
        --------
        >>> Model(Tree.parse("a"), {"a": 0.75}).distributions().tolist()
        [[1.0, 0.0], [0.25, 0.75]]
        """
        if rows is not None:
            ranks = checked_ranks(rows, self.causes, self._structure.declared)
            return listed_chances(self.effect, self._evaluator.in_rows(ranks)).T
        most = MAX_EXACT_TABLE_CAUSES if self.exact else MAX_TABLE_CAUSES - 1
        self._structure.check_whole_table(
            most, len(self.effect.states), "give rows= for some of them"
        )
        return self._evaluator.distributions()

    def sample(
        self, cases: int, *, priors: Mapping[str, Any] | None = None, rng: Rng = None
    ) -> Cases:
        """Draw cases, in which the causes are independent.

        Parameters
        ----------
        cases : int
            How many to draw.
        priors : mapping, optional
            How often a cause is active, or its distribution. By default its states are equally
            likely.
        rng : int or numpy.random.Generator, optional
            The seed or source of randomness.

        Returns
        -------
        Cases
            The columns of its `active` are `causes`. A cell is one of its variable's `numbers`.

        Examples
        --------
        >>> model = Model(Tree.parse("rif(a, b)"), {"a": 1, "b": 0.5})
        >>> model.sample(3, priors={"a": 1}, rng=0).effect
        array([ True,  True,  True])
        """
        most = MAX_SAMPLED_CELLS // (len(self.causes) + 1)
        cases = whole_number(cases, "the number of cases", 0, most)
        variables = [self._variables[name] for name in self.causes]
        chances = distributions.prior_distributions(priors, variables).values()
        evaluator = (
            Evaluator(self._structure, self._chances, float) if self.exact else self._evaluator
        )
        return Cases(*evaluator.sample(cases, variables, chances, generator(rng)))

    def renamed(self, *, effect: Variable | str | None = None, variables: Variables = ()) -> Model:
        """Give the same model with other names for states, or with its states in another list.

        Parameters
        ----------
        effect : Variable or str, optional
            The new effect, with as many states, or just its new name.
        variables : list of Variable, optional
            New variables for some causes, each with as many states.

        Returns
        -------
        Model
            The states correspond by their `order`, from the inactive one up.

        Examples
        --------
        >>> ill = Variable("ill", ["yes", "no"], order=["no", "yes"])
        >>> Model(Tree.parse("a"), {"a": 0.75}).renamed(effect=ill).distribution(["a"])
        array([0.75, 0.25])
        """
        model = object.__new__(Model)
        model._structure = self._structure.renamed(effect, variables)
        model._number, model._chances = self._number, self._chances
        return model

    def to_dict(self) -> dict[str, Any]:
        """Describe the model in JSON's types, as `save` writes it.

        Returns
        -------
        dict
            `format`, `version`, `tree`, `probabilities` and `leak`, and in version 2 `effect`,
            `variables` and `joints`. A fraction is text.

        Examples
        --------
        >>> Model(Tree.parse("a"), {"a": Fraction(1, 3)}).to_dict()["probabilities"]
        {'a': '1/3'}
        """
        return storage.encode(self._structure, self._probabilities)

    @staticmethod
    def from_dict(stored: Mapping[str, Any]) -> Model:
        """Make the model that `to_dict` describes.

        Parameters
        ----------
        stored : mapping
            `tree`, `probabilities` and, optionally, `leak`, `effect`, `variables` and `joints`.
            Other keys are passed over.

        Returns
        -------
        Model

        Examples
        --------
        >>> Model.from_dict({"tree": "a", "probabilities": {"a": "1/3"}})
        Model(Tree.parse('a'), {'a': Fraction(1, 3)})
        """
        return Model(**storage.decode(stored))

    def save(self, path: FilePath, *, force: bool = False) -> None:
        """Write the model as JSON, whole or not at all.

        Parameters
        ----------
        path : str or path
            The file to write.
        force : bool, default False
            Replace the file if it exists.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Model(Tree.parse("a"), {"a": 0.5}).save(f"{folder}/model.json")
        """
        storage.check_storable([self.effect, *self._structure.declared.values()])
        write_json(as_path(path), self.to_dict(), force)

    @staticmethod
    def load(path: FilePath) -> Model:
        """Read a model that `save`, `ninand cpt --save` or `ninand identify` wrote as JSON.

        Parameters
        ----------
        path : str or path
            The file to read.

        Returns
        -------
        Model

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Model(Tree.parse("a"), {"a": 0.5}).save(path := f"{folder}/model.json")
        ...     Model.load(path)
        Model(Tree.parse('a'), {'a': 0.5})
        """
        file = as_path(path)
        with explained(f"cannot read the model {file}"):
            return Model.from_dict(read_json(file))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Callable[..., Model], tuple[dict[str, Any]]]:
        return Model.from_dict, (self.to_dict(),)

    def __repr__(self) -> str:
        options = {
            "leak": self.leak,
            "effect": None if self.effect == DEFAULT_EFFECT else self.effect,
            "variables": list(self._structure.declared.values()) or None,
        }
        given = "".join(f", {key}={value!r}" for key, value in options.items() if value is not None)
        return f"Model({self.tree!r}, {self._probabilities}{given})"

    def _repr_svg_(self) -> str | None:
        return notebook.svg(self, len(self._chances))

    def _identity(self) -> tuple[Any, ...]:
        own = frozenset(self._structure.declared.values()) - set(
            map(Variable, self._structure.declared)
        )
        members, chances = self._structure.members.values(), map(tuple, self._chances.values())
        return self.tree, self.leak, self.effect, own, *members, *chances

    @cached_property
    def _variables(self) -> dict[str, Variable]:
        declared = self._structure.declared
        names = declared if len(declared) == len(self.causes) else self.causes
        return {name: self._structure.variable(name) for name in names}

    @cached_property
    def _probabilities(self) -> dict[str, Any]:
        return {
            label: distributions.written(self._structure, label, rows)
            for label, rows in self._chances.items()
        }

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self._structure, self._chances, object if self.exact else float)


def structure_in(model: Model) -> Structure:
    """All of a model but its numbers."""
    return model._structure


def chances_in(model: Model) -> Mapping[str, list[distributions.Chances]]:
    """For each input, its own chances in each of its active combinations."""
    return model._chances


def input_values(model: Model, ranks: Mapping[str, int], level: int) -> dict[str, Number]:
    """For each input that is active at these ranks, its own chance of reaching a level."""
    structure, chances = model._structure, model._chances
    return {
        label: distributions.at_least(chances[label][number - (label != structure.leak)], level)
        for label, number in structure.active(ranks).items()
    }


def evaluator_of(model: Model) -> Evaluator:
    """A model in arrays, for rows that are already ranks."""
    return model._evaluator
