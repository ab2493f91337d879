"""The forecaster against its rivals, and against itself with less memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ethocode.arrays import Array
from ethocode.conflict.evaluation.daily_tally import Tally, tally_marks
from ethocode.conflict.evaluation.memory_bits import bits_to_reach, memory_bits
from ethocode.conflict.evaluation.splits import in_sample_size
from ethocode.conflict.models.exemplar import ExemplarModel
from ethocode.conflict.models.forecast import ForecastModel
from ethocode.conflict.models.marking import hide_each, share_of_guess
from ethocode.data.fights import Fights
from ethocode.parallel.blas import one_blas_thread
from ethocode.parallel.tasks import run_tasks
from ethocode.plots.colours import BLACK, colour_of
from ethocode.plots.memory import BITS_LABEL
from ethocode.plots.style import axes, legend_label, log_axis, percent_axis
from ethocode.studies.conflict.observer_memory import ENOUGH

RIVALS = ("exemplars", "recency", "frequency")
FADES = {"recency": 0.5, "frequency": 1}
EXEMPLAR_SPANS = (1, 3, 10, 30, 100, 1000)  # fights
TIME_BITS = 20  # enough to tell any minute of two years


def tallies_before(fights: Array, fade: float) -> Array:
    """[f, i]: i's tally of the fights before f. Each fight multiplies every tally by `fade`.

    At 1 it is the frequency model, kept up to date. At a half, a fight outweighs all those before
    it, so the highest tally is of whoever fought last, and the fights before break ties.
    """
    tallies = np.zeros(fights.shape)
    for row in range(1, len(fights)):
        tallies[row] = fade * tallies[row - 1] + fights[row - 1]
    return tallies


def rivals_in_turn(fights: Array, first: int) -> pd.DataFrame:
    """What `predict_each_next` gives for exemplars of each span, and for whoever has the highest
    tally. None of them is fitted, so all of a rival's guesses can be made together."""
    fight, hidden, others = hide_each(fights[first:])

    def marks(costs: Array) -> Array:
        shares = share_of_guess(np.where(others, np.inf, costs))
        return np.bincount(fight, shares[np.arange(len(fight)), hidden], len(fights) - first)

    columns = {}
    with one_blas_thread():
        for span in EXEMPLAR_SPANS:
            recall = ExemplarModel(span).fit(fights)
            columns[f"span {span}"] = marks(recall._costs_knowing(others, first + fight))
    for name, fade in FADES.items():
        columns[name] = marks(-np.log(tallies_before(fights, fade)[first + fight] + 1e-300))
    return pd.DataFrame(columns, index=range(first, len(fights)))


def race(fights: Fights) -> pd.DataFrame:
    """For each fight after the early ones, the right guesses of the forecaster and its `RIVALS`.

    "exemplars" has whichever span turned out best, which flatters it. The column "bits saved" has
    the surprise of blind guesses, less the forecaster's.
    """
    first = in_sample_size(fights.matrix)
    guesses = ForecastModel().fit(fights[:first]).forecast(fights[first:])
    rivals = rivals_in_turn(fights.matrix, first)
    own = guesses.groupby(guesses["fight"] + first).sum().reindex(rivals.index, fill_value=0)
    sizes = fights.sizes[first:]
    columns = {
        "forecaster": own["credit"],
        "exemplars": rivals[rivals.drop(columns=list(FADES)).sum().idxmax()],
        "recency": rivals["recency"],
        "frequency": rivals["frequency"],
        "bits saved": sizes * np.log2(len(fights.names) - sizes + 1) - own["bits"],
    }
    return pd.DataFrame(columns)


def race_in_each(societies: Mapping[str, Fights]) -> dict[str, Tally]:
    """Each society's `race`, summed by day."""
    marks = run_tasks(race, [(fights,) for fights in societies.values()], "Forecasting")
    return {
        label: tally_marks(own, societies[label])
        for label, own in zip(societies, marks, strict=True)
    }


def gain(accuracy: pd.DataFrame) -> pd.Series:
    """A statistic for `bootstrap`: the forecaster's extra right guesses, over its best rival's."""
    return accuracy["forecaster"] / accuracy[list(RIVALS)].max(axis=1) - 1


def with_short_memories(fights: Fights, lengths: Sequence[int]) -> pd.DataFrame:
    """By the number of fights that a forecaster remembers, their ``bits`` and its ``accuracy``.

    They are counted as any table is, with a time for each. The weights aren't counted.
    """
    first = in_sample_size(fights.matrix)
    bits_each = memory_bits(ExemplarModel().fit(fights)) / len(fights) + TIME_BITS
    n_known = np.minimum.outer(np.arange(first, len(fights)), lengths).mean(axis=0)
    scores = run_tasks(_score, [(fights, first, length) for length in lengths], "Forgetting")
    return pd.DataFrame({"bits": n_known * bits_each, "accuracy": scores}, index=lengths)


def _score(fights: Fights, first: int, n_remembered: int) -> float:
    return ForecastModel(n_remembered).fit(fights[:first]).score(fights[first:])


def bits_for_most(memories: pd.DataFrame) -> float:
    """Where a table of `with_short_memories` first has nine tenths of its last row's accuracy."""
    return bits_to_reach(memories, ENOUGH * memories["accuracy"].iloc[-1])


def plot_short_memories(tables: Mapping[str, pd.DataFrame], ax: Axes | None = None) -> Axes:
    """Each society's `with_short_memories`, as shares of the longest memory's accuracy."""
    ax = axes(ax)
    for label, table in tables.items():
        share = table["accuracy"] / table["accuracy"].iloc[-1]
        ax.plot(table["bits"], share, marker="o", label=legend_label(label))
    ax.axhline(ENOUGH, color=BLACK, linewidth=0.6)
    log_axis(ax, BITS_LABEL)
    percent_axis(ax.yaxis, "share of the full accuracy")
    ax.set_ylim(bottom=0)
    ax.legend(loc="lower right")
    return ax


def plot_running_accuracy(
    marks: pd.DataFrame, sizes: Any, ax: Axes | None = None, *, window: int = 100
) -> Axes:
    """Accuracy over the last `window` fights. Columns are models, or (model, "online" or "frozen")."""
    ax = axes(ax)
    guesses = pd.Series(sizes[marks.index], marks.index).rolling(window, window // 4).sum()
    for column, correct in marks.items():
        running = correct.rolling(window, window // 4).sum() / guesses
        model, *how = column if isinstance(column, tuple) else [column]
        label = legend_label(", ".join(map(str, [model, *how])))
        ax.plot(running, ":" if how == ["frozen"] else "-", color=colour_of(model), label=label)
    percent_axis(ax.yaxis, f"guessed right in the last {window} fights")
    ax.set(xlabel="fight, in time order", ylim=(0, None))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return ax
