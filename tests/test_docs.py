"""The docs' Python examples run as doctests. This runs their commands, and checks their links."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import ninand_sym as ns

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs/reference"
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for pattern in ("*.md", "docs/**/*.md", "notebooks/*.md", "proofs/*.md", "tables/*.md")
    for path in sorted(ROOT.glob(pattern))
}
EXAMPLE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if EXAMPLE.search(text)])
def test_a_pages_commands_print_what_it_shows(ninand, page):
    """They run in order in one folder. `cat` makes the file that it shows. `...` is any text."""
    for line, shown in EXAMPLE.findall(PAGES[page]):
        program, *arguments = shlex.split(line.replace("\\\n", ""))
        if program == "cat":
            Path(*arguments).write_text(shown, "utf-8")
            continue
        assert program == "ninand"
        if arguments[0] in ("infer", "compress"):
            pytest.importorskip("pyagrum")
        run = ninand(*arguments)
        printed = run.out + run.err
        assert run.status == (2 if shown.startswith("Error:") else 0), printed
        if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
            assert printed == shown, line


def test_the_reference_has_every_public_name_once():
    generated = "".join(page.read_text("utf-8") for page in REFERENCE.glob("python/*.md"))
    assert sorted(re.findall(r"^\.\. auto\w+:: (\w+)", generated, re.MULTILINE)) == sorted(
        ns.__all__
    )


def test_the_reference_has_every_command(ninand):
    page = (REFERENCE / "command-line.md").read_text("utf-8")
    listed = re.findall(r"^  (\w+) ", ninand("--help").out.partition("Commands:")[2], re.MULTILINE)
    assert "verify" in listed
    assert [name for name in listed if f"`ninand {name}" not in page] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
            assert anchor in slugs, path
