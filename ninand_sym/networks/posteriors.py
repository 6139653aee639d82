"""Evidence as users give it, in one case or a table of them, and the posteriors that they get."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from math import exp, log
from typing import Any

import numpy as np

from ninand_sym.errors import InputError, brief, in_order, option
from ninand_sym.files.read.cells import flag, is_flag, is_missing, state_key
from ninand_sym.files.read.sheet import Sheet, SheetColumn
from ninand_sym.files.read.sources import read_table
from ninand_sym.files.write.table import Table, small_table
from ninand_sym.model.variables import Variable
from ninand_sym.networks.inference import Evidence, marginals, marginals_in_cases
from ninand_sym.networks.nodes import Nodes, unknown_variable
from ninand_sym.progress import progress_bar
from ninand_sym.trees.causes import quote

Variables = Mapping[str, Variable]

_OWN_COLUMNS = ("probability", "log_probability")
_SMALLEST_LOG = -700  # of a float that keeps its digits


class Posterior(dict[str, dict[Any, float]]):
    """A dict from each variable to the probabilities of its states, given some evidence.

    Attributes
    ----------
    probability : float
        The probability of the evidence.
    log_probability : float
        Its natural log, which does not underflow with thousands of findings.

    Examples
    --------
    >>> from ninand_sym import Network, Node
    >>> found = Network([Node("rain", [0.75, 0.25])]).posterior({"rain": "true"})
    >>> found["rain"], found.probability
    ({'false': 0.0, 'true': 1.0}, 0.25)
    """

    log_probability: float

    @property
    def probability(self) -> float:
        """The probability of the evidence."""
        return exp(self.log_probability)

    def to_dict(self) -> dict[str, dict[str, float]]:
        """Give the posteriors as JSON's types.

        Returns
        -------
        dict
            The same mapping, with each state as text.
        """
        return {name: {str(s): p for s, p in chances.items()} for name, chances in self.items()}

    def table(self) -> Table:
        """Give the posteriors as a table.

        Returns
        -------
        Table
            The columns are `variable`, `state` and `probability`.
        """
        rows = [(name, *row) for name, each in self.to_dict().items() for row in each.items()]
        return with_typed_text(small_table("posterior", ("variable", "state", "probability"), rows))

    def _repr_html_(self) -> str:
        return self.table()._repr_html_()


def evidence_line(posterior: Posterior) -> str:
    """The evidence's probability in a sentence."""
    tiny = posterior.log_probability < _SMALLEST_LOG
    shown = (
        f"10^{posterior.log_probability / log(10):.2f}" if tiny else f"{posterior.probability:.6g}"
    )
    return f"The evidence has probability {shown}."


def posterior_of(nodes: Nodes, variables: Variables, evidence: Any, targets: Any) -> Posterior:
    """Check a user's evidence and targets, and answer."""
    names = _targets(targets, variables)
    found = marginals(nodes, _evidence(evidence, variables), names)
    posterior = Posterior(
        (name, dict(zip(variables[name].states, chances, strict=True)))
        for name, chances in zip(names, found.chances, strict=True)
    )
    posterior.log_probability = found.log_probability
    return posterior


def posteriors_of(
    nodes: Nodes,
    variables: Variables,
    cases: Any,
    targets: Any,
    evidence: Any,
    labels: Iterable[str],
    sheet: str | None,
    progress: bool,
) -> Table:
    """The same for each row of a user's table."""
    names, common = _targets(targets, variables), _evidence(evidence, variables)
    labels = in_order(labels, "the labels")
    table = read_table(_frame(cases, names), [*variables, *labels], sheet=sheet, each_row=True)
    carried = [table[label] for label in labels]
    if table.row_names is not None:
        carried.insert(0, table.row_names)
    header, texts = [each.name or "row" for each in carried], [each.texts() for each in carried]
    if not carried and (np.diff(table.row_numbers) > 1).any():  # empty rows were passed over
        header, texts = ["row"], [list(map(str, table.row_numbers))]
    header += _OWN_COLUMNS
    header += [f"{name}={state}" for name in names for state in variables[name].states]
    if len(set(header)) < len(header):
        twice = next(name for name in header if header.count(name) > 1)
        raise table.error(
            f"the result would have two columns {brief(twice)}: rename the one in the cases"
        )
    observed = _observed(table, variables, carried, common, None if targets is None else names)
    keys = list(zip(*observed.values(), strict=True))
    # Cases that observe the same variables follow each other, so that they share a junction tree.
    distinct = sorted(dict.fromkeys(keys), key=lambda key: [state < 0 for state in key])
    given = [
        {name: at for name, at in zip(observed, key, strict=True) if at >= 0} | common
        for key in distinct
    ]
    answers, found = marginals_in_cases(nodes, given, names), {}
    with progress_bar("Cases" if progress else None, len(distinct)) as advance:
        for key in distinct:
            try:
                chances, logged = next(answers)
            except InputError as error:
                raise table.error(str(error), keys.index(key)) from None
            found[key] = [exp(logged), logged, *(p for each in chances for p in each)]
            advance(1)
    rows = [[*(each[at] for each in texts), *found[key]] for at, key in enumerate(keys)]
    return with_typed_text(small_table("posteriors", header, rows))


def with_typed_text(table: Table) -> Table:
    """A table whose texts come from users, so that a spreadsheet must not run them."""
    columns = tuple(column._replace(typed=column.kind == "text") for column in table.columns)
    return replace(table, columns=columns)


def _frame(cases: Any, targets: list[str]) -> Any:
    """A mapping of columns or a list of cases as a data frame of texts, and the rest as it is."""
    if isinstance(cases, (list, tuple)) and all(isinstance(case, Mapping) for case in cases):
        if not cases:
            raise InputError("there are no cases")
        names = {name: None for case in cases for name in case} or targets
        cases = {name: [case.get(name) for case in cases] for name in names}
    if not isinstance(cases, Mapping):
        return cases
    import pyarrow as pa

    columns = {str(name): in_order(cells, f"the cells of {name}") for name, cells in cases.items()}
    if len(set(map(len, columns.values()))) > 1:
        raise InputError("the columns differ in length")
    return pa.table({x: ["" if c is None else str(c) for c in each] for x, each in columns.items()})


def _observed(
    table: Sheet,
    variables: Variables,
    carried: list[SheetColumn],
    common: Evidence,
    asked: Sequence[str] | None,
) -> dict[str, list[int]]:
    """For each variable that has a column, its state's place in each row, or -1.

    A carried column of a variable that is `asked` about is the truth, and is held out. If no
    targets were given, it could be meant either way.
    """
    own = {column.name for column in table.columns if column.name in variables}
    named: dict[SheetColumn, str] = {table[name]: name for name in own}
    for name in variables.keys() - own:  # a header may differ in case or spaces
        if (column := table.get(name)) is not None:
            named.setdefault(column, name)
    observed = {}
    for column in table.columns:
        if column in named and column in carried and (asked is None or named[column] in asked):
            if asked is None:
                raise column.error(
                    f"it is a variable, so give {option('target', 'targets=')}: "
                    "with it to hold it out, or without it to observe it"
                )
        elif column in named:
            if named[column] in common:
                raise column.error(f"it is in {option('evidence')} too: give it in one place")
            texts, codes = column.coded()
            places = list(_places(column, texts, variables[named[column]]))
            observed[named[column]] = np.take(places, codes).tolist()
        elif column not in carried:
            raise column.error(
                f"{unknown_variable(column.name, variables)}. To carry the column into the result, "
                f"name it in {option('label', 'labels=')}"
            )
    if not observed:
        raise table.error("no column is a variable of the network")
    return observed


def _places(column: SheetColumn, texts: list[str], variable: Variable) -> Iterator[int]:
    for text in texts:
        try:
            yield _place(variable, text)
        except InputError as error:
            if not is_missing(text):
                raise column.error(str(error), column.first_row(text)) from None
            yield -1


def _targets(targets: Any, variables: Variables) -> list[str]:
    if targets is None:
        return list(variables)
    names = [targets] if isinstance(targets, str) else in_order(targets, "the targets")
    return list(dict.fromkeys(_known(name, variables) for name in names))


def _evidence(evidence: Any, variables: Variables) -> dict[str, int]:
    if evidence is None:
        return {}
    if not hasattr(evidence, "items"):
        raise InputError(f"expected a mapping from variables to states, not {brief(evidence)}")
    given = ((variables[_known(name, variables)], state) for name, state in evidence.items())
    return {each.name: _place(each, state) for each, state in given if state is not None}


def _known(name: Any, variables: Variables) -> str:
    if not isinstance(name, str) or name not in variables:
        raise unknown_variable(name, variables)
    return name


def _place(variable: Variable, state: Any) -> int:
    """Where a state is listed. It may differ in case, or be another word for yes or no.

    A number is never taken for a position: half of all networks list "yes" first.
    """
    text, texts = str(state), list(map(str, variable.states))
    if text in texts:
        return texts.index(text)
    readings: list[Callable[[str], object]] = [state_key]
    if all(map(is_flag, (text, *texts))):
        readings.append(flag)
    for reading in readings:
        if (keys := list(map(reading, texts))).count(key := reading(text)) == 1:
            return keys.index(key)
    listed = brief(list(variable.states))
    raise InputError(f"{quote(variable.name)} has no state {brief(state)}, only {listed}")
