"""Dates and times as people write them. A column has one format, and where that is open we ask."""

import re
from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

import pandas as pd

from ethocode.data.readers.tables.cells import is_numeric, numbers
from ethocode.errors import InputError

NO_DATE = pd.Timestamp("1900-01-01")
SPREADSHEET_EPOCH = pd.Timestamp("1899-12-30")
LONGEST = pd.Timedelta(days=100_000)
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
CLOCK = re.compile(
    r"(?P<before>.*?)(?<![\d:])(?P<h>\d+)(?:[:h](?P<m>[0-5]\d)|(?= ?[ap]\.?m))"
    r"(?::(?P<s>[0-5]\d(?:[.,]\d+)?))? ?(?:(?P<half>[ap])\.?m\.?)? ?(?:z|utc|gmt|[a-z]{1,3}t\b)? ?"
    r"(?:(?P<sign>[+-])(?P<zone_h>\d\d?):?(?P<zone_m>\d\d)?)?(?P<after>$|,? .*)"
)
ORDERS = {
    "dmy": ("If the day comes first, give", {"dayfirst": True}),
    "mdy": ("If the month comes first, give", {"dayfirst": False}),
    "ymd": ("If the year comes first, give", {"yearfirst": True}),
}


def moments(cells: pd.Series, options: Mapping[str, Any]) -> pd.DataFrame:
    """Each cell's local ``day`` (`NO_DATE` if it has none), its ``clock`` and its UTC ``offset``."""
    zero = pd.Timedelta(0)
    if is_numeric(cells) and not re.fullmatch(r"\d{8}", cells.iloc[0]):
        # A number of days: a spreadsheet's own form of a date, or the day of a study.
        whole = SPREADSHEET_EPOCH + lengths_of_time(cells, "D").dt.round("s")
        day = whole.dt.normalize()
        return pd.DataFrame({"day": day, "clock": whole - day, "offset": zero})

    codes, distinct = pd.factorize(cells)
    texts = pd.Series(distinct, cells.index[~cells.duplicated()], dtype=object)
    parts = texts.str.lower().str.extract(CLOCK)
    value = parts[["h", "m", "s", "zone_h", "zone_m"]].fillna("0")
    value = value.assign(s=value["s"].str.replace(",", ".")).astype(float)
    hours = value["h"].where(parts["half"].isna(), value["h"] % 12 + 12 * (parts["half"] == "p"))
    clock = pd.to_timedelta(3600 * hours + 60 * value["m"] + value["s"], "s").dt.round("us")
    offset = pd.to_timedelta(60 * value["zone_h"] + value["zone_m"], "min")
    written = (parts["before"] + parts["after"]).fillna(texts.str.lower())
    written = written.str.replace(r"(?<=\d)t$|[ ,_]+$|\bat\b", "", regex=True)
    is_range = texts.str.fullmatch(r"\d+:\d\d ?- ?\d+:\d\d")  # and no offset from UTC
    if is_range.any():
        _refuse(cells, texts.index[is_range][0], "is a stretch of time. Write only its start")
    days = _days(written[written != ""].drop_duplicates(), cells, options)
    if days and (written == "").any():
        if any(day.year > NO_DATE.year for day in days.values()):
            _refuse(cells, written.index[written == ""][0], "has no date, and others have")
        # Among times of day, a spreadsheet's 1 January 1900 is the small hours of the next day.
        days_late = written.map({text: day.day for text, day in days.items()}).fillna(0)
        clock += pd.to_timedelta(days_late, "D")
        days = {}
    day = pd.to_datetime(written.map(days)).fillna(NO_DATE)
    found = {"day": day, "clock": clock, "offset": offset.where(parts["sign"] != "-", -offset)}
    return pd.DataFrame(found).iloc[codes].set_axis(cells.index)


def lengths_of_time(cells: pd.Series, unit: str) -> pd.Series:
    """A column of plain numbers, which count in `unit`."""
    seconds = numbers(cells) * pd.Timedelta(1, unit).total_seconds()
    if abs(seconds).max() > LONGEST.total_seconds():
        raise InputError(f"The numbers under {cells.name!r} are too large to be times in {unit!r}.")
    return pd.Series(pd.to_timedelta(seconds, "s").round("us"), cells.index)


def _days(written: pd.Series, cells: pd.Series, options: Mapping[str, Any]) -> dict[str, date]:
    """The date that each text stands for, under the one order of fields that suits them all."""
    readings = {
        row: {order: _day(text, order) for order in ORDERS} for row, text in written.items()
    }
    orders = list(ORDERS)
    if options.get("yearfirst"):
        orders = ["ymd"]
    elif options.get("dayfirst") is not None:
        orders = ["dmy" if options["dayfirst"] else "mdy"]
    for row, reading in readings.items():
        if not any(reading.values()):
            _refuse(
                cells, row, "isn't a time, or a whole date (in English, with the right weekday)"
            )
        if not (orders := [order for order in orders if reading[order]]):
            _refuse(cells, row, "doesn't have the day, month and year where the others have")
    is_open = written.str.contains(r"(?<!\d)\d\d?[/.\- ]\d\d?[/.\- ]\d") & ~written.str.contains(
        r"\d{4}[/.\- ]|" + "|".join(MONTHS)
    )
    if is_open.any() and not is_open.all():  # a spreadsheet converts only some, and often wrongly
        _refuse(cells, written.index[is_open != is_open.iloc[0]][0], "isn't written as others are")
    dates = {order: [reading[order] for reading in readings.values()] for order in orders}
    spans = {order: max(each) - min(each) for order, each in dates.items() if each}
    # A two-digit year seldom comes first, so that reading must also bring the dates closer together.
    if len(spans) > 1 and "ymd" in spans and spans.pop("ymd") >= min(spans.values()):
        del dates["ymd"]
    for row, *choices in zip(written.index, *dates.values(), strict=True):
        if len(set(choices)) > 1 and not options.get("any order"):
            question = f"{cells[row]!r} under {cells.name!r} can be read in more than one way."
            raise InputError(question, *(ORDERS[order] for order in dates))
    return dict(zip(written, next(iter(dates.values())), strict=True))


def _day(text: str, order: str) -> Any:
    """The date, or None. A month's name, or a year in full at the front, overrides `order`."""
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    digits = re.findall(r"\d+", text)
    names = {name[:3] for name in re.findall(r"[^\W\d_]+", text)} - {"st", "nd", "rd", "th", "of"}
    months = [MONTHS.index(name) + 1 for name in names if name in MONTHS]
    if not digits or len(digits) + len(months) != 3 or names - {*MONTHS, *WEEKDAYS}:
        return None
    if len(digits[0]) == 4:
        order = "ymd"
    elif months and (order != "ymd" or len(digits[-1]) == 4):
        order = "dmy"
    if months:
        digits.insert(1, str(months[0]))
    field = dict(zip(order, digits, strict=False))
    year = int(field["y"])
    if len(field["y"]) == 2:
        year += 2000 if 2000 + year <= datetime.now().year else 1900
    try:
        day = date(year, int(field["m"]), int(field["d"]))
    except ValueError, OverflowError:
        return None
    weekday_agrees = not names & set(WEEKDAYS) or WEEKDAYS[day.weekday()] in names
    return day if weekday_agrees and 1800 <= year <= 2200 else None


def _refuse(cells: pd.Series, row: int, problem: str) -> None:
    raise InputError(f"Row {row}: {cells[row]!r} under {cells.name!r} {problem}.")
