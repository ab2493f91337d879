# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Does the method find what we planted?
#
# Run the sparse code where the answer is known: on a simulated society with planted matrilines,
# and on null fights with nothing in them.

# %%
import numpy as np

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "simulated"  # or hyenas, or a file
options: dict = {}  # for the data set, such as {n_fights: 400}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
sparseness: float = 0.316  # λ, the price of a large coefficient
strengths: list[float] = [0.0, 0.25, 0.5, 1.0, 2.0]  # of the planted structure

# %%
page = ec.Page(globals())
fights = page.load_fights()
n_trials = page.effort.n_trials
n_fights, n_individuals = fights.shape

# %% [markdown]
# ## One society
#
# A basis proposes groups, and the table of pairs tests them.

# %%
found = ec.discover_groups(fights, sparseness, random_state=seed)
planted = [*fights.truth.matrilines, fights.truth.policers] if fights.truth else []
page.figure(
    "basis",
    plots.plot_basis(found.model, blocks=planted),
    caption=f"A basis learned from the in-sample fights (λ = {sparseness}, one start). "
    + "Lines divide the planted matrilines, alpha female first; then come the three policers, "
    "and then the other males. The model was told none of this." * bool(planted),
    alt="Basis vectors by individuals. Individuals who are planted together are side by side.",
)
page.table("groups", found.table.round({"by chance": 1}), "{:g}")
agreement = ec.kin_agreement(found.confirmed, fights)
page.record(
    n_proposed=len(found.proposed),
    n_confirmed=len(found.confirmed),
    **{name: "none" if np.isnan(share) else f"{share:.0%}" for name, share in agreement.items()},
)

# %% [markdown]
# ## Weaker and stronger societies

# %%
societies = {
    strength: [
        ec.datasets.simulate_society(
            n_individuals, n_fights, strength=strength, random_state=1000 * seed + trial
        )
        for trial in range(n_trials)
    ]
    for strength in strengths
}
trials = ec.recovery_trials(societies, sparseness, random_state=seed)
left, right = plots.panels(1, 2)
plots.plot_group_counts(trials, left).set_title("A  Groups")
plots.plot_kin_recovery(trials, right).set_title("B  Relatives in confirmed groups")
page.figure(
    "strength",
    left,
    caption=f"Recovery against the strength of what was planted. Bands are ± 1 s.d. over {n_trials} "
    "simulated societies per strength. Where no group is confirmed, there are no pairs to check.",
    alt="Left, proposed and confirmed groups against strength. Right, precision and recall for kin.",
    source=ec.Source("simulated societies", simulated=True),
)
page.table("trials", trials.rename(columns={"condition": "strength"}))

# %% [markdown]
# ## Null fights
#
# The first society again, with every fight's size and everyone's daily count kept, and the rest
# shuffled away.

# %%
nulls = [ec.null_fights(fights, 1000 * seed + trial) for trial in range(4 * n_trials)]
assert (nulls[0].sizes == fights.sizes).all() and (nulls[0].counts == fights.counts).all()
null_trials = ec.recovery_trials({"null": nulls}, sparseness, random_state=seed)

models = {
    "frequency": ec.FrequencyModel(),
    "spin glass": ec.SpinGlassModel(),
    "sparse code": ec.SparseCodeModel(sparseness),
}
splits = ec.random_splits(fights, page.effort.n_splits, random_state=seed)
left, right = plots.panels(1, 2, height=2.4, sharex=True, sharey=True)
plots.plot_scores(ec.evaluate(models, fights, splits, random_state=seed), left)
plots.plot_scores(ec.evaluate(models, nulls[0], splits, random_state=seed), right)
left.set_title("A  The society")
right.set_title("B  Its null fights")
page.figure(
    "null",
    left,
    caption=f"Accuracy before and after shuffling (λ = {sparseness}). Bars are means, and dots are "
    f"the {len(splits)} splits.",
    alt="Two bar charts of accuracy for three models, on the society and on its null fights.",
)
page.record(
    n_nulls=len(nulls),
    null_proposed=f"{null_trials['proposed'].mean():.0f}",
    false_alarms=(null_trials["confirmed"] > 0).sum(),
)
