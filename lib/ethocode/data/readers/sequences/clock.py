"""How long each step lasted, from a rate of frames or from a column of times."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ethocode.arrays import Array
from ethocode.data.readers.tables import vocabulary as words
from ethocode.data.readers.tables.cells import is_numeric, numbers
from ethocode.data.readers.tables.row_times import row_times
from ethocode.data.readers.tables.table import Table
from ethocode.errors import InputError

SECONDS_IN = {"ms": 0.001, "msec": 0.001, "s": 1, "sec": 1, "seconds": 1, "min": 60, "minutes": 60}
EVEN = 0.8  # the share of intervals that are near the usual one, if the rows are frames
TICKS = 100  # bouts are timed to this part of a typical one


@dataclass(frozen=True, eq=False)
class Clock:
    """Of one recording, in seconds: how long it took, and each `frame` or the `lengths` of bouts.

    Events with no length have neither.
    """

    elapsed: float
    frame: float | None = None
    lengths: Array | None = None


def times_in_seconds(table: Table, clock: list[str], times: Array | None) -> tuple[Any, Any]:
    """When each row began, and how long it lasted. Either is None if the table doesn't say."""
    if times is None:
        return None, None
    if times.dtype.kind == "M":
        unit = 1.0
        starts = (times - times.min()) / np.timedelta64(1, "s")
    elif unit := _unit(table, clock[-1], times):
        starts = unit * times
    else:
        return None, None
    ends = table.having("end")
    if not ends or (table.cells[ends[0]] == "").any() or table.cells[ends[0]].isin(["NA"]).any():
        return starts, None
    column = next((each for each in ends if "duration" not in words.key(each)), ends[0])
    if "duration" in words.key(column) and is_numeric(table.cells[column]):
        values = numbers(table.cells[column])
        return starts, (_named_unit(column) or unit) * values
    if times.dtype.kind != "M":
        return starts, unit * numbers(table.cells[column]) - starts
    stops = row_times(Table(table.cells, table.options), [*clock[:-1], column])["time"].to_numpy()
    return starts, (stops - times) / np.timedelta64(1, "s") % (24 * 3600)


def _named_unit(column: str) -> float | None:
    key = words.key(column)
    named = (SECONDS_IN[token] for token in words.tokens(column) if token in SECONDS_IN)
    return next(named, 1 if key in words.SECONDS else 60 if key in words.MINUTES else None)


def _unit(table: Table, column: str, times: Array) -> float:
    """The seconds in one unit of a column of plain numbers, or 0 if that can't be told."""
    if named := _named_unit(column):
        return named
    counts_frames = "frame" in words.key(column) or words.key(column) == "step"
    if not counts_frames and (times % 1 > 0).any():
        # Frames a thirtieth of a second apart are 33.3 apart in milliseconds.
        if table.having("end") or np.median(np.abs(np.diff(times))) < 5:
            return 1
        return 0
    fps = table.options.get("fps")
    return 1 / fps if fps and (counts_frames or table.having("end")) else 0


def clock_of(
    starts: Array | None, lengths: Array | None, n_rows: int, options: Any
) -> Clock | None:
    """From one recording's rows, in order."""
    fps = options.get("fps")
    gaps = np.diff(starts) if starts is not None else np.zeros(0)
    span = gaps.sum()
    if lengths is not None and np.mean(lengths > 0) > 0.5:
        return Clock(span + max(lengths[-1], 0), lengths=lengths.clip(min=0))
    if not gaps.any():
        return Clock(n_rows / fps, 1 / fps) if fps and not options.get("bouts") else None
    usual = np.median(gaps[gaps > 0])
    if lengths is not None or options.get("events"):
        return Clock(span + usual)
    is_even = np.abs(gaps / usual - 1) < 0.4  # times may be rounded to a hundredth of a second
    if len(gaps) > 2 and np.mean(is_even) >= EVEN and not options.get("bouts"):
        frame = float(gaps[is_even].mean())
    elif np.mean(gaps == 0) > 0.5 and not options.get("bouts"):  # times are coarser than frames
        frame = float((span + usual) / n_rows)
    else:
        return Clock(span + usual, lengths=np.append(gaps, usual))
    if fps and abs(frame * fps - 1) > 0.1:
        raise InputError(f"fps is {fps:g}, but the times say {1 / frame:.3g} rows a second.")
    return Clock(n_rows * frame, frame)


def timing(clocks: Sequence[Clock | None], kept: Sequence[Array], whole: bool) -> dict[str, Any]:
    """The fields of `Sequences` that keep the clock, given each recording's rows that were `kept`.

    If recordings are `whole`, their steps are spread over any unlabelled time between them.
    """
    timed = [clock for clock in clocks if clock]
    if not timed or any(len(rows) > 2 for c, rows in zip(clocks, kept, strict=True) if not c):
        return {}
    # A recording of one moment has no pace of its own, and mustn't cost the rest theirs.
    usual = timed[0].frame
    lengths = None if timed[0].lengths is None else np.zeros(np.concatenate(kept).max() + 1)
    known = [clock or Clock(0.0, usual, lengths) for clock in clocks]
    n_steps = sum(map(len, kept))
    elapsed = sum(
        clock.elapsed if whole else _seconds(clock, rows).sum()
        for clock, rows in zip(known, kept, strict=True)
    )
    fields: dict[str, Any] = {"step_seconds": float(elapsed / n_steps)}
    frames = [clock.frame for clock in known if clock.frame]
    if len(frames) == len(known) and max(frames) < 1.02 * min(frames):
        return fields | {"frame_seconds": float(np.mean(frames))}
    if any(clock.frame is None and clock.lengths is None for clock in known):
        return fields
    seconds = [_seconds(clock, rows) for clock, rows in zip(known, kept, strict=True)]
    everything = np.concatenate(seconds)
    if not everything.any():
        return fields
    in_frames = len(frames) == len(known)
    tick = min(frames) if in_frames else np.median(everything[everything > 0]) / TICKS
    ticks = (np.diff(np.round(np.cumsum(each) / tick), prepend=0).clip(min=1) for each in seconds)
    fields |= {"durations": tuple(each.astype(int) for each in ticks), "frame_seconds": float(tick)}
    return fields if in_frames else fields | {"bouts": True}


def _seconds(clock: Clock, rows: Array) -> Array:
    if clock.lengths is not None:
        return clock.lengths[rows]
    return np.full(len(rows), clock.frame or 0.0)
