"""Fights as a table of who took part in each."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ethocode.arrays import Array, resampled_rows
from ethocode.data.source import Source
from ethocode.errors import InputError, require_at_least


@dataclass(frozen=True)
class PlantedSociety:
    """What a simulated society was built from, by name."""

    matrilines: tuple[tuple[str, ...], ...]
    policers: tuple[str, ...]
    alpha_female: str


@dataclass(frozen=True, eq=False, repr=False)
class Fights:
    """Who took part in each fight.

    Attributes
    ----------
    matrix : array of 0 and 1, shape (n_fights, n_individuals)
        In time order, where times are known.
    names : tuple of str
        One for each column.
    times : array of datetime64, shape (n_fights,), or None
        When each fight began.
    individuals : DataFrame indexed by name, or None
        Any of the columns ``mother``, ``matriline``, ``rank`` and ``role``.
    truth : PlantedSociety or None
        The planted structure, if the fights are simulated.
    """

    matrix: Array
    names: tuple[str, ...]
    times: Array | None = None
    individuals: pd.DataFrame | None = None
    source: Source = field(default_factory=Source)
    truth: PlantedSociety | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", as_matrix(self.matrix))
        object.__setattr__(self, "names", tuple(self.names))
        if not len(self.names) == len(set(self.names)) == self.matrix.shape[1]:
            raise InputError(f"The {self.matrix.shape[1]} columns each need a name of their own.")
        if self.times is not None and len(self.times) != len(self):
            raise InputError(f"There are {len(self)} fights but {len(self.times)} times.")

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, rows: Any) -> "Fights":
        """The fights picked by a slice, a mask or a list of row numbers."""
        times = None if self.times is None else self.times[rows]
        return replace(self, matrix=self.matrix[rows], times=times)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.matrix, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return self.source.describe(f"{len(self):,} fights among {len(self.names)} individuals")

    @property
    def shape(self) -> tuple[int, ...]:
        """(n_fights, n_individuals)."""
        return self.matrix.shape

    @property
    def sizes(self) -> Array:
        """The number of participants in each fight."""
        return self.matrix.sum(axis=1, dtype=int)

    @property
    def counts(self) -> Array:
        """The number of fights that each individual took part in."""
        return self.matrix.sum(axis=0, dtype=int)

    @property
    def days(self) -> Array:
        """Each fight's day, as a number. Without times, every fight counts as a day of its own."""
        return (
            np.arange(len(self))
            if self.times is None
            else self.times.astype("datetime64[D]").astype(int)
        )

    def shuffled_days(self, rng: np.random.Generator) -> Array:
        """Row numbers, with the days in random order and each day's fights together."""
        day = np.unique(self.days, return_inverse=True)[1]
        return np.argsort(rng.permutation(day.max() + 1)[day], kind="stable")

    def resampled_days(self, rng: np.random.Generator) -> "Fights":
        """A bootstrap sample: as many days, drawn with replacement."""
        return self[resampled_rows(self.days, rng)]

    def most_frequent(self, top: int) -> "Fights":
        """Keep the `top` individuals in the most fights (ties by name), and the fights they had."""
        require_at_least(1, top=top)
        columns = np.lexsort((np.array(self.names), -self.counts))[:top]
        names = tuple(self.names[column] for column in columns)
        kept = replace(self, matrix=self.matrix[:, columns], names=names)
        return kept[kept.sizes > 0]

    def attribute(self, column: str) -> pd.Series:
        """One column of `individuals`, in the order of `names`; missing where it isn't known."""
        table = pd.DataFrame() if self.individuals is None else self.individuals
        return table.reindex(index=list(self.names), columns=[column])[column]

    def kinship(self) -> Array:
        """Which pairs are mother and offspring, share a mother, or share a recorded matriline."""
        mothers = self.attribute("mother").to_numpy(object, na_value=None)
        related = mothers[:, None] == np.array(self.names, dtype=object)
        for column in ("mother", "matriline"):
            codes, _ = pd.factorize(self.attribute(column))
            related |= (codes[:, None] == codes) & (codes >= 0)
        return (related | related.T) & ~np.eye(len(self.names), dtype=bool)


FightsLike = Fights | ArrayLike


def as_matrix(fights: FightsLike) -> Array:
    """The 0/1 matrix of `fights`, checked."""
    if isinstance(fights, Fights):
        return fights.matrix
    matrix = np.asarray(fights)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            f"Fights need one row per fight and one column per individual, not {matrix.shape}."
        )
    valid = (matrix == 0) | (matrix == 1)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        raise InputError(
            f"Fights hold 0 (absent) and 1 (took part), but row {row}, column {column} "
            f"holds {matrix[row, column]}."
        )
    return np.ascontiguousarray(matrix, dtype=np.uint8)
