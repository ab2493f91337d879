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
# We cluster the states at several levels of detail, and score how well the levels nest. Then we put
# processes with no hierarchy through the same steps, and try a test that can tell them apart.

# %%
from itertools import pairwise

import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots
from ethocode.studies.sequences.hierarchy import known_shapes, plot_shapes

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, finch, simulated, or auto: flies if here
options: dict = {}  # for the data set, such as {"strength": 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: ETHOCODE_PROFILE, or else quick
lag: int = 0  # how far ahead to predict; 0 is 100, or less in short recordings
max_clusters: int = 8  # the finest level
demonstrations: bool = True  # also run the examples that use simulated data

# %% [markdown]
# A level with a cluster for every state would nest in any other, so we stop at least one short of
# that.

# %%
page = ec.Page(globals())
sequences = page.load_sequences()
effort = page.effort
longest = int(ec.log_spaced_lags(sequences)[-1])
lag = ec.lag_for(sequences, lag)
max_clusters = min(max_clusters, np.count_nonzero(sequences.occupancy) - 1)

# %% [markdown]
# ## Treeness
#
# A level is a row of cluster labels, with one for each state. For two neighbouring levels, tabulate
# the time that each coarse cluster shares with each fine one. Dividing an entry by its row's total
# gives the chance of that step going forward, and dividing by its column's total gives the chance
# going back. Each entropy is the mean surprise of those steps.


# %% tags=["method"]
def treeness(levels, weights):
    """1 if each level only splits the clusters of the one before it."""
    forward = 0
    backward = 0
    for coarse, fine in pairwise(levels):
        shared = np.zeros((max(coarse) + 1, max(fine) + 1))
        np.add.at(shared, (coarse, fine), weights / weights.sum())
        for a, b in np.argwhere(shared):
            forward -= shared[a, b] * np.log2(shared[a, b] / shared[a].sum())
            backward -= shared[a, b] * np.log2(shared[a, b] / shared[:, b].sum())
    return (forward - backward) / forward


# %% [markdown]
# Take four equally common states. Both stacks below split them down the middle first. The tree then
# splits one half. The other makes a cluster from the two middle states, one from each half. It has
# 2 bits going forward and half a bit going back, so it should score 1.5 / 2.

# %%
tree = [[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 2]]
crossed = [[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 1, 2]]
for stack, by_hand in ((tree, 1), (crossed, 0.75)):
    assert np.isclose(treeness(stack, np.ones(4)), by_hand)
    assert np.isclose(ec.treeness(stack, np.ones(4)), by_hand)

# %% [markdown]
# ## The data's levels
#
# Each level is the best partition into that many clusters. Nothing in the search asks them to nest.
# States are weighted by their share of the time, so a rare state that changes sides costs little.

# %%
[joint] = ec.transition_counts(sequences, lag)
levels = ec.best_partitions(joint, range(1, max_clusters + 1), random_state=seed)
ax = plots.plot_flow(ec.matched_labels(levels), sequences.occupancy)
page.figure("flow", ax)

# %% tags=["caption"]
page.caption(
    "flow",
    f"The best partitions for predicting {sequences.in_words(lag)} ahead. The height of a cluster, or a "
    "ribbon, is its share of the time. Grey ribbons come from a cluster's main parent, and "
    "orange ones from anywhere else. In a tree there would be no orange.",
)

# %% [markdown]
# ## Against processes with no hierarchy
#
# A fair comparison repeats the whole procedure. `treeness_trials` makes a surrogate, counts its
# transitions, clusters it afresh, and only then scores it. Reusing the data's clusters would give
# every surrogate the data's score. We vary the number of levels first, and then the lag.

# %%
n_surrogates = 4 * effort.n_trials - 1
trials = ec.treeness_trials(
    sequences,
    [lag],
    max_clusters,
    n_surrogates=n_surrogates,
    n_resamples=n_surrogates,
    random_state=seed,
)
headline = min(6, max_clusters)
lags = np.unique(np.geomspace(1, min(10 * lag, longest), 7).round().astype(int))
by_lag = ec.treeness_trials(
    sequences,
    lags,
    headline,
    n_surrogates=effort.n_trials,
    n_resamples=effort.n_trials,
    random_state=seed,
)

# %%
left, right = plots.panels(1, 2, height=3.8, sharey=True)
plots.plot_treeness(trials, left).set_title(f"A  At lag {lag}")
plots.plot_treeness(by_lag[by_lag["levels"] == headline], right, against="lag")
right.get_legend().remove()
right.set(title=f"B  With {headline} levels", ylabel="")
plots.seconds_axis(right, sequences.step_seconds)
left.figure.align_titles()
page.figure("treeness", left)

# %% tags=["caption"]
page.caption(
    "treeness",
    "Treeness as levels are added (A), and as the lag grows (B). "
    f"Bands are ± 1 s.d. over surrogates, each clustered afresh: {n_surrogates} of each kind in "
    f"A, and {effort.n_trials} in B. The data's band is over as many resamples of the {sequences.unit}s.",
)

# %% [markdown]
# A Markov chain needn't be simulated at all. Its table at any lag is the stationary distribution
# times a power of its matrix, and that has no sampling noise.

# %%
chain = ec.transition_matrix(sequences)
exact = chain.stationary[:, None] * chain.power(lag)
if ec.mutual_information(exact) < 1e-9:  # then any partition is as good as another
    exact_score = "nothing, having no information left"
else:
    exact_levels = ec.best_partitions(
        exact, range(1, min(headline, len(exact)) + 1), random_state=seed
    )
    exact_score = ec.Number(ec.treeness(exact_levels, chain.stationary))
print(f"The exact chain scores {exact_score}.")

# %% [markdown]
# The gap between that score and the simulated chain's is all due to noise in the counts. Keep it in
# mind when you compare data sets of different sizes, since the smaller one will tend to look less
# like a tree.
#
# ## A test for nesting
#
# `known_shapes` simulates three sets of flies: with moods that nest, with unrelated moods, and on a
# ring. Each goes through `hierarchy_test` at a lag of 100, and the data at ours. The test picks the
# clusters and fits three shapes in half of the animals, and measures their errors in the rest. With
# under a dozen animals, it cuts the recordings into stretches, and it says so if they are too short.

# %%
known = known_shapes(seed) if demonstrations else {}
tests = {
    f"{name} (simulated)": ec.hierarchy_test(each, 100, random_state=seed)
    for name, each in known.items()
}
try:
    tests["the data"] = ec.hierarchy_test(sequences, lag, random_state=seed)
except ec.TooLittleDataError as error:
    page.skip(str(error))
if any(test.errors for test in tests.values()):
    page.figure("shapes", plot_shapes(tests))

# %% tags=["caption"]
page.caption(
    "shapes",
    "How badly each shape fits the traffic between clusters, in held-out data. The shortest bar "
    "is the best fit. “Nested” means that the tree beats both of the others, with p ≤ 0.05. A row "
    "with no bars has fewer than four distinct clusters.",
)

# %% [markdown]
# The number of clusters is a choice, so see whether the answer survives another. A positive lead
# means that the tree has the smaller error.

# %%
sizes = range(4, 8) if "the data" in tests else []
by_size = {
    k: ec.hierarchy_test(sequences, lag, max_clusters=k, random_state=seed) for k in sizes
}
rows = [
    {"clusters allowed": k, "distinct": test.n_clusters}
    | {f"lead over {rival}": ec.Number(lead, ".3f") for rival, lead in test.leads.items()}
    for k, test in by_size.items()
]
if rows:
    page.table("sizes", pd.DataFrame(rows))

# %% [markdown] tags=["book"]
# ## For the book
#
# The cells below hand the book its alt text, the numbers that it quotes, and its verdicts. They
# aren't part of the lesson.

# %% tags=["book"]
page.alt_text(
    flow="Columns of one, two, three and more clusters, joined by ribbons that mostly split.",
    treeness="Treeness against the number of levels and against lag, for the data and four "
    "comparisons.",
    shapes="For each set of sequences, three bars: the error of flat modules, a tree and a ring.",
)
page.table("trials", trials)
forward, backward = ec.path_entropies(levels[:headline], sequences.occupancy)
scores = trials[trials["levels"] == headline].groupby("source")["treeness"]
value = scores.mean()["data"]
shown = {name: ec.Number.mean_of(values) for name, values in scores}
page.record(
    lag=sequences.in_words(lag),
    levels=headline,
    forward=ec.Number(forward, ".2f"),
    backward=ec.Number(backward, ".2f"),
    score=ec.Number(value),
    ring=shown["ring"],
    chain=shown["one chain for all"],
    floor=shown["permuted"],
    chains=shown["one chain each"],
    exact_chain=exact_score,
)
if demonstrations:
    found = {
        name: ec.best_partitions(
            ec.transition_counts(each, 100)[0], range(1, 9), random_state=seed
        )
        for name, each in known.items()
    }
    n_recovered = 0
    for k, truth in zip((2, 4, 8), known["nested moods"].truth.partitions, strict=True):
        shared = ec.mutual_information(pd.crosstab(found["nested moods"][k - 1], truth))
        n_recovered += np.isclose(shared, ec.entropy(np.bincount(truth)))
    planted = {
        name: ec.treeness(found[name][:6], known[name].occupancy) for name in known
    }
    page.record(
        planted=ec.Number(planted["nested moods"], ".2f"),
        flat=ec.Number(planted["unrelated moods"], ".2f"),
        n_recovered=n_recovered,
    )

# %% tags=["book"]
text = (
    f"Clusters of states have a treeness of {value:.2f}, where 1 is a perfect tree. Unrelated "
    "modules can score as high as nested ones, so treeness alone doesn't show a hierarchy."
)
# A limit of four cuts even a planted tree too coarsely. Finding only four, with more allowed, is fine.
finer = {k: test for k, test in by_size.items() if k > 4}
n_nested = sum(test.nested for test in finer.values())
if not by_size:
    text += " There is too little data to test for one."
elif n_nested == len(finer):
    text += " But a tree fits better than such modules, or a ring, with 5, 6 or 7 clusters allowed."
elif n_nested:
    text += " A tree beats such modules and a ring with some numbers of clusters, but not with others."
else:
    text += " A direct test found none, though it can miss one in a few short recordings."
page.finding(text)

# %% tags=["book", "claims"]
from ethocode.sequences.bottleneck.hierarchy_test import SLIGHT
from ethocode.uncertainty import UNKNOWN, above, all_of, judged, t_interval, unanimous


def beyond_chain(trials):
    scores = trials[trials["levels"] == headline].groupby("source")["treeness"]
    lead = scores.mean()["data"] - scores.mean()["one chain for all"]
    return t_interval(lead, scores.std()["one chain for all"], n_surrogates)


known = known or known_shapes(seed)
flat = known["unrelated moods"]
real = beyond_chain(trials)
null = beyond_chain(
    ec.treeness_trials(
        flat, [100], headline, n_surrogates=n_surrogates, random_state=seed
    )
)
page.claim(
    "treeness",
    "The best clusters nest better than those of a Markov chain.",
    published="nested clusters",
    found=f"at a lag of {sequences.in_words(lag)}, treeness is higher by {ec.interval(real, '.2f')}",
    control=f"{ec.interval(null, '.2f')} in simulated flies with unrelated moods",
    rule="Its interval, over surrogates, is above zero.",
    **judged(above, real, null),
)


# %% tags=["book", "claims"]
def weakest(tests, rival):
    leads = [test.leads[rival] for test in tests.values() if test.leads]
    return min(leads, key=lambda lead: lead.low, default=UNKNOWN)


def at_every_size(tests, rival, margin):
    return unanimous(
        above(test.leads.get(rival, UNKNOWN), margin) for test in tests.values()
    )


def by_sizes(sequences, fewest):
    return {
        k: ec.hierarchy_test(sequences, 100, max_clusters=k, random_state=seed)
        for k in range(fewest, 8)
    }


flat_tests = by_sizes(flat, 4)
ring_tests = by_sizes(known["a ring"], 5)
not_flat = at_every_size(by_size, "flat", SLIGHT)
page.claim(
    "not_flat",
    "Behaviour isn't a set of unrelated modules: which one comes next depends on the last.",
    published="nested clusters",
    found=f"a tree fits better by at least {ec.interval(weakest(by_size, 'flat'), '.0%')} of the "
    "distance between clusters",
    control=f"{ec.interval(weakest(flat_tests, 'flat'), '.0%')} in simulated flies with unrelated moods",
    rule=f"Its interval, over {sequences.unit}s, is above {SLIGHT:.0%} with each of 4 to 7 clusters.",
    holds=not_flat,
    control_holds=at_every_size(flat_tests, "flat", SLIGHT),
    value=weakest(by_size, "flat"),
    control_value=weakest(flat_tests, "flat"),
    unit="share",
)
page.claim(
    "tree",
    "Behaviour is organised as a hierarchy.",
    published="nested clusters",
    found=f"the test says “nested” with {n_nested} of 3 numbers of clusters; the tree's least lead "
    f"over a ring is {ec.interval(weakest(finer, 'ring'), '.0%')} of the distance between clusters",
    control=f"{sum(test.nested for test in ring_tests.values())} of 3 for a simulated ring, and "
    f"{sum(test.nested for test in flat_tests.values())} of 4 for unrelated moods",
    rule="A tree also beats a ring, with each limit of 5 to 7 clusters. If they disagree, it is undecided.",
    holds=all_of([not_flat, at_every_size(finer, "ring", 0)]),
    control_holds=all(test.nested for test in ring_tests.values()),
    value=weakest(finer, "ring"),
    control_value=weakest(ring_tests, "ring"),
    unit="share",
)
