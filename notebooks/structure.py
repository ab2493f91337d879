# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is there anything to find?
#
# The first questions to ask of new data: do any pairs have a lasting preference for each other's
# company, and which?

# %%
import numpy as np

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of the split on which λ is chosen; the test takes none
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set

# %%
page = ec.Page(globals())
fights = page.load_fights()

# %% [markdown]
# ## Any structure at all
#
# Null fights keep every fight's size, and how often everyone fought in each observation period or
# day. A pair's score, t, adds up its meetings beyond the nulls' day by day, in such a way that no
# single day can make it large. If the direction of acts is known, the data must also beat nulls that
# keep who attacked, who was attacked, and the rank order.
#
# The nulls are the same whatever the seed and the profile, so one file has one answer.

# %%
test = ec.structure_test(fights)
if test.too_little:
    page.record(structured="too little to tell")
    page.finding(
        f"Too little to tell: the test for a lasting preference has no answer. {test.too_little}"
    )
else:
    page.figure(
        "test",
        [
            plots.plot_structure_test(test, ax, which=i)
            for i, ax in enumerate(plots.panels(1, 2, 2.8))
        ],
        caption=f"How steadily pairs meet more than chance, in the data and in {len(test.nulls):,} "
        f"sets of null fights. Participants are traded within each {test.period}.",
        alt="Two histograms of pair scores in null fights, each with a line at the value for the data.",
    )
    page.record(structured="yes" if test.structured else "no")

# %%
allowed = f"how often each one fought within the same {test.period}"
if fights.acts is not None:
    allowed += ", and for who attacks and who is attacked"
if test.structured:
    text = (
        "Individuals don't meet at random: again and again, some pairs are in the same fight more "
        f"often than chance (p = {test.p_value:.2g}). This allows for {allowed}."
    )
    if test.not_ruled_out:
        text += (
            " That needn't be a preference, since the data can't rule out that "
            f"{'; or that '.join(test.not_ruled_out)}."
        )
    page.finding(text)
elif not test.too_little:
    page.finding(
        "No structure was found: no pair is in the same fight more steadily than chance "
        f"(p = {test.p_value:.2g}), after allowing for {allowed}. A weak preference could still "
        "have been missed."
    )

# %% [markdown]
# ## Pairs and groups
#
# Each pair's p-value allows for the number of pairs. In a group, every two members are a confirmed
# pair. Being in one fight needn't mean being on one side: a pair is *allied* in a fight if both
# attacked the same individual, and *opposed* if one attacked the other.

# %%
pairs = test.pairs if fights.acts is not None else test.pairs.drop(columns=["allied", "opposed"])
page.table("pairs", pairs.round({"expected": 1, "p": 4}), "{:g}")
confirmed = pairs[pairs["confirmed"]]
groups = ec.pair_groups(pairs)
if groups:
    listing = ", ".join(f"({', '.join(group)})" for group in groups[:5])
    if len(groups) > 5:
        listing += f" and {len(groups) - 5} more, whose pairs are in the table"
    text = f"Allowing for the {len(pairs):,} pairs tested, these are found together: {listing}."
    if fights.acts is None:
        text += " The data doesn't say whether as allies or as opponents."
    else:
        text += (
            f" Summed over these pairs, they were allies in {confirmed['allied'].sum():,} fights "
            f"and opponents in {confirmed['opposed'].sum():,}."
        )
    page.finding(text)
elif test.structured:
    page.finding("The effect is spread over many pairs, and no single pair can be named for sure.")

# %%
kin = fights.kinship()
if groups and kin.any():
    first, second = ([fights.names.index(n) for n in confirmed[end]] for end in ("first", "second"))
    page.finding(
        f"Confirmed pairs with known kinship: {kin[first, second].sum()} of {len(confirmed)}. "
        f"Of all pairs, {kin[np.triu_indices(len(kin), 1)].mean():.0%} are kin."
    )

# %% [markdown]
# ## A sparseness for the later analyses
#
# λ is chosen by cross-validation, within the in-sample fights.

# %%
if test.structured:
    [(in_sample, _)] = ec.random_splits(fights, 1, random_state=seed)
    grid = ec.SPARSENESS_GRID[:: page.effort.grid_stride]
    search = ec.tuned(ec.SparseCodeModel(random_state=seed), sparseness=grid)
    page.record(sparseness=search.fit(fights.matrix[in_sample]).best_params_["sparseness"])
