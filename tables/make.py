"""Make every file in this folder again: ``uv run --extra orbits python tables/make.py``."""

import subprocess
import sys
from pathlib import Path

COMMANDS = {
    "counts.csv": "table counts 30",
    **{f"trees-{n}.csv": f"table trees {n}" for n in range(2, 6)},
    **{f"formulas-{n}.csv": f"table formulas {n}" for n in range(2, 5)},
    **{f"support-{n}.csv": f"table support {n}" for n in (8, 16)},
    "simulation.json": "simulate",
    "verification.json": "verify --max-n 12",
    "verification-orbits.json": "verify --by orbits --max-n 16",
}

if __name__ == "__main__":
    for name, arguments in COMMANDS.items():
        command = [sys.executable, "-m", "ninand_sym", *arguments.split(), "-o", name, "--force"]
        subprocess.run(command, check=True, cwd=Path(__file__).parent)
