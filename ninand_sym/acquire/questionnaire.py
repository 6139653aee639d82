"""A blank questionnaire, to fill in and read back."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ninand_sym.acquire import wording
from ninand_sym.acquire.answers import check_parameters
from ninand_sym.acquire.layouts import check_reads_back
from ninand_sym.acquire.methods import SET_SIZES, check_reach, method_named
from ninand_sym.acquire.sources import Causes, variables_of
from ninand_sym.errors import InputError, setting
from ninand_sym.files.formats import Format
from ninand_sym.files.write.columns import Column
from ninand_sym.files.write.table import Table
from ninand_sym.model.variables import States, Variable

_FORMATS = (Format.CSV, Format.XLSX, Format.JSON, Format.LATEX, Format.TABULAR)
_QUESTION_BYTES = 80


def questionnaire(
    causes: Causes,
    method: str = "likelihood",
    *,
    effect: str | Variable | None = None,
    states: States | None = None,
) -> Table:
    """Make a blank table of a method's questions, for an expert to fill in.

    They are the baseline, each state of each cause alone, then all pairs at their strongest states,
    or for the SE methods all triples.

    Parameters
    ----------
    causes : list of str or Variable
        The causes. A `Variable` gives one its states.
    method : {"likelihood", "pci", "se", "se-threshold", "se-bounded"}, default "likelihood"
        The method that `identify` will use on the answers. Graded variables need likelihood.
    effect : str or Variable, optional
        The effect. With it, or with any states, each row has its question in words.
    states : mapping, optional
        For any variable, its states from the inactive one up.

    Returns
    -------
    Table
        A row for each question, with each cause's state, or 1 if it is active. `probability`, or a
        column for each level, is blank. `read_answers` reads the CSV or xlsx file that it writes.

    Examples
    --------
    >>> list(questionnaire(["a", "b"]))
    [(0, 0, None), (1, 0, None), (0, 1, None), (1, 1, None)]
    >>> list(questionnaire(["dose"], effect="rash", states={"dose": ["none", "low", "high"]}))[1]
    ('low', 'With dose = low present, what is the probability of rash?', None)
    """
    method, (asked, variables) = method_named(method), variables_of(causes, effect, states)
    check_reach(method, len(variables), SET_SIZES[method])
    check_parameters([len(each.states) for each in variables], len(asked.states))
    if method != "likelihood" and any(len(each.states) > 2 for each in (asked, *variables)):
        raise InputError(
            f"the method {method} needs variables of two states: "
            f"use {setting('method', 'likelihood')}"
        )
    check_reads_back(variables, asked)
    rows = list(_questions(variables, SET_SIZES[method]))
    columns = list(map(wording.cause_column, variables))
    batch = list(map(wording.cause_cells, variables, zip(*rows, strict=True)))
    if effect is not None or any(each != Variable(each.name) for each in (asked, *variables)):
        unnamed = effect is None and asked == Variable(asked.name)
        subject = Variable(wording.UNNAMED_EFFECT) if unnamed else asked
        columns.append(Column(wording.QUESTION, "text"))
        batch.append([wording.question(wording.present(variables, x), subject) for x in rows])
    for name in wording.level_columns(asked):
        columns.append(Column(name, "float"))
        batch.append([None] * len(rows))
    size = 2 * len(columns) + _QUESTION_BYTES
    return Table(
        "questionnaire",
        tuple(columns),
        len(rows),
        lambda: [batch],
        size,
        _FORMATS,
        for_spreadsheet=True,
    )


def _questions(variables: Sequence[Variable], size: int) -> Iterator[list[int]]:
    """The ranks of the causes in each question."""
    places, highest = range(len(variables)), [len(each.states) - 1 for each in variables]
    questions = [{}, *({at: rank} for at in places for rank in range(1, highest[at] + 1))]
    if len(places) > 1:
        sets = combinations(places, min(size, len(places)))
        questions += ({at: highest[at] for at in active} for active in sets)
    return ([question.get(at, 0) for at in places] for question in questions)
