"""Time the library beside its peers, on one thread each, and print Markdown tables."""

import argparse
import multiprocessing
import os
import sys
import tempfile
import warnings
from pathlib import Path

from threadpoolctl import threadpool_limits

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the plain oracles are the baselines
scratch = tempfile.TemporaryDirectory()
os.environ["NUMBA_CACHE_DIR"] = scratch.name  # compile afresh, so that compiling can be timed
multiprocessing.set_start_method("fork")  # or embo's pool would run this script again

import conflict  # noqa: E402
import ethocode as ec  # noqa: E402
import growth  # noqa: E402
import sequences  # noqa: E402
from harness import Row, blas_kernels, timed  # noqa: E402

PART_I = [conflict.sparse_fit, conflict.sparse_energy, conflict.fit_and_score, conflict.spin_glass]
PART_II = [sequences.counts, sequences.bottleneck, sequences.partitions]
names = [benchmark.__name__ for benchmark in PART_I + PART_II] + ["growth"]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", nargs="+", choices=names, default=names)
parser.add_argument("--clan", default="talek")
parser.add_argument("--year", type=int, default=1989)
parser.add_argument("--lag", type=int, default=100)
parser.add_argument("--starts", type=int, default=8)
options = parser.parse_args()

fights = ec.datasets.load_hyenas(options.clan, options.year)
flies = ec.datasets.load_flies()
[split] = ec.random_splits(fights, 1, n_train=500)
in_sample, held_out = (fights.matrix[rows] for rows in split)
_, sparse_seconds = timed(lambda: ec.SparseCodeModel().fit(in_sample[:20]).score(held_out[:2]))
_, other_seconds = timed(lambda: ec.best_partitions(ec.transition_counts(flies, 1)[0], 2))
print(f"{fights}, lag {options.lag}\n{blas_kernels()}")
print(
    f"Compiling: {sparse_seconds:.0f} s for Part I, {other_seconds:.0f} s for Part II\n\n{Row.HEADER}"
)

warnings.simplefilter("ignore")  # the peers'
with threadpool_limits(1):
    for benchmark in PART_I + PART_II:
        inputs = (
            (in_sample, held_out, options.starts) if benchmark in PART_I else (flies, options.lag)
        )
        for row in benchmark(*inputs) if benchmark.__name__ in options.only else ():
            print(row, flush=True)
    if "growth" in options.only:
        print(f"\n{growth.HEADER}")
        for row in growth.rows():
            print(row, flush=True)
