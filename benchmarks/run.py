"""Time the library beside its peers, on one thread each, and print a Markdown table."""

import argparse
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the plain oracles are the baselines

import conflict
import ethocode as ec
from harness import Row, timed

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--clan", default="talek")
parser.add_argument("--year", type=int, default=1989)
parser.add_argument("--starts", type=int, default=8)
options = parser.parse_args()

fights = ec.datasets.load_hyenas(options.clan, options.year)
[split] = ec.random_splits(fights, 1, n_train=500)
in_sample, held_out = (fights.matrix[rows] for rows in split)
_, warm_up = timed(lambda: ec.SparseCodeModel().fit(in_sample[:20]).score(held_out[:2]))
print(f"{fights}; compiled code loaded in {warm_up:.1f} s\n\n{Row.HEADER}")
with threadpool_limits(1):
    for benchmark in (conflict.sparse_fit, conflict.sparse_energy):
        for row in benchmark(in_sample, held_out, options.starts):
            print(row, flush=True)
