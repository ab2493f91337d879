"""When each row of a table of fights happened."""

import pandas as pd

from ethocode.data.readers import vocabulary as words
from ethocode.data.readers.table import Columns, Table, listed
from ethocode.data.readers.times import NO_DATE, dates_with_clock, is_numeric, moments, numbers
from ethocode.errors import InputError, require_choice


def time_columns(table: Table, given: Columns) -> list[str]:
    """One column, or a date and a time of day; none if `given` is empty or there aren't any."""
    if given is None:
        return table.only(words.DATE, "time") + table.only(words.TIME, "time")
    columns = table.named(given, "time")
    if len(columns) > 2:
        raise InputError(
            f"time takes one column, or a date and a time of day, not {listed(columns)}."
        )
    return columns


def row_times(
    table: Table, columns: list[str], dayfirst: bool | None, unit: str | None
) -> pd.Series:
    """The moment of each row."""
    last, key = table.cells[columns[-1]], words.key(columns[-1])
    unit = unit or ("s" if key in words.SECONDS else "min" if key in words.MINUTES else None)
    if unit and is_numeric(last):
        require_choice("time_unit", unit, ["ms", "s", "min", "h", "D"])
        days = moments(table.cells[columns[0]], dayfirst).dt.normalize() if columns[1:] else NO_DATE
        return days + pd.to_timedelta(pd.Series(numbers(last), last.index), unit).dt.as_unit("us")
    if len(columns) == 2:
        return dates_with_clock(table.cells[columns[0]], last, dayfirst)
    if is_numeric(last) and key not in words.DATE:
        raise InputError(f"{columns[0]!r} holds plain numbers. Give time_unit=, such as s or min.")
    return moments(last, dayfirst)


def require_one_day(times: pd.Series, sessions: pd.Series) -> None:
    """Times of day with no date are only safe in order: otherwise they may be different days'."""
    went_back = times.groupby(sessions).diff() < -pd.Timedelta("30min")
    if times.min() < NO_DATE + pd.Timedelta("1D") and went_back.any():
        raise InputError(
            f"The time goes back at row {times.index[went_back][0]}, and there is no date. Give "
            "time=[date, time] or session=, or sort the rows if they are all from one day."
        )
