"""The layouts of a table of fights: which columns name the participants, and which rows are one fight."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ethocode.data.acts import duration, fights_from_acts
from ethocode.data.fights import Fights
from ethocode.data.limits import require_fights_within_limits
from ethocode.data.readers import vocabulary as words
from ethocode.data.readers.fight_matrix import yes_no_columns, yes_no_matrix
from ethocode.data.readers.fight_times import require_one_day
from ethocode.data.readers.table import (
    Columns,
    Table,
    listed,
)
from ethocode.errors import InputError, LayoutError


def participant_columns(table: Table, given: Columns, named: list[str]) -> tuple[list[str], bool]:
    """The columns that say who took part, and whether they are a matrix."""
    if given is not None:
        columns = table.named(given, "participants")
        return columns, len(columns) > 1 and set(columns) <= set(yes_no_columns(table))
    about_rows = words.DATE | words.TIME | words.EVENT | words.SESSION | words.GROUP
    labels = table.matching(about_rows | set(map(words.key, named)))
    require_fights_within_limits(1, table.cells.shape[1] - len(labels) - 1)
    ticks = yes_no_columns(table, labels)
    actors, recipients = (table.matching(keys) for keys in (words.ACTOR, words.RECIPIENT))
    numbered = [c for c in table.cells if words.NUMBERED.fullmatch(words.key(c))]
    if actors and recipients and actors[0] not in ticks:
        return table.only(words.ACTOR, "participants") + table.only(
            words.RECIPIENT, "participants"
        ), False
    if len(numbered) > 1 and numbered[0] not in ticks:
        return numbered, False
    if lists := table.only(words.PARTICIPANTS, "participants"):
        return lists, False
    if len(ticks) > max(1, (table.cells.shape[1] - len(labels)) / 2):
        # A column of small counts among the ticks is a slip to report, not a column to ignore.
        counts = [
            c
            for c in table.cells.columns[1:]
            if c not in labels and table.cells[c].isin(["0"]).any()
        ]
        return [c for c in table.cells if c in ticks or c in counts], True
    if table.matching(words.EVENT | words.GROUP | set(map(words.key, named))) and (
        one_each := table.only(words.INDIVIDUAL, "participants")
    ):
        return one_each, False
    raise LayoutError(
        f"Can't tell which of {listed(table.cells)} say who took part. Give participants=."
    )


def from_matrix(table: Table, columns: list[str], times: pd.Series | None) -> Fights:
    require_fights_within_limits(len(table.cells), len(columns))
    table.notes.append(f"Read a matrix: one fight per row, and {len(columns)} individuals.")
    fights = Fights(yes_no_matrix(table, columns), tuple(columns))
    if times is None:
        return fights
    return replace(fights, times=times.to_numpy())[np.argsort(times.to_numpy(), kind="stable")]


def from_names(
    table: Table,
    columns: list[str],
    names: pd.Series,
    times: pd.Series | None,
    event: Columns,
    session: Columns,
    gap: str,
) -> tuple[Fights, list[str]]:
    """Group rows into fights: by event, or else by time if they are acts, or else one by one."""
    one_name_per_row = len(columns) == 1 and not names.index.has_duplicates
    events = table.named(event, "event") if event is not None else table.only(words.EVENT, "event")
    if not events and event is None and one_name_per_row:
        events = table.only(words.GROUP, "event")
    sessions = (
        table.matching(words.SESSION | words.GROUP)
        if session is None
        else table.named(session, "session")
    )
    if times is not None and events and all(words.key(c) in words.SESSION for c in events):
        events, sessions = (
            [],
            list(dict.fromkeys(events + sessions)),
        )  # an observation period isn't one fight
    for column in events:
        if (empty := table.cells[column] == "").any():
            raise InputError(f"Row {table.cells.index[empty][0]} has nothing under {column!r}.")
    grouping = list(dict.fromkeys(sessions + events))
    block = (
        table.cells.groupby(grouping, sort=False, observed=True).ngroup()
        if grouping
        else pd.Series(0, table.cells.index)
    )

    lists_fights = all(
        words.key(c) in words.PARTICIPANTS or words.NUMBERED.fullmatch(words.key(c))
        for c in columns
    )
    has_clock = times is not None and (
        (times != times.dt.normalize()).any() or duration(gap) >= np.timedelta64(1, "D")
    )
    if events:
        rule = f"rows with the same {listed(events)} are one fight"
        if times is not None:
            _require_brief(times, block, events)
    elif has_clock and not (lists_fights and len(columns) != 2):
        require_one_day(times, block)
        rule = f"a gap of more than {gap} starts a new fight"
        rule += f", as does a change of {listed(sessions)}" * bool(sessions)
    else:
        rule, block = "each row is one fight", pd.Series(range(len(block)), block.index)
    table.notes.append(
        f"Read {len(table.cells):,} rows, with names under {listed(columns)}; {rule}."
    )

    acts = pd.DataFrame({"block": block} | ({} if times is None else {"time": times}))
    if times is not None and not rule.startswith("a gap"):
        acts["time"] = times.groupby(block).transform("min")
    acts = acts.join(names.rename("name"))
    return fights_from_acts(
        acts,
        ["name"],
        time=None if times is None else "time",
        event="block",
        gap=gap,
        directed=False,
    ), grouping


def _require_brief(times: pd.Series, block: pd.Series, events: list[str]) -> None:
    late = times - times.groupby(block).transform("min") > pd.Timedelta("12h")
    if late.any():
        raise InputError(
            f"Row {times.index[late][0]} has the same {listed(events)} as a row over 12 hours "
            "earlier. "
            "If numbers restart each day, give event=[date, number]."
        )
