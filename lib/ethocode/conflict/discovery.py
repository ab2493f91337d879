"""Groups that can be trusted: proposed by some of the fights, and confirmed by the rest.

A sparse basis always contains groups, even in noise. A group is *confirmed* if its members meet
in the held-out fights more often than in null fights, allowing for the number of groups.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.conflict.covariance import co_occurrence
from ethocode.conflict.groups import Group, basis_groups
from ethocode.conflict.null import null_matrix
from ethocode.conflict.prediction import tuned
from ethocode.conflict.sparse_code import SparseCodeModel
from ethocode.conflict.splits import random_splits
from ethocode.data.fights import Fights
from ethocode.parallel import draw_seeds
from ethocode.significance import LEVEL, max_statistic_p_values


@dataclass(frozen=True, eq=False)
class Discovery:
    """The groups of two or more in a basis, and a `table` with the evidence for each."""

    model: SparseCodeModel
    proposed: list[Group]
    table: pd.DataFrame

    @property
    def confirmed(self) -> list[Group]:
        """The groups that passed. In null fights there are none, 19 times in 20."""
        return [group for group, ok in zip(self.proposed, self.table.confirmed, strict=True) if ok]


def discover_groups(
    fights: Fights,
    sparseness: float | Sequence[float] = 0.316,
    *,
    n_nulls: int = 99,
    random_state: Seed = 0,
) -> Discovery:
    """Propose groups from a basis's largest elements (one per individual), and test them.

    Given several values of `sparseness`, the proposing fights choose among them.
    """
    [(first, second)] = random_splits(fights, 1, random_state=random_state)
    fit_seed, *null_seeds = draw_seeds(random_state, n_nulls + 1)
    model = SparseCodeModel(random_state=fit_seed)
    if isinstance(sparseness, Sequence):
        search = tuned(model, sparseness=sparseness).fit(fights.matrix[first])
        sparseness = float(search.best_params_["sparseness"])
    model.set_params(sparseness=sparseness).fit(fights[first])
    groups = basis_groups(model.components_, len(fights.names))
    groups = [group for group in dict.fromkeys(groups) if len(group) > 1]

    held_out = fights.matrix[second]
    observed = _meetings(held_out, groups)
    nulls = np.array([_meetings(null_matrix(held_out, seed), groups) for seed in null_seeds])
    p_values = max_statistic_p_values(observed, nulls)
    table = {
        "group": [", ".join(fights.names[member] for member in group) for group in groups],
        "meetings": observed.astype(int),
        "by chance": nulls.mean(axis=0),
        "p": p_values,
        "confirmed": p_values <= LEVEL,
    }
    return Discovery(model, groups, pd.DataFrame(table))


def _meetings(fights: Array, groups: list[Group]) -> Array:
    """For each group, the number of fights shared, summed over its pairs."""
    together = np.triu(co_occurrence(fights), 1)
    return np.array([together[np.ix_(group, group)].sum() for group in groups])
