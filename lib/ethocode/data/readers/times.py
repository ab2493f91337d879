"""Dates and times as people write them. Where the order of day and month is open, we ask."""

import re
from datetime import datetime, time, timedelta

import numpy as np
import pandas as pd
from dateutil import parser

from ethocode.arrays import Array
from ethocode.errors import InputError

NUMERIC_DATE = re.compile(r"(\d{1,2})[/.\- ](\d{1,2})[/.\- ](\d{4}|\d{2})(?![\d:])")
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
GROUPED = re.compile(r"[+-]?\d{1,3}([,. ']\d{3})+([.,]\d+)?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")
CLOCK = re.compile(r"(\d+):(\d\d)(?::(\d\d(?:[.,]\d+)?))?")
NO_DATE = datetime(1900, 1, 1)
EXCEL_EPOCH = datetime(1899, 12, 30)


def is_numeric(column: pd.Series) -> bool:
    """Whether every filled cell is a number, however its digits are grouped."""
    return all(
        NUMBER.fullmatch(text) or GROUPED.fullmatch(text) for text in column.unique() if text
    )


def numbers(column: pd.Series) -> Array:
    """A numeric column as floats. A comma is a decimal point, unless it plainly groups thousands."""
    _require_filled(column)
    codes, distinct = pd.factorize(column)
    texts = [text.replace(" ", "").replace("'", "") for text in distinct]
    with_comma = [text for text in texts if "," in text]
    if any(text.rfind(".") > text.rfind(",") or text.count(",") > 1 for text in texts) and all(
        THOUSANDS.fullmatch(text.partition(".")[0]) for text in with_comma
    ):
        texts = [text.replace(",", "") for text in texts]
    elif (
        with_comma
        and all(map(THOUSANDS.fullmatch, with_comma))
        and any(len(t) == 3 and t.isdigit() for t in texts)
    ):
        raise InputError(
            f"Is {with_comma[0]!r} under {column.name!r} in thousands? Save it without separators."
        )
    plain = (text.replace(".", "").replace(",", ".") if "," in text else text for text in texts)
    try:
        return np.array([float(text) for text in plain])[codes]
    except ValueError:
        raise InputError(
            f"Save the numbers under {column.name!r} without thousands separators."
        ) from None


def moments(column: pd.Series, dayfirst: bool | None) -> pd.Series:
    """A column of dates, times of day, or both. A time with no date falls on `NO_DATE`."""
    _require_filled(column)
    texts = list(column.unique())
    dayfirst = _day_comes_first(texts, str(column.name)) if dayfirst is None else dayfirst
    parsed, days_only = {}, is_numeric(column)
    for text in texts:
        try:
            if not days_only and NUMBER.fullmatch(text) and len(text) < 5:
                raise ValueError  # among real dates or times, a small number is a slip
            parsed[text] = _moment(text, dayfirst)
        except (ValueError, OverflowError):
            row = column.index[column == text][0]
            raise InputError(
                f"Row {row}: {text!r} under {column.name!r} isn't a date or a time."
            ) from None
    return column.map(parsed).astype("datetime64[us]")


def dates_with_clock(dates: pd.Series, clock: pd.Series, dayfirst: bool | None) -> pd.Series:
    """The day from one column, and the time of day from another, whatever date that one carries."""
    days = moments(dates, dayfirst).dt.normalize()
    if is_numeric(clock):
        raise InputError(
            f"{clock.name!r} holds plain numbers. Write times as 07:30, or give time_unit=."
        )
    times = moments(clock, dayfirst=False if dayfirst is None else dayfirst)
    # A spreadsheet's 24:05, or 25:00, runs on into the next day.
    return days + (times - times.dt.normalize().where(times.dt.year > NO_DATE.year, NO_DATE))


def _require_filled(column: pd.Series) -> None:
    if (empty := column == "").any():
        raise InputError(f"Row {column.index[empty][0]} has nothing under {column.name!r}.")


def _day_comes_first(texts: list[str], name: str) -> bool:
    found = [match for match in map(NUMERIC_DATE.match, texts) if match]
    first, second = np.array([match.groups()[:2] for match in found], dtype=int).reshape(-1, 2).T
    if (first > 12).any() and (second > 12).any():
        raise InputError(f"{name!r} mixes day/month with month/day dates. Make them all alike.")
    if (first != second).any() and (first <= 12).all() and (second <= 12).all():
        example = found[int(np.argmax(first != second))][0]
        raise InputError(
            f"{example!r} under {name!r} could be day/month or month/day. Give dayfirst=true or false."
        )
    return bool((first > 12).any())


def _moment(text: str, dayfirst: bool) -> datetime:
    if clock := CLOCK.fullmatch(text):
        hours, minutes, seconds = (
            float((part or "0").replace(",", ".")) for part in clock.groups()
        )
        if max(minutes, seconds) >= 60:
            raise ValueError
        return NO_DATE + timedelta(hours=hours, minutes=minutes, seconds=seconds)
    if NUMBER.fullmatch(text) and not re.fullmatch(r"\d{8}", text):
        # A number of days: a spreadsheet's own form of a date, or the day of a study.
        return EXCEL_EPOCH + timedelta(seconds=round(86_400 * float(text.replace(",", "."))))
    written = NUMERIC_DATE.match(text)
    if written and int(written[2 if dayfirst else 1]) > 12:
        raise ValueError  # dateutil would quietly swap the day and the month
    moment = parser.parse(
        text, default=datetime.combine(NO_DATE, time()), dayfirst=dayfirst and bool(written)
    )
    return (moment - (moment.utcoffset() or timedelta())).replace(tzinfo=None)
