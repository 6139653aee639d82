"""`Transcript`: an interview's file, which `identify` reads and from which it can resume."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from ninand_sym.acquire import wording
from ninand_sym.acquire.answers import active_at
from ninand_sym.acquire.layouts import check_reads_back
from ninand_sym.acquire.outcomes import distributions
from ninand_sym.acquire.states import graded
from ninand_sym.acquire.wording import QUESTION, Stamp
from ninand_sym.errors import InputError, expect
from ninand_sym.files.formats import Format, chosen_format
from ninand_sym.files.guard import FilePath, KeptFile, as_path, explained
from ninand_sym.files.read.headers import folded, names_remarks
from ninand_sym.files.read.roles import with_states
from ninand_sym.files.read.sheet import Sheet
from ninand_sym.files.read.sources import read_table
from ninand_sym.files.write.columns import Column
from ninand_sym.files.write.layouts import as_csv, excel_encoding
from ninand_sym.interview.questions import Question
from ninand_sym.interview.session import Interview, Told
from ninand_sym.model.structure import DEFAULT_EFFECT
from ninand_sym.model.variables import Variable
from ninand_sym.trees.causes import quote
from ninand_sym.trees.sampling import Rng

_OWN = ("probability", "trials", QUESTION)
_BINARY = (b"PK\x03\x04", b"PAR1")  # how a workbook and a Parquet file start


@dataclass(eq=False, repr=False)
class Transcript:
    """An interview about an effect, and the CSV file that keeps it. Use `start` or `resume`.

    Attributes
    ----------
    path : pathlib.Path
        The CSV file.
    effect : str
        The effect's name.
    interview : Interview
        The interview. Call `save` after each change to it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = pathlib.Path(folder.name, "answers.csv")
    >>> transcript = Transcript.start(path, "cough", Interview(["cold", "smoke"]))
    >>> transcript.interview.tell(["cold"], 0.6)
    >>> transcript.save()
    >>> Transcript.resume(path).interview.turns[0].probability
    0.6
    >>> folder.cleanup()
    """

    _file: KeptFile
    effect: str
    interview: Interview
    _title: tuple[str, ...] = ()
    _remarks: dict[str, dict[Question, str]] = field(default_factory=dict)

    @property
    def path(self) -> Path:
        """The CSV file."""
        return self._file.path

    @classmethod
    def start(cls, path: FilePath, effect: str, interview: Interview) -> Transcript:
        """Save an interview in a new file.

        Parameters
        ----------
        path : str or path
            A `.csv` file that does not exist yet.
        effect : str
            The effect's name.
        interview : Interview
            A new interview, or one with answers.

        Returns
        -------
        Transcript
            It has been saved once.
        """
        expect(interview, Interview, "an Interview")
        expect(effect, str, "text as the effect's name")
        if effect in interview.causes:
            raise InputError(f"{quote(effect)} cannot be both the effect and a cause")
        if interview.effect.name not in (effect, DEFAULT_EFFECT.name, "effect"):
            raise InputError(
                f"the interview is about {quote(interview.effect.name)}, not {quote(effect)}"
            )
        check_reads_back(interview.variables, _renamed(interview.effect, effect))
        chosen_format(as_path(path), None, [Format.CSV])
        transcript = cls(KeptFile(as_path(path), "transcript"), effect, interview)
        transcript.save()
        return transcript

    @classmethod
    def resume(cls, path: FilePath, *, sheet: str | None = None, rng: Rng = None) -> Transcript:
        """Read a saved interview. One in xlsx or Parquet goes on in a new CSV file beside it.

        Parameters
        ----------
        path : str or path
            A transcript, as we wrote it or as a spreadsheet saved it.
        sheet : str, optional
            The sheet of a workbook that has several.
        rng : int or numpy.random.Generator, optional
            A seed or a generator. Default: a fresh one.

        Returns
        -------
        Transcript
            Its interview has all the saved answers.
        """
        file = KeptFile(as_path(path), "transcript")
        with explained(f"cannot read {file.path}"):
            is_text = not file.read().startswith(_BINARY)
        table = read_table(file.path, _OWN, sheet=sheet)
        interview, questions = _interview_in(table, rng)
        remarks = (x for x in table.columns if names_remarks(x.name) and folded(x.name) != QUESTION)
        kept = {each.name: dict(zip(questions, each.texts(), strict=True)) for each in remarks}
        effect = interview.effect.name
        if is_text:
            return cls(file, effect, interview, table.title, kept)
        file = KeptFile(file.path.with_suffix(".csv"), "transcript")
        beside = cls(file, effect, interview, table.title, kept)
        if beside.path.exists():
            raise InputError(
                f"an interview that is not in CSV goes on in {beside.path}, which already exists: "
                "resume that file, or rename one of them"
            )
        beside.save()
        return beside

    def save(self) -> None:
        """Write the file, whole or not at all.

        Raises
        ------
        InputError
            If another program has changed the file. That is left as it is, and this interview is
            saved beside it, under a name that the message gives.
        """
        text = self._text()
        self._file.write(text.encode(excel_encoding(text)))

    def __repr__(self) -> str:
        return f"<Transcript about {self.effect}, in {self.path}>"

    def _text(self) -> str:
        """A row that is blank and not skipped only holds a remark, or the names at the start."""
        interview, effect = self.interview, _renamed(self.interview.effect, self.effect)
        told, stamp = interview._told, self._stamp(effect)
        remarked = [each for cells in self._remarks.values() for each in cells if cells[each]]
        questions = list(dict.fromkeys([*told, *remarked])) or [interview._baseline]
        answers = [told.get(question, Told(None, 0)) for question in questions]
        names, blank = wording.level_columns(effect), [None] * len(effect.states)
        levels = zip(*(answer.distribution or blank for answer in answers), strict=True)
        skips = (each in told and told[each].distribution is None for each in questions)
        batch: list[Any] = [
            *map(wording.cause_cells, interview.variables, zip(*questions, strict=True)),
            *list(levels)[-len(names) :],
            [answer.trials or (None if stamp.trials else interview.trials) for answer in answers],
            [str(stamp._replace(skipped=skipped)) for skipped in skips],
            *([cells.get(each, "") for each in questions] for cells in self._remarks.values()),
        ]
        columns = [
            *map(wording.cause_column, interview.variables),
            *(Column(name, "float") for name in names),
            Column("trials", "integer"),
            *(Column(name, "text", typed=True) for name in (QUESTION, *self._remarks)),
        ]
        title = (text for line in self._title for text in as_csv([Column(line, "text")], []))
        return "".join([*title, *as_csv(columns, [batch])])

    def _stamp(self, effect: Variable) -> Stamp:
        """Version 1 has no states, and gives every row trials, the commonest being the interview's.

        So it cannot hold rare answers, which rest on more than were stated.
        """
        interview = self.interview
        own = tuple(x for x in (effect, *interview.variables) if x != Variable(x.name))
        trials = [told.trials or interview.trials for told in interview._told.values()]
        as_stated = trials == [turn.trials for turn in interview.turns]
        if not own and as_stated and mode(trials or [interview.trials]) == interview.trials:
            return Stamp(effect.name)
        return Stamp(effect.name, trials=interview.trials, variables=own)


def _renamed(effect: Variable, name: str) -> Variable:
    return Variable(name, effect.states, effect.order)


def _interview_in(table: Sheet, rng: Rng) -> tuple[Interview, list[Question]]:
    """The interview in a transcript's table, and the question of each row."""
    stamp, skipped = _stamps(table)
    own = {variable.name: variable for variable in stamp.variables}
    effect = own.pop(stamp.effect, Variable(stamp.effect))
    table = with_states(table, {name: each.order for name, each in own.items()}, graded=True)
    own = {table[name].name: _renamed(each, table[name].name) for name, each in own.items()}
    levels, stated = [table[name] for name in wording.level_columns(effect)], table["trials"]
    causes = [x for x in table.columns if x not in (*levels, stated) and not names_remarks(x.name)]
    if not causes:
        raise table.error("there is no column for a cause")
    given, trials = distributions(table, levels, stated)
    usual = stamp.trials
    if usual is None:
        if not (counts := stated.counts(blank=0)).any():
            raise stated.error("no row says how many cases are behind its answer")
        usual = mode(filter(None, counts.tolist()))
        trials[trials == usual] = 0
    variables = [own.get(column.name) or Variable(column.name) for column in causes]
    interview = Interview(variables, effect=effect, trials=usual, rng=rng)
    ranks = [graded(x.name, [table[x.name]], x.order, "").ranks[0] for x in interview.variables]
    questions = list(map(tuple, np.transpose(ranks).astype(int).tolist()))
    for row, question in enumerate(questions):
        answered = not np.isnan(given[row, 0])
        answer = dict(zip(effect.order, given[row].tolist(), strict=True)) if answered else None
        try:
            if answered or skipped[row]:
                active = active_at(interview.variables, np.array(question))
                interview.tell(active, answer, round(trials[row]) or None)
        except InputError as error:
            raise table.error(str(error), row) from None
    return interview, questions


def _stamps(table: Sheet) -> tuple[Stamp, list[bool]]:
    """The first stamp, and which rows were skipped. A row that the expert added may have none."""
    texts = table[QUESTION].texts() if QUESTION in table else []
    stamps = [wording.stamp_in(table[QUESTION], text) for text in texts]
    first = next(filter(None, stamps), None)
    if first is None:
        raise table.error("this is not an interview's file, so it is left as it is: name another")
    for row, (text, stamp) in enumerate(zip(texts, stamps, strict=True)):
        if text and (
            not stamp or folded(stamp.effect) != folded(first.effect) or stamp[2:] != first[2:]
        ):
            raise table[QUESTION].error(
                f"expected {str(first)!r} or nothing: put remarks in a column named notes", row
            )
    return first, [bool(stamp and stamp.skipped) for stamp in stamps]
