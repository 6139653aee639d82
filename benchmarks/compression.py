"""`compress` on the networks that pgmpy ships.

``python -m benchmarks.compression`` prints the table in docs/methods/compression.md.
"""

import gzip
import tempfile
import time
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pyagrum

import ninand_sym as ns

MOST_CELLS = 3100
TUNED_ON = ("andes", "insurance", "win95pts", "hepar2", "pathfinder")
OTHERS = ("alarm", "barley", "hailfinder", "link", "munin1", "water")


def tables(network: str) -> list[np.ndarray]:
    """The tables of its nodes with three or more parents."""
    packed = distribution("pgmpy").locate_file(f"pgmpy/utils/example_models/{network}.bif.gz")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "network.bif")).write_bytes(gzip.decompress(packed.read_bytes()))
        read = pyagrum.loadBN(str(path))
    arrays = (read.cpt(node).toarray().copy() for node in sorted(read.nodes()))
    return [table for table in arrays if table.ndim > 3 and table.size <= MOST_CELLS]


if __name__ == "__main__":
    print("| Network | Nodes | Noisy-MAX or noisy-MIN | Tree | Exact | CPU seconds |")
    print("|---|--:|--:|--:|--:|--:|")
    ns.compress(tables("insurance")[0])
    for name in (*TUNED_ON, *OTHERS):
        given, start = tables(name), time.process_time()
        found = list(map(ns.compress, given))
        usual, ours = np.mean([(each.baseline.divergence, each.divergence) for each in found], 0)
        cells = f"{usual:.4f} | {ours:.4f} | {sum(each.error < 1e-4 for each in found)}"
        print(
            f"| {name} | {len(found)} | {cells} | {time.process_time() - start:.1f} |", flush=True
        )
