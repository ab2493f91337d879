# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # A first look
#
# The whole of Part I in a few calls: load fights, learn their groups, and test the groups on
# fights that the model has not seen.

# %%

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
sparseness: float = 0.316  # λ, the price of a large coefficient

# %%
page = ec.Page(globals())
fights = page.load_fights()

# %% [markdown]
# Learn from some of the fights. Then hide each participant of the others in turn, and guess.

# %%
[(in_sample, held_out)] = ec.random_splits(fights, 1, random_state=seed)
model = ec.SparseCodeModel(sparseness, random_state=seed).fit(fights[in_sample])
baseline = ec.FrequencyModel().fit(fights[in_sample])
page.record(
    n_fights=f"{len(fights):,}",
    n_individuals=len(fights.names),
    with_groups=f"{model.score(fights[held_out]):.0%}",
    with_frequencies=f"{baseline.score(fights[held_out]):.0%}",
)

# %%
page.figure(
    "basis",
    plots.plot_basis(model),
    caption=f"Groups learned from {len(in_sample)} fights (λ = {sparseness}, one start). Each row "
    "is one learned pattern, and its dark cells are individuals who tend to fight together.",
    alt="A grid of patterns by individuals, mostly white, with a few dark cells in each row.",
)
