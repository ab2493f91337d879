"""Fights as a table of who took part in each."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from ethocode.arrays import Array
from ethocode.data.periods import Division, blocks_of
from ethocode.data.source import Source, counted
from ethocode.errors import InputError, require_at_least
from ethocode.uncertainty import resampled_rows

ROLES = ["actor", "recipient"]
PER_FIGHT = ("matrix", "times", "sessions", "present", "dates")
LOGS = ("acts", "coalitions")  # tables with any number of rows for a fight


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
        Any of the columns ``mother``, ``matriline``, ``rank``, ``role`` and ``birthdate``.
    source : Source
        Where the fights came from, and how they were read.
    truth : PlantedSociety or None
        The planted structure, if the fights are simulated.
    sessions : array, shape (n_fights,), or None
        Each fight's observation period.
    acts : DataFrame or None
        Who attacked whom: ``fight`` (a row of `matrix`), ``actor`` and ``recipient``. A name is
        missing where it is unknown, or isn't among `names`.
    present : array of 0 and 1, like `matrix`, or None
        The roll call alone. Nobody is added to it for having fought.
    dates : array of datetime64, shape (n_fights,), or None
        Each fight's local date, where `times` are in UTC.
    coalitions : DataFrame or None
        Who attacked side by side: a row for each ``fight``, ``coalition`` and ``member``. A member
        who is in no act isn't a participant.

    Examples
    --------
    >>> import ethocode as ec
    >>> fights = ec.Fights([[1, 1, 0], [0, 1, 1]], ["Ash", "Bay", "Elm"])
    >>> fights.counts, len(fights[:1])
    (array([1, 2, 1]), 1)
    """

    matrix: Array
    names: tuple[str, ...]
    times: Array | None = None
    individuals: pd.DataFrame | None = None
    source: Source = field(default_factory=Source)
    truth: PlantedSociety | None = None
    sessions: Array | None = None
    acts: pd.DataFrame | None = None
    present: Array | None = None
    dates: Array | None = None
    coalitions: pd.DataFrame | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", as_matrix(self.matrix))
        object.__setattr__(self, "names", tuple(self.names))
        if not len(self.names) == len(set(self.names)) == self.matrix.shape[1]:
            raise InputError(f"The {self.matrix.shape[1]} columns each need a name of their own.")
        for name, values in self._per_fight().items():
            if len(values) != len(self):
                raise InputError(f"There are {len(self)} fights, but {name} has {len(values)}.")
            object.__setattr__(self, name, np.asarray(values))
        if self.sessions is not None and pd.isna(self.sessions).any():
            raise InputError("sessions needs a value for every fight.")
        if self.present is not None:
            object.__setattr__(self, "present", as_matrix(self.present))
            if self.present.shape != self.shape:
                raise InputError(f"present needs the shape {self.shape}, like the fights.")

    def __len__(self) -> int:
        return len(self.matrix)

    def __getitem__(self, rows: Any) -> Fights:
        """The fights picked by a slice, a mask or a list of row numbers."""
        picked = {name: values[rows] for name, values in self._per_fight().items()}
        logs = {name: getattr(self, name) for name in LOGS if getattr(self, name) is not None}
        if not logs:
            return replace(self, **picked)
        renumbered = pd.DataFrame({"was": np.arange(len(self))[rows]}).reset_index(names="fight")
        for name, log in logs.items():
            merged = renumbered.merge(log.rename(columns={"fight": "was"}), on="was")
            picked[name] = merged.drop(columns="was")
        return replace(self, **picked)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array(self.matrix, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return self.source.describe(self.headline)

    @property
    def headline(self) -> str:
        """The size of the data, and its name."""
        individuals = counted(len(self.names), "individual")
        return f"{counted(len(self), 'fight')} among {individuals}: {self.source.name}"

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
        """Each fight's local day, as a number. Without times, each fight is a day of its own."""
        moments = self.times if self.dates is None else self.dates
        if moments is None:
            return np.arange(len(self))
        return moments.astype("datetime64[D]").astype(int)

    @property
    def blocks(self) -> Division:
        """The independent parts of the record, which tests and bootstraps count.

        They are days. Without dates they are observation periods, or else runs of eight fights.
        """
        return blocks_of(len(self), None if self.times is None else self.days, self.sessions)

    def shuffled_days(self, rng: np.random.Generator) -> Array:
        """Row numbers, with the days (or other `blocks`) in random order, and each kept together."""
        block = np.unique(self.blocks.numbers, return_inverse=True)[1]
        return np.argsort(rng.permutation(block.max() + 1)[block], kind="stable")

    def resampled_days(self, rng: np.random.Generator) -> Fights:
        """A bootstrap sample: as many days (or other `blocks`), drawn with replacement."""
        return self[resampled_rows(self.blocks.numbers, rng)]

    def most_frequent(self, top: int) -> Fights:
        """Keep the `top` individuals in the most fights (ties by name), and the fights they had."""
        require_at_least(1, top=top)
        columns = np.lexsort((np.array(self.names), -self.counts))[:top]
        names = tuple(self.names[column] for column in columns)
        acts = self.acts
        if acts is not None:
            acts = acts.assign(**{role: acts[role].where(acts[role].isin(names)) for role in ROLES})
            acts = acts.dropna(how="all", subset=ROLES)
        present = None if self.present is None else self.present[:, columns]
        coalitions = self.coalitions
        if coalitions is not None:
            coalitions = coalitions[coalitions["member"].isin(names)]
        matrix = self.matrix[:, columns]
        kept = replace(
            self, matrix=matrix, names=names, acts=acts, present=present, coalitions=coalitions
        )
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

    def _per_fight(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PER_FIGHT if getattr(self, name) is not None}


type FightsLike = Fights | ArrayLike


def names_of(fights: FightsLike) -> tuple[str, ...] | None:
    """The individuals' names, or None for a table whose columns are merely counted."""
    if isinstance(fights, Fights):
        return fights.names
    if isinstance(fights, pd.DataFrame) and list(fights) != list(range(fights.shape[1])):
        return tuple(str(column) for column in fights)
    return None


def require_same_names(names: tuple[str, ...] | None, fights: FightsLike) -> None:
    """Raise an error if `fights` has other columns than the table that had these `names_of`."""
    given = names_of(fights)
    if (
        names is None
        and isinstance(fights, pd.DataFrame)
        and set(fights) == set(range(fights.shape[1]))
    ):
        names = tuple(map(str, range(fights.shape[1])))  # counted columns can be reordered too
    if names is not None and given is not None and names != given:
        expected, found = next(pair for pair in zip_longest(names, given) if pair[0] != pair[1])
        raise InputError(
            "These fights name other individuals, or name them in another order: "
            f"{found!r} stands where {expected!r} is expected."
        )


def as_fights(fights: FightsLike) -> Fights:
    """`fights` itself, or a 0/1 table of which nothing else is known."""
    if isinstance(fights, Fights):
        return fights
    matrix = as_matrix(fights)
    return Fights(matrix, names_of(fights) or tuple(map(str, range(matrix.shape[1]))))


def as_matrix(fights: FightsLike) -> Array:
    """The 0/1 matrix of `fights`, checked."""
    if isinstance(fights, Fights):
        return fights.matrix
    if issparse(fights):
        raise InputError("Fights can't be a sparse matrix. Convert it with .toarray().")
    matrix = np.asarray(fights)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(
            f"Reshape your data to a row per fight and a column per individual, not {matrix.shape}."
        )
    valid = (matrix == 0) | (matrix == 1)
    if not valid.all():
        row, column = np.argwhere(~valid)[0]
        held = "no value (NaN)" if pd.isna(matrix[row, column]) else matrix[row, column]
        raise InputError(
            f"Fights hold 0 (absent) and 1 (took part), but row {row}, column {column} holds {held}."
        )
    return np.ascontiguousarray(matrix, dtype=np.uint8)
