# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The information bottleneck
#
# Find the shortest description of the present behaviour that still predicts the future.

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
max_clusters: int = 25  # the finest partition
demonstrations: bool = True  # also draw the frames for the slider in the chapter

# %%
page = ec.Page(globals())
flies = page.load_sequences()
longest = int(ec.log_spaced_lags(flies)[-1])
lag = min(lag, longest)
[joint] = ec.transition_counts(flies, lag)

# %% [markdown]
# ## Blahut–Arimoto, written out
#
# Four states, in two pairs with similar futures.

# %%
p_xy = np.array([[9, 1], [8, 2], [2, 8], [1, 9]]) / 40
p_x, beta = p_xy.sum(axis=1), 5
p_y_x = p_xy / p_x[:, None]
p_z_x = np.array([[0.6, 0.4], [0.5, 0.5], [0.5, 0.5], [0.4, 0.6]])  # a first guess
for _ in range(200):
    p_z = p_x @ p_z_x
    p_y_z = p_z_x.T @ p_xy / p_z[:, None]
    divergence = np.sum(p_y_x[:, None] * np.log(p_y_x[:, None] / p_y_z), axis=2)
    p_z_x = p_z * np.exp(-beta * divergence)
    p_z_x /= p_z_x.sum(axis=1, keepdims=True)

library = ec.soft_bottleneck(p_xy, [beta])
assert np.isclose(ec.mutual_information(p_z_x.T @ p_xy), library.prediction[0], atol=1e-3)

# %% [markdown]
# ## The trade-off at several lags

# %%
lags = sorted({1, min(10, longest), lag, min(10 * lag, longest)})
betas = np.geomspace(1, 1000, 45)
curves = {each: ec.soft_bottleneck(ec.transition_counts(flies, each)[0], betas) for each in lags}
page.figure(
    "curves",
    plots.plot_bottleneck(curves),
    caption=f"The bottleneck at {len(betas)} values of β from 1 to 1,000, from counts pooled over all "
    "animals. Dotted lines are all the information that the present has about that future.",
    alt="Concave curves of prediction against complexity, one for each lag.",
)

# %% [markdown]
# ## Hard clusters

# %%
counts = list(range(1, min(max_clusters, flies.n_states) + 1))
partitions = ec.best_partitions(joint, counts, random_state=seed)
kept = pd.Series([ec.partition_information(joint, labels) for labels in partitions], counts)
limit = ec.mutual_information(joint)
if flies.map:
    grid = plots.panels(-(-len(counts) // 5), 5, height=0.3 + 1.55 * -(-len(counts) // 5))
    for ax in np.ravel(grid):
        ax.set_axis_off()
    for ax, k, labels in zip(np.ravel(grid), counts, ec.matched_labels(partitions), strict=False):
        plots.plot_partition(flies.map, labels, ax).set_title(f"K = {k}", size=9)
    page.figure(
        "partitions",
        grid,
        caption=f"The best partitions found for predicting {lag} steps ahead. A cluster keeps its "
        "colour from one map to the next where it can; beyond 13 clusters, colours repeat.",
        alt="A grid of behaviour maps, each divided into one more coloured cluster than the last.",
    )
else:
    page.skip("Clusters can't be drawn on a map, because the data has none. They are in a table.")
members = pd.DataFrame(partitions.T + 1, columns=[f"K = {k}" for k in counts])
page.table("partitions", pd.concat([pd.Series(flies.states, name="state"), members], axis=1))


# %%
def map_of(k):
    ax = plots.plot_partition(flies.map, ec.matched_labels(partitions)[k - 1])
    ax.set_title(f"{kept[k]:.3f} of {limit:.3f} bits", loc="center")
    return ax


if demonstrations and flies.map:
    alt = "The behaviour map, divided into coloured clusters."
    page.explorable("clusters", map_of, counts[:12], label="the number of clusters", alt=alt)

# %%
several = len(set(flies.animals)) > 1
folds = ec.held_out_prediction(flies, lag, counts, random_state=seed) if several else None
page.figure(
    "gain",
    plots.plot_cluster_gain(kept, limit=limit, folds=folds),
    caption=f"What K clusters predict, {lag} steps ahead. "
    + (
        f"The band is ± 1 s.e. over {folds['fold'].nunique()} sets of held-out animals."
        if several
        else "With one animal, none can be held out."
    ),
    alt="Information against the number of clusters, in all animals and in held-out ones.",
)
page.table("information", pd.DataFrame({"clusters": counts, "bits": kept}), "{:.5f}")
n_visited = np.count_nonzero(flies.occupancy)
few = min(6, counts[-1], max(n_visited // 2, 1))
page.record(lag=lag, limit=f"{limit:.2f}", n_states=flies.n_states, few=few)
if several:
    scores = folds.loc[folds["clusters"] == few, "held out"]
    page.record(held_out=ec.plus_minus(scores.mean(), scores.sem(), ".2f"))
if few > 1 and limit > 0:
    page.finding(
        f"The {n_visited} states, merged into {few} clusters, keep {kept[few] / limit:.0%} of the "
        f"{limit:.2g} bits that the present says about {lag} steps ahead."
    )
page.claim(
    "few_clusters",
    "A few clusters keep most of what the present says about the distant future.",
    published="no number given",
    found=f"{few} clusters keep {kept[few]:.2f} of {limit:.2f} bits at lag {lag}",
    rule="Six clusters keep more than half.",
    holds=kept[few] > limit / 2 if n_visited > 12 else None,
)
