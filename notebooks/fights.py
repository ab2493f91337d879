# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The fights
#
# From a log of aggressive acts to a table of who took part, and the first things to ask of that
# table.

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
demonstrations: bool = True  # also run the examples that use simulated data

# %%
page = ec.Page(globals())
fights = page.load_fights()

# %% [markdown]
# ## From acts to fights
#
# An invented log, small enough to check by eye. More than two quiet minutes end a fight.

# %%
acts = pd.DataFrame(
    [
        ("07:00", "Ash", "Bay"),
        ("07:01", "Elm", "Ash"),
        ("07:03", "Bay", "Ash"),
        ("07:08", "Fir", "Oak"),
        ("07:11", "Oak", "Elm"),
        ("07:12", "Bay", "Oak"),
    ],
    columns=["time", "aggressor", "recipient"],
)
acts["time"] = pd.to_datetime(acts["time"], format="%H:%M")
if demonstrations:
    page.figure(
        "acts",
        plots.plot_acts(acts, ec.number_fights(acts, time="time", gap="2min")),
        caption="Six acts make three fights. Each arrow runs from an aggressor to a recipient.",
        alt="Six arrows between five animals along a time axis, shaded as three separate fights.",
        source=ec.Source("an invented example"),
    )
    example = ec.fights_from_acts(acts, ["aggressor", "recipient"], time="time")
    table = pd.DataFrame(example.matrix, columns=example.names)
    table.insert(0, "fight", [1, 2, 3])
    page.table("example", table)

# %% [markdown]
# ## Who, how often, and how many at once

# %%
page.figure(
    "raster",
    plots.plot_raster(fights),
    caption=f"All {len(fights):,} fights. A tick marks each individual who took part in a fight.",
    alt="A raster of individuals against fights, sparsely marked, and densest in the top rows.",
)

# %%
top, bottom = plots.panels(2, height=5.4)
plots.plot_frequencies(fights, top).set_title("A  Who fights")
plots.plot_sizes(fights, bottom).set_title("B  How many at once")
page.figure(
    "margins",
    top,
    caption="The table summed along its columns (A) and along its rows (B). B's scale is "
    "logarithmic. These are plain counts of all the fights, so there are no error bars.",
    alt="Two bar charts: each individual's share of the fights, and the number of each size.",
)

# %%
n_fights, n_individuals = fights.shape
together = ec.co_occurrence(fights)[np.triu_indices(n_individuals, 1)]
page.record(
    n_fights=f"{n_fights:,}",
    n_individuals=n_individuals,
    filled=f"{fights.matrix.mean():.1%}",
    busiest=fights.names[fights.counts.argmax()],
    busiest_share=f"{fights.counts.max() / n_fights:.0%}",
    quietest_share=f"{fights.counts.min() / n_fights:.1%}",
    mean_size=f"{fights.sizes.mean():.1f}",
    sizes=f"{fights.sizes.min()} to {fights.sizes.max()}",
    small_share=f"{np.mean(fights.sizes <= 3):.0%}",
    n_distinct=f"{len(np.unique(fights.matrix, axis=0)):,}",
    n_pairs=f"{len(together):,}",
    rare_pairs=f"{np.sum(together < 5) / max(len(together), 1):.0%}",
)
page.table("individuals", pd.DataFrame({"name": fights.names, "fights": fights.counts}))
page.finding(
    f"The {n_fights:,} fights have {fights.sizes.mean():.1f} participants on average. The busiest "
    "of the "
    f"{n_individuals} individuals, {fights.names[fights.counts.argmax()]}, is in "
    f"{fights.counts.max() / n_fights:.0%} of them."
)
