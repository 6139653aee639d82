import signal
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from ninand_sym.cli import main

settings.register_profile("repeatable", derandomize=True, database=None, deadline=None)
settings.load_profile("repeatable")


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def ninand(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGTERM)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["ninand", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code or 0, *capsys.readouterr())

    yield run
    signal.signal(signal.SIGTERM, handler)
