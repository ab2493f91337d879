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
# The first questions to ask of new data: do individuals choose their company at all, and which
# groups stand up to a test?

# %%

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set

# %%
page = ec.Page(globals())
fights = page.load_fights()

# %% [markdown]
# ## Any structure at all
#
# Null fights keep every fight's size and everyone's frequency. If who meets whom is no more uneven
# in the data than in them, there is nothing more to explain.

# %%
n_nulls = 40 * page.effort.n_trials - 1
test = ec.structure_test(fights, n_nulls=n_nulls, random_state=seed)
structured = test.p_value <= 0.05
page.figure(
    "test",
    [plots.plot_structure_test(test, ax, which=i) for i, ax in enumerate(plots.panels(1, 2, 2.8))],
    caption=f"How unevenly pairs meet, in the data and in {n_nulls} sets of null fights.",
    alt="Two histograms of unevenness in null fights, each with a line at the value for the data.",
)
page.finding(
    f"Individuals don't meet at random: some pairs fight together more, or less, than their "
    f"frequencies explain (p = {test.p_value:.2g})."
    if structured
    else f"No structure was found: fight sizes and individual frequencies account for who meets "
    f"whom (p = {test.p_value:.2g})."
)

# %% [markdown]
# ## Groups
#
# λ is chosen, and groups are proposed, on some of the fights. Others then test the groups.

# %%
found = ec.discover_groups(
    fights, ec.SPARSENESS_GRID[:: page.effort.grid_stride], random_state=seed
)
page.record(structured="yes" if structured else "no", sparseness=found.model.sparseness)
if structured:
    table = found.table.sort_values(["p", "meetings"], ascending=[True, False])
    page.table("groups", table.round({"by chance": 1}), "{:g}")
    confirmed = table.loc[table["confirmed"], "group"]
    page.finding(
        f"{len(confirmed)} of {len(table)} proposed groups are confirmed in fights that weren't used "
        "to find them"
        + "".join(f"; ({group})" for group in confirmed[:5]).replace(";", ", led by", 1)
        + "."
    )
