"""`Network`: a Bayesian network whose nodes are models and plain tables."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from ninand_sym import notebook
from ninand_sym.arrays import Array
from ninand_sym.errors import InputError, option, whole_number
from ninand_sym.files.guard import FilePath, as_path, explained
from ninand_sym.files.write.table import Table
from ninand_sym.model.model import Model
from ninand_sym.model.probabilities import checked_probability
from ninand_sym.model.variables import Variable
from ninand_sym.networks import libraries
from ninand_sym.networks.files import read_nodes, write_nodes
from ninand_sym.networks.gates import factors_of
from ninand_sym.networks.nodes import (
    Node,
    free_parameters,
    is_hidden,
    joined,
    parents_of,
    variable_of,
)
from ninand_sym.networks.posteriors import Posterior, posterior_of, posteriors_of
from ninand_sym.networks.sampling import sampled
from ninand_sym.trees.sampling import Rng, generator

if TYPE_CHECKING:
    from ninand_sym.networks.compression import NetworkCompression


class Network:
    """A Bayesian network whose nodes are models and plain tables. It is immutable.

    Parameters
    ----------
    nodes : list of Node or Model, or a network of pgmpy or pyAgrum
        One node for each variable, in any order and with no cycle. A model is its effect's node.
        It may list a cause's states in another order than that cause's node does.

    Examples
    --------
    >>> from ninand_sym import Tree
    >>> cough = Model(Tree.parse("rif(cold, smoke)"), {"cold": 0.75, "smoke": 0.5}, effect="cough")
    >>> network = Network([Node("cold", [0.5, 0.5]), Node("smoke", [0.75, 0.25]), cough])
    >>> network
    <Network of 3 nodes, 1 with a tree: 4 parameters>
    >>> round(network.posterior({"cough": "true"})["cold"]["true"], 3)
    0.862
    """

    def __init__(self, nodes: Iterable[Node | Model] | Any) -> None:
        self._nodes = joined(
            libraries.foreign_nodes(nodes) if libraries.is_foreign(nodes) else nodes
        )

    @property
    def nodes(self) -> Mapping[str, Node | Model]:
        """Each variable's node, in the order given."""
        return MappingProxyType(self._nodes)

    @property
    def variables(self) -> Mapping[str, Variable]:
        """The variables by name, without the hidden ones of a file written gate by gate."""
        return MappingProxyType(self._variables)

    @property
    def parents(self) -> dict[str, tuple[str, ...]]:
        """Each node's parents."""
        return {name: parents_of(node) for name, node in self._nodes.items()}

    @property
    def parameters(self) -> int:
        """The number of free probabilities."""
        return sum(map(free_parameters, self._nodes.values()))

    def posterior(
        self, evidence: Mapping[str, Any] | None = None, targets: Iterable[str] | None = None
    ) -> Posterior:
        """Give exact marginals, and the probability of the evidence. It needs the extra `bn`.

        Parameters
        ----------
        evidence : mapping, optional
            The state of each observed variable.
        targets : list of str, optional
            The variables to ask about, all by default. Fewer can be much cheaper.

        Returns
        -------
        Posterior
            A dict from each target to its states' probabilities, with the evidence's `probability`.

        Examples
        --------
        >>> rain, wet = Node("rain", [0.5, 0.5]), Node("wet", [[1, 0], [0.5, 0.5]], ["rain"])
        >>> Network([rain, wet]).posterior({"wet": "true"}, ["rain"])
        {'rain': {'false': 0.0, 'true': 1.0}}
        """
        return posterior_of(self._nodes, self._variables, evidence, targets)

    def posteriors(
        self,
        cases: Any,
        targets: Iterable[str] | None = None,
        *,
        evidence: Mapping[str, Any] | None = None,
        labels: Iterable[str] = (),
        sheet: str | None = None,
        progress: bool = False,
    ) -> Table:
        """Give a row of posteriors for each of many cases. It needs the extra `bn`.

        Parameters
        ----------
        cases : path, data frame, mapping of columns, or list of mappings
            A column of states for each variable that is ever observed. An empty cell is not.
        targets : list of str, optional
            The variables to ask about, all by default.
        evidence : mapping, optional
            More states, which hold in every case.
        labels : list of str, optional
            Columns to carry into the result. Any other that is no variable is an error. A target's
            own column is held out if it is listed here.
        sheet : str, optional
            The sheet of a workbook.
        progress : bool, default False
            Show a bar on standard error.

        Returns
        -------
        Table
            The labels, the evidence's `probability` and `log_probability`, and a column such as
            `rain=true` for each state of each target.

        Examples
        --------
        >>> rain, wet = Node("rain", [0.5, 0.5]), Node("wet", [[1, 0], [0.5, 0.5]], ["rain"])
        >>> Network([rain, wet]).posteriors({"wet": ["true", "false"]}, ["rain"])
        probability  log_probability  rain=false  rain=true
               0.25         -1.38629           0          1
               0.75        -0.287682    0.666667   0.333333
        """
        return posteriors_of(
            self._nodes, self._variables, cases, targets, evidence, labels, sheet, progress
        )

    def sample(self, cases: int, *, rng: Rng = None) -> dict[str, Array]:
        """Draw cases from the joint distribution.

        Parameters
        ----------
        cases : int
            How many to draw.
        rng : int or numpy.random.Generator, optional
            The seed or source of randomness.

        Returns
        -------
        dict of str to ndarray
            A column of states for each variable, as `pandas.DataFrame` and `posteriors` take them.

        Examples
        --------
        >>> Network([Node("rain", [0, 1])]).sample(2, rng=0)["rain"].tolist()
        ['true', 'true']
        """
        drawn = sampled(self._nodes, cases, generator(rng))
        return {
            name: np.fromiter(variable.states, object)[drawn[name]]
            for name, variable in self._variables.items()
        }

    def compress(
        self,
        tolerance: float = 0.01,
        *,
        cases: int = 50,
        rng: Rng = 0,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: bool = False,
    ) -> NetworkCompression[Network]:
        """Replace each table that a smaller model matches, and measure how far posteriors shift.

        Parameters
        ----------
        tolerance : float, default 0.01
            The largest error to allow in a cell of a table.
        cases : int, default 50
            How many sampled cases to compare posteriors in. Any but 0 needs the extra `bn`.
        rng : int or numpy.random.Generator, default 0
            The seed of those cases.
        workers : int, optional
            How many cores to use, all by default.
        scheduler : str, optional
            The address of a Dask scheduler, whose workers then take the nodes.
        progress : bool, default False
            Show a bar on standard error.

        Returns
        -------
        NetworkCompression
            The smaller `network`, a report on its `nodes`, and the `shift`.

        Examples
        --------
        >>> both = Node("c", [[[1, 0], [0.5, 0.5]], [[0.2, 0.8], [0.6, 0.4]]], ["a", "b"])
        >>> Network([Node("a", [0.5, 0.5]), Node("b", [0.5, 0.5]), both]).compress().network
        <Network of 3 nodes, 1 with a tree: 4 parameters>
        """
        from ninand_sym.networks import compression  # only this method needs Numba

        tolerance = float(checked_probability(tolerance, option("tolerance")))
        cases, rng = (
            whole_number(cases, option("cases"), 0, compression.MAX_CASES),
            generator(rng),
        )
        if cases:
            with explained(
                f"cannot compare posteriors, which {option('cases 0', 'cases=0')} skips"
            ):
                libraries.library("pyagrum")  # so that no long job ends by finding it missing
        nodes, reports = compression.compressed_nodes(
            self._nodes, tolerance, workers, scheduler, progress
        )
        smaller, shift, unmeasured = Network(nodes), None, None
        try:
            if not cases:
                raise InputError(f"{option('cases', 'cases')} is 0")
            shift = compression.largest_shift(self._nodes, nodes, cases, rng, progress)
        except InputError as error:  # the smaller network must not be lost
            unmeasured = str(error).partition(":")[0]
        return compression.NetworkCompression(
            smaller, reports, smaller.parameters, self.parameters, tolerance, shift, unmeasured
        )

    @staticmethod
    def read(path: FilePath) -> Network:
        """Read a network in BIF, XMLBIF, XDSL or our JSON, which may be gzipped.

        Parameters
        ----------
        path : str or path
            The file. A `noisymax` node of XDSL becomes a model.

        Returns
        -------
        Network

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Network([Node("rain", [0.75, 0.25])]).write(path := f"{folder}/rain.bif")
        ...     Network.read(path).nodes["rain"].table
        array([0.75, 0.25])
        """
        file = as_path(path)
        with explained(f"cannot read the network {file}"):
            return Network(read_nodes(file))

    def write(
        self,
        path: FilePath,
        *,
        gates: bool | None = None,
        noisymax: bool = False,
        format: str | None = None,
        force: bool = False,
    ) -> None:
        """Write a file, whole or not at all. A name that its format cannot hold is refused.

        Parameters
        ----------
        path : str or path
            The file, which is gzipped if it ends in `.gz`. Only JSON keeps every tree.
        gates : bool, optional
            As for `to_pyagrum`.
        noisymax : bool, default False
            In XDSL, write each model that is one `rif` gate as a `noisymax` node, which GeNIe
            edits as such. pgmpy and pyAgrum leave out that kind of node.
        format : {"json", "bif", "xmlbif", "xdsl"}, optional
            By default, that of the file's ending.
        force : bool, default False
            Replace the file if it exists.

        Warns
        -----
        UserWarning
            For XDSL with a node of two or more parents, which pyAgrum misreads.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Network([Node("rain", [0.75, 0.25])]).write(f"{folder}/rain.json")
        """
        write_nodes(self._nodes, path, format, force, gates, noisymax)

    def to_pyagrum(self, *, gates: bool | None = None) -> Any:
        """Give the same distribution as a pyAgrum network.

        Parameters
        ----------
        gates : bool, optional
            True gives every model gate by gate, with hidden variables, and False as one table. By
            default a table of up to 8,192 cells stays whole.

        Returns
        -------
        pyagrum.BayesNet
            Keep it in a variable while you read its tables, which do not outlive it.

        Examples
        --------
        >>> Network([Node("rain", [0.75, 0.25])]).to_pyagrum().names()
        {'rain'}
        """
        return libraries.pyagrum_network(factors_of(self._nodes, gates))

    def to_pgmpy(self, *, gates: bool | None = None) -> Any:
        """Give the same distribution as a pgmpy network.

        Parameters
        ----------
        gates : bool, optional
            As for `to_pyagrum`.

        Returns
        -------
        pgmpy.models.DiscreteBayesianNetwork

        Examples
        --------
        >>> Network([Node("rain", [0.75, 0.25])]).to_pgmpy().get_cpds("rain").values
        array([0.75, 0.25])
        """
        return libraries.pgmpy_network(factors_of(self._nodes, gates))

    def __eq__(self, other: object) -> bool:
        return self._nodes == other._nodes if isinstance(other, Network) else NotImplemented

    def __hash__(self) -> int:
        return hash(frozenset(self._nodes.values()))

    def __repr__(self) -> str:
        models = sum(isinstance(node, Model) for node in self._nodes.values())
        size = f"{len(self._nodes):,} node{'s' * (len(self._nodes) > 1)}"
        return f"<Network of {size}, {models:,} with a tree: {self.parameters:,} parameters>"

    def _repr_svg_(self) -> str | None:
        return notebook.svg(self, len(self._nodes))

    @cached_property
    def _variables(self) -> dict[str, Variable]:
        nodes = self._nodes.items()
        return {name: variable_of(node) for name, node in nodes if not is_hidden(node)}
