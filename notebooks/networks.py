# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Recurrent networks
#
# Train three recurrent networks to predict the next behaviour, let them generate behaviour of
# their own, and look inside.

# %%
import numpy as np
import pandas as pd
from scipy.stats import t

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, simulated, or auto: flies if available
options: dict = {}  # for the data set, such as {strength: 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
n_units: int = 96  # the size of each memory

# %%
page = ec.Page(globals())
flies = page.load_sequences()
n_epochs = page.effort.n_epochs
seen, unseen = flies.split_animals()
page.record(n_seen=len(set(seen.animals)), n_unseen=len(set(unseen.animals)), n_units=n_units)

# %% [markdown]
# ## Predicting held-out animals
#
# The last fifth of the animals is held out. The training settings were chosen without them.

# %%
cells = ["ReLU", "GRU", "LSTM"]
untrained = {f"Markov, order {order}": ec.MarkovModel(order) for order in (0, 1, 2)} | {
    cell: ec.RecurrentModel(cell, n_units=n_units, n_epochs=n_epochs, random_state=seed)
    for cell in cells
}
models = ec.fit_all(untrained, seen)
surprises = {name: model.surprise(unseen) for name, model in models.items()}
bits = pd.Series({name: ec.cross_entropy(each) for name, each in surprises.items()})
by_recording = pd.DataFrame(
    {name: [s.mean() for s in each if len(s)] for name, each in surprises.items()}
)
page.figure(
    "scores",
    plots.plot_cross_entropies(by_recording),
    caption=f"Lower is better. Each grey line is one of {len(by_recording)} held-out recordings, and "
    f"dots are their means. The networks have {n_units} units, and trained for {n_epochs} epochs.",
    alt="Cross-entropy for three Markov models and three networks, with a line for each animal.",
)
gain = by_recording.rsub(by_recording["Markov, order 1"], axis=0)
table = pd.DataFrame(
    {"bits per step": bits, "gain over order 1": gain.mean(), "s.e. of gain": gain.sem()}
)
page.table("scores", table.rename_axis("model").reset_index(), "{:.3f}")
edge = by_recording["Markov, order 2"] - by_recording["LSTM"]
saved = gain["LSTM"]
text = (
    f"In held-out animals, the next state has {bits['Markov, order 1']:.2f} bits of surprise given "
    "the present one."
)
if len(saved) < 3:
    text += " Too few recordings are held out to tell if a network does better."
elif saved.mean() > t.ppf(0.975, len(saved) - 1) * saved.sem():
    text += f" A network that reads the past saves {ec.plus_minus(saved.mean(), saved.sem(), '.3f')} (s.e.)."
else:
    text += " A network that reads the past isn't clearly better."
page.finding(text)
page.claim(
    "beats_markov",
    "A recurrent network predicts behaviour better than a Markov model.",
    published="no number given",
    found=f"LSTM {bits['LSTM']:.3f} bits, against {bits['Markov, order 2']:.3f} for second order",
    rule="Over held-out recordings, the LSTM's mean gain is more than two standard errors.",
    holds=edge.mean() > 2 * edge.sem() if len(edge) > 1 else None,
)

# %% [markdown]
# ## Behaviour made up by the networks

# %%
lags = ec.log_spaced_lags(seen, 18)
made = {cell: models[cell].generate(seen, random_state=seed) for cell in cells}
made["one chain for all"] = ec.shannon_shuffle(seen, pooled=True, random_state=seed)
profiles = {
    "data": ec.lag_profile(seen, lags, n_resamples=page.effort.n_resamples, random_state=seed)
}
profiles |= {name: ec.lag_profile(sequences, lags) for name, sequences in made.items()}
left, right = plots.panels(1, 2, height=3.8)
plots.plot_slowest_mode(profiles, left).get_legend().remove()
plots.plot_information(profiles, right)
page.figure(
    "generated",
    left,
    caption="The training animals (± 1 s.e.), and one run of each model for the same number of steps.",
    alt="The second eigenvalue, and information, against lag, for real and generated behaviour.",
)
index = np.abs(np.log(profiles["data"].lags / 100)).argmin()
at_lag = {
    name: profile.information[min(index, len(profile.lags) - 1)]
    for name, profile in profiles.items()
}
floor = at_lag["one chain for all"]
page.claim(
    "long_timescales",
    "A gated network can generate the long timescales of behaviour.",
    published="no number given",
    found=f"at lag {profiles['data'].lags[index]}, "
    + ", ".join(f"{name} {value:.2f}" for name, value in at_lag.items())
    + " bits",
    rule="Near lag 100, the LSTM has at least half of the data's information beyond a Markov chain's.",
    holds=at_lag["LSTM"] - floor >= (at_lag["data"] - floor) / 2,
)

# %% [markdown]
# ## Inside the LSTM

# %%
activity = {cell: models[cell].activity(unseen) for cell in ("GRU", "LSTM")}
hidden = {cell: [each["h"] for each in recordings] for cell, recordings in activity.items()}
forgetting = {
    cell: ec.forgetting_times([each["forget"] for each in activity[cell]]) for cell in activity
}
slowest_first, longest = np.argsort(-forgetting["LSTM"]), unseen.lengths.argmax()
top, *rows = plots.panels(4, height=6.4, sharex=True)
plots.plot_ethogram(unseen.arrays[longest][:400], top).label_outer()
for ax, gate in zip(rows, ("forget", "input", "output"), strict=True):
    plots.plot_gate(
        activity["LSTM"][longest][gate][:400, slowest_first], ax, name=gate
    ).label_outer()
page.figure(
    "gates",
    top,
    caption="The LSTM's gates as it reads a held-out animal. Units are sorted by their forget gate, "
    "with the longest memory at the top.",
    alt="A sequence of states, above three heat maps of gate activity by unit and time.",
)

# %%
times = {cell: (forgetting[cell], ec.correlation_times(hidden[cell])) for cell in activity}
page.figure(
    "unit_timescales",
    plots.plot_unit_timescales(times),
    caption="Each point is one unit, in the held-out animals. On the grey line the two are equal.",
    alt="A log-log scatter of each unit's measured timescale against that set by its forget gate.",
)
agreement = pd.DataFrame(np.column_stack(times["LSTM"])).corr("spearman").fillna(0).iloc[0, 1]
page.record(forgetting_range=f"{forgetting['LSTM'].min():.1f} to {forgetting['LSTM'].max():.0f}")
page.claim(
    "forgetting",
    "The forget gate sets a unit's timescale.",
    published="sets the scale of integration",
    found=f"rank correlation {agreement:.2f} over the LSTM's {n_units} units",
    rule="The rank correlation with the timescale of the unit's activity is above 0.5.",
    holds=agreement > 0.5,
)

# %%
field = ec.transition_field(hidden["LSTM"], unseen)
page.figure(
    "field",
    plots.plot_field(field),
    caption="The LSTM's transition field in the held-out animals. Units are sorted by the behaviour "
    "in which they are most active.",
    alt="A matrix of each unit's mean activity during each behaviour, in red and blue.",
)
if flies.map:
    grid = plots.panels(2, 3, height=5)
    for ax, unit in zip(grid.flat, np.argsort(-field.std(axis=1)), strict=False):
        plots.plot_on_map(flies.map, field[unit], ax).set_title(f"unit {unit + 1}")
    page.figure(
        "field_maps",
        grid,
        caption="The six rows of the field that vary most, on the map. Blue is positive activity and "
        "red negative, each on its own scale.",
        alt="Six behaviour maps, each shaded by the mean activity of one unit.",
    )
