# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Memory, or personality?
#
# Split the information between the present and the future into individuality, slow drift and
# memory.

# %%
import numpy as np

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, simulated, or auto: flies if available
options: dict = {}  # for the data set, such as {strength: 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
lag: int = 100  # at which shares and treeness are reported
demonstrations: bool = True  # also run the examples that use simulated data

# %%
page = ec.Page(globals())
flies = page.load_sequences()
n_resamples = page.effort.n_resamples
lags = ec.log_spaced_lags(flies, 14)
lag = min(lag, int(lags[-1]))
lags = np.union1d(lags[(lags < lag / 1.3) | (lags > lag * 1.3)], [lag])

# %% [markdown]
# ## Where the answer is known

# %%
if demonstrations:
    planted = {
        "only individuality": {"strength": 0, "individuality": 0.8},
        "only drift": {"strength": 0, "individuality": 0, "drift": 1.2},
        "only memory": {"individuality": 0, "timescales": (100, 50, 25)},
    }
    axes = plots.panels(1, 3, height=3.2)
    for ax, (name, changes) in zip(axes, planted.items(), strict=True):
        known = ec.datasets.simulate_flies(20, n_states=32, **changes, random_state=seed)
        parts = ec.information_breakdown(
            known, ec.log_spaced_lags(known, 12), n_resamples=n_resamples, random_state=seed
        )
        plots.plot_breakdown(parts, ax).get_legend().remove()
        ax.set(title=name, ylabel=ax.get_ylabel() if ax is axes[0] else "")
    ax.figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    page.figure(
        "simulated",
        axes,
        caption="Three sets of 20 simulated flies, each with one thing planted. Bands are ± 1 "
        "s.e., from "
        f"{n_resamples} resamples of the animals. Each panel has its own scale.",
        alt="Three panels of information against lag, split into five parts.",
        source=known.source,
    )

# %% [markdown]
# ## The data

# %%
breakdown = ec.information_breakdown(flies, lags, n_resamples=n_resamples, random_state=seed)
page.figure(
    "breakdown",
    plots.plot_breakdown(breakdown),
    caption="At each lag, the five parts add up to all the information. Bands are ± 1 s.e., from "
    f"{n_resamples} "
    "resamples of the animals. The one-step part may start above the frame.",
    alt="Information against lag, split into noise, one step, individuality, drift and memory.",
)
cells = breakdown.bits.map("{:.3f} ± ".format) + breakdown.errors.map("{:.3f}".format)
page.table("breakdown", cells.drop(columns="noise").reset_index())

bits, errors = breakdown.bits.loc[lag], breakdown.errors.loc[lag]
page.record(lag=lag)
page.claim(
    "memory",
    "Some information is lost by shuffling within each quarter of a recording.",
    published="not separated",
    found=f"at lag {lag}, {ec.plus_minus(bits['memory'], errors['memory'], '.3f')} bits",
    rule="That part is more than three standard errors (the ±) above zero.",
    holds=bits["memory"] > 3 * errors["memory"] if errors["memory"] else None,
)

# %% [markdown]
# ## A hierarchy within single animals?

# %%
if demonstrations:
    check = ec.treeness_by_animal(
        ec.datasets.simulate_flies(10, random_state=seed), 100, random_state=seed
    )
    page.record(
        planted=f"{ec.mean_and_sd(check['data'], '.2f')} against "
        f"{ec.mean_and_sd(check['shuffle'], '.2f')}"
    )

# %%
n_levels = min(6, np.count_nonzero(flies.occupancy))
try:
    alone = ec.treeness_by_animal(flies, lag, n_levels, random_state=seed)
except ec.TooLittleDataError as error:
    page.skip(str(error))
else:
    page.figure(
        "alone",
        plots.plot_treeness_by_animal(alone),
        caption=f"Each point is one animal, clustered on its own into 1 to {n_levels} clusters at "
        f"a lag of {lag}.",
        alt="A scatter of each animal's treeness against that of its own shuffled recording.",
    )
    edge = alone["data"] - alone["shuffle"]
    page.claim(
        "tree",
        "The hierarchy survives within single animals.",
        published="animals pooled",
        found=f"treeness {alone['data'].mean():.2f} against {alone['shuffle'].mean():.2f} for "
        "their shuffles, a "
        f"difference of {ec.plus_minus(edge.mean(), np.nan_to_num(edge.sem()), '.2f')}",
        rule="The mean paired difference is more than two standard errors (the ±).",
        holds=edge.mean() > 2 * edge.sem() if len(edge) > 1 else None,
    )
