# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Observers who saw different fights
#
# How agreement between two bases depends on what each observer saw, and how the memory needed
# grows.

# %%
import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set

# %%
page = ec.Page(globals())
fights = page.load_fights()
n_trials = page.effort.n_trials

# %% [markdown]
# ## Agreement

# %%
sizes = [max(int(min(len(fights) // 2, 750) * share), 1) for share in (0.125, 0.25, 0.5, 1)]
societies = {
    "planted (simulated)": ec.datasets.simulate_society(
        n_fights=len(fights), random_state=seed + 1
    ),
    "the data's null fights": ec.null_fights(fights, seed),
    "the data": fights,
}
pairs = {
    name: ec.observer_agreement(society, sizes, n_pairs=2 * n_trials, random_state=seed)
    for name, society in societies.items()
}
axes = plots.panels(1, 3, sharey=True)
for ax, (name, table) in zip(axes, pairs.items(), strict=True):
    plots.plot_observer_agreement(table, ax).set_title(name)
    ax.get_legend().set_visible(ax is axes[1])
    ax.label_outer()
page.figure(
    "agreement",
    axes,
    caption="The overlap between two observers' bases (λ = 0.316). Bands are ± 1 s.e. over "
    f"{2 * n_trials} "
    "pairs of observers, each pair watching on its own random days.",
    alt="Three panels of overlap against the number of fights seen, for three amounts of sharing.",
)
page.table("agreement", pairs["the data"].drop(columns="pair"))

# %%
largest = {
    name: table[table["size"] == sizes[-1]].pivot(index="pair", columns="shared", values="overlap")
    for name, table in pairs.items()
}
data, null = largest["the data"], largest["the data's null fights"]
cost, margin = data[1] - data[0], data[0] - null[0]
page.record(n_seen=sizes[-1], same=ec.plus_minus(data[1].mean(), data[1].sem(), ".0%"))
page.claim(
    "less_consensus",
    "Observers who saw different fights agree less.",
    published="expected, not tested",
    found=f"their overlap is lower by {ec.plus_minus(cost.mean(), cost.sem(), '.0%')}",
    rule="The paired difference is more than two standard errors (the ±).",
    holds=cost.mean() > 2 * cost.sem(),
)
page.claim(
    "some_consensus",
    "With no fight in common, they agree more than who was around explains.",
    published="an open question",
    found=f"{ec.plus_minus(data[0].mean(), data[0].sem(), '.0%')}, against "
    f"{ec.plus_minus(null[0].mean(), null[0].sem(), '.0%')} in null fights",
    rule="The paired difference is more than two standard errors (the ±).",
    holds=margin.mean() > 2 * margin.sem(),
)

# %% [markdown]
# ## Memory
#
# First a check. A simulated society three times as large has three times as many families to name.

# %%
check = {}
for size in (16, 48):
    worlds = [
        ec.datasets.simulate_society(size, 30 * size, random_state=seed + t)
        for t in range(n_trials)
    ]
    check[size] = np.array(
        [ec.bits_needed(w.matrix[: 20 * size], w.matrix[20 * size :], seed) for w in worlds]
    )
page.record(check=ec.mean_and_sd(np.log(check[48] / check[16]) / np.log(3), ".1f"))

# %%
points = ec.memory_scaling(fights, n_trials=2 * n_trials, random_state=seed)
grid = plots.panels(2, 2, height=5.2, sharey=True)
for ax, (_, rows) in zip(grid.flat, points.groupby("factor", sort=False), strict=True):
    plots.plot_scaling(rows, ax)
page.figure(
    "scaling",
    grid,
    caption="The bits that a sparse code needs for 90% of its accuracy. Grey dots are "
    f"{2 * n_trials} trials "
    "at each of four levels, and the blue line joins their geometric means.",
    alt="Four log-log panels of bits against fights seen, group size, fight rate and uniqueness.",
)
exponents = ec.scaling_exponents(points)
shown = {factor: ec.plus_minus(*row, ".2f") for factor, row in exponents.iterrows()}
page.table(
    "exponents", pd.DataFrame({"what is varied": shown.keys(), "exponent ± s.e.": shown.values()})
)
page.claim(
    "sublinear",
    "The memory needed grows more slowly than the number of fights seen.",
    published="an open question",
    found=f"its exponent is {shown['fights seen']}",
    rule="The exponent is more than two standard errors (the ±) below 1.",
    holds=exponents.loc["fights seen", "mean"] + 2 * exponents.loc["fights seen", "sem"] < 1,
)
