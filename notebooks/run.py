"""Run the notebooks and store their outputs: ``uv run python notebooks/run.py``."""

import os
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

NOTEBOOKS = sorted(Path(__file__).parent.glob("*.ipynb"))
COMPILING = re.compile(r"Compiling, .*\n")


def executed(path: Path) -> nbformat.NotebookNode:
    """The notebook with fresh outputs, and with nothing about this run or this machine."""
    notebook = nbformat.read(path, as_version=4)
    no_ports = Config(KernelManager={"transport": "tcp" if os.name == "nt" else "ipc"})
    NotebookClient(notebook, config=no_ports, record_timing=False, coalesce_streams=True).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":  # whether a kernel must be compiled depends on the cache
            cell.outputs = [x for x in cell.outputs if not COMPILING.fullmatch(x.get("text", ""))]
    notebook.metadata.language_info = {"name": "python"}
    return notebook


if __name__ == "__main__":
    for path in NOTEBOOKS:
        nbformat.write(executed(path), path)
