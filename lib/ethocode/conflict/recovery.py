"""How well the groups that the sparse code finds agree with known kinship."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ethocode.arrays import Seed
from ethocode.conflict.discovery import discover_groups
from ethocode.conflict.groups import Group, pairs_within
from ethocode.data.fights import Fights
from ethocode.parallel import draw_seeds, run_tasks

NULLS_PER_TRIAL = 199  # the trials are averaged, so each needn't be precise


def kin_agreement(groups: Sequence[Group], fights: Fights) -> dict[str, float]:
    """Precision and recall for pairs of relatives; NaN where there are no pairs to count.

    Precision is the share of pairs within groups that are kin. Recall is the share of kin pairs
    that are within a group. Chance is the precision of random groups.
    """
    kin, grouped = fights.kinship(), pairs_within(groups, len(fights.names))
    return {
        "precision": kin[grouped].mean() if grouped.any() else np.nan,
        "recall": grouped[kin].mean() if kin.any() else np.nan,
        "chance": kin[~np.eye(len(kin), dtype=bool)].mean(),
    }


def recovery_trials(
    societies: Mapping[float | str, Sequence[Fights]],
    sparseness: float = 0.316,
    *,
    random_state: Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """Run `discover_groups` on each society of each condition, and score what it confirms."""
    cases = [(condition, fights) for condition, many in societies.items() for fights in many]
    seeds = draw_seeds(random_state, len(cases))
    tasks = [(*case, sparseness, seed) for case, seed in zip(cases, seeds, strict=True)]
    return pd.DataFrame(run_tasks(_trial, tasks, "Looking for groups", n_jobs))


def _trial(
    condition: float | str, fights: Fights, sparseness: float, seed: int
) -> dict[str, float | str]:
    found = discover_groups(fights, sparseness, n_nulls=NULLS_PER_TRIAL, random_state=seed)
    counts = {"proposed": len(found.proposed), "confirmed": len(found.confirmed)}
    return {"condition": condition, **counts, **kin_agreement(found.confirmed, fights)}
