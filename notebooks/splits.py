# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does a random split flatter?
#
# Test the same models on random fights, on whole days that they never saw, and on the future.

# %%
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
sparseness: float = 0.316  # λ, the price of a large coefficient
demonstrations: bool = True  # also run the examples that use simulated data

# %%
page = ec.Page(globals())
fights = page.load_fights()
n_splits = page.effort.n_splits
models = {
    "frequency": ec.FrequencyModel(),
    "spin glass, L2": ec.tuned(ec.SpinGlassModel(), penalty=ec.PENALTY_GRID),
    "sparse code": ec.SparseCodeModel(sparseness),
}


def three_ways(society):
    """One table of daily marks, with a column for each model and way of splitting."""
    ways = {
        "random": ec.random_splits(society, n_splits, random_state=seed),
        "whole days": ec.day_splits(society, n_splits, random_state=seed),
        "forward": ec.forward_splits(society),
    }
    return {
        way: ec.daily_tally(models, society, splits, random_state=seed)
        for way, splits in ways.items()
    }


def draw(tallies, ax=None):
    scores = {way: ec.accuracies(tally, seed) for way, tally in tallies.items()}
    curves = {model: {way: scores[way][model] for way in tallies} for model in models}
    return plots.plot_estimates(curves, ax, label="")


# %% [markdown]
# ## Where the answer is known

# %%
if demonstrations:
    worlds = {
        "nothing changes": {},
        "half absent each day": {"attendance": 0.5},
        "three eras": {"n_eras": 3},
    }
    axes = plots.panels(1, 3, sharey=True)
    for ax, (name, changes) in zip(axes, worlds.items(), strict=True):
        draw(three_ways(ec.datasets.simulate_society(**changes, random_state=seed)), ax).set_title(
            name
        )
        ax.get_legend().remove()
        ax.tick_params(axis="x", labelsize=8.5)
        ax.label_outer()
    ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    axes[0].set_ylim(0, 1.05 * max(ax.dataLim.y1 for ax in axes))
    page.figure(
        "simulated",
        axes,
        caption=f"Three simulated societies, split in three ways ({n_splits} splits each, and one "
        "forward). Bars are 95% intervals from resampling days.",
        alt="Three panels of accuracy for three models, under random, whole-day and forward splits.",
        source=ec.Source("simulated societies", simulated=True),
    )

# %% [markdown]
# ## The data

# %%
tallies = three_ways(fights)
page.figure(
    "accuracy",
    draw(tallies),
    caption=f"The same number of fights in sample, chosen in three ways ({n_splits} splits each, "
    "and one "
    f"forward; λ = {sparseness}). Bars are 95% intervals from resampling days.",
    alt="Accuracy for three models, under random, whole-day and forward splits.",
)

# %%
glass = pd.concat(
    {way: tally.xs("spin glass, L2", axis=1, level=1) for way, tally in tallies.items()}, axis=1
)
glass = glass.swaplevel(axis=1)  # the same days are drawn for every way, so the losses are paired
level = ec.accuracies(glass, seed)
loss = {
    way: ec.bootstrap(glass, lambda a, way=way: a["random"] - a[way], seed)
    for way in ("whole days", "forward")
}
page.record(**{way.replace(" ", "_"): ec.interval(each, ".1%") for way, each in level.items()})
shown = {way: ec.interval(each, ".0%") for way, each in level.items()}
page.finding(
    f"Learned pairs name {shown['random']} of hidden participants after a random split, "
    f"{shown['whole days']} on unseen days, and {shown['forward']} in the future. Brackets are 95% "
    "intervals."
)
for key, way, what in (("days", "whole days", "unseen days"), ("forward", "forward", "the future")):
    page.claim(
        key,
        f"A random split overstates accuracy on {what}.",
        published="not tested",
        found=f"the L2 spin glass loses {ec.interval(loss[way], '.1%')}",
        rule="The 95% interval of the loss is above zero.",
        holds=loss[way].low > 0,
    )
