"""Print the tables in docs/benchmarks.md: ``uv run --group benchmarks python -m benchmarks``."""

import argparse
import sys
from functools import partial

from benchmarks import acquire, commands, cpts, files, interview, learning, networks, trees, verify
from benchmarks.rows import line, tables

JOBS = {
    job.__name__: job
    for job in (
        commands.start_up,
        verify.verify,
        verify.per_tree,
        trees.listing,
        trees.unrank,
        trees.recognition,
        trees.nearest,
        trees.agreeing,
        cpts.numeric,
        cpts.all_cpts,
        cpts.symbolic,
        commands.tables,
        files.reading,
        acquire.identify,
        acquire.compress,
        commands.acquiring,
        interview.interview,
        networks.networks,
        networks.many_cases,
        learning.support,
        commands.learning,
    )
}

parser = argparse.ArgumentParser(prog="benchmarks")
parser.add_argument(
    "--only", nargs="*", choices=JOBS, default=JOBS, help="the jobs to run, which may be none"
)
parser.add_argument(
    "--before", metavar="NINAND", help="the `ninand` of another installed version, to compare with"
)
arguments = parser.parse_args()
jobs = [JOBS[name] for name in arguments.only]
if arguments.before:
    jobs.insert(0, partial(commands.changes, arguments.before))
rows = []
for job in jobs:
    for row in job():
        rows.append(row)
        print(line(row.cells()), file=sys.stderr)  # as progress
print(tables(rows))
