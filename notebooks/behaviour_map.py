# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # From movement to a map
#
# Turn posture signals into a map of behaviours, first where the answer is known. Then ask how
# much of their time animals spend paused on such a map.

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, optogenetic, simulated, or auto: optogenetic if available
options: dict = {}  # for the data set, such as {n_flies: 6} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
smoothing: float = 2.0  # of the density, in pixels of a 151 by 151 map

# %%
page = ec.Page(globals())
animals = page.load_trajectories()

# %% [markdown]
# ## Simulated posture, with planted behaviours

# %%
posture = ec.datasets.simulate_posture(random_state=seed)
frequencies = np.geomspace(1, 20, 20)
amplitudes = ec.wavelet_amplitudes(posture.signals, posture.fps, frequencies)
top, bottom = plots.panels(2, height=4.8, sharex=True)
plots.plot_posture(posture, top).label_outer()
plots.plot_amplitudes(amplitudes, bottom, fps=posture.fps)
page.figure(
    "signals",
    top,
    caption="Above, the angles of four joints and the planted behaviour (grey is fidgeting). Below, "
    "their wavelet amplitudes. Within each joint's band, frequency runs from 1 Hz up to 20 Hz.",
    alt="Four wiggling traces, and beneath them four bands of amplitude against frequency and time.",
    source=posture.source,
)

# %%
points = ec.embed(amplitudes, random_state=seed)
small_map = ec.watershed_map(points, smoothing=6)
states = ec.states_at(small_map, points)
left, middle, right = plots.panels(1, 3, height=2.9)
plots.plot_embedding(points, posture.behaviours, left).set_title("A  Frames")
plots.plot_density(small_map, small_map.density, middle).set_title("B  Density and peaks")
middle.plot(*small_map.peaks.T, "+", color="red")
plots.plot_partition(small_map, np.arange(len(small_map.peaks)), right).set_title("C  States")
page.figure(
    "pipeline",
    left,
    caption=f"{len(points):,} frames embedded in a plane. A is coloured by the planted behaviour, "
    "which the method never sees. The colours in C only tell the states apart.",
    alt="Clusters of coloured points, their smoothed density with peaks marked, and its basins.",
    source=posture.source,
)
in_bout = posture.behaviours >= 0
page.record(
    n_planted=posture.behaviours.max() + 1,
    n_found=len(small_map.peaks),
    agreement=f"{adjusted_rand_score(posture.behaviours[in_bout], states[in_bout]):.2f}",
)

# %% [markdown]
# ## Paths over a map

# %%
everywhere = np.vstack(animals.positions)
behaviour_map = ec.watershed_map(everywhere, smoothing=smoothing)
pauses = ec.find_pauses(animals.positions, animals.fps)
page.figure(
    "speeds",
    plots.plot_speeds(pauses),
    caption=f"Speed over the map in {len(pauses.log_speeds):,} frames of {len(animals.positions)} "
    "animals, and a mixture of two Gaussians. Frames with no movement at all can't be drawn on this "
    "scale, and count as pauses.",
    alt="A histogram of log speed, with a slow and a fast bell curve fitted to it.",
)

# %%
paused = np.concatenate(pauses.paused)
frames = np.vstack([path[:-1] for path in animals.positions])
resting, moving = (ec.density(frames[f], behaviour_map.axis, smoothing) for f in (paused, ~paused))
left, middle, right = plots.panels(1, 3, height=2.9)
plots.plot_density(behaviour_map, behaviour_map.density, left).set_title("A  All frames")
left.plot(*behaviour_map.peaks.T, "+", color="red", markersize=3)
plots.plot_density(behaviour_map, resting, middle, peak=resting.max()).set_title("B  Pauses")
plots.plot_density(behaviour_map, moving, right, peak=resting.max()).set_title("C  Dashes")
page.figure(
    "pauses",
    left,
    caption="The map, with its peaks and watershed states (A), and where the animals are when paused "
    "(B) and when not (C). Darker is denser. B and C share a scale.",
    alt="Three maps of density: all frames with peaks marked, paused frames, and moving frames.",
)

# %%
page.record(n_animals=len(animals.positions), n_states=len(behaviour_map.peaks))
page.table("pauses", pd.DataFrame({"group": animals.groups, "share paused": pauses.shares}))
page.claim(
    "half",
    "About half of the time is spent in stereotyped movements.",
    published="about 50%",
    found=f"{ec.mean_and_sd(pauses.shares, '.0%')} of each animal's time is paused",
    rule="The mean over animals is between 40% and 60%.",
    holds=0.4 <= pauses.shares.mean() <= 0.6,
)
height = behaviour_map.density / np.sum(behaviour_map.density**2)
ratios = [
    np.sum(height * ec.density(path[:-1][still], behaviour_map.axis, 0))
    / np.sum(height * ec.density(path[:-1][~still], behaviour_map.axis, 0))
    for path, still in zip(animals.positions, pauses.paused, strict=True)
]
page.claim(
    "peaks",
    "Pauses happen at the peaks of the map.",
    published="peaks are stereotyped behaviours",
    found=f"the map is {ec.mean_and_sd(ratios, '.1f')} times as dense under pauses as under dashes",
    rule="The ratio is above 1 in every animal.",
    holds=min(ratios) > 1,
)
