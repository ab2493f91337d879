"""From the rows of a table to fights: by event, or by time if they are acts, or else one by one."""

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.acts import duration, number_fights
from ethocode.data.readers.fights.columns import is_event_number
from ethocode.data.readers.tables import vocabulary as words
from ethocode.data.readers.tables.cells import listed
from ethocode.data.readers.tables.row_times import is_dated
from ethocode.data.readers.tables.table import Table
from ethocode.data.readers.tables.times import NO_DATE
from ethocode.errors import InputError


def sessions_and_events(
    table: Table, log: pd.DataFrame, is_matrix: bool
) -> tuple[list[str], list[str]]:
    """The columns that no fight spans, and those whose equal rows are one fight."""
    sessions = table.assign("session", words.SESSION, lambda cells: (cells != "").any())
    if "session" not in table.options and not is_dated(log):
        # A weekday or a year is no date, but still parts one day from another.
        sessions += table.take("session", table.candidates(words.DATE | {"year"}, len))
    events = table.assign("event", words.EVENT, is_event_number)
    if is_matrix and "event" not in table.options:
        events = []  # they only number its rows
    if "time" in log and events and all(words.word(column) in words.SESSION for column in events):
        sessions = list(dict.fromkeys(sessions + events))  # a period isn't one fight
        events = []
    table.require_filled(sessions + events)
    return sessions, events


def has_clock(log: pd.DataFrame, gap: str) -> bool:
    """Whether the rows' times are fine enough for `gap`. Dates alone never merge a day's acts."""
    if duration(gap) >= np.timedelta64(1, "D") or "time" not in log:
        return "time" in log
    return bool((log["local time"].dt.normalize() != log["local time"]).any())


def fight_of_rows(
    table: Table, log: pd.DataFrame, events: list[str], sessions: list[str], by_gap: bool
) -> Array:
    """Each row's fight, counted from 0. `log` has the rows' ``time``, if that is known."""
    log = log.assign(block=table.groups(sessions + events))
    if events:
        table.rule = f"Rows with the same {listed(events)} are one fight."
        fights = pd.factorize(log["block"])[0]
        if "time" in log:
            _require_brief(table, log, events)
    elif by_gap:
        _require_one_day(table, log)
        gap = table.options["gap"]
        table.rule = f"A gap of more than {gap}, or another session, starts a new fight."
        fights = number_fights(log, time="time", event="block", gap=gap)
    else:
        table.rule = "Each row is one fight."
        fights = np.arange(len(log))
    table.notes.append(table.rule)
    if "time" in log and (events or by_gap):
        since_start = log["time"] - log["time"].groupby(fights).transform("min")
        longest = since_start.max().to_pytimedelta()
        table.notes.append(f"The longest fight lasts {longest}, up to row {since_start.idxmax()}.")
    return fights


def _require_one_day(table: Table, log: pd.DataFrame) -> None:
    # Times of day with no date are only safe in order: otherwise they may be different days'.
    went_back = log.groupby("block")["time"].diff() < -pd.Timedelta("30min")
    if log["time"].min() < NO_DATE + pd.Timedelta("1D") and went_back.any():
        clock = table.having("time")
        raise InputError(
            f"The time goes back at row {log.index[went_back][0]}, and there is no date. If the "
            "rows are all from one day, sort them.",
            *((f"If {c!r} is the date, give", {"time": [c, *clock]}) for c in table.free[:3]),
            *((f"If {c!r} is the session, give", {"session": c}) for c in table.free[:3]),
        )


def ask_about_events(table: Table, sessions: list[str]) -> None:
    """With one name to a row, any column that repeats itself may say who fought together."""
    found = [c for c in table.free + sessions if 1 < table.cells[c].nunique() < len(table.cells)]
    if found and "event" not in table.options:
        found.sort(key=lambda column: -table.cells[column].nunique())
        raise InputError(
            "Each row names one animal. Which rows are one fight?",
            *((f"If those with the same {c!r}, give", {"event": c}) for c in found[:4]),
            ("If each row is a fight of its own, give", {"event": []}),
        )


def _require_brief(table: Table, log: pd.DataFrame, events: list[str]) -> None:
    late = log["time"] - log.groupby("block")["time"].transform("min") > pd.Timedelta("12h")
    if late.any():
        clock = table.having("time")
        dates = [column for column in clock if words.word(column) not in words.TIME]
        answers = (
            [("If numbers restart each day, give", {"event": dates + events})] if dates else []
        )
        raise InputError(
            f"Row {log.index[late][0]} has the same {listed(events)} as a row over 12 hours earlier.",
            *answers,
            ("To go by the times alone, give", {"event": [], "ignore": events}),
        )
