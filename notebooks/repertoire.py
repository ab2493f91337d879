# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Repertoire
#
# Forget the order of behaviours, keep how much time goes to each, and test whether two groups of
# animals differ.

# %%
import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, optogenetic, simulated, or auto: optogenetic if available
options: dict = {}  # for the data set, such as {n_flies: 6} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set

# %%
page = ec.Page(globals())
animals = page.load_trajectories()
groups = np.array(animals.groups)
if len(set(groups)) != 2 or not all(0 < light.mean() < 1 for light in animals.light):
    raise ec.TooLittleDataError(
        "This needs two groups, and every animal with the light off and on."
    )
names = sorted(set(groups), key=lambda name: (name.lower() != "control", name))
is_control = groups == names[0]
half_width = 1.2 * max(np.abs(path).max() for path in animals.positions)
axis = ec.pixel_axis(half_width)
outline = ec.watershed_map(
    np.vstack(animals.positions), smoothing=1.5, n_pixels=101, half_width=half_width
)

# %% [markdown]
# ## Each animal, with the light off and on

# %%
paths = list(zip(animals.positions, animals.light, strict=True))
dark = np.array([ec.density(path[~light], axis) for path, light in paths])
lit = np.array([ec.density(path[light], axis) for path, light in paths])
grid = plots.panels(2, 2, height=6.2)
for row, (name, members) in zip(
    grid, {names[0]: is_control, names[1]: ~is_control}.items(), strict=True
):
    for ax, (state, maps) in zip(row, {"off": dark, "on": lit}.items(), strict=True):
        plots.plot_density(
            outline, maps[members].mean(axis=0), ax, peak=2 * dark.mean(axis=0).max()
        )
        ax.set_title(f"{plots.plain(name)}, light {state}")
page.figure(
    "maps",
    grid,
    caption=f"The mean repertoire of {is_control.sum()} control and {(~is_control).sum()} "
    "experimental animals. Darker is more time, on one scale for all four.",
    alt="Four maps of density: control and experimental animals, with the light off and on.",
)

# %%
change = np.array([ec.js_divergence(*pair) for pair in zip(lit, dark, strict=True)])
page.figure(
    "divergence",
    plots.plot_by_group(
        change, groups, label="Jensen–Shannon divergence, light on against off (bits)"
    ),
    caption="How much the light changes each animal's repertoire. One dot is one animal.",
    alt="A dot for each animal's divergence, in one row for controls and one for the others.",
)
page.table("divergence", pd.DataFrame({"group": groups, "bits": change}))
overall = ec.compare_groups(change[is_control], change[~is_control], random_state=seed)
page.claim(
    "light",
    "A repertoire shows the effect of activating neurons.",
    published="shown as maps",
    found=f"the light changes it by {ec.mean_and_sd(change[~is_control], '.2f')} bits, against "
    f"{ec.mean_and_sd(change[is_control], '.2f')} in controls (p = {overall.p_values:.3f})",
    rule="The change is larger in experimental animals, with p ≤ 0.05 when animals are permuted.",
    holds=overall.significant and overall.difference > 0,
)

# %% [markdown]
# ## Where on the map?

# %%
response = lit - dark
where = ec.compare_groups(response[is_control], response[~is_control], random_state=seed)
page.figure(
    "difference",
    plots.plot_difference(outline, where),
    caption="Light on minus light off, in experimental animals minus the same in controls. Black "
    f"outlines enclose pixels with a family-wise p ≤ 0.05, from {where.n_permutations} assignments "
    "of animals to groups.",
    alt="A map shaded blue where the light adds time and red where it removes it, with outlines.",
)
on_map = outline.regions >= 0
page.record(
    n_permutations=where.n_permutations,
    n_pixels=f"{on_map.sum():,}",
    n_significant=f"{where.significant[on_map].sum():,}",
)

# %% [markdown]
# ## Any two groups: simulated females and males

# %%
left, right = plots.panels(1, 2, height=3.2)
for ax, name, effect in ((left, "planted", 1.0), (right, "none", 0.0)):
    flies = ec.datasets.simulate_trajectories(
        24, light_effect=0, group_effect=effect, random_state=seed
    )
    maps = [ec.density(path, ec.pixel_axis(110)) for path in flies.positions]
    females, males = maps[:12], maps[12:]
    sexes = ec.compare_groups(females, males, random_state=seed)
    shape = ec.watershed_map(
        np.vstack(flies.positions), smoothing=1.5, n_pixels=101, half_width=110
    )
    plots.plot_difference(shape, sexes, ax).set_title(f"difference: {name}")
    bits = ec.js_divergence(np.mean(females, axis=0), np.mean(males, axis=0))
    page.record(**{f"{name}_bits": f"{bits:.3f}", f"{name}_p": f"{sexes.p_values.min():.3f}"})
page.figure(
    "sexes",
    left,
    caption="Twelve simulated males minus twelve simulated females. On the left, males were made to "
    "favour one behaviour. On the right, the sexes follow the same rules. Note the two scales.",
    alt="Two difference maps, one with a planted difference and one with only chance differences.",
    source=flies.source,
)
