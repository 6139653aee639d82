"""The docs' Python examples run as doctests. This runs their command examples."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
EXAMPLES = [
    example
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for example in re.findall(
        r"^\$ ninand (.*)\n((?:(?!\$ |```).*\n)*)", page.read_text("utf-8"), re.MULTILINE
    )
]


@pytest.mark.parametrize(("line", "shown"), EXAMPLES, ids=[line for line, _ in EXAMPLES])
def test_command_example(ninand, line, shown):
    run = ninand(*shlex.split(line))
    assert run.out + run.err == shown
