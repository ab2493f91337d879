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
# We write out one step of each kind of network, and then train the library's versions, let them run
# on their own, and look inside. Training uses JAX, which works out the slopes for us.

# %%
import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots
from ethocode.data.source import counted
from ethocode.sequences.networks.cells import CELLS

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, finch, simulated, or auto: flies if here
options: dict = {}  # for the data set, such as {"strength": 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: ETHOCODE_PROFILE, or else quick
n_units: int = 96  # the size of each memory

# %%
page = ec.Page(globals())
sequences = page.load_sequences()
n_epochs = page.effort.n_epochs

# %% [markdown]
# ## One step
#
# Each behaviour has a learned row of numbers, its `drive`. The network adds what its memory
# contributes, `h @ W`. A gated cell needs several such mixtures, so it computes them in one long
# row, and splits that into parts. A sigmoid squeezes a part between 0 and 1, to make it a gate.


# %% tags=["method"]
def sigmoid(u):
    return 1 / (1 + np.exp(-u))


def relu_step(h, drive, W):
    return np.maximum(drive + h @ W, 0)


def gru_step(h, drive, W):
    forget_x, reset_x, proposal_x = np.split(drive, 3)
    forget_h, reset_h, proposal_h = np.split(h @ W, 3)
    forget = sigmoid(forget_x + forget_h)
    proposal = np.tanh(proposal_x + sigmoid(reset_x + reset_h) * proposal_h)
    return forget * h + (1 - forget) * proposal


def lstm_step(h, c, drive, W):
    forget, admit, output, proposal = np.split(drive + h @ W, 4)
    c = sigmoid(forget) * c + sigmoid(admit) * np.tanh(proposal)
    return sigmoid(output) * np.tanh(c), c


# %% [markdown]
# With every weight at zero, each gate is a half and nothing new is proposed, so a store of 1 should
# fall to 0.5. With random weights, we should match the library's three cells.

# %%
h, c = lstm_step(np.zeros(1), np.ones(1), np.zeros(4), np.zeros((1, 4)))
assert c == 0.5

rng = np.random.default_rng(0)
drive = rng.normal(size=4)
W = rng.normal(size=(1, 4))
ours = {
    "ReLU": relu_step(h, drive[:1], W[:, :1]),
    "GRU": gru_step(h, drive[:3], W[:, :3]),
    "LSTM": lstm_step(h, c, drive, W)[0],
}
for name, (step, n_parts) in CELLS.items():
    (library, _), _ = step((h, c), drive[:n_parts], W[:, :n_parts])
    assert np.allclose(ours[name], library, atol=1e-6)

# %% [markdown]
# ## Training and scoring
#
# Training makes a few passes through the data, which are called epochs. We hold out the
# last fifth of the animals, whole. Holding out scattered steps would let a network
# learn each animal's habits from its other steps. `surprise` gives the bits for every step, and we
# average within each recording, so that models can be compared animal by animal.

# %%
seen, unseen = sequences.split_animals()
untrained = {f"Markov, order {order}": ec.MarkovModel(order) for order in (0, 1, 2)}
for cell in CELLS:
    untrained[cell] = ec.RecurrentModel(
        cell, n_units=n_units, n_epochs=n_epochs, random_state=seed
    )
models = ec.fit_all(untrained, seen)

surprises = {name: model.surprise(unseen) for name, model in models.items()}


def mean_bits(surprises):
    means = {
        name: [steps.mean() for steps in each if len(steps)]
        for name, each in surprises.items()
    }
    return pd.DataFrame(means)


by_recording = mean_bits(surprises)
ax = plots.plot_cross_entropies(by_recording)
page.figure("scores", ax)

# %% tags=["caption"]
page.caption(
    "scores",
    f"Lower is better. Each grey line is one of {len(by_recording)} held-out recordings, and "
    f"dots are their means. The networks have {n_units} units, and trained for "
    f"{counted(n_epochs, 'epoch')}.",
)

# %% [markdown]
# ## Running free
#
# `generate` makes recordings as long as those that it is given. The length matters, because the
# noise in our measures depends on it.

# %%
made = {cell: models[cell].generate(seen, random_state=seed) for cell in CELLS}
made["one chain for all"] = ec.shannon_shuffle(seen, pooled=True, random_state=seed)

lags = ec.log_spaced_lags(seen, 18)
data = ec.lag_profile(
    seen, lags, n_modes=1, n_resamples=page.effort.n_resamples, random_state=seed
)
profiles = {"data": data} | {
    name: ec.lag_profile(each, lags, n_modes=1) for name, each in made.items()
}
left, right = plots.panels(1, 2, height=3.8)
plots.plot_slowest_mode(profiles, left).get_legend().remove()
plots.plot_information(profiles, right)
for ax in (left, right):
    plots.seconds_axis(ax, sequences.step_seconds)
page.figure("generated", left)

# %% tags=["caption"]
page.caption(
    "generated",
    f"The training {sequences.unit}s (± 1 s.e.), and one run of each model for the same number of steps.",
)

# %% [markdown]
# ## Gates
#
# `activity` reads recordings without learning from them. For each, it returns the memory and every
# gate, with a row per step and a column per unit. Units have no natural order, so we sort them.

# %%
activity = {cell: models[cell].activity(unseen) for cell in ("GRU", "LSTM")}
forgetting = {
    cell: ec.forgetting_times([each["forget"] for each in recordings])
    for cell, recordings in activity.items()
}
slowest_first = np.argsort(-forgetting["LSTM"])
longest = unseen.lengths.argmax()

top, *rows = plots.panels(4, height=6.4, sharex=True)
plots.plot_ethogram(unseen.arrays[longest][:400], top).label_outer()
for ax, gate in zip(rows, ("forget", "input", "output"), strict=True):
    openness = activity["LSTM"][longest][gate][:400, slowest_first]
    plots.plot_gate(openness, ax, name=gate).set(ylabel="units", yticks=[])
    ax.label_outer()
page.figure("gates", top)

# %% tags=["caption"]
page.caption(
    "gates",
    "The LSTM's gates as it reads a held-out recording. Units are sorted by their forget gate, "
    "with the longest memory at the top.",
)

# %% [markdown]
# `correlation_times` measures a unit's timescale without looking at its gates. It is the first lag
# at which the unit's correlation with its own past is below 1/e.

# %%
hidden = {
    cell: [each["h"] for each in recordings] for cell, recordings in activity.items()
}
times = {
    cell: (forgetting[cell], ec.correlation_times(hidden[cell])) for cell in activity
}
ax = plots.plot_unit_timescales(times)
page.figure("unit_timescales", ax)

# %% tags=["caption"]
page.caption(
    "unit_timescales",
    "Each dot is one unit, in the held-out recordings. On the grey line the two are equal.",
)

# %% [markdown]
# ## The transition field
#
# Pick out the steps spent in one behaviour, and average each unit over them.


# %% tags=["method"]
def transition_field(h, states, n_states):
    """F[i, j]: the mean of unit i during behaviour j. `h` has a row per step."""
    F = np.zeros((h.shape[1], n_states))
    for j in range(n_states):
        during = states == j
        F[:, j] = h[during].mean(axis=0)
    return F


# %% [markdown]
# One unit that reads 1, 5 and 3, while the animal is in states 0, 1 and 0, has a field of 2 and 5.

# %%
h = np.array([[1.0], [5.0], [3.0]])
toy = ec.Sequences([np.array([0, 1, 0])], states=(0, 1))
assert transition_field(h, toy.arrays[0], 2).tolist() == [[2, 5]]
assert ec.transition_field([h], toy).tolist() == [[2, 5]]

field = ec.transition_field(hidden["LSTM"], unseen)
field = field[np.argsort(field.argmax(axis=1), kind="stable")]
ax = plots.plot_field(field)
page.figure("field", ax)

# %% tags=["caption"]
page.caption(
    "field",
    "The LSTM's transition field in the held-out recordings. Units are numbered in order of the behaviour in "
    "which they are most active.",
)

# %% [markdown]
# A row of the field has one value for each state, so it can be painted on the map.

# %%
if sequences.map:
    grid = plots.panels(2, 3, height=5)
    for ax, unit in zip(grid.flat, np.argsort(-field.std(axis=1)), strict=False):
        plots.plot_on_map(sequences.map, field[unit], ax).set_title(f"unit {unit + 1}")
    page.figure("field_maps", grid)

# %% tags=["caption"]
page.caption(
    "field_maps",
    "The six rows of the field that vary most, with the same numbers, on the map. Blue is positive "
    "activity and red "
    "negative, each on its own scale.",
)

# %% [markdown] tags=["book"]
# ## For the book
#
# The cells below hand the book its alt text, the numbers that it quotes, and its verdicts. They
# aren't part of the lesson.

# %% tags=["book"]
from ethocode.uncertainty import above, mean_interval

page.alt_text(
    scores="Cross-entropy for three Markov models and three networks, with a line for each recording.",
    generated="The second eigenvalue, and information, against lag, for real and generated behaviour.",
    gates="A sequence of states, above three heat maps of gate activity by unit and time.",
    unit_timescales="A log-log scatter of each unit's measured timescale against that set by its "
    "forget gate.",
    field="A matrix of each unit's mean activity during each behaviour, in red and blue.",
    field_maps="Six behaviour maps, each shaded by the mean activity of one unit.",
)
mean_gate = activity["LSTM"][longest]["forget"][:400].mean(axis=1)
page.record(
    usual_gate=ec.Number(mean_gate.mean()),
    lowest_gate=ec.Number(mean_gate.min()),
    n_seen=len(set(seen.animals)),
    n_unseen=len(set(unseen.animals)),
    n_units=n_units,
    forgetting_range=f"{forgetting['LSTM'].min():.1f} to {forgetting['LSTM'].max():.0f}",
)
bits = by_recording.mean()  # each recording counts once, as in the figure and the gains
gain = by_recording.rsub(by_recording["Markov, order 1"], axis=0)
table = {
    "bits per step": bits,
    "gain over order 1": gain.mean(),
    "s.e. of gain": gain.sem(),
}
page.table("scores", pd.DataFrame(table).rename_axis("model").reset_index(), "{:.3f}")

saved = gain["LSTM"]
text = (
    f"In held-out {sequences.unit}s, the next state has {bits['Markov, order 1']:.2f} bits of surprise given "
    "the present one."
)
if len(saved) < 3:
    text += " Too few recordings are held out to tell if a network does better."
elif above(mean_interval(saved)):
    saving = ec.plus_minus(saved.mean(), saved.sem(), ".3f")
    text += f" A network that reads the past saves {saving} (s.e.)."
else:
    text += " A network that reads the past isn't clearly better."
page.finding(text)

# %% tags=["book", "claims"]
from sklearn.base import clone

from ethocode.uncertainty import UNKNOWN, judged, t_interval


def edge(bits):
    best = bits[["Markov, order 1", "Markov, order 2"]].mean().idxmin()
    return mean_interval(bits[best] - bits["LSTM"])


def agreement(forgetting, lasting):
    rank = pd.Series(forgetting).corr(pd.Series(lasting), method="spearman")
    z = t_interval(np.arctanh(0.999 * rank), 1.06 / np.sqrt(max(n_units - 3, 1)), n_units)
    return ec.Estimate(rank, np.tanh(z.low), np.tanh(z.high))


# The same network, trained and tested on one Markov chain.
dull_seen, dull_unseen = ec.shannon_shuffle(
    sequences, pooled=True, random_state=seed
).split_animals()
rivals = ("Markov, order 1", "Markov, order 2", "LSTM")
dull = ec.fit_all({name: clone(untrained[name]) for name in rivals}, dull_seen)
real = edge(by_recording)
null = edge(
    mean_bits({name: model.surprise(dull_unseen) for name, model in dull.items()})
)
page.claim(
    "beats_markov",
    "A recurrent network predicts behaviour better than a Markov model.",
    published="no number given",
    found=f"the LSTM saves {ec.interval(real, '.3f')} bits a step over the better of orders 1 and 2",
    control=f"{ec.interval(null, '.3f')} bits, when trained and tested on one Markov chain",
    rule="Its interval, over held-out recordings, is above zero.",
    **judged(above, real, null),
    unit="bits per step",
)
inside = dull["LSTM"].activity(dull_unseen)
real = agreement(*times["LSTM"])
null = agreement(
    ec.forgetting_times([each["forget"] for each in inside]),
    ec.correlation_times([each["h"] for each in inside]),
)
page.claim(
    "forgetting",
    "The forget gate sets a unit's timescale.",
    published="sets the scale of integration",
    found=f"a rank correlation of {ec.interval(real, '.2f')} between the two",
    control=f"{ec.interval(null, '.2f')} in an LSTM trained on one Markov chain",
    rule="Its interval, over units, is above zero.",
    holds=above(real),
    about="the method",
    value=real,
    control_value=null,
)

# %% tags=["book", "claims"]
from ethocode.uncertainty import all_of


def share_by_lag(generated):
    """At each lag where the data beats one chain, the share of that lead which `generated` has."""
    own = ec.lag_profile(
        generated, lags, n_modes=0, n_resamples=page.effort.n_resamples, random_state=seed
    )
    columns = {
        "data": pd.Series(data.information, data.lags),
        "data's error": pd.Series(data.information_sd, data.lags, dtype=float),
        "own": pd.Series(own.information, own.lags),
        "own error": pd.Series(own.information_sd, own.lags, dtype=float),
        "chain": pd.Series(chain.information, chain.lags),
    }
    shares = {}
    for lag, row in pd.DataFrame(columns).dropna().iterrows():
        lead = row["data"] - row["chain"]
        if lead > 3 * row["data's error"]:
            share = (row["own"] - row["chain"]) / lead
            error = np.hypot(row["own error"], share * row["data's error"]) / lead
            shares[lag] = t_interval(share, error, len(set(seen.animals)))
    return shares


def at_worst(shares):
    if not shares:
        return ec.interval(UNKNOWN)
    lag = min(shares, key=lambda each: shares[each].value)
    return f"{ec.interval(shares[lag], '.0%')} at its worst, at a lag of {seen.in_words(lag)}"


chain = profiles["one chain for all"]
real = share_by_lag(made["LSTM"])
null = share_by_lag(ec.shannon_shuffle(seen, random_state=seed))
near = min(real, key=lambda each: abs(np.log(each / 100)), default=100)
page.record(
    near_lag=seen.in_words(near), near_share=ec.Number(real.get(near, UNKNOWN), ".0%")
)
page.claim(
    "long_timescales",
    "A gated network can generate the long timescales of behaviour.",
    published="no number given",
    found=f"of the data's information beyond a Markov chain's, the LSTM has {at_worst(real)}",
    control=f"one memoryless chain for each {sequences.unit} has {at_worst(null)}",
    rule=f"The interval, over {sequences.unit}s, is above a half at every lag where the "
    "data clearly has some.",
    holds=all_of(above(each, 0.5) for each in real.values()),
    control_holds=all_of(above(each, 0.5) for each in null.values()),
    value=min(real.values(), key=lambda each: each.value, default=UNKNOWN),
    control_value=min(null.values(), key=lambda each: each.value, default=UNKNOWN),
    unit="share",
)
