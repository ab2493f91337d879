"""Fights among spotted hyenas in Kenya, from the data of Strauss, Shizuka & Holekamp."""

import hashlib
import inspect
import sys
import tempfile
import warnings
import zipfile
import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ethocode.arrays import Array
from ethocode.data.acts import fights_from_acts, number_fights
from ethocode.data.fights import Fights
from ethocode.data.real.downloads import REMOTE_FILES, cache_folder, fetch
from ethocode.data.source import Source
from ethocode.errors import require_at_least, require_choice

SPECIES = "spotted hyenas"
CLANS = {
    "talek": "Talek",
    "happy.zebra": "Happy Zebra",
    "serena.n": "Serena North",
    "serena.s": "Serena South",
}
RULE = "A gap of more than 2min, or another observation period, starts a new fight."
UNCERTAIN_NAME = r"^unid|^alien|[?/ ]"
PARTICIPANTS = ["aggressor", "recip"]


def load_hyenas(
    clan: str = "talek", year: int = 1989, top: int = 47, *, min_age: float | None = None
) -> Fights:
    """The fights of one clan in one calendar year, among its `top` most frequent fighters.

    Within an observation period, a gap of more than two minutes starts a new fight. Uncertain
    names are dropped. `individuals` holds each hyena's sex, mother and birthdate, and each adult
    female's rank that year. `sessions`, `acts`, `present` and `coalitions` are as the observers
    recorded them.

    Parameters
    ----------
    clan : {"talek", "happy.zebra", "serena.n", "serena.s"}
    year : int
        `hyena_clan_years` lists those that there are.
    top : int
        The number of individuals kept.
    min_age : float, optional
        In years. Those known to be younger on 1 January are dropped, before `top` is applied.

    Returns
    -------
    Fights
        The first call downloads the data and converts it, which takes about 90 s.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.datasets.load_hyenas("talek", 1989).shape  # doctest: +SKIP
    (1519, 47)
    """
    require_choice("clan", clan, CLANS)
    tables = hyena_tables()
    acts = tables["acts"][tables["acts"]["clan"] == clan]
    require_choice(f"year for {clan}", year, sorted(acts["time"].dt.year.unique()))
    acts = acts[acts["time"].dt.year == year].copy()
    hyenas = tables["hyenas"].set_index("id")
    name = f"{SPECIES}, {CLANS[clan]} clan, {year}"
    for column in PARTICIPANTS:
        acts[column] = _certain(acts[column])
    if min_age is not None:
        require_at_least(0, min_age=min_age)
        ages = (pd.Timestamp(year, 1, 1) - hyenas["birthdate"]).dt.days / 365.25
        too_young = acts[PARTICIPANTS].isin(set(hyenas.index[ages < min_age]))
        acts[PARTICIPANTS] = acts[PARTICIPANTS].mask(too_young)
        name += f", aged {min_age:g} or more"
    fights = fights_from_acts(acts, PARTICIPANTS, time="time", event="session")
    fights = replace(fights, coalitions=_coalitions(acts, fights)).most_frequent(top)

    known = hyenas.reindex(list(fights.names))
    ranks = tables["ranks"].query("clan == @clan and year == @year").set_index("id")["rank"]
    individuals = pd.DataFrame({"sex": known["sex"], "mother": _certain(known["mom"])})
    individuals["birthdate"] = known["birthdate"]
    individuals["rank"] = ranks.astype("Int64")
    individuals["role"] = np.where(individuals["rank"].isin([1]), "alpha female", "")
    source = Source(name, REMOTE_FILES["hyenas"].credit, rule=RULE)
    return replace(
        fights,
        individuals=individuals.rename_axis("name"),
        source=source,
        present=roll_call(fights, tables["roll"]),
    )


def _coalitions(acts: pd.DataFrame, fights: Fights) -> pd.DataFrame:
    """Each member of a coalition may have an act of their own, and each such act lists them all."""
    began = acts["time"].groupby(number_fights(acts, time="time", event="session")).transform("min")
    starts = pd.MultiIndex.from_arrays([fights.sessions, fights.times])
    fight = starts.get_indexer(pd.MultiIndex.from_arrays([acts["session"], began]))
    listed = acts.assign(fight=fight).query("groupcomp != '' and fight >= 0")
    listed = listed.drop_duplicates(["fight", "groupcomp"], ignore_index=True)
    members = _certain(listed["groupcomp"].str.split(",").explode()).dropna()
    table = listed[["fight"]].join(members.rename("member"), how="inner")
    return table.reset_index(names="coalition")[["fight", "coalition", "member"]].drop_duplicates()


def roll_call(fights: Fights, roll: pd.DataFrame) -> Array:
    """[f, i]: whether i was seen in the observation period of fight f."""
    roll = roll[roll["session"].isin(fights.sessions)]
    of_fight, sessions = pd.factorize(fights.sessions)
    session = pd.Index(sessions).get_indexer(roll["session"])
    hyena = pd.Index(fights.names).get_indexer(roll["id"].str.strip())
    seen = np.zeros((len(sessions), len(fights.names)), dtype=bool)
    seen[session[hyena >= 0], hyena[hyena >= 0]] = True
    return seen[of_fight]


def hyena_clan_years() -> list[tuple[str, int]]:
    """Every (clan, year) that `load_hyenas` accepts."""
    acts = hyena_tables()["acts"]
    return sorted(set(zip(acts["clan"], acts["time"].dt.year, strict=True)))


def society_label(clan: str, year: int) -> str:
    """A clan and year, as figures name them."""
    return f"{CLANS[clan]} {year}"


def hyena_tables() -> dict[str, pd.DataFrame]:
    """The acts, hyenas, roll calls and ranks of all clans. The slow R file is converted once."""
    original = fetch("hyenas")
    converted = converted_path()
    try:
        return _read_converted(converted)
    except FileNotFoundError:
        print("Converting the hyena data, once only: about 90 s and 2 GB.", file=sys.stderr)
    except OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error:
        print(f"{converted} is damaged. Converting again: about 90 s and 2 GB.", file=sys.stderr)
    converted.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=converted.parent) as scratch:
        _convert(original, Path(scratch) / converted.name)
        (Path(scratch) / converted.name).replace(converted)
    return _read_converted(converted)


def converted_path() -> Path:
    """Named after the data and the conversion, so that a change to either is converted afresh."""
    recipe = REMOTE_FILES["hyenas"].sha256 + inspect.getsource(_convert)
    return cache_folder() / f"hyenas-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}.npz"


def _convert(original: Path, target: Path) -> None:
    import rdata

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Missing constructor")  # R dates arrive as day numbers
        frames = rdata.read_rda(original, default_encoding="latin1", force_default_encoding=True)
    acts = frames["aggsFull"]
    tables = {
        "acts": acts[["clan", "session", "aggressor", "recip", "groupcomp"]].assign(
            time=pd.to_datetime(acts["date"], unit="D") + pd.to_timedelta(acts["time"])
        ),
        "hyenas": frames["tblHyenas"][["id", "sex", "mom"]].assign(
            birthdate=pd.to_datetime(frames["tblHyenas"]["birthdate"], unit="D")
        ),
        "roll": frames["tblHyenasPerSession"][["session", "id"]],
        "ranks": frames["tblFemaleRanks"][["clan", "year", "id", "rank"]].astype(
            {"year": int, "rank": int}
        ),
    }
    columns: dict[str, Any] = {}
    for table, frame in tables.items():
        for name, values in frame.items():
            if values.dtype.kind == "O":  # as numbered words, text is ten times as quick to read
                values, words = pd.factorize(values.fillna(""))
                columns[f"words.{table}.{name}"] = np.array(words, str)
            columns[f"{table}.{name}"] = values
    np.savez_compressed(target, **columns)


@cache
def _read_converted(path: Path) -> dict[str, pd.DataFrame]:
    tables = {name: pd.DataFrame() for name in ("acts", "hyenas", "roll", "ranks")}
    with path.open("rb") as file, np.load(file) as columns:
        for key in (key for key in columns if not key.startswith("words.")):
            table, name = key.split(".")
            values = columns[key]
            if f"words.{key}" in columns:
                values = pd.Index(columns[f"words.{key}"]).take(values)
            tables[table][name] = values
    return tables


def _certain(names: pd.Series) -> pd.Series:
    names = names.astype("string").str.strip().replace("", pd.NA)
    return names.mask(names.str.contains(UNCERTAIN_NAME, na=False))
