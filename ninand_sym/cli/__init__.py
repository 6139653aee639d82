"""The ``ninand`` command. Each command imports what it needs when it runs, so help is instant."""

import gc
import io
import signal
import sys
from typing import Annotated

import typer

from ninand_sym import __version__
from ninand_sym.cli.acquire import identify, interview, questionnaire
from ninand_sym.cli.cpt import cpt
from ninand_sym.cli.draw import draw
from ninand_sym.cli.learning import derive, learn
from ninand_sym.cli.networks import compress, infer
from ninand_sym.cli.options import TakesN
from ninand_sym.cli.pci import pci
from ninand_sym.cli.studies import experiment, simulate
from ninand_sym.cli.tables import table
from ninand_sym.cli.trees import count, trees
from ninand_sym.cli.verify import verify
from ninand_sym.errors import InputError, in_command
from ninand_sym.files.guard import claiming

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,  # Rich would double the time that help takes
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(verify)
app.command(cls=TakesN)(count)
app.command(cls=TakesN)(trees)
app.command()(pci)
app.command()(cpt)
app.command()(draw)
app.command()(infer)
app.command()(compress)
app.command(cls=TakesN)(table)
app.command(context_settings={"ignore_unknown_options": True})(learn)  # -3/36 gets our own error
app.command()(derive)
app.command()(identify)
app.command()(questionnaire)
app.command()(simulate)
app.command()(experiment)
app.command()(interview)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _ninand(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """An exact, fast engine for NIN-AND tree causal models."""


def main() -> None:
    """Run the command. Bad input exits with 2, and a failed check with 1."""
    for name in ("SIGTERM", "SIGHUP"):  # clean up as after Ctrl-C, but respect nohup
        if hasattr(signal, name) and signal.getsignal(signal.Signals[name]) == signal.SIG_DFL:
            signal.signal(signal.Signals[name], signal.default_int_handler)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")  # a stray byte is a typing slip like any other
    before = in_command.set(True)
    try:
        with claiming():
            app(prog_name="ninand")
    except (InputError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        in_command.reset(before)
        gc.freeze()  # or Python spends a tenth of `verify` collecting Numba's objects at exit
