"""A user's table as clean text cells, whichever way it was saved."""

import gzip
import io
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from ethocode.data.limits import require_within_limit
from ethocode.data.readers.layout import PREVIEW_ROWS, choose_delimiter, find_header, preview
from ethocode.data.readers.vocabulary import ALONE, key
from ethocode.errors import InputError, LayoutError, require_choice

TableSource: TypeAlias = str | Path | pd.DataFrame
Columns = str | Sequence[str] | None
Where = Mapping[str, Any] | None
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".gz")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
SIZE = "bytes in one table, uncompressed"


@dataclass
class Table:
    """Categorical columns of trimmed text, in which "" is empty, indexed by row number."""

    cells: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    def named(self, given: Columns, option: str) -> list[str]:
        """The columns that the user named with `option`, in any letter case."""
        found: list[str] = []
        for name in as_list(given):
            matches = [c for c in self.cells if c == name] or self.matching({key(name)})
            if len(matches) != 1:
                raise InputError(
                    f"{option} names {name!r}, but the columns are {listed(self.cells)}."
                )
            found += matches
        return found

    def matching(self, keys: Collection[str]) -> list[str]:
        """The columns whose headers are among `keys`."""
        return [column for column in self.cells if key(column) in keys]

    def only(self, keys: Collection[str], option: str) -> list[str]:
        """`matching`, which must not be more than one."""
        found = self.matching(keys)
        if len(found) > 1:
            raise InputError(
                f"Columns {listed(found)} could each be the {option}. Choose with {option}=."
            )
        return found

    def keep(self, where: Where) -> None:
        """Drop the rows that don't have one of the wanted values in each named column."""
        for name, wanted in (where or {}).items():
            [column], values = (
                self.named(name, "where"),
                [clean(value) for value in as_list(wanted)],
            )
            kept = self.cells[column].isin(values)
            absent = set(values) - set(self.cells.loc[kept, column])
            if absent:
                present = listed(sorted(set(self.cells[column])))
                raise InputError(
                    f"No row has {listed(absent)} under {column!r}, which holds {present}."
                )
            self.notes.append(
                f"Left out {(~kept).sum():,} rows whose {column} isn't {listed(values)}."
            )
            self.cells = self.cells[kept]


def read_table(
    source: TableSource,
    *,
    named: Iterable[object] = (),
    sheet: str | None = None,
    encoding: str | None = None,
    needed: Callable[[list[str]], list[int] | None] = lambda _: None,
) -> Table:
    """Read CSV, TSV, either of them gzipped, xlsx, or a DataFrame.

    `named` are headers that the user mentioned. Given the header, `needed` may narrow what is read.
    """
    keys = {key(name) for name in named}
    if isinstance(source, pd.DataFrame):
        frame = source.reset_index() if any(source.index.names) else source
        return _tidy([clean(name) for name in frame], frame.set_axis(range(1, len(frame) + 1)))
    path = Path(source).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        if path.suffix.lower() in WORKBOOK_SUFFIXES:
            return _from_workbook(path, sheet, keys)
        require_choice("kind of table", path.suffix.lower(), TEXT_SUFFIXES + WORKBOOK_SUFFIXES)
        return _from_text(_text_of(path, encoding), keys, needed)
    except (
        pd.errors.ParserError,
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
    ) as error:
        raise InputError(f"{path.name} can't be read: {str(error).strip()}") from None


def clean(value: object) -> str:
    """A cell as text. A whole number loses its ".0", and odd spaces become ordinary ones."""
    if not isinstance(value, str) and pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    text = unicodedata.normalize("NFC", str(value)).replace("\u200b", "").replace("\ufeff", "")
    return " ".join(text.split())


def as_list(value: Any) -> list[Any]:
    """Nothing, one thing or several, as a list."""
    return (
        [] if value is None else list(value) if isinstance(value, list | tuple | set) else [value]
    )


def listed(values: Iterable[object], most: int = 12) -> str:
    """A short list for a message."""
    items = list(values)
    return ", ".join(repr(str(item)[:40]) for item in items[:most]) + ", ..." * (len(items) > most)


def _text_of(path: Path, encoding: str | None) -> str:
    require_within_limit(SIZE, path.stat().st_size)
    if path.suffix.lower() == ".gz":
        with gzip.open(path) as stream:  # measured in pieces, so that a huge one is never held
            while stream.read(2**24):
                require_within_limit(SIZE, stream.tell())
    data = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    preferred = ["utf-8", "windows-1252"]
    text = data and UnicodeDammit(data, as_list(encoding), user_encodings=preferred).unicode_markup
    if not text or not text.strip() or "\0" in str(text):
        raise InputError(
            f"{path.name} is empty or isn't text. If it is UTF-16, give its encoding=."
        )
    return str(text)


def _from_text(text: str, keys: set[str], needed: Callable[[list[str]], list[int] | None]) -> Table:
    delimiter = choose_delimiter(text, keys)
    rows = preview(text, delimiter)
    top = find_header(rows, keys)
    header, below = (
        [clean(cell) for cell in rows[top]],
        [row for row in rows[top + 1 :] if any(row)],
    )
    if len(header) == 1 and key(header[0]) in ALONE | keys:
        delimiter = "\x1f"  # one column, whose cells may hold lists
    elif below and all(len(row) == len(header) + 1 and row[-1] for row in below):
        header = ["", *header]  # R's write.table gives its row names no header
    used = needed(header)
    width = 1 if delimiter == "\x1f" else max(len(header), *map(len, rows[top:]))
    cells = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=delimiter,
        header=None,
        names=range(width),
        index_col=False,
        skiprows=top,  # the header is read as a row, which stops pandas guessing at the width
        usecols=used,
        dtype="category",
        na_filter=False,
        skipinitialspace=True,
        skip_blank_lines=False,
    ).iloc[1:]
    cells.index += top + 1
    return _tidy(header if used is None else [header[i] for i in used], cells, top)


def _from_workbook(path: Path, sheet: str | None, keys: set[str]) -> Table:
    with zipfile.ZipFile(path) as archive:
        require_within_limit(SIZE, sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(f"{path.name} isn't an Excel workbook.")
    sheets = pd.read_excel(
        path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
    )
    sheets = {name: cells for name, cells in sheets.items() if not cells.empty}
    if sheet is None and len(sheets) != 1:
        raise InputError(
            f"{path.name} has {len(sheets)} sheets with data ({listed(sheets)}). Choose with sheet=."
        )
    require_choice("sheet", name := sheet or next(iter(sheets)), sheets)
    rows = sheets[name].head(PREVIEW_ROWS).map(clean).to_numpy().tolist()
    top, cells = find_header(rows, keys), sheets[name].set_axis(sheets[name].index + 1)
    return _tidy(rows[top], cells.iloc[top + 1 :], top)


def _tidy(header: list[str], cells: pd.DataFrame, n_above: int = 0) -> Table:
    columns: dict[str, pd.Categorical] = {}
    is_empty, is_header = np.ones((2, len(cells)), dtype=bool)
    for position in range(cells.shape[1]):
        name = header[position] if position < len(header) else ""
        codes, values = pd.factorize(cells.iloc[:, position], use_na_sentinel=False)
        merged, texts = pd.factorize(np.array([clean(value) for value in values], dtype=object))
        column = pd.Categorical.from_codes(merged[codes], pd.Index(texts, dtype=object))
        filled = np.asarray(column != "")
        if position >= len(header) and filled.any():
            raise InputError(f"Row {cells.index[filled][0]} has more cells than the header has.")
        is_empty &= ~filled
        is_header &= np.asarray(column == name)
        if name in columns and not (header_is_data := set(header) <= {"0", "1", "-1", ""}):
            raise InputError(f"Two columns are both called {name!r}. Rename one.")
        if name in columns and header_is_data:
            raise LayoutError("The first row holds 0s and 1s. Add a header row of names above it.")
        if name or filled.any():
            columns[name or f"(column {position + 1})"] = column
    # Joined files repeat their header. With a single column, such a cell could be data.
    is_empty &= len(columns) > 1  # in a single column, an empty cell may be an unlabelled frame
    dropped = is_empty | (is_header & (len(columns) > 1 or key("".join(header)) in ALONE))
    table = Table(pd.DataFrame(columns, cells.index)[~dropped])
    if table.cells.empty:
        raise InputError("The table has no rows below its header.")
    table.notes += [f"Skipped {is_empty.sum():,} empty rows."] * bool(is_empty.any())
    table.notes += [f"Skipped {n_above} rows above the header."] * bool(n_above)
    return table
