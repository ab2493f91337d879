"""From a log of aggressive acts to fights: a fight ends after a quiet gap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.fights import Fights
from ethocode.data.limits import require_fights_within_limits
from ethocode.errors import InputError, TooLittleDataError


def fights_from_acts(
    acts: pd.DataFrame,
    participants: Sequence[str],
    *,
    time: str | None = None,
    event: str | None = None,
    gap: str = "2min",
) -> Fights:
    """Group the rows of a log into fights.

    Parameters
    ----------
    acts : DataFrame
        One row per act, in any order.
    participants : list of str
        The columns that hold names. A name may be missing.
    time : str, optional
        A column of datetimes. More than `gap` between acts starts a new fight.
    event : str, optional
        A column that fights never span, such as the observation period. Without `time`, each of
        its values is one fight. With neither, each row is one.

    Examples
    --------
    >>> log = pd.DataFrame({"actor": ["Ash", "Bay", "Ash"], "target": ["Bay", "Elm", "Elm"],
    ...     "time": pd.to_datetime(["2020-05-01 07:00", "2020-05-01 07:02", "2020-05-01 07:05"])})
    >>> fights_from_acts(log, ["actor", "target"], time="time").matrix
    array([[1, 1, 1],
           [1, 0, 1]], dtype=uint8)
    """
    fight_of_act = number_fights(acts, time=time, event=event, gap=gap)
    names = pd.concat([acts[column].astype("string").str.strip() for column in participants])
    individual, distinct_names = pd.factorize(names.replace("", pd.NA), sort=True)
    named = individual >= 0
    if not named.any():
        raise TooLittleDataError("The log names no participant.")

    require_fights_within_limits(fight_of_act.max() + 1, len(distinct_names))
    matrix = np.zeros((fight_of_act.max() + 1, len(distinct_names)), dtype=np.uint8)
    matrix[np.tile(fight_of_act, len(participants))[named], individual[named]] = 1
    times = None if time is None else acts[time].groupby(fight_of_act).min().to_numpy()
    fights = Fights(matrix, tuple(distinct_names), times)
    if times is not None:
        fights = fights[np.argsort(times, kind="stable")]
    return fights[fights.sizes > 0]


def number_fights(
    acts: pd.DataFrame, *, time: str | None = None, event: str | None = None, gap: str = "2min"
) -> Array:
    """The fight that each act belongs to, counted from 0. See `fights_from_acts`."""
    for column in (time, event):
        if column is not None and acts[column].isna().any():
            raise InputError(f"{acts[column].isna().sum()} acts have no value under {column!r}.")
    if time is None:
        return np.arange(len(acts)) if event is None else pd.factorize(acts[event])[0]

    times = acts[time].to_numpy("datetime64[us]")
    events = np.zeros(len(acts), int) if event is None else pd.factorize(acts[event], sort=True)[0]
    order = np.lexsort((times, events))
    starts_fight = (np.diff(events[order]) != 0) | (np.diff(times[order]) > duration(gap))
    numbers = np.zeros(len(acts), int)
    numbers[order[1:]] = np.cumsum(starts_fight)
    return numbers


def duration(gap: str) -> np.timedelta64:
    """A length of time written with its unit, such as "2min"."""
    problem = InputError(f"gap needs a length and a unit, such as '2min' or '90s', not {gap!r}.")
    if not any(character.isalpha() for character in str(gap)):  # pandas would assume nanoseconds
        raise problem
    try:
        length = pd.Timedelta(gap)
    except ValueError:
        raise problem from None
    if not length >= pd.Timedelta(0):
        raise problem
    return length.to_timedelta64()
