# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is behaviour a tree?
#
# Ask whether finer clusters of behaviour are splits of coarser ones, and what processes with no
# hierarchy would score.

# %%
import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, simulated, or auto: flies if available
options: dict = {}  # for the data set, such as {strength: 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
lag: int = 100  # how far ahead the clusters predict
max_clusters: int = 8  # the finest level
demonstrations: bool = True  # also run the examples that use simulated data

# %%
page = ec.Page(globals())
flies = page.load_sequences()
effort, longest = page.effort, int(ec.log_spaced_lags(flies)[-1])
lag = min(lag, longest)
# With a cluster for every state, the last level would nest in any other.
top = min(max_clusters, np.count_nonzero(flies.occupancy) - 1)
headline = min(6, top)
n_surrogates = 4 * effort.n_trials - 1
trials = ec.treeness_trials(
    flies, [lag], top, n_surrogates=n_surrogates, n_resamples=n_surrogates, random_state=seed
)

# %% [markdown]
# ## The flow of states between levels

# %%
levels = ec.best_partitions(
    ec.transition_counts(flies, lag)[0], range(1, top + 1), random_state=seed
)
page.figure(
    "flow",
    plots.plot_flow(ec.matched_labels(levels), flies.occupancy),
    caption=f"The best partitions for predicting {lag} steps ahead. The height of a cluster, or a "
    "ribbon, is its share of the time. Grey ribbons come from a cluster's main parent, and orange "
    "ones from anywhere else. In a tree there would be no orange.",
    alt="Columns of one, two, three and more clusters, joined by ribbons that mostly split.",
)
forward, backward = ec.path_entropies(levels[:headline], flies.occupancy)
assert np.isclose((forward - backward) / forward, ec.treeness(levels[:headline], flies.occupancy))
page.record(lag=lag, levels=headline, forward=f"{forward:.2f}", backward=f"{backward:.2f}")

# %% [markdown]
# ## Against processes with no hierarchy

# %%
lags = np.unique(np.geomspace(1, min(10 * lag, longest), 7).round().astype(int))
by_lag = ec.treeness_trials(
    flies,
    lags,
    headline,
    n_surrogates=effort.n_trials,
    n_resamples=effort.n_trials,
    random_state=seed,
)
left, right = plots.panels(1, 2, height=3.8, sharey=True)
plots.plot_treeness(trials, left).set_title(f"A  At lag {lag}")
plots.plot_treeness(
    by_lag[by_lag["levels"] == headline], right, against="lag"
).get_legend().remove()
right.set(title=f"B  With {headline} levels", ylabel="")
page.figure(
    "treeness",
    left,
    caption=f"Bands are ± 1 s.d. over surrogates, each clustered afresh: {n_surrogates} of each kind "
    f"in A, and {effort.n_trials} in B. The data's band is over as many resamples of the animals.",
    alt="Treeness against the number of levels and against lag, for the data and four comparisons.",
)
page.table("trials", trials)

# %%
scores = trials[trials["levels"] == headline].groupby("source")["treeness"]
value, error = scores.mean()["data"], scores.std().fillna(0)["resampled"]
shown = {name: ec.mean_and_sd(values, ".2f") for name, values in scores}
page.record(
    treeness=f"{value:.2f}",
    ring=shown["ring"],
    chain=shown["one chain for all"],
    floor=shown["permuted"],
    chains=shown["one chain each"],
)
beats = value > scores.max()
beats_all = beats[["one chain for all", "one chain each", "ring"]].all()
comparison = "is above" if beats_all else "doesn't stand out from"
page.finding(
    f"Clusters of states have a treeness of {value:.2f}, where 1 is a perfect tree. That "
    f"{comparison} memoryless chains and a ring. Unrelated modules can score as high as nested "
    "ones, so treeness alone doesn't show a hierarchy."
)
page.claim(
    "tree",
    "Behaviour is organised as a hierarchy.",
    published="nested clusters",
    found=f"treeness {ec.plus_minus(value, error, '.2f')}, against {shown['one chain for all']} for a "
    f"Markov chain and {shown['ring']} for a ring",
    rule=f"With six levels, it is above every one of the surrogates ({n_surrogates} of each kind).",
    holds=beats[["one chain for all", "ring"]].all(),
)
page.claim(
    "beyond_chains",
    "It nests better than memoryless animals that differ from each other (our test).",
    published="not tested",
    found=f"treeness {value:.2f}, against {shown['one chain each']} for one chain each",
    rule=f"With six levels, it is above every one of {n_surrogates} such surrogates.",
    holds=beats["one chain each"],
)

# %% [markdown]
# The same Markov chain, computed rather than simulated, and so with no sampling noise.

# %%
chain = ec.transition_matrix(flies)
joint = chain.stationary[:, None] * chain.power(lag)
exact = ec.best_partitions(joint, range(1, min(headline, len(joint)) + 1), random_state=seed)
faded = ec.mutual_information(joint) < 1e-9  # then any partition is as good as another
page.record(
    exact_chain="nothing, having no information left"
    if faded
    else f"{ec.treeness(exact, chain.stationary):.2f}"
)

# %% [markdown]
# ## A planted hierarchy

# %%
if demonstrations:
    planted = ec.datasets.simulate_flies(random_state=seed)
    found = ec.best_partitions(
        ec.transition_counts(planted, 100)[0], range(1, 9), random_state=seed
    )
    recovered = [
        np.isclose(
            ec.mutual_information(pd.crosstab(found[k - 1], truth)), ec.entropy(np.bincount(truth))
        )
        for k, truth in zip((2, 4, 8), planted.truth.partitions, strict=True)
    ]
    page.record(
        planted=f"{ec.treeness(found[:6], planted.occupancy):.2f}", n_recovered=sum(recovered)
    )
