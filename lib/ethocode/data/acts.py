"""From a log of aggressive acts to fights: a fight ends after a quiet gap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.fights import ROLES, Fights
from ethocode.data.limits import require_fights_within_limits
from ethocode.errors import InputError, TooLittleDataError


def fights_from_acts(
    acts: pd.DataFrame,
    participants: Sequence[str],
    *,
    time: str | None = None,
    event: str | None = None,
    gap: str = "2min",
    directed: bool = True,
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
    directed : bool
        Whether two `participants` are the actor and the recipient, to be kept as ``acts``.

    Examples
    --------
    >>> log = pd.DataFrame({"actor": ["Ash", "Bay", "Ash"], "target": ["Bay", "Elm", "Elm"],
    ...     "time": pd.to_datetime(["2020-05-01 07:00", "2020-05-01 07:02", "2020-05-01 07:05"])})
    >>> fights_from_acts(log, ["actor", "target"], time="time").matrix
    array([[1, 1, 1],
           [1, 0, 1]], dtype=uint8)
    """
    fight_of_act = number_fights(acts, time=time, event=event, gap=gap)
    log = pd.DataFrame({"fight": fight_of_act})
    if time is not None:
        log["time"] = acts[time].to_numpy("datetime64[us]")
        if isinstance(acts[time].dtype, pd.DatetimeTZDtype):
            log["local time"] = acts[time].dt.tz_localize(None).to_numpy()
        if event is not None:
            log["session"] = acts[event].to_numpy()
    names = acts[list(participants)].reset_index(drop=True).astype("string")
    names = names.apply(lambda column: column.str.strip().replace("", pd.NA))
    if directed and len(participants) == 2:
        names.columns = ROLES
    else:
        names = names.melt(ignore_index=False, value_name="participant")[["participant"]]
    return assemble_fights(log.join(names))


def assemble_fights(
    log: pd.DataFrame, names: Sequence[str] | None = None, roll: pd.DataFrame | None = None
) -> Fights:
    """Fights from a log whose rows already have a ``fight``, counted from 0.

    Names are under ``participant``, or under ``actor`` and ``recipient``. The log may also have a
    ``time``, a ``local time`` and a ``session``. `names` sets the order of the columns, and `roll`
    has a ``fight`` and a ``name`` for each animal that was seen.
    """
    directed = "actor" in log
    entries = log.melt("fight", ROLES if directed else ["participant"], value_name="name").dropna()
    if entries.empty:
        raise TooLittleDataError("The log names nobody.")
    columns = pd.Index(sorted(entries["name"].unique()) if names is None else names)
    n_fights = log["fight"].max() + 1
    require_fights_within_limits(n_fights, len(columns))

    known = log.columns.intersection(["time", "local time", "session"])
    in_order = log.sort_values("time", kind="stable") if "time" in log else log
    first = in_order.groupby("fight")[list(known)].first()
    has_offsets = "local time" in log and (log["local time"] != log["time"]).any()
    fights = Fights(
        _as_table(entries, n_fights, columns),
        tuple(columns),
        present=None if roll is None else _as_table(roll, n_fights, columns),
        times=first["time"].to_numpy() if "time" in log else None,
        dates=first["local time"].to_numpy().astype("M8[D]") if has_offsets else None,
        sessions=first["session"].to_numpy() if "session" in log else None,
        acts=log[["fight", *ROLES]].dropna(how="all", subset=ROLES) if directed else None,
    )
    order = np.arange(len(fights)) if fights.times is None else fights.times.argsort(kind="stable")
    return fights[order[fights.sizes[order] > 0]]


def _as_table(entries: pd.DataFrame, n_fights: int, columns: pd.Index) -> Array:
    entries = entries[entries["name"].isin(columns)]
    table = np.zeros((n_fights, len(columns)), dtype=np.uint8)
    table[entries["fight"], columns.get_indexer(entries["name"])] = 1
    return table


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
