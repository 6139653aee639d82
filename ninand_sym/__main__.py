"""The process of ``ninand`` and of ``python -m ninand_sym``."""

import gc
import os
import sys
from contextlib import suppress

_INTERRUPTED = 130
_NEW_OBJECTS = 50_000  # between collections. At Python's 700 they take a tenth of a short command.


def run() -> None:
    """Run the command. After Ctrl-C it has cleaned up, so do not wait for threads still at work."""
    # We only write files, and Matplotlib refuses to load under a notebook's backend that it lacks.
    os.environ.pop("MPLBACKEND", None)
    gc.set_threshold(_NEW_OBJECTS)
    try:
        from ninand_sym.cli import main  # here, because Ctrl-C may come while it loads

        main()
    except (SystemExit, KeyboardInterrupt) as stop:
        if isinstance(stop, SystemExit) and stop.code != _INTERRUPTED:
            raise
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(_INTERRUPTED)


if __name__ == "__main__":
    run()
