"""A result that is read as text in a chapter, and saved as plain numbers in a file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ethocode.publish.text import interval, plus_minus, unsigned_zero
from ethocode.uncertainty import Estimate


@dataclass(frozen=True)
class Number:
    """A number or an `Estimate`, and how to print it. For `Page.record`, or a cell of a table.

    Parameters
    ----------
    value : float or Estimate
    style : str
        A format, such as ".1%".
    unit : str
        For ``values.csv``; it isn't printed. With a percentage's style, it is "share".
    sd : float, optional
        A spread, which is printed after ±.

    Examples
    --------
    >>> import ethocode as ec
    >>> print(ec.Number(0.163, ".1%", sd=0.011), ec.Number(ec.Estimate(2, 1, 3), ".0f"))
    16.3 ± 1.1% 2 (1 to 3)
    """

    value: Any
    style: str = ".2f"
    unit: str = ""
    sd: float | None = None

    @classmethod
    def mean_of(cls, values: ArrayLike, style: str = ".2f", unit: str = "") -> Number:
        """The mean and s.d. of some values."""
        known = pd.Series(np.ravel(values), dtype=float).dropna()
        return cls(known.mean(), style, unit, known.std() if len(known) > 1 else None)

    @property
    def is_unknown(self) -> bool:
        """Whether its value is NaN."""
        return bool(np.isnan(getattr(self.value, "value", self.value)))

    def __str__(self) -> str:
        if isinstance(self.value, Estimate):
            return interval(self.value, self.style)
        if self.is_unknown:
            return "not available"
        if self.sd is not None:
            return plus_minus(self.value, self.sd, self.style)
        return format(self.value, unsigned_zero(self.style))

    def parts(self) -> dict[str, float | None]:
        """Its ``value``, and its ``low`` and ``high`` or its ``sd``. None is unknown or infinite."""
        parts = vars(self.value) if isinstance(self.value, Estimate) else {"value": self.value}
        if self.sd is not None:
            parts = parts | {"sd": self.sd}
        return {name: float(each) if np.isfinite(each) else None for name, each in parts.items()}

    def rows(self, name: str) -> list[dict[str, Any]]:
        """For ``values.csv``. An s.d. has a row of its own, so that none is taken for an interval."""
        unit = self.unit or ("share" if self.style.endswith("%") else "")
        parts = self.parts()
        spread = [{"name": f"{name}.sd", "value": parts.pop("sd")}] if "sd" in parts else []
        return [row | {"unit": unit} for row in [{"name": name, **parts}, *spread]]


def as_number(value: object) -> Number | None:
    """A `Number` for a bare number or `Estimate`, and None for anything else."""
    if isinstance(value, Number):
        return value
    if isinstance(value, Estimate):
        return Number(value)
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return Number(value, ",")
    return Number(value, "") if isinstance(value, float | np.floating) else None


def heading_note(column: pd.Series) -> str:
    """What the brackets or the ± in a column of `Number`s mean."""
    parts = {part for cell in column if isinstance(cell, Number) for part in cell.parts()}
    if "low" in parts:
        return " (95% interval)"
    return " (± s.d.)" if "sd" in parts else ""


def in_columns(table: pd.DataFrame) -> pd.DataFrame:
    """With each column of `Number`s spread over plain ones: "x", and "x low", "x high" or "x sd"."""
    pieces = []
    for name, column in table.items():
        if column.dtype != object or not any(isinstance(cell, Number) for cell in column):
            pieces.append(column)
            continue
        rows = [cell.parts() if isinstance(cell, Number) else {} for cell in column]
        parts = pd.DataFrame(rows, table.index, dtype=float).add_prefix(f"{name} ")
        pieces.append(parts.rename(columns={f"{name} value": name}))
    return pd.concat(pieces, axis=1) if pieces else table
