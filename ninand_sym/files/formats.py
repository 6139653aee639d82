"""The formats that we write, and how a file's ending chooses one."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path

from ninand_sym.errors import InputError, in_words, one_of, option, setting


class Format(StrEnum):
    """A format, under the name that users give it."""

    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    LATEX = "latex"
    TABULAR = "tabular"
    PARQUET = "parquet"
    SQLITE = "sqlite"
    BFILE = "bfile"
    BIF = "bif"
    XMLBIF = "xmlbif"
    XDSL = "xdsl"
    SVG = "svg"
    PNG = "png"
    PDF = "pdf"
    TIKZ = "tikz"
    GRAPH6 = "graph6"
    XLSX = "xlsx"
    HTML = "html"


CPT_FORMATS = (Format.TEXT, Format.CSV, Format.JSON, Format.LATEX, Format.TABULAR, Format.PARQUET)
STORED_FORMATS = (*CPT_FORMATS, Format.SQLITE)
NETWORK_FORMATS = (Format.BIF, Format.XMLBIF, Format.XDSL)
PICTURE_FORMATS = (Format.SVG, Format.PNG, Format.PDF)
_NETWORK_ENDINGS = (".bif", ".xmlbif", ".bifxml", ".xml", ".xdsl", ".dsl", ".net", ".uai")
"""Of the networks that users bring, which are more than those we write."""

_OWN_ENDINGS = {
    Format.TEXT: (".txt",),
    Format.HTML: (".html", ".htm"),
    Format.LATEX: (".tex",),
    Format.TABULAR: (".tex",),
    Format.TIKZ: (".tex", ".tikz"),
    Format.GRAPH6: (".g6", ".graph6"),
    Format.SQLITE: (".sqlite", ".sqlite3", ".db"),
    Format.BFILE: (".bfile", ".txt"),  # the OEIS names its files like b006351.txt
    Format.XMLBIF: (".xmlbif", ".bifxml", ".xml"),
}


def endings(format: Format) -> tuple[str, ...]:
    """The endings of a format's files, the usual one first."""
    return _OWN_ENDINGS.get(format, (f".{format}",))


def names_network(name: str) -> bool:
    """Whether a file's name ends as a network's does, gzipped or not."""
    return name.lower().removesuffix(".gz").endswith(_NETWORK_ENDINGS)


def chosen_format(path: Path | None, name: str | None, offered: Sequence[Format]) -> Format:
    """The format that is named, or else that of the ending, or with no file the first offered.

    >>> chosen_format(Path("trees.CSV"), None, [Format.TEXT, Format.CSV])
    <Format.CSV: 'csv'>
    """
    named = None if name is None else one_of(name, option("format"), offered)
    if path is None:
        return Format(named or offered[0])
    by_ending = [each for each in Format if path.suffix.lower() in endings(each)]
    if named is not None:
        if named not in by_ending and set(by_ending) & {*offered, Format.XLSX}:
            raise InputError(
                f"the ending of {path} disagrees with {setting('format', named)}: change one"
            )
        return Format(named)
    if not (fitting := [each for each in by_ending if each in offered]):
        usual = in_words(list(dict.fromkeys(endings(each)[0] for each in offered)), "or")
        raise InputError(f"{path} does not end in {usual}")
    return fitting[0]
