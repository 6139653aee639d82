"""Where a command's result goes, and in which format."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, NamedTuple, TextIO

import typer

from ninand_sym.errors import InputError
from ninand_sym.files.writing import whole_file


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


_ENDINGS = {".txt": Format.TEXT, ".json": Format.JSON}

FormatOption = Annotated[
    Format | None,
    typer.Option("--format", case_sensitive=False, help="Default: by the file's ending, or text."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write to a .txt or .json file."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")]


class Output(NamedTuple):
    stream: TextIO
    format: Format

    def write_json(self, result: object) -> None:
        print(json.dumps(result, indent=2), file=self.stream)

    def write_lines(self, lines: Iterable[str]) -> None:
        print(*lines, sep="\n", file=self.stream)


@contextmanager
def opened(path: Path | None, format: Format | None, force: bool) -> Iterator[Output]:
    """Standard output, or a file that appears only when the result is complete."""
    if path is None:
        if sys.stdout is None:
            raise InputError("standard output is closed")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # names need not fit the locale's encoding
        yield Output(sys.stdout, format or Format.TEXT)
        sys.stdout.flush()  # a closed pipe fails here, where it is handled, and not at exit
        return
    by_ending = _ENDINGS.get(path.suffix.lower())
    chosen = format or by_ending
    if chosen is None:
        raise InputError(f"{path} does not end in {' or '.join(_ENDINGS)}, so give --format")
    if by_ending not in (None, chosen):
        raise InputError(f"the ending of {path} disagrees with --format {chosen}")
    with whole_file(path, force=force) as draft, draft.open("w", encoding="utf-8") as stream:
        yield Output(stream, chosen)


def table(header: Sequence[str], rows: Iterable[Sequence[int | str]]) -> list[str]:
    """The lines of a table, with numbers aligned right and their thousands marked."""
    columns = []
    for title, *values in zip(header, *rows, strict=True):
        numbers = isinstance(values[0], int)
        cells = [title, *(f"{value:,}" if numbers else value for value in values)]
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if numbers else cell.ljust(width) for cell in cells])
    return ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
