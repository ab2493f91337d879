"""A table of text cells, the role of each of its columns, and the rows that the user wants."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from ethocode.data.readers.tables.cells import as_list, clean, is_numeric, listed, numbers
from ethocode.data.readers.tables.times import NO_DATE, moments
from ethocode.data.readers.tables.vocabulary import key, word
from ethocode.errors import InputError, require_choice

type TableSource = str | Path | pd.DataFrame
type Columns = str | Sequence[str] | None
type Where = Mapping[str, Any] | None
DITTO = ['"', "〃", "''", "”", "“"]
BLANKS = {
    "above": "If that means the same as above, give",
    "drop": "To leave such rows out, give",
    "keep": "If it is simply unknown, give",
}


@dataclass
class Table:
    """Categorical columns of trimmed text, in which "" is empty, indexed by row number.

    `options` are the reader's. `roles` has each column that has been given one. Those in
    `unnamed` had an empty header, and are called by their position. `rule` says what one fight is.
    """

    cells: pd.DataFrame
    options: dict[str, Any]
    notes: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    unnamed: set[str] = field(default_factory=set)
    headed: bool = True
    tool: str | None = None
    rule: str = ""

    @property
    def free(self) -> list[str]:
        """The columns that have no role yet."""
        return [column for column in self.cells if column not in self.roles]

    def column(self, name: object, option: str) -> str:
        """The column that the user named with `option`, in any letter case."""
        found = [c for c in self.cells if c == name] or [
            c for c in self.cells if key(c) == key(name)
        ]
        if len(found) != 1:
            raise InputError(f"{option} names {name!r}, but the columns are {listed(self.cells)}.")
        return found[0]

    def given(self, option: str) -> list[str] | None:
        """The columns that an option names, or None if it wasn't given."""
        names = self.options.get(option)
        return None if names is None else [self.column(name, option) for name in as_list(names)]

    def by_column(self, option: str) -> dict[str, Any]:
        """An option that maps columns to values."""
        return {self.column(c, option): v for c, v in (self.options.get(option) or {}).items()}

    def candidates(
        self,
        words: Collection[str],
        agrees: Callable[[pd.Series], object],
        among: Iterable[str] | None = None,
    ) -> list[str]:
        """The free columns whose header is one of `words`, and whose contents agree."""
        columns = self.free if among is None else among
        return [c for c in columns if {key(c), word(c)} & {*words} and agrees(self.cells[c])]

    def one(self, option: str, found: list[str], before: Sequence[str] = ()) -> list[str]:
        """`found`, unless there are several to choose from."""
        if len(found) > 1:
            answers = [("Choose with", {option: [*before, c] if before else c}) for c in found]
            raise InputError(f"Columns {listed(found)} could each be the {option}.", *answers)
        return found

    def take(self, role: str, columns: list[str]) -> list[str]:
        """Give `columns` their role."""
        self.roles |= dict.fromkeys(columns, role)
        return columns

    def having(self, role: str) -> list[str]:
        """The columns with a role."""
        return [column for column in self.cells if self.roles.get(column) == role]

    def described(self) -> tuple[tuple[str, str], ...]:
        """Every column, with its role."""
        roles = dict.fromkeys(self.by_column("where"), "filter")
        return tuple((column, (roles | self.roles).get(column, "unused")) for column in self.cells)

    def groups(self, columns: list[str]) -> pd.Series:
        """A number for each row, shared by those that agree in `columns`."""
        if not columns:
            return pd.Series(0, self.cells.index)
        return self.cells.groupby(list(dict.fromkeys(columns)), sort=False, observed=True).ngroup()

    def labels(self, columns: list[str]) -> pd.Series:
        """Each row's cells in `columns`, as one text."""
        first, *rest = (self.cells[column].astype(str) for column in columns)
        return first.str.cat(rest, sep=" / ") if rest else first

    def assign(
        self, role: str, words: Collection[str], agrees: Callable[[pd.Series], object]
    ) -> list[str]:
        """The columns that the option `role` names, or else the one candidate."""
        given = self.given(role)
        return self.take(
            role, self.one(role, self.candidates(words, agrees)) if given is None else given
        )

    def require_filled(self, columns: Iterable[str], optional: bool = False) -> None:
        """Ask what blanks mean. Where they are `optional`, ask only if they look like "as above"."""
        kept = [column for column, way in self.by_column("blanks").items() if way == "keep"]
        for column in (column for column in columns if column not in kept):
            cells = self.cells[column]
            blank = cells.isin(DITTO)
            repeats = (cells == cells.shift()) & (cells != "")
            if not optional or not (repeats.any() or cells.iloc[0] == ""):
                blank |= cells == ""
            if blank.any():
                ways = list(BLANKS) if optional else ["above", "drop"]
                if blank.iloc[0]:
                    ways.remove("above")  # there is nothing above the first row
                raise InputError(
                    f"Row {cells.index[blank][0]} has nothing under {column!r}.",
                    *((BLANKS[way], {"blanks": {column: way}}) for way in ways),
                )

    def keep_rows(self, kept: Any, which: str) -> None:
        """Drop the other rows, and say `which` they were."""
        if not kept.any():
            raise InputError(f"There are only rows {which}.")
        if not kept.all():
            self.notes.append(f"Left out {(~kept).sum():,} rows {which}.")
            self.cells = self.cells[kept]

    def apply_row_options(self) -> None:
        """Carry out `blanks`, and then `where`."""
        for column, way in self.by_column("blanks").items():
            require_choice("way to read blanks", way, BLANKS)
            blank = self.cells[column].isin(["", *DITTO])
            if way == "above":
                filled = self.cells[column].astype(object).mask(blank).ffill().fillna("")
                self.cells[column] = filled.astype("category")
            elif way == "drop":
                self.keep_rows(~blank, f"with nothing under {column!r}")
        for column, wanted in self.by_column("where").items():
            self.require_filled([column], optional=True)
            cells = self.cells[column]
            values = [clean(value) for value in as_list(wanted)]
            if isinstance(wanted, Mapping):
                self.keep_rows(self._within(column, wanted), f"whose {column} is out of range")
            elif values != ["all"] or (cells == "all").any():
                if absent := set(values) - set(cells.unique()):
                    held = listed(sorted(cells.unique()))
                    raise InputError(
                        f"No row has {listed(absent)} under {column!r}, which holds {held}."
                    )
                self.keep_rows(cells.isin(values), f"whose {column} isn't {listed(values)}")

    def _within(self, column: str, bounds: Mapping[str, Any]) -> pd.Series:
        """Both ends count, and a date stands for the whole of its day."""
        self.require_filled([column])
        cells = self.cells[column]
        kept = pd.Series(True, cells.index)
        for end, bound in bounds.items():
            require_choice("end of a range", end, ["from", "to"])
            text = pd.Series([clean(bound)], [0], name="where")
            if is_numeric(text):
                values = numbers(cells)
                limit = numbers(text)[0]
            else:
                rows = moments(cells, self.options)
                edge = moments(text, self.options).iloc[0]
                if edge["day"] == NO_DATE:
                    values = rows["clock"]
                    limit = edge["clock"]
                elif ":" not in text[0]:
                    values = rows["day"]
                    limit = edge["day"]
                else:
                    values = rows["day"] + rows["clock"]
                    limit = edge["day"] + edge["clock"]
            kept &= values >= limit if end == "from" else values <= limit
        return kept
