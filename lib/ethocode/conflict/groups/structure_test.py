"""Do any pairs have a lasting preference for each other's company? A test against null fights."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ethocode.arrays import Array, Seed
from ethocode.conflict.covariance import co_occurrence
from ethocode.conflict.groups import direction
from ethocode.conflict.groups.pair_scores import Evidence, summary, weigh_pairs
from ethocode.conflict.sampling.null_fights import roll_of
from ethocode.data.fights import Fights, FightsLike, as_fights
from ethocode.data.periods import DAY, RUN, SESSION, periods_and_blocks
from ethocode.errors import require_at_least
from ethocode.parallel.seeds import draw_seeds
from ethocode.significance import LEVEL, family_p_values, max_statistic_p_values

STATISTICS = ("mean t⁴ over pairs", "largest t")
N_NULLS = 1999
FEWEST_FIGHTS = 50
FEWEST_BLOCKS = 6
# What remains possible, by the period that participants were traded within.
UNSEEN_ABSENCES = {
    SESSION: None,
    DAY: "some animals tend to be in the same place at the same time of day",
    RUN: "some animals tend to be around on the same days",
}
UNSEEN_DATES = "the rows are out of time order, and scatter one day or one quarrel"
UNSEEN_DIRECTION = "some animals mostly attack, and others are mostly attacked"


@dataclass(frozen=True, eq=False)
class StructureTest:
    """The outcome of `structure_test`.

    Attributes
    ----------
    observed, nulls : arrays, shapes (2,) and (n_nulls, 2)
        The `STATISTICS` of the data and of each null, for the kind of null that is harder to beat.
    p_value : float
        One p-value for both statistics. It is 1 if there is too little to tell.
    pairs : DataFrame
        See `pair_table`.
    period : str
        What participants were traded within, such as "day".
    too_little : str or None
        Why the fights can't answer the question, if they can't.
    not_ruled_out : tuple of str
        Duller reasons for a small p-value, which these fights don't know enough to exclude.
    """

    observed: Array
    nulls: Array
    p_value: float
    pairs: pd.DataFrame
    period: str
    too_little: str | None
    not_ruled_out: tuple[str, ...]

    @property
    def structured(self) -> bool | None:
        """Whether a lasting preference was found, at the 5% level; None if there is too little."""
        return None if self.too_little else self.p_value <= LEVEL


def structure_test(
    fights: FightsLike, *, n_nulls: int = N_NULLS, random_state: Seed = 0, n_jobs: int = -1
) -> StructureTest:
    """Test whether some pairs meet, day after day, more often than in `null_fights`.

    Those keep whatever the fights know of days, observation periods and the roll call. If they
    know who attacked whom, the data must also beat nulls that keep each one's part in a fight, and
    the rank order. Rows with no dates are taken to be in time order.

    Parameters
    ----------
    fights : Fights, or a 0/1 table with a row per fight
    n_nulls : int
        The number of null data sets.
    random_state : int, Generator or None
        The seed.
    n_jobs : int
        The number of workers; -1 is all. It never changes the result.

    Returns
    -------
    StructureTest
        Its ``structured`` is True, False, or None if there is too little to tell.

    Examples
    --------
    >>> import ethocode as ec
    >>> society = ec.datasets.simulate_society(12, 300)
    >>> ec.structure_test(society).structured, ec.structure_test(society[:30]).structured
    (True, None)
    """
    require_at_least(1, n_nulls=n_nulls)
    fights = as_fights(fights)
    periods, blocks = periods_and_blocks(fights.blocks, fights.sessions)
    carried = _carried_over(fights.matrix, blocks.numbers)
    tested = np.flatnonzero(~carried & (fights.sizes > 0))
    too_little = _too_little(fights.sizes[tested], periods.numbers[tested], blocks.numbers[tested])

    n = len(fights.names)
    tables = [fights.matrix]
    order = np.arange(n)
    acts = None
    if fights.acts is not None:
        acts = direction.numbered_acts(fights.acts, fights.names)
        tables.append(direction.parts_played(fights, acts))
        order = direction.rank_order(acts, n)
    cut = np.ix_(tested, order)
    shared = roll_of(fights)[cut], periods.numbers[tested], blocks.numbers[tested], n_nulls
    evidence = [
        weigh_pairs(table[cut], *shared, seed, n_jobs)
        for table, seed in zip(tables, draw_seeds(random_state, len(tables)), strict=True)
    ]

    hardest = max(evidence, key=_p_value)
    p_values = np.max([_pair_p_values(each) for each in evidence], axis=0)
    p_value = _p_value(hardest)
    if too_little:
        p_values[:] = p_value = 1.0
    pairs = order[hardest.pairs]
    # A fight that was carried over isn't traded, so it counts in every null as it is.
    expected = _square(evidence[-1].expected, pairs, n, 0) + co_occurrence(fights.matrix[carried])
    table = _pair_table(fights, acts, expected, _square(p_values, pairs, n, 1))
    doubts = _not_ruled_out(fights, periods.kind)
    return StructureTest(
        summary(hardest.t), hardest.nulls, p_value, table, periods.kind, too_little, doubts
    )


def pair_table(
    fights: FightsLike, *, n_nulls: int = N_NULLS, random_state: Seed = 0, n_jobs: int = -1
) -> pd.DataFrame:
    """Which pairs meet more often than chance, day after day. The nulls are `structure_test`'s.

    Parameters
    ----------
    fights : Fights, or a 0/1 table with a row per fight
    n_nulls : int
        The number of null data sets.
    random_state : int, Generator or None
        The seed.
    n_jobs : int
        The number of workers; -1 is all. It never changes the result.

    Returns
    -------
    DataFrame
        A row for every pair, the surest first. ``first`` and ``second`` were ``together`` in so
        many fights, against ``expected`` in the nulls. In so many they were ``allied`` (both
        attacked the same individual) or ``opposed`` (one attacked the other); these two are missing
        if the direction of acts is unknown. ``p`` is corrected for the number of pairs, and a pair
        is ``confirmed`` if it is at most 0.05.

    Examples
    --------
    >>> import ethocode as ec
    >>> table = ec.pair_table([[1, 1, 0, 0], [0, 0, 1, 1]] * 50)
    >>> table.loc[table["confirmed"], ["first", "second", "together"]].to_numpy().tolist()
    [['0', '1', 50], ['2', '3', 50]]
    """
    return structure_test(fights, n_nulls=n_nulls, random_state=random_state, n_jobs=n_jobs).pairs


def _carried_over(matrix: Array, blocks: Array) -> Array:
    """The fights that open a block by going on with the last one's quarrel, and so aren't new."""
    goes_on = (matrix[1:] & matrix[:-1]).sum(axis=1) > 1
    carried = np.zeros(len(matrix), dtype=bool)
    for fight in np.flatnonzero(goes_on) + 1:
        carried[fight] = carried[fight - 1] or blocks[fight] != blocks[fight - 1]
    return carried


def _too_little(sizes: Array, periods: Array, blocks: Array) -> str | None:
    useful = pd.Series(periods).duplicated(keep=False).to_numpy() & (sizes > 1)
    n_blocks = len(np.unique(blocks[useful]))
    if useful.sum() < FEWEST_FIGHTS:
        return (
            f"It needs {FEWEST_FIGHTS} fights of two or more with another close in time to "
            f"compare with, and there are {useful.sum()}."
        )
    if n_blocks < FEWEST_BLOCKS:
        return (
            f"To tell a lasting preference from a quarrel, it needs fights on {FEWEST_BLOCKS} "
            f"separate days or occasions, and these are on {n_blocks}."
        )
    return None


def _p_value(evidence: Evidence) -> float:
    return float(max_statistic_p_values(summary(evidence.t), evidence.nulls).min())


def _pair_p_values(evidence: Evidence) -> Array:
    """Each pair is judged as the largest t would be, so none is surer than the whole test."""
    return family_p_values(evidence.t[:, None], summary(evidence.t), evidence.nulls)[:, 1]


def _square(values: Array, pairs: Array, n: int, otherwise: float) -> Array:
    square = np.full((n, n), float(otherwise))
    square[pairs[:, 0], pairs[:, 1]] = square[pairs[:, 1], pairs[:, 0]] = values
    return square


def _pair_table(
    fights: Fights, acts: pd.DataFrame | None, expected: Array, p_values: Array
) -> pd.DataFrame:
    n = len(fights.names)
    pairs = np.triu_indices(n, 1)
    names = np.array(fights.names, dtype=object)
    table = pd.DataFrame(
        {
            "first": names[pairs[0]],
            "second": names[pairs[1]],
            "together": co_occurrence(fights)[pairs].astype(int),
            "expected": expected[pairs],
            "allied": np.nan if acts is None else direction.allied(acts, n)[pairs],
            "opposed": np.nan if acts is None else direction.opposed(acts, n)[pairs],
            "p": p_values[pairs],
            "confirmed": p_values[pairs] <= LEVEL,
        }
    )
    return table.sort_values(["p", "together"], ascending=[True, False], ignore_index=True)


def _not_ruled_out(fights: Fights, period: str) -> tuple[str, ...]:
    doubts = []
    changes = np.diff(roll_of(fights).astype(np.int8), axis=0)
    if not changes[np.diff(fights.blocks.numbers) == 0].any():  # the roll, if any, is by the day
        comes_back = (np.maximum.accumulate(changes < 0) & (changes > 0)).any()
        doubts.append(UNSEEN_ABSENCES[DAY if comes_back and period == RUN else period])
    if fights.blocks.kind == RUN:
        doubts.append(UNSEEN_DATES)
    if fights.acts is None:
        doubts.append(UNSEEN_DIRECTION)
    return tuple(filter(None, doubts))
