# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # The cost of memory
#
# The paper's Fig. 4: make each model forget, in every way that it can, and measure what it still
# predicts.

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
sparseness: float = 0.316  # λ of the sparse code before it is refitted

# %%
page = ec.Page(globals())
fights = page.load_fights()
effort, n_individuals = page.effort, len(fights.names)
splits = ec.random_splits(fights, effort.n_splits, random_state=seed)
raw_bits = len(splits[0][0]) * n_individuals
counts = f"{effort.n_splits} splits × {effort.n_starts} starts"

# %% [markdown]
# ## Counting bits, written out

# %%
model = ec.SparseCodeModel(sparseness, random_state=seed).fit(fights[splits[0][0]])
forgetful = ec.degrade(model, precision=2, n_elements=30)
values = forgetful.stored_values()
shares = np.unique(values, return_counts=True)[1] / values.size
bits = values.size * -np.sum(shares * np.log2(shares)) + 16
assert np.isclose(bits, ec.memory_bits(forgetful))

# %% [markdown]
# ## Every way of forgetting

# %%
families = ec.paper_families(n_individuals, sparseness)
sweep = ec.sweep_memory(
    families, fights, splits, n_starts=effort.n_starts, stride=effort.grid_stride, random_state=seed
)
axes = plots.panels(1, 3, height=3.9, sharex=True, sharey=True)
for ax, name in zip(axes, families, strict=True):
    plots.plot_degradations(sweep, name, ax).label_outer()
axes[0].legend(*axes[-1].get_legend_handles_labels(), loc="upper left")
for line in axes[0].get_legend().get_lines():
    line.set_color("black")
page.figure(
    "degradations",
    axes,
    caption="After the paper's Fig. 4A, with a panel for each model. Bands are ± 1 s.d. in accuracy, "
    f"and horizontal bars ± 1 s.d. in bits, over {counts}.",
    alt="Accuracy against bits for three models, each quantised, zeroed and refitted.",
)
page.table("trials", sweep.trials.replace(np.inf, "all"))

# %%
page.figure(
    "fronts",
    plots.plot_fronts(sweep, raw_bits=raw_bits),
    caption="After the paper's Fig. 4B. The best mean accuracy within each budget, over all the "
    f"combinations tried. Rings mark saturation. Bands are ± 1 s.d. over {counts}.",
    alt="Three staircases of accuracy against bits, and a line at the size of the raw data.",
)
fronts = sweep.fronts()
knees = {name: ec.saturation(front) for name, front in fronts.items()}
summary = [
    (
        name,
        ec.plus_minus(knee["bits"], knee["bits_sd"], ",.0f"),
        ec.plus_minus(knee["accuracy"], knee["accuracy_sd"]),
        f"{fronts[name]['accuracy'].max():.1%}",
    )
    for name, knee in knees.items()
]
columns = ["model", "saturates at (bits)", "accuracy there", "best accuracy"]
page.table("saturation", pd.DataFrame(summary, columns=columns))

# %%
page.figure(
    "elements",
    plots.plot_elements_kept(sweep, models=["sparse code", "spin glass"]),
    caption="Accuracy with all but the largest elements set to zero, and no refitting. Dotted lines "
    f"keep every element. Bands are ± 1 s.d. over {counts}.",
    alt="Accuracy against the number of elements kept, for the sparse code and the spin glass.",
)

# %% [markdown]
# ## The paper's claims

# %%
zeroed = sweep.curve("sparse code", "zeroed").set_index("n_elements").sort_index()
few = zeroed.iloc[np.abs(zeroed.index - ec.default_elements(n_individuals)).argmin()]
whole = zeroed.iloc[-1]
loss = whole["accuracy"] - few["accuracy"]
page.record(raw_bits=f"{raw_bits:,}", n_few=f"{few.name:.0f}", n_seen=len(splits[0][0]))
# A model that predicts no better than frequencies has nothing to compress.
plain = fronts["frequency"].iloc[-1]
useful = {
    name: knee["accuracy"] - knee["accuracy_sd"] > plain["accuracy"] + plain["accuracy_sd"]
    for name, knee in knees.items()
}
if useful["sparse code"]:
    page.finding(
        f"Learned groups predict nearly their best with {knees['sparse code']['bits']:,.0f} bits of "
        f"memory. The table of fights that they learn from has {raw_bits:,} cells."
    )
page.claim(
    "few_elements",
    "The 30 largest elements of a basis are enough.",
    published="no significant loss",
    found=f"{ec.plus_minus(few['accuracy'], few['accuracy_sd'])} with {few.name:.0f}, against "
    f"{ec.plus_minus(whole['accuracy'], whole['accuracy_sd'])} with all",
    rule="The loss is at most one s.d. (the larger of the two).",
    holds=loss <= max(few["accuracy_sd"], whole["accuracy_sd"]) if useful["sparse code"] else None,
)
page.claim(
    "saturation",
    "The memory at which prediction saturates.",
    published="about 1,000 bits",
    found="; ".join(f"{name} {bits} bits" for name, bits, *_ in summary[1:]),
    rule="Particular to the macaques, and to how bits are counted.",
    holds=None,
)
most = max(knee["bits"] for knee in knees.values())
page.claim(
    "compression",
    "That is a small fraction of the fights themselves.",
    published="about 4% of 23,500 bits",
    found=f"at most {most / raw_bits:.1%} of {raw_bits:,} bits",
    rule="Every model saturates below a tenth of the raw table.",
    holds=most < raw_bits / 10,
)
sparse, glass = knees["sparse code"], knees["spin glass"]
alike = (
    0.5 <= glass["bits"] / sparse["bits"] <= 2
    and abs(glass["accuracy"] - sparse["accuracy"]) <= glass["accuracy_sd"] + sparse["accuracy_sd"]
)
page.claim(
    "similar_fronts",
    "The sparse code and the spin glass do alike on equal memory.",
    published="very similar fronts",
    found=f"the spin glass needs {glass['bits'] / sparse['bits']:.1f} times the bits, for "
    f"{summary[1][2]} against {summary[2][2]}",
    rule="They saturate within a factor of two in bits, and within their summed s.d. in accuracy. "
    "If neither beats frequencies, there is no verdict.",
    holds=alike if useful["sparse code"] or useful["spin glass"] else None,
)
