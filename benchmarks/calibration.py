"""How often the report's tests raise an alarm, on simulations whose truth is known."""

import argparse
import sys
from pathlib import Path

from joblib import Parallel, delayed

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the tests draw from the same cases

import dull

MOST_FALSE_ALARMS = 0.08
LEAST_POWER = 0.8
DRAWS = {dull.finds_preference: 400, dull.finds_memory: 1000}
TABLES = [
    ("Fights with no preferences", dull.FIGHTS, dull.finds_preference, (0, MOST_FALSE_ALARMS)),
    ("Fights with families", dull.FAMILIES, dull.finds_preference, (LEAST_POWER, 1)),
    ("Memoryless mice", dull.SEQUENCES, dull.finds_memory, (0, MOST_FALSE_ALARMS)),
    ("Mice with memory", dull.MEMORY, dull.finds_memory, (LEAST_POWER, 1)),
    ("What labels can't tell from memory", dull.LIKE_MEMORY, dull.finds_memory, None),
    ("Flies with no hierarchy", dull.NOT_NESTED, dull.finds_hierarchy, (0, MOST_FALSE_ALARMS)),
    ("Flies with a hierarchy", dull.NESTED, dull.finds_hierarchy, (LEAST_POWER, 1)),
    ("A hierarchy in little data", dull.HARD_TO_SEE, dull.finds_hierarchy, None),
    ("Studies of groups that are alike", dull.ALIKE, dull.finds_difference, (0, MOST_FALSE_ALARMS)),
    (
        "Studies of a threefold timescale",
        dull.THREEFOLD,
        dull.finds_timescale_alone,
        (LEAST_POWER, 1),
    ),
    ("Studies of it in little data", dull.THREEFOLD_BRIEFLY, dull.finds_timescale_alone, None),
    ("Studies' timescales within 25%", dull.TIMESCALES, dull.comes_near, (LEAST_POWER, 1)),
    ("Studies' timescales in their intervals", dull.TIMESCALES, dull.covers, (0.9, 1)),
]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument(
    "--draws", type=int, help="default: 400 of fights, 1,000 of mice, 100 of the rest"
)
parser.add_argument(
    "--only", default="", help="run the tables, or the cases, with this in their name"
)
options = parser.parse_args()

with Parallel(n_jobs=-1) as parallel:
    for title, cases, finds, allowed in TABLES:
        chosen = {name: case for name, case in cases.items() if options.only in f"{title} {name}"}
        n_draws = options.draws or DRAWS.get(finds, 100)
        if chosen:
            print(f"\n| {title} | Alarms in {n_draws:,} draws | Met |\n|---|---|---|")
        for name, case in chosen.items():
            alarms = parallel(delayed(finds)(case, seed) for seed in range(n_draws))
            share = sum(alarms) / n_draws
            met = "–" if allowed is None else "yes" if allowed[0] <= share <= allowed[1] else "NO"
            print(f"| {name} | {share:.1%} | {met} |", flush=True)
