"""Flicker: a frame or two with the wrong label, in the middle of a bout.

Once runs are merged it reads as A, X, A, which looks like memory. It gives itself away, because
brief runs then lead back to where they came from more often than longer runs of the same state do.
In that case every run so brief is left out, wherever it leads. Leaving out only those that lead
back would plant a pattern of its own, whereas this leaves a Markov chain a Markov chain.
"""

from dataclasses import replace

import numpy as np

from ethocode.arrays import Array
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences, runs_of

LONGEST_FLICKER = 3  # frames
CLEAR_EXCESS = 3.0  # standard errors
MOST_FRAMES = 1 / 3  # brief runs that fill more of the record than this are its real steps


def without_flicker(sequences: SequencesLike) -> Sequences:
    """The same recordings, less their briefest runs if those behave like flicker.

    Frames stay frames, and merged runs stay merged. With no sign of flicker, nothing is changed.
    In frames of only two states every run leads back, so there is no sign to see, and brief runs always go.

    Examples
    --------
    >>> import ethocode as ec
    >>> frames = ([0] * 5 + [2] + [0] * 5 + [1] * 9 + [2] * 9) * 20
    >>> ec.without_flicker([frames]).collapsed().arrays[0][:6].tolist()
    [0, 1, 2, 0, 1, 2]
    """
    recordings = as_sequences(sequences)
    merged = recordings.collapsed()
    if recordings.bouts or merged.durations is None:
        return recordings
    runs = list(zip(merged.arrays, merged.durations, strict=True))
    n_frames = sum(lengths.sum() for lengths in merged.durations)
    only_two = recordings.repeats and np.count_nonzero(merged.occupancy) == 2
    longest_dropped = 0
    for brief in range(1, LONGEST_FLICKER + 1):
        if not (only_two or _excess_returns(runs, brief, merged.n_states) > CLEAR_EXCESS):
            continue
        longer = [
            runs_of(states[frames > brief], frames[frames > brief]) for states, frames in runs
        ]
        n_kept = sum(frames.sum() for _, frames in longer)
        if n_kept < (1 - MOST_FRAMES) * n_frames:
            break
        if n_kept < sum(frames.sum() for _, frames in runs):
            runs = longer
            longest_dropped = brief
    if not longest_dropped:
        return recordings

    arrays, durations = zip(*runs, strict=True)
    note = (
        f"Left out {n_frames - sum(map(np.sum, durations)):,} frames in runs of at most "
        f"{longest_dropped}, which {'could be' if only_two else 'behave like'} flicker."
    )
    source = replace(recordings.source, notes=(*recordings.source.notes, note))
    if recordings.repeats:
        frames = map(np.repeat, arrays, durations, strict=True)
        return replace(recordings.in_other_steps(frames), source=source)
    return replace(recordings.in_other_steps(arrays), durations=durations, source=source)


def _excess_returns(runs: list[tuple[Array, Array]], brief: int, n_states: int) -> float:
    """Mantel and Haenszel's z, state by state, for leading back after a brief run or a longer one."""
    state = np.concatenate([states[1:-1] for states, _ in runs])
    is_brief = np.concatenate([frames[1:-1] <= brief for _, frames in runs])
    returns = np.concatenate([states[:-2] == states[2:] for states, _ in runs])
    n_runs = np.bincount(state, minlength=n_states).clip(min=1)
    n_brief = np.bincount(state, is_brief, n_states)
    share = np.bincount(state, returns, n_states) / n_runs
    variance = n_brief * (n_runs - n_brief) * share * (1 - share) / (n_runs - 1).clip(min=1)
    excess = np.sum(is_brief & returns) - n_brief @ share
    return float(excess / np.sqrt(max(variance.sum(), 1e-12)))
