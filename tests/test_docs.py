"""The docs' Python examples run as doctests. This runs their command examples."""

import re
import shlex
from pathlib import Path

import pytest

import ninand_sym as ns

ROOT = Path(__file__).parents[1]
EXAMPLES = [
    example
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    for example in re.findall(
        r"^\$ ninand (.*)\n((?:(?!\$ |```).*\n)*)", page.read_text("utf-8"), re.MULTILINE
    )
]


@pytest.mark.parametrize(("line", "shown"), EXAMPLES, ids=[line for line, _ in EXAMPLES])
def test_command_example(ninand, line, shown):
    run = ninand(*shlex.split(line))
    assert run.out + run.err == shown


def test_the_references_are_complete(ninand):
    python, commands = (
        (ROOT / "docs/reference" / name).read_text("utf-8")
        for name in ("python.md", "command-line.md")
    )
    assert [name for name in ns.__all__ if f"`{name}`" not in python] == []
    listed = re.findall(r"^  (\w+) ", ninand("--help").out.partition("Commands:")[2], re.MULTILINE)
    assert "verify" in listed
    assert [name for name in listed if f"`ninand {name}" not in commands] == []


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("[!.]*/**/*.md")], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in ["-".join(re.findall(r"[\w-]+", each.lower())) for each in headings]
