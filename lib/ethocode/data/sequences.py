"""Behaviour as sequences of discrete states, and the map that the states may lie on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import ndimage

from ethocode.arrays import Array
from ethocode.data.limits import require_within_limit
from ethocode.data.source import Source, counted
from ethocode.errors import InputError, TooLittleDataError
from ethocode.uncertainty import resampled_rows


@dataclass(frozen=True, eq=False)
class BehaviourMap:
    """A square 2-D map, cut into one region per state.

    Attributes
    ----------
    regions : int array, shape (n_pixels, n_pixels)
        The state at each pixel, indexed [y, x]; -1 where there is none.
    density : array, same shape
        How much time is spent at each pixel.
    axis : array, shape (n_pixels,)
        The pixels' coordinates, along x and y alike.
    """

    regions: Array
    density: Array
    axis: Array

    @property
    def peaks(self) -> Array:
        """The (x, y) of each state's densest pixel, shape (n_states, 2)."""
        labels = np.arange(self.regions.max() + 1) + 1
        pixels = np.array(ndimage.maximum_position(self.density, self.regions + 1, labels))
        return self.axis[pixels[:, ::-1]]


@dataclass(frozen=True, eq=False)
class PlantedHierarchy:
    """What simulated flies were built from.

    Attributes
    ----------
    partitions : int array, shape (n_levels, n_states)
        Each state's cluster at each level, coarse to fine: 2, 4, 8, ... clusters.
    timescales : tuple of float
        The correlation time, in steps, of the hidden switch at each level.
    moods : tuple of int arrays
        For each fly and step, the finest cluster that the hidden switches favour.
    """

    partitions: Array
    timescales: tuple[float, ...]
    moods: tuple[Array, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Sequences:
    """Recordings of behaviour.

    Attributes
    ----------
    arrays : tuple of int arrays
        One per recording, indexing `states`.
    states : tuple
        The label of each state.
    animals : tuple of str
        The animal in each recording. By default, every recording is of another animal.
    map : BehaviourMap or None
    source : Source
        Where the recordings came from, and how they were read.
    truth : PlantedHierarchy or None
        The planted structure, if the sequences are simulated.
    durations : tuple of int arrays, or None
        Once runs are merged, how many of the original steps each step stands for.
    bouts : bool
        True if the original steps are known to be whole bouts or events, which can't be flicker.
    step_seconds : float or None
        How long a step lasts on average, if that is known.
    unit : {"animal", "recording"}
        What `animals` really names. Where a file doesn't say whose behaviour it is, each recording
        has to stand in for an animal.
    frame_seconds : float or None
        How long one of the units of `durations` lasts, if that is known.
    factors : DataFrame or None
        A row for each recording, and a column of text for each factor, such as the genotype.

    Examples
    --------
    >>> import ethocode as ec
    >>> frames = ec.Sequences([[0, 0, 1, 1, 1, 0]], ("rest", "walk"))
    >>> frames.collapsed().arrays[0].tolist()
    [0, 1, 0]
    """

    arrays: tuple[Array, ...]
    states: tuple[Any, ...]
    animals: tuple[str, ...] = ()
    map: BehaviourMap | None = None
    source: Source = field(default_factory=Source)
    truth: PlantedHierarchy | None = None
    durations: tuple[Array, ...] | None = None
    bouts: bool = False
    step_seconds: float | None = None
    unit: str = "animal"
    frame_seconds: float | None = None
    factors: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        arrays = tuple(_checked(array, len(self.states)) for array in self.arrays)
        animals = tuple(self.animals) or tuple(str(i + 1) for i in range(len(arrays)))
        if not any(len(array) for array in arrays):
            raise TooLittleDataError("There is no recording with a state in it.")
        if len(animals) != len(arrays):
            raise InputError(f"There are {len(arrays)} recordings but {len(animals)} animals.")
        if self.factors is not None and len(self.factors) != len(arrays):
            raise InputError(f"factors needs a row for each of the {len(arrays)} recordings.")
        object.__setattr__(self, "arrays", arrays)
        object.__setattr__(self, "animals", animals)

    def __len__(self) -> int:
        return len(self.arrays)

    def __getitem__(self, recordings: Any) -> Sequences:
        """The recordings picked by a number, a slice, a mask or a list of numbers."""
        picked = np.atleast_1d(np.arange(len(self))[recordings])
        truth = self.truth and replace(self.truth, moods=tuple(self.truth.moods[i] for i in picked))
        arrays = tuple(self.arrays[i] for i in picked)
        animals = tuple(self.animals[i] for i in picked)
        durations = self.durations and tuple(self.durations[i] for i in picked)
        factors = None if self.factors is None else self.factors.iloc[picked]
        return replace(
            self, arrays=arrays, animals=animals, truth=truth, durations=durations, factors=factors
        )

    def __repr__(self) -> str:
        return self.source.describe(self.headline)

    @property
    def headline(self) -> str:
        """The size of the data, and its name."""
        sizes = {"recording": len(self), "state": self.n_states, "step": self.lengths.sum()}
        listed = ", ".join(counted(number, noun) for noun, number in sizes.items())
        n_animals = len(set(self.animals))
        if self.unit == "animal" and n_animals != len(self):
            listed = f"{counted(n_animals, 'animal')}, {listed}"
        return f"{listed}: {self.source.name}"

    @property
    def n_states(self) -> int:
        """The number of state labels, visited or not."""
        return len(self.states)

    @property
    def lengths(self) -> Array:
        """The number of steps in each recording."""
        return np.array([len(array) for array in self.arrays])

    @property
    def occupancy(self) -> Array:
        """The share of all steps spent in each state."""
        visits = sum(np.bincount(array, minlength=self.n_states) for array in self.arrays)
        return visits / self.lengths.sum()

    @property
    def repeats(self) -> bool:
        """Whether any state ever follows itself, as it does when the steps are frames."""
        return any((array[1:] == array[:-1]).any() for array in self.arrays)

    def in_words(self, n_steps: int) -> str:
        """A lag as text, with its length in seconds if that is known."""
        steps = counted(n_steps, "step")
        if self.step_seconds is None:
            return steps
        return f"{steps} (about {float(f'{n_steps * self.step_seconds:.2g}'):,g} s)"

    def by_animal(self) -> list[Sequences]:
        """One `Sequences` per animal, in order of first appearance."""
        animals = np.array(self.animals)
        return [self[animals == animal] for animal in dict.fromkeys(self.animals)]

    def split_animals(self, held_out: float = 0.2) -> tuple[Sequences, Sequences]:
        """The first animals, and the last `held_out` share of them."""
        names = list(dict.fromkeys(self.animals))
        if len(names) < 2:
            raise TooLittleDataError("Holding out animals needs at least two of them.")
        last = np.isin(self.animals, names[-max(round(held_out * len(names)), 1) :])
        return self[~last], self[last]

    def with_arrays(self, arrays: Iterable[Array]) -> Sequences:
        """Other recordings of the same animals and states, such as a surrogate."""
        return replace(self, arrays=tuple(arrays), truth=None, durations=None)

    def resampled(self, rng: np.random.Generator) -> Sequences:
        """A bootstrap sample: as many animals, drawn with replacement."""
        return self[resampled_rows(np.array(self.animals), rng)]

    def merged_like(self, data: Sequences) -> Sequences:
        """With runs merged if `data` never repeats a state at once, and otherwise unchanged."""
        return self if data.repeats else self.collapsed()

    def collapsed(self) -> Sequences:
        """Merge each run of one state into one step, so that time counts transitions."""
        if not self.repeats:
            return self
        weights = self.durations or [None] * len(self)
        arrays, durations = zip(*map(runs_of, self.arrays, weights, strict=True), strict=True)
        frame = self.frame_seconds if self.durations else self.step_seconds
        return replace(self.in_other_steps(arrays), durations=durations, frame_seconds=frame)

    def in_other_steps(self, arrays: Iterable[Array]) -> Sequences:
        """As `with_arrays`, for more or fewer steps that fill the same time."""
        other = self.with_arrays(arrays)
        if self.step_seconds is None:
            return other
        seconds = self.step_seconds * self.lengths.sum() / other.lengths.sum()
        return replace(other, step_seconds=float(seconds))


type SequencesLike = Sequences | Sequence[ArrayLike]


def runs_of(array: Array, durations: Array | None = None) -> tuple[Array, Array]:
    """The state of each run, and its length: in steps, or as the sum of their `durations`.

    >>> runs_of(np.array([4, 4, 7, 4]))
    (array([4, 7, 4]), array([2, 1, 1]))
    """
    starts = np.flatnonzero(np.append(True, array[1:] != array[:-1])[: len(array)])
    if durations is None:
        return array[starts], np.diff(starts, append=len(array))
    return array[starts], np.add.reduceat(durations, starts)


def in_states(sequences: SequencesLike, labels: tuple[Any, ...] | None, n_states: int) -> Sequences:
    """`sequences`, numbered as a fitted model numbers its states: by label, where both have them."""
    recordings = as_sequences(sequences)
    if labels is None or not isinstance(sequences, Sequences):
        if recordings.n_states > n_states:
            raise InputError(f"The model knows {n_states} states, not {recordings.n_states}.")
        if recordings.n_states == n_states:
            return recordings
        extra = range(recordings.n_states, n_states)
        return replace(recordings, states=(*recordings.states, *extra))
    if tuple(recordings.states) == labels:
        return recordings
    place = {label: number for number, label in enumerate(labels)}
    lookup = np.array([place.get(label, -1) for label in recordings.states])
    strangers = np.flatnonzero((lookup < 0) & (recordings.occupancy > 0))
    if len(strangers):
        unknown = [recordings.states[state] for state in strangers[:8]]
        raise InputError(f"The model was fitted without the states {unknown}.")
    arrays = tuple(lookup[array] for array in recordings.arrays)
    return replace(recordings, arrays=arrays, states=labels, map=None, truth=None)


def labels_of(sequences: SequencesLike) -> tuple[Any, ...] | None:
    """The states' labels, or None for plain arrays."""
    return tuple(sequences.states) if isinstance(sequences, Sequences) else None


def as_sequences(sequences: SequencesLike) -> Sequences:
    """`sequences` itself, or a list of integer arrays with states 0, 1, 2, ..."""
    if isinstance(sequences, Sequences):
        return sequences
    arrays = tuple(_checked(array, np.iinfo(np.int32).max) for array in sequences)
    n_states = max((int(array.max(initial=0)) + 1 for array in arrays), default=0)
    require_within_limit("states", n_states)
    return Sequences(arrays, tuple(range(n_states)))


def _checked(recording: ArrayLike, n_states: int) -> Array:
    array = np.asarray(recording)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError("Sequences are a list of recordings, each a 1-D array of whole numbers.")
    if array.size and not 0 <= array.min() <= array.max() < n_states:
        wrong = array.min() if array.min() < 0 else array.max()
        raise InputError(f"States are numbered from 0 to n_states - 1, but one is {wrong}.")
    return np.ascontiguousarray(array, dtype=np.int32)  # small integer types overflow as indices
