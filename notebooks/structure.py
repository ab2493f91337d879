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
# Run this first on new fights. It asks whether any pairs have a lasting preference for each other's
# company, and which. If none do, the other notebooks would only describe noise.

# %%
import numpy as np

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of the split on which λ is chosen; the test takes none
profile: str = "auto"  # smoke, quick, paper, or auto: ETHOCODE_PROFILE, or else quick

# %%
page = ec.Page(globals())
fights = page.load_fights()

# %% [markdown]
# ## A feud is not a preference
#
# The test compares each pair's meetings with those in *null fights*, which keep every fight's size,
# and how often everyone fought in each observation period or day. Day by day, it takes the meetings
# beyond the nulls' mean. A pair's score, t, is the sum of those excesses over the root of the sum
# of their squares.
#
# So it matters how an excess is spread. Here are two pairs with nine extra meetings each, one pair
# on a single day and the other on nine.

# %%
excess = {"on one day": np.array([9, 0, 0, 0, 0, 0, 0, 0, 0]), "on nine days": np.ones(9)}
for when, by_day in excess.items():
    t = by_day.sum() / np.sqrt(np.sum(by_day**2))
    print(f"Nine extra meetings {when} give t = {t:.0f}.")

# %% [markdown]
# ## Any structure at all
#
# `structure_test` sums up all the pairs in two ways. The mean of t⁴ notices many weak ties, and the
# largest t notices one strong one. If the direction of acts is known, the data must also beat nulls
# that keep who attacked, who was attacked, and the rank order.
#
# We give it no seed and no profile, so one file has one answer. That answer can be "too little to
# tell", which isn't the same as "no". A very long record gets fewer nulls, since each is slow.

# %%
n_nulls = int(np.clip(4e7 // fights.matrix.sum(), 199, 1999))
test = ec.structure_test(fights, n_nulls=n_nulls)
if test.too_little:
    print(test.too_little)
else:
    print(f"The p-value, for both summaries together, is {test.p_value:.2g}.")
    left, right = plots.panels(1, 2, height=2.8)
    plots.plot_structure_test(test, left, which=0)
    plots.plot_structure_test(test, right, which=1)
    page.figure("test", left)

# %% tags=["caption"]
page.caption(
    "test",
    f"How steadily pairs meet more than chance, in the data and in {len(test.nulls):,} sets of "
    f"null fights. Participants are traded within each {test.period}.",
)

# %% [markdown]
# ## Pairs and groups
#
# The same nulls give each pair a p-value, which allows for the number of pairs. *Together* counts
# its fights, and *expected* is the mean count in the nulls. Being in one fight needn't mean being
# on one side: a pair is *allied* in a fight if both attacked the same individual, and *opposed* if
# one attacked the other. The surest pairs come first.

# %%
pairs = test.pairs
if fights.acts is None:
    pairs = pairs.drop(columns=["allied", "opposed"])
page.table("pairs", pairs.round({"expected": 1, "p": 4}), "{:g}")

# %% [markdown]
# `pair_groups` joins confirmed pairs into the largest groups in which *every* two members are one.
# No basis is fitted, so these groups don't depend on a random start.

# %%
groups = ec.pair_groups(pairs)
print("Confirmed groups:", "; ".join(" and ".join(group) for group in groups) or "none")

# %% [markdown]
# ## A sparseness for the other notebooks
#
# The paper's λ suited its macaques. For other animals, let cross-validation choose one, within the
# in-sample fights. A report passes this value on.

# %%
if test.structured:
    [(in_sample, _)] = ec.random_splits(fights, 1, random_state=seed)
    grid = ec.SPARSENESS_GRID[:: page.effort.grid_stride]
    search = ec.tuned(ec.SparseCodeModel(random_state=seed), sparseness=grid)
    chosen = search.fit(fights.matrix[in_sample]).best_params_["sparseness"]
    print(f"These fights choose λ = {chosen}.")

# %% [markdown] tags=["book"]
# ## For the book
#
# The cells below hand the book its alt text, the numbers that it quotes, and its verdicts. They
# aren't part of the lesson.

# %% tags=["book"]
page.alt_text(
    test="Two histograms of pair scores in null fights, each with a line at the value for the data."
)
allowed = f"how often each one fought within the same {test.period}"
if fights.acts is not None:
    allowed += ", and for who attacks and who is attacked"
if test.too_little:
    page.record(structured="too little to tell")
    text = f"Too little to tell: the test for a lasting preference has no answer. {test.too_little}"
elif test.structured:
    page.record(structured="yes", sparseness=chosen)
    text = (
        "Individuals don't meet at random: again and again, some pairs are in the same fight more "
        f"often than chance (p = {test.p_value:.2g}). This allows for {allowed}."
    )
    if test.not_ruled_out:
        text += (
            " That needn't be a preference, since the data can't rule out that "
            f"{'; or that '.join(test.not_ruled_out)}."
        )
else:
    page.record(structured="no")
    text = (
        "No structure was found: no pair is in the same fight more steadily than chance "
        f"(p = {test.p_value:.2g}), after allowing for {allowed}. A weak preference could still "
        "have been missed."
    )
page.finding(text)

# %% tags=["book"]
confirmed = pairs[pairs["confirmed"]]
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
    page.finding(
        "The effect is spread over many pairs, and no single pair can be named for sure."
    )

kin = fights.kinship()
if groups and kin.any():
    first = [fights.names.index(name) for name in confirmed["first"]]
    second = [fights.names.index(name) for name in confirmed["second"]]
    page.finding(
        f"Confirmed pairs with known kinship: {kin[first, second].sum()} of {len(confirmed)}. "
        f"Of all pairs, {kin[np.triu_indices(len(kin), 1)].mean():.0%} are kin."
    )
