import io
import re
import shutil
import signal
import subprocess
import sys
from functools import cache
from typing import NamedTuple

import pytest
import typer
from hypothesis import settings

import ninand_sym as ns
from ninand_sym.cli import app, main

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@cache
def flags_by_command():
    commands = typer.main.get_command(app).commands
    return {
        name: {"--help", *(flag for each in command.params for flag in each.opts)}
        for name, command in commands.items()
    }


def flags_in(text):
    return set(re.findall(r"(?<![\w-])(?<!uv run )--[a-z][a-z-]*", text))


def stray_flags(message, arguments):
    """The flags that a message names, but that were not typed and that its commands lack."""
    commands = [*arguments[:1], *re.findall(r"ninand (\w+)", message)]
    known = {flag for name in commands for flag in flags_by_command().get(name, ())}
    return {flag for flag in flags_in(message) - known if flag not in " ".join(arguments)}


@pytest.fixture
def ninand(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder. It may name no flag that it lacks."""
    monkeypatch.chdir(tmp_path)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ninand", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        ran = Run(stop.value.code or 0, *capsys.readouterr())
        assert not stray_flags(ran.err, sys.argv[1:]), ran.err
        return ran

    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


class Keyboard(io.StringIO):
    """Scripted lines, of which ^C is an interrupt."""

    def readline(self):
        if (line := super().readline()) == "^C\n":
            raise KeyboardInterrupt
        return line


@pytest.fixture
def typed(ninand, monkeypatch):
    """Run a command on scripted input."""

    def run(command, lines, *arguments):
        monkeypatch.setattr(sys, "stdin", Keyboard("".join(f"{line}\n" for line in lines)))
        return ninand(command, *arguments)

    return run


@pytest.fixture
def paper_model():
    """The model of the paper's Figure 1 and Table 1."""
    return ns.Model(ns.Tree.parse("rif(udm(c1,c3),c2)"), {"c1": 0.85, "c2": 0.8, "c3": 0.7})


@pytest.fixture
def compile_latex(tmp_path):
    """Typeset a fragment with no package but those of the preamble, and fail on any error."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")

    def typeset(fragment, preamble=""):
        body = "\\begin{document}\n" + fragment + "\n\\end{document}\n"
        text = "\\documentclass{article}\n" + preamble + body
        (tmp_path / "page.tex").write_text(text, "utf-8")
        command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "page.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
        assert "Overfull \\vbox" not in run.stdout  # rows would fall off the page

    return typeset
