"""What is measured of each animal, before groups are compared."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.sequences import Sequences
from ethocode.errors import TooLittleDataError
from ethocode.parallel.tasks import run_tasks
from ethocode.sequences.bottleneck.hierarchy_test import nesting_scores
from ethocode.sequences.markov.transitions import transition_counts
from ethocode.sequences.study.timescale import Timescale, memory_timescale

USAGE = "usage"
BOUT_LENGTH = "bout length"
TRANSITIONS = "transitions"
TIMESCALE = "memory timescale"
HIERARCHY = "hierarchy"
MEASURES = (USAGE, BOUT_LENGTH, TRANSITIONS, TIMESCALE, HIERARCHY)
BY_RATIO = (BOUT_LENGTH, TIMESCALE)  # these vary by factors, and so are compared as logarithms
WHOLE = "all"  # the item of a measure that has only one
MOST_ITEMS = 100  # of a measure: the commonest. Each further one would cost the others power.
FEWEST_BOUTS = 3  # of a behaviour, for their mean length
FEWEST_EXITS = 10  # from a behaviour, for the share that go each way


def has_lengths(bouts: Sequences) -> bool:
    """Whether it is known how long each bout lasted. In a list of events, each is one step."""
    return bouts.durations is not None and np.concatenate(bouts.durations).mean() > 1.05


def units_of(bouts: Sequences) -> dict[str, str]:
    """The unit of each measure."""
    timed = has_lengths(bouts)
    return {
        USAGE: "share of time" if timed else "share of steps",
        BOUT_LENGTH: "seconds" if bouts.frame_seconds else "steps",
        TRANSITIONS: "share of exits",
        TIMESCALE: "seconds" if bouts.step_seconds else "steps",
        HIERARCHY: "nesting score",
    }


def repertoire(bouts: Sequences) -> pd.DataFrame:
    """By state: its number of ``bouts``, its `USAGE` and its mean `BOUT_LENGTH`."""
    states = np.concatenate(bouts.arrays)
    number = np.bincount(states, minlength=bouts.n_states)
    time: Array = number
    if bouts.durations is not None:
        time = np.bincount(states, np.concatenate(bouts.durations), bouts.n_states)
    known = has_lengths(bouts) & (number >= FEWEST_BOUTS)
    length = (bouts.frame_seconds or 1) * time / np.where(known, number, np.nan)
    columns = {"bouts": number, USAGE: time / time.sum(), BOUT_LENGTH: length}
    return pd.DataFrame(columns, list(map(str, bouts.states)))


def bouts_ahead(bouts: Sequences, timescale: Timescale) -> int:
    """A lag, in bouts, by which single bouts are forgotten but the memory is still strong."""
    step = bouts.step_seconds
    if step is None:
        step = 1 if bouts.durations is None else float(np.concatenate(bouts.durations).mean())
    reach = min(timescale.value, timescale.lags[-1] / 2)
    return max(round(np.sqrt(timescale.lags[0] * reach) / step), 2)


def measure_each(parts: Sequence[Sequences], everyone: Sequences, seed: int) -> pd.DataFrame:
    """A row for each of `parts`, and a column for each (measure, item). NaN is too little to say.

    What to measure is settled from `everyone`, and so without looking at who is in which group.
    """
    names = np.array(list(map(str, everyone.states)), dtype=object)
    commonest = np.argsort(-everyone.occupancy, kind="stable")[:MOST_ITEMS]
    commonest = commonest[everyone.occupancy[commonest] > 0]
    [counts] = transition_counts(everyone, 1)
    order = np.argsort(-counts, axis=None, kind="stable")[:MOST_ITEMS]
    source, target = np.unravel_index(order[counts.flat[order] >= 3 * len(parts)], counts.shape)
    own = [repertoire(part).iloc[commonest] for part in parts]
    tables = {name: pd.DataFrame([each[name] for each in own]) for name in (USAGE, BOUT_LENGTH)}
    exits = [_exits(part, source, target) for part in parts]
    tables[TRANSITIONS] = pd.DataFrame(exits, columns=names[source] + " → " + names[target])
    tables |= dict(_of_memory(parts, everyone, seed))
    return pd.concat({k: table.reset_index(drop=True) for k, table in tables.items()}, axis=1)


def _exits(bouts: Sequences, source: Array, target: Array) -> Array:
    [counts] = transition_counts(bouts, 1)
    leaving = counts.sum(axis=1)[source]
    return counts[source, target] / np.where(leaving >= FEWEST_EXITS, leaving, np.nan)


def _of_memory(
    parts: Sequence[Sequences], everyone: Sequences, seed: int
) -> Iterator[tuple[str, pd.DataFrame]]:
    pooled = _timescale(everyone, seed)
    if pooled is None:
        return
    found = run_tasks(_timescale, [(part, seed) for part in parts], "Measuring each timescale")
    # A timescale beyond the recording's length is known only to be long.
    times = np.array([min(each.value, 2 * each.lags[-1]) if each else np.nan for each in found])
    yield TIMESCALE, pd.DataFrame({WHOLE: times})
    if np.isfinite(times).any():
        # Each is looked at as far ahead as its own memory calls for, so that pace isn't shape.
        lag = bouts_ahead(everyone, pooled)
        lags = np.nan_to_num(lag * times / np.nanmedian(times), nan=lag).round().clip(min=2)
        yield HIERARCHY, pd.DataFrame({WHOLE: nesting_scores(parts, lag, lags.astype(int), seed)})


def _timescale(bouts: Sequences, seed: int) -> Timescale | None:
    with suppress(TooLittleDataError):
        found = memory_timescale(bouts, random_state=seed)
        return found if found.lasts else None
    return None
