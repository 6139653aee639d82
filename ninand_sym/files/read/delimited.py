"""The cells of a text file, between tabs, semicolons, commas or runs of spaces."""

import re
from bisect import bisect_left
from collections.abc import Set
from string import digits

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from charset_normalizer import from_bytes

from ninand_sym.arrays import Array, Indices
from ninand_sym.errors import InputError
from ninand_sym.files.read.grid import Grid, check_extent, text_bytes, to_numpy
from ninand_sym.files.read.headers import FIRST_ROWS, UNNAMED, find_header, recognised

# Both in order of preference.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = "\t;, "

_EXCEL_HINT = re.compile(r'"?sep=([^"\n])"?[\t;,]*(?=\n)', re.IGNORECASE)
_FIRST_LINES = re.compile(rf"(?:[\s;,]*+.*\n){{0,{FIRST_ROWS}}}")
_MARKDOWN_RULE = re.compile(r"^\|(?: *:?-+:? *\|)+ *$", re.MULTILINE)
_QUOTED = r'"(?:[^"]++|"")*+"'
_BLOCK_BYTES = 1 << 18  # Arrow is fastest on blocks that fit in the processor's cache
_PROBED_ROWS = 2000  # if none of so many repeats, the rows are taken to have IDs
_ROW_NUMBER = "10"  # stands for any, and cannot be taken for a 0 or 1 that has lost its header


def text_grid(data: bytes, source: str, known: Set[str]) -> Grid:
    """The cells of a text file, whose header is likely to hold some of the `known` names."""
    text = _decoded(data, source)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.endswith("\n"):
        text += "\n"
    marks = _SEPARATORS
    if hint := _EXCEL_HINT.match(text):
        marks = hint[1] if hint[1].isascii() else "\x1f"  # Arrow splits at one byte
        text = text[hint.end() :].replace(hint[1], marks)
    start = next(_FIRST_LINES.finditer(text))[0]
    if _MARKDOWN_RULE.search(start):
        raise InputError(f"{source} is a Markdown table: save it as xlsx or as CSV UTF-8")
    present = {marks[0], *start.replace("\t", "\t ").replace("\xa0", " ")}
    heads = {mark: _first_rows(start, mark, source) for mark in marks if mark in present}
    separator = max(heads, key=lambda mark: _fit(heads[mark], known))

    rows = _rows(text, separator)
    if text_bytes(rows)[0].size < rows.buffers()[2].size:
        raise InputError(
            f"{source}, row {len(rows) + 1}: a quotation mark is not closed at the end of its cell"
        )
    check_extent(source, len(rows))
    head = heads[separator]
    if not head:
        raise InputError(f"{source} is empty")
    top = find_header(head, known)
    header, below = head[top], list(filter(any, head[top + 1 :]))
    if _lacks_first_header(header, below, separator):
        header = ["", *header]
    numbered = bool(UNNAMED.fullmatch(header[0])) and all(row[0].isdecimal() for row in below)
    body, places = _distinct(rows[top + 1 :], separator, numbered)
    columns, lengths = _split(body, separator, len(header), source)
    return Grid(head[:top], header, columns, places, top + 2, separator, lengths)


def _decoded(data: bytes, source: str) -> str:
    """The text. Tables look like noise to a test made for prose, so any that decodes will do."""
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False
    )
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None or "\0" in str(best):
        raise InputError(
            f"{source} is not an xlsx workbook, nor text in UTF-8, UTF-16 or Windows-1252: "
            "save it as xlsx or as CSV UTF-8"
        )
    return str(best)


def _rows(text: str, separator: str) -> pa.Array:
    """The text of each row with its line feed, up to the first quotation mark left open."""
    if separator == " ":
        text = text.replace("\t", " ").replace("\xa0", " ")
    data = text.encode()
    ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
    offsets = np.concatenate([[-1], ends], dtype=np.int32) + 1
    if b'"' not in data:
        return _cut(data, offsets)
    # A line that may end inside quotes is read cell by cell, and joined to those that finish it.
    mark = re.escape(separator)
    cell = rf'(?> *+(?:"(?:[^"\n]|"")*+"|(?!"))[^{mark}\n]*| *{_QUOTED})'
    row = re.compile(rf"{cell}(?:{mark}{cell})*+ *\n".encode())
    is_bound = np.ones(len(offsets), bool)
    for line in np.flatnonzero(_matches(_cut(data, offsets), rf'(^|{mark}) *"([^"]|"")*$')):
        if is_bound[line]:
            match = row.match(data, offsets[line])
            is_bound[line + 1 : bisect_left(offsets, match.end()) if match else None] = False
    return _cut(data, offsets[is_bound])


def _cut(data: bytes, offsets: Array) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _matches(rows: pa.Array, pattern: str) -> Array:
    return to_numpy(pc.match_substring_regex(rows, pattern).cast(pa.uint8()))


def _lacks_first_header(header: list[str], rows: list[list[str]], separator: str) -> bool:
    """Whether this is from R's `write.table`, which gives its row names no header cell."""
    if not rows or not all(any(row[len(header) :][:1]) for row in rows):
        return False
    labels = [row[0] for row in rows]
    if separator == " ":
        return len(set(labels)) == len(rows)
    # Elsewhere a cell too many is more often a decimal comma or a note, so ask for 1, 2, 3...
    return len(rows) > 1 and labels == list(map(str, range(1, len(rows) + 1)))


def _distinct(rows: pa.Array, separator: str, numbered: bool) -> tuple[pa.Array, Indices]:
    """The distinct rows, and each row's place among them. A million cases may have only a few.

    The numbers that R and pandas give to rows say nothing, so rows that differ in those are equal.
    """
    probed = rows[:_PROBED_ROWS]
    if len(probed.unique()) < len(probed) or len(probed) == len(rows):
        encoded = rows.dictionary_encode()
        return encoded.dictionary, to_numpy(encoded.indices).astype(np.intp)
    if numbered:
        rests = pc.ascii_ltrim(rows, '"' + digits)
        distinct, places = _distinct(rests, separator, numbered=False)
        all_had_one = (text_bytes(rests)[1] < text_bytes(rows)[1]).all()
        if all_had_one and pc.all(pc.starts_with(distinct, separator)).as_py():
            return pc.binary_replace_slice(distinct, 0, 0, _ROW_NUMBER), places
    return rows, np.arange(len(rows))


def _unpadded(rows: pa.Array, separator: str) -> pa.Array:
    """The rows without the spaces that would hide a quotation mark, or make empty cells."""
    data, mark = text_bytes(rows)[0].to_pybytes(), re.escape(separator)
    padding = r"^ | \s" if separator == " " else rf'(^|{mark}) +"'
    if b" " not in data or not _matches(rows, padding).any():
        return rows
    text = data.decode()
    parts = re.split(rf"(?<![^{mark}\n]) *+({_QUOTED})", text) if '"' in text else [text]
    if separator == " ":  # no file holds a NUL, so one can keep the place of each quoted cell
        lines = "\0".join(parts[::2]).split("\n")
        parts[::2] = "\n".join(" ".join(line.split()) for line in lines).split("\0")
    return _rows("".join(parts), separator)


def _split(
    rows: pa.Array, separator: str, width: int, source: str
) -> tuple[list[pa.Array], Indices]:
    """The columns of rows that mostly have `width` cells, and each row's number of cells."""
    lengths = np.full(len(rows), width)
    if not len(rows):
        return [], lengths
    data, sizes = text_bytes(_unpadded(rows, separator))

    def note_length(row: pyarrow.csv.InvalidRow) -> str:
        lengths[row.number - 1] = row.actual_columns
        return "skip"

    def columns(data: object, width: int) -> pa.Table:
        check_extent(source, len(rows), width)
        names = list(map(str, range(width)))
        block = max(_BLOCK_BYTES, int(sizes.max()) + width)
        return pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=note_length,
            ),
            pyarrow.csv.ConvertOptions(
                check_utf8=False, column_types=dict.fromkeys(names, pa.string())
            ),
        )

    table = columns(data, width)
    if len(table) < len(rows):  # Arrow takes only equally long rows, so fill up the short ones
        width = max(width, int(lengths.max()))
        lengths[sizes == 1] = 1  # an empty line passes for any width
        check_extent(source, len(rows), width)
        gaps = np.repeat(np.cumsum(sizes) - 1, width - lengths)
        table = columns(np.insert(np.frombuffer(data, np.uint8), gaps, ord(separator)), width)
    return [column.combine_chunks() for column in table.columns], lengths


def _first_rows(lines: str, separator: str, source: str) -> list[list[str]]:
    """The trimmed cells of a file's first lines, if this is their separator."""
    columns, lengths = _split(_rows(lines, separator), separator, 1, source)
    rows = zip(*(column.to_pylist() for column in columns), strict=True)
    return [list(map(str.strip, row[:n])) for row, n in zip(rows, lengths, strict=True)]


def _fit(rows: list[list[str]], known: Set[str]) -> tuple[bool, int, float]:
    """How well a separator explains the first rows: known names, and rows like the header."""
    if not any(map(any, rows)):
        return False, 0, 0
    header, *body = filter(any, rows[find_header(rows, known) :])
    weights = {len(header): 1, len(header) + 1: 0.5}  # R's row names have no header
    agreement = sum(weights.get(len(row), 0) for row in body) / max(len(body), 1)
    return len(header) > 1 and agreement > 0, recognised(header, known), agreement
