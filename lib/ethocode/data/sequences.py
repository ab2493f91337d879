"""Behaviour as sequences of discrete states, and the map that the states may lie on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from ethocode.arrays import Array, resampled_rows
from ethocode.data.limits import require_within_limit
from ethocode.data.source import Source
from ethocode.errors import InputError, TooLittleDataError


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
    truth : PlantedHierarchy or None
        The planted structure, if the sequences are simulated.
    """

    arrays: tuple[Array, ...]
    states: tuple[Any, ...]
    animals: tuple[str, ...] = ()
    map: BehaviourMap | None = None
    source: Source = field(default_factory=Source)
    truth: PlantedHierarchy | None = None

    def __post_init__(self) -> None:
        arrays = tuple(_checked(array, len(self.states)) for array in self.arrays)
        animals = tuple(self.animals) or tuple(str(i + 1) for i in range(len(arrays)))
        if not any(len(array) for array in arrays):
            raise TooLittleDataError("There is no recording with a state in it.")
        if len(animals) != len(arrays):
            raise InputError(f"There are {len(arrays)} recordings but {len(animals)} animals.")
        object.__setattr__(self, "arrays", arrays)
        object.__setattr__(self, "animals", animals)

    def __len__(self) -> int:
        return len(self.arrays)

    def __getitem__(self, recordings: Any) -> "Sequences":
        """The recordings picked by a number, a slice, a mask or a list of numbers."""
        picked = np.atleast_1d(np.arange(len(self))[recordings])
        truth = self.truth and replace(self.truth, moods=tuple(self.truth.moods[i] for i in picked))
        arrays = tuple(self.arrays[i] for i in picked)
        return replace(
            self, arrays=arrays, animals=tuple(self.animals[i] for i in picked), truth=truth
        )

    def __repr__(self) -> str:
        size = f"{len(self)} recordings, {self.n_states} states, {self.lengths.sum():,} steps"
        return self.source.describe(size)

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

    def by_animal(self) -> list["Sequences"]:
        """One `Sequences` per animal, in order of first appearance."""
        animals = np.array(self.animals)
        return [self[animals == animal] for animal in dict.fromkeys(self.animals)]

    def split_animals(self, held_out: float = 0.2) -> tuple["Sequences", "Sequences"]:
        """The first animals, and the last `held_out` share of them."""
        names = list(dict.fromkeys(self.animals))
        if len(names) < 2:
            raise TooLittleDataError("Holding out animals needs at least two of them.")
        last = np.isin(self.animals, names[-max(round(held_out * len(names)), 1) :])
        return self[~last], self[last]

    def with_arrays(self, arrays: Iterable[Array]) -> "Sequences":
        """Other recordings of the same animals and states, such as a surrogate."""
        return replace(self, arrays=tuple(arrays), truth=None)

    def resampled(self, rng: np.random.Generator) -> "Sequences":
        """A bootstrap sample: as many animals, drawn with replacement."""
        return self[resampled_rows(np.array(self.animals), rng)]

    def merged_like(self, data: "Sequences") -> "Sequences":
        """With runs merged if `data` never repeats a state at once, and otherwise unchanged."""
        return self.collapsed() if data.collapsed() is data else self

    def collapsed(self) -> "Sequences":
        """Merge each run of one state into one step, so that time counts transitions."""
        merged = self.with_arrays(
            a[np.append(True, a[1:] != a[:-1])[: len(a)]] for a in self.arrays
        )
        return self if merged.lengths.sum() == self.lengths.sum() else merged


SequencesLike = Sequences | Sequence[ArrayLike]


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
