"""An identification's report as one HTML page that needs no other file."""

import re
from collections.abc import Iterable
from html import escape
from typing import Any

from ninand_sym import __version__
from ninand_sym.acquire.report import Section
from ninand_sym.acquire.result import Identification, report_of
from ninand_sym.errors import expect
from ninand_sym.files.formats import Format, chosen_format
from ninand_sym.files.guard import FilePath, as_path, whole_file
from ninand_sym.model.structure import DEFAULT_EFFECT
from ninand_sym.plots.drawing import draw
from ninand_sym.plots.picture import COLOURS, INK

_STYLE = f"""
body {{ font: 16px/1.5 system-ui, sans-serif; color: {INK}; background: white;
  max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }}
h2 {{ font-size: 1.2rem; margin: 2rem 0 0.3rem }}
dl {{ display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 0.2rem 1rem;
  padding: 0.8rem 1rem; background: #f5f7fa; border-left: 4px solid {COLOURS["rif"]} }}
dl.fails {{ border-color: {COLOURS["udm"]} }}
dt {{ font-weight: 600 }}
dd, figure {{ margin: 0 }}
figure, .table {{ overflow-x: auto }}
svg {{ display: block; margin: auto }}
table {{ font-size: 0.9rem; border-collapse: collapse; font-variant-numeric: tabular-nums }}
th, td {{ text-align: left; padding: 0.25rem 1.2rem 0.25rem 0; border-bottom: 1px solid #d9dee4 }}
td:not(:last-child) {{ white-space: nowrap }}
.help, footer {{ color: #52606d; font-size: 0.9rem; margin: 0.3rem 0 }}
footer {{ margin-top: 2rem }}
@media print {{ svg {{ max-width: 100%; height: auto }} }}
"""
_GATES = (
    "The inputs of a rif gate reinforce each other: together they do more than one alone. "
    "Those of a udm gate undermine each other: together they do less."
)
_RESIDUALS = (
    "A residual is about the number of standard errors by which an answer exceeds the model."
)
# The heading of each table and a line of help, by the first word of its header.
_TITLES = {
    "cause": (
        "What each cause does",
        "Each figure is for that cause alone. Ranges are 95% intervals.",
    ),
    "runner-up": ("Other trees", "One that is less than about 3 behind fits nearly as well."),
    "round": ("Rounds of elimination", "Each round keeps the trees that are near its answer."),
    "worst rows": ("The answers that fit worst", _RESIDUALS),
    "active": ("The answers beside the model", _RESIDUALS),
}


def write_report(found: Identification, path: FilePath, *, force: bool = False) -> None:
    """Write one self-contained page with a model's picture, probabilities, intervals and fit.

    Parameters
    ----------
    found : Identification
        What `identify` or an interview gave.
    path : str or path
        The `.html` file, which is written whole or not at all.
    force : bool, default False
        Replace the file if it exists.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from ninand_sym import identify
    >>> with TemporaryDirectory() as folder:
    ...     write_report(identify({"a": 0.8, "b": 0.5, ("a", "b"): 0.4}), f"{folder}/report.html")
    """
    expect(found, Identification, "what identify gives")
    chosen_format(file := as_path(path), None, [Format.HTML])
    with whole_file(file, force=force) as draft:
        draft.write_text(_page(found), "utf-8")


def _page(found: Identification) -> str:
    name = found.model.effect.name
    title = f"The causes of {'the effect' if name in (DEFAULT_EFFECT.name, 'effect') else name}"
    report = report_of(found)
    lines = report.verdicts.items()
    verdict = "".join(_element("dt", term) + _element("dd", text) for term, text in lines)
    causes, *evidence = map(_section, report.sections)
    picture = draw(found.model).svg()
    picture = re.sub(
        r"\A.*?(<svg[^>]*>)\s*<metadata>.*?</metadata>", r"\1", picture, flags=re.DOTALL
    )
    notes = f"<h2>Notes</h2>\n<ul>{_elements('li', found.notes)}</ul>" if found.notes else ""
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{_element('title', title)}\n<style>{_STYLE}</style>\n</head>\n<body>",
        _element("h1", title),
        f'<dl class="{"passes" if found.fits else "fails"}">{verdict}</dl>',
        f'<figure>{picture}<figcaption class="help">{_GATES}</figcaption></figure>',
        causes,
        notes,
        *evidence,
        f"<footer>Found by ninand-sym {__version__}, with the method {found.method}, from the "
        f"answers for {len(found.answers):,} sets of causes.</footer>\n</body>\n</html>\n",
    ]
    return "\n".join(parts)


def _section(section: Section) -> str:
    title, help = _TITLES[section.header[0]]
    rows = "\n".join(f"<tr>{_elements('td', row)}</tr>" for row in section.rows)
    table = f"<table>\n<tr>{_elements('th', section.header)}</tr>\n{rows}\n</table>"
    return f'<h2>{title}</h2>\n<p class="help">{help}</p>\n<div class="table">{table}</div>'


def _elements(tag: str, contents: Iterable[Any]) -> str:
    return "".join(_element(tag, each) for each in contents)


def _element(tag: str, content: Any) -> str:
    """All users' text goes through here, and so stays text."""
    return f"<{tag}>{escape(content) if isinstance(content, str) else f'{content:,}'}</{tag}>"
