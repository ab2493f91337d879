# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Who is missing?
#
# The paper's Fig. 2: hide each participant of each held-out fight in turn, and count how often
# each model names them.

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
sparseness_grid: list[float] = [0.0316, 0.0562, 0.1, 0.178, 0.316, 0.562, 1.0, 1.78, 3.16]  # λ

# %%
page = ec.Page(globals())
fights = page.load_fights()
effort = page.effort
grid = sorted(sparseness_grid)[:: effort.grid_stride]
splits = ec.random_splits(fights, effort.n_splits, random_state=seed)
counts = (
    f"{effort.n_splits} splits × {effort.n_starts} starts, {len(splits[0][0])} fights in sample"
)


# %% [markdown]
# ## The test, written out
#
# `model.score` does this for every model, only faster.

# %%
model = ec.SpinGlassModel().fit(fights[splits[0][0]])


def share_guessed(model, held_out):
    credit = []
    for fight in held_out:
        for hidden in np.flatnonzero(fight):
            others = fight.copy()
            others[hidden] = 0
            absent = np.flatnonzero(others == 0)
            energies = model.energy(others + np.eye(len(fight), dtype=int)[absent])
            guesses = absent[energies <= energies.min() + 1e-6]
            credit.append(np.mean(guesses == hidden))  # ties share the credit
    return np.mean(credit)


a_few = fights.matrix[splits[0][1][:40]]
assert np.isclose(share_guessed(model, a_few), model.score(a_few))

# %% [markdown]
# ## Every model, on the same splits

# %%
baselines = ec.paper_baselines(len(fights.names))
others = ec.evaluate(baselines, fights, splits)
sweep = ec.sweep_sparseness(fights, splits, grid, n_starts=effort.n_starts, random_state=seed)
n_kept = baselines["spin glass, largest pairs"].n_kept
page.figure(
    "accuracy",
    plots.plot_accuracy(pd.concat([others, sweep])),
    caption="After the paper's Fig. 2A. Only the sparse code depends on λ. The two regularised "
    f"spin glasses keep {n_kept} individuals. Bands are ± 1 s.d. over {counts}.",
    alt="Accuracy against sparseness: a curve for the sparse code, and a level for each other model.",
)

# %%
left, right = plots.panels(1, 2)
plots.plot_group_size(sweep, left).set_title("B  Group size")
plots.plot_cost_terms(sweep, right).set_title("C  The two terms of E")
page.figure(
    "groups_and_costs",
    left,
    caption=f"After the paper's Fig. 2B and C. B counts the {len(fights.names)} largest elements of "
    "each basis. C shows the error R² and the price of the coefficients, Eₛ, relative to their sum "
    f"(triangles) and to their own maximum (circles). Bands are ± 1 s.d. over {counts}.",
    alt="Left, group size against sparseness. Right, the error rises as the coefficient cost falls.",
)
page.table("fits", pd.concat([sweep, others]).drop(columns=["penalty", "n_kept"]))

# %% [markdown]
# ## A fair race
#
# The top of the curve is optimistic, because the held-out fights chose it. Here λ, and an L2
# penalty for the spin glass, are chosen by cross-validation within the in-sample fights.

# %%
self_tuning = {
    "sparse code": ec.tuned(ec.SparseCodeModel(), sparseness=grid),
    "spin glass, L2": ec.tuned(ec.SpinGlassModel(), penalty=ec.PENALTY_GRID),
}
race = pd.concat([others, ec.evaluate(self_tuning, fights, splits, random_state=seed)])
page.figure(
    "race",
    plots.plot_scores(race),
    caption="Every setting is fixed in advance, or chosen from the in-sample fights alone. Bars are "
    f"means, and dots are the {effort.n_splits} splits. The L2 spin glass is not in the paper.",
    alt="A horizontal bar of accuracy for each of six models.",
)

# %% [markdown]
# ## The paper's claims

# %%
curve, level = ec.summarise(sweep, "sparseness"), ec.summarise(race, "model")
size = ec.summarise(sweep, "sparseness", "group_size")["mean"]
peak, mean, sd = curve["mean"].idxmax(), level["mean"], level["sd"]
shown = {model: ec.plus_minus(*row) for model, row in level.iterrows()}
best_glass = mean[[name for name in baselines if name.startswith("spin glass")]].idxmax()
rivals = ["spin glass", "sparse code"]
winner = ec.clear_winner(
    {name: ec.Estimate(m, m - sd[name], m + sd[name]) for name, m in mean.items()}
)

page.record(
    n_seen=len(splits[0][0]),
    n_kept=n_kept,
    frequency=shown["frequency"],
    spin_glass=shown["spin glass"],
    sparse=shown["sparse code"],
    l2=shown["spin glass, L2"],
    peak=f"{peak:g}",
    peak_accuracy=ec.plus_minus(*curve.loc[peak]),
    winner=f"The winner is “{winner}”." if winner else "None of them is.",
)
page.finding(
    "Asked to name a hidden participant of a held-out fight, frequencies alone are right "
    f"{shown['frequency']} of the time, learned groups {shown['sparse code']}, and learned pairs "
    f"{shown['spin glass, L2']} (± 1 s.d. over splits). The fights were split at random, so this is "
    "no forecast."
)
page.claim(
    "correlations",
    "Both models of correlations predict better than frequencies alone.",
    published="significantly better",
    found=", ".join(f"{name} {shown[name]}" for name in [*rivals, "frequency"]),
    rule="For both, mean − s.d. is above the frequency model's mean + s.d.",
    holds=(mean - sd)[rivals].min() > (mean + sd)["frequency"],
)
page.claim(
    "as_good",
    "The sparse code predicts as well as the spin glass.",
    published="about equal",
    found=f"sparse code {shown['sparse code']}; {best_glass} {shown[best_glass]}",
    rule="With λ chosen in sample, it is at most one s.d. (the larger of the two) below the best "
    "of the paper's three spin glasses.",
    holds=mean["sparse code"] >= mean[best_glass] - sd[["sparse code", best_glass]].max(),
)
ends = curve.iloc[[0, -1]]
page.claim(
    "peak",
    "Prediction is best at an intermediate λ.",
    published="best at λ = 0.316",
    found=f"best at λ = {peak:g}, with {ec.plus_minus(*curve.loc[peak])}",
    rule="The best mean is more than one s.d. above the mean at each end of the range.",
    holds=(ends["mean"] + ends["sd"] < curve["mean"].max()).all(),
)
trend = size.corr(size.index.to_series(), method="spearman") if size.nunique() > 1 else 0
page.claim(
    "groups_grow",
    "Groups grow with λ.",
    published="fewer, larger groups",
    found=f"from {size.iloc[0]:.1f} members to {size.max():.1f} at λ = {size.idxmax():g}; "
    f"rank correlation {trend:.2f}",
    rule="The rank correlation of mean group size with λ is at least 0.7.",
    holds=trend >= 0.7,
)
