"""A sweep's page: each verdict, and a figure of each quantity, against the value."""

import base64
import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ethocode.parallel.progress import progress
from ethocode.plots.colours import BLUE, GREY
from ethocode.plots.style import KEY, drawn_name, log_axis, percent_axis, plain, use_style
from ethocode.publish.figures import NARROW, as_pdf, as_png
from ethocode.publish.folders import file_name
from ethocode.publish.notebook.results import Results
from ethocode.publish.templating import render
from ethocode.publish.text import spreadsheet_csv, write_csv

COMPANIONS = (".control", ".sd")  # rows that are drawn with the quantity that they are named after


def claims_by_value(name: str, runs: Mapping[str, Results]) -> pd.DataFrame:
    """A row for each claim in each run."""
    rows = [{name: label, **claim} for label, run in runs.items() for claim in run.claims.values()]
    return pd.DataFrame(rows, columns=None if rows else [name, "name", "claim", "verdict"])


def write_page(
    folder: Path,
    name: str,
    runs: Mapping[str, Results],
    folders: Mapping[str, str],
    values: pd.DataFrame,
    record: str,
) -> None:
    """Write ``sweep.html``, and each of its figures as a PDF beside a CSV."""
    use_style()
    done = {label: runs[label] for label in folders}
    claims = {key: claim for run in done.values() for key, claim in run.claims.items()}
    data = list(dict.fromkeys(run.values["data"] for run in done.values() if "data" in run.values))
    credits = dict.fromkeys(run.values.get("credit") for run in done.values())
    stamp = "; ".join(
        filter(None, [drawn_name(data[0], 80) if len(data) == 1 else _in_common(done), *credits])
    )
    quantities = [each for each in values["name"].unique() if not each.endswith(COMPANIONS)]
    (folder / "figures").mkdir()
    figures = {}
    for quantity in progress(quantities, "Drawing", len(quantities)):
        rows = values[values["name"].isin([quantity, *(quantity + end for end in COMPANIONS)])]
        claim = claims[quantity]["claim"] if quantity in claims else None
        figure = _draw(rows, quantity, name, list(done), claim, stamp)
        figures[quantity] = base64.b64encode(as_png(figure, 120)).decode()
        stem = folder / "figures" / file_name(quantity)
        Path(f"{stem}.pdf").write_bytes(as_pdf(figure))
        write_csv(Path(f"{stem}.csv"), spreadsheet_csv(rows))
    page = render(
        "sweep.html.j2",
        name=name,
        first=next(iter(done.values())),
        runs=runs,
        done=done,
        folders=folders,
        claims=claims,
        figures=figures,
        record=record,
        numbered={number: text for number, text in KEY.items() if text in runs},
    )
    (folder / "sweep.html").write_text(page, encoding="utf-8")


def _in_common(runs: Mapping[str, Results]) -> str:
    kinds = dict.fromkeys(run.values.get("dataset") for run in runs.values())
    return ", ".join("files" if kind == "file" else kind for kind in kinds if kind)


def _draw(
    rows: pd.DataFrame, quantity: str, name: str, labels: list[str], claim: str | None, stamp: str
) -> Figure:
    figure = Figure(figsize=(NARROW, 3.1))
    ax = figure.subplots()
    x = pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float)
    ordered = np.isfinite(x).all() and name != "seed"  # only then may a line join the points
    if not ordered:
        x = np.arange(len(labels), dtype=float)
        short = [drawn_name(label, 30) for label in labels]
        ax.set_xticks(x, short, rotation=30 if len("".join(short)) > 40 else 0)
    order = np.argsort(x)

    def series(ending: str) -> pd.DataFrame:
        own = rows[rows["name"] == quantity + ending].set_index(name)
        return own.reindex(labels)[["value", "low", "high"]].astype(float).iloc[order]

    found = series("")
    spread = series(".sd")["value"]
    found = found.fillna({"low": found["value"] - spread, "high": found["value"] + spread})
    for label, own, colour in (("control", series(".control"), GREY), ("found", found, BLUE)):
        if own["value"].notna().any():
            marker = "o" if own is found else "s"
            ax.vlines(x[order], own["low"], own["high"], color=colour, linewidth=1)
            ax.plot(
                x[order], own["value"], marker + ("-" if ordered else ""), c=colour, label=label
            )
    if len(ax.lines) > 1:
        ax.legend(reverse=True, loc="upper left", bbox_to_anchor=(1, 1))
    if ordered and x.min() > 0 and x.max() >= 30 * x.min():
        log_axis(ax, plain(name))
    elif ordered:
        ax.locator_params(axis="x", integer=bool((x % 1 == 0).all()))
        ax.ticklabel_format(axis="x", useOffset=False)
    unit = rows["unit"].iloc[0]
    measured = "what was found" if claim else quantity  # a claim's own name isn't a measure
    ax.set(xlabel=plain(name), ylabel=plain(f"{measured} ({unit})" if unit else measured))
    if unit == "share":
        percent_axis(ax.yaxis, plain(measured))
    ax.set_title(plain(textwrap.fill(claim or quantity, 58)), size=9.5)
    if stamp:
        figure.supxlabel(textwrap.fill(f"Data: {stamp}", 85), x=0.995, ha="right", size=8, c=GREY)
    return figure
