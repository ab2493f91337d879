# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Learning as fights happen
#
# Predict each fight from those before it, with memories that fade at different rates.

# %%
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
spans: list[float] = [1, 3, 10, 30, 100]  # in fights, for a memory to fade by a factor of e

# %%
page = ec.Page(globals())
fights = page.load_fights()
[(early, _)] = ec.forward_splits(fights)
n_early, spans = len(early), spans[:: page.effort.grid_stride]
first = n_early // 2

# %% [markdown]
# ## Where the answer is known
#
# In one simulated society nothing ever changes. In the other, everyone's place is dealt afresh every
# 54 fights.

# %%
curves = {}
for name, n_eras in {"a steady society": 1, "a restless society": 20}.items():
    society = ec.datasets.simulate_society(n_eras=n_eras, random_state=seed)
    observers = {span: ec.ExemplarModel(span) for span in (1, 3, 10, 30, 100, 300, 1000)}
    curves[name] = ec.accuracies(
        ec.tally_marks(ec.predict_each_next(observers, society, 500), society), seed
    )
page.figure(
    "simulated",
    plots.plot_estimates(curves, label="memory span (fights)"),
    caption="An observer who recalls fights, in two simulated societies. Bars are 95% intervals from "
    "resampling days.",
    alt="Accuracy against memory span, in a steady society and in one that keeps changing.",
    source=ec.Source("simulated societies", simulated=True),
)

# %% [markdown]
# ## The data
#
# Each observer's span is chosen on the early fights, and judged on the rest.

# %%
kinds = {
    "sparse code": lambda span: ec.OnlineSparseCode(span=span, random_state=seed),
    "exemplars": ec.ExemplarModel,
}
observers = {(kind, span): make(span) for kind, make in kinds.items() for span in spans}
marks = ec.predict_each_next(observers, fights, first)
chosen = {kind: marks.loc[: n_early - 1, kind].sum().idxmax() for kind in kinds}
later = marks.loc[n_early:]
page.figure(
    "spans",
    plots.plot_estimates(
        {kind: ec.accuracies(ec.tally_marks(later[kind], fights), seed) for kind in kinds},
        label="memory span (fights)",
    ),
    caption=f"Accuracy on each next fight, after the first {n_early}. Bars are 95% intervals from "
    "resampling days; the same days are hard for every span, so differences are surer than they look.",
    alt="Accuracy against memory span, for an online sparse code and for recalled fights.",
)

# %%
frozen = {"sparse code": ec.SparseCodeModel(random_state=seed), "exemplars": ec.ExemplarModel()}
race = {}
for kind, model in frozen.items():
    race[kind, "online"] = later[kind, chosen[kind]]
    race[kind, "frozen"] = model.fit(fights[:n_early]).correct_guesses(fights[n_early:])
race = pd.DataFrame(race)
page.figure(
    "running",
    plots.plot_running_accuracy(race, fights.sizes),
    caption=f"Observers who keep learning, with the span chosen on the early fights, and the same "
    f"models frozen after {n_early} fights.",
    alt="Running accuracy over time, for two models that keep learning and two that are frozen.",
)

# %%
rows, ratios = [], {}
for kind in kinds:
    tally = ec.tally_marks(race[kind], fights)
    level, ratios[kind] = (
        ec.accuracies(tally, seed),
        ec.bootstrap(tally, lambda a: a["online"] / a["frozen"], seed),
    )
    shown = [ec.interval(level[how], ".1%") for how in ("online", "frozen")]
    rows.append(
        (
            kind,
            f"{chosen[kind]:g}",
            f"{later[kind].sum().idxmax():g}",
            *shown,
            ec.interval(ratios[kind], ".1f"),
        )
    )
columns = ["model", "span chosen", "best in hindsight", "online", "frozen", "ratio"]
page.table("race", pd.DataFrame(rows, columns=columns))
page.record(n_early=n_early, first=first + 1)
page.claim(
    "triples",
    "A basis that keeps learning is three times as accurate as a frozen one.",
    published="an open question",
    found=f"{ec.interval(ratios['sparse code'], '.1f')} times, with a span of "
    f"{chosen['sparse code']:g} fights",
    rule="With the span chosen on the early fights, the ratio is at least 3.",
    holds=ratios["sparse code"].value >= 3,
)
