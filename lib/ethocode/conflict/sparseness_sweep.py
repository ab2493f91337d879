"""The paper's Fig. 2: accuracy, group size and the two terms of E, as λ varies."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.conflict.frequency import FrequencyModel
from ethocode.conflict.groups import basis_groups
from ethocode.conflict.model import FightModel
from ethocode.conflict.prediction import SPARSENESS_GRID, evaluate
from ethocode.conflict.sparse_code import SparseCodeModel
from ethocode.conflict.spin_glass import SpinGlassModel
from ethocode.conflict.splits import Split
from ethocode.data.fights import FightsLike

PAPER_KEPT_SHARE = 26 / 47


def paper_baselines(n_individuals: int) -> dict[str, FightModel]:
    """What the paper sets against the sparse code. Of 47 individuals, the subsets keep 26."""
    n_kept = max(round(PAPER_KEPT_SHARE * n_individuals), 2)
    return {
        "frequency": FrequencyModel(),
        "spin glass": SpinGlassModel(),
        "spin glass, largest pairs": SpinGlassModel(n_kept=n_kept),
        "spin glass, surest pairs": SpinGlassModel(n_kept=n_kept, keep_by="significance"),
    }


def sweep_sparseness(
    fights: FightsLike,
    splits: Sequence[Split],
    sparseness: Sequence[float] = SPARSENESS_GRID,
    *,
    n_starts: int = 1,
    random_state: Seed = 0,
    n_jobs: int = -1,
) -> pd.DataFrame:
    """`evaluate` the sparse code at each λ, recording its basis as well as its accuracy."""
    models = {"sparse code": [SparseCodeModel(value) for value in sorted(sparseness)]}
    return evaluate(
        models,
        fights,
        splits,
        n_starts=n_starts,
        measure=_describe,
        random_state=random_state,
        n_jobs=n_jobs,
    )


def _describe(model: SparseCodeModel, in_sample: Array, held_out: Array) -> list[dict[str, Any]]:
    groups = basis_groups(model.components_, n_elements=model.n_features_in_)
    row = {
        "accuracy": model.score(held_out),
        "group_size": np.mean([len(group) for group in groups]),
        "n_groups": len(groups),
        "reconstruction_error": model.reconstruction_error_,
        "sparseness_cost": model.sparseness_cost_,
        "objective": model.objective_,
    }
    return [row]
