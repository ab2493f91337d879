# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Is a fly a Markov chain?
#
# Compare what an animal does τ steps from now with what a memoryless chain would predict.

# %%
import numpy as np

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, simulated, or auto: flies if available
options: dict = {}  # for the data set, such as {strength: 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
shown_lag: int = 100  # the lag at which whole matrices are compared
demonstrations: bool = True  # also draw the frames for the slider in the chapter

# %%
page = ec.Page(globals())
flies = page.load_sequences()
lags = ec.log_spaced_lags(flies, 18)
shown_lag = min(shown_lag, int(lags[-1]))
page.record(
    n_animals=len(set(flies.animals)),
    n_states=flies.n_states,
    n_steps=f"{flies.lengths.sum():,}",
    shown_lag=shown_lag,
)

# %%
if flies.map is None:
    right = plots.panels(height=3)
else:
    left, right = plots.panels(1, 2, height=3, width_ratios=[1, 1.3])
    plots.plot_map(flies.map, left).set_title("The behaviour map")
stretch = flies.arrays[flies.lengths.argmax()][:3000]
plots.plot_ethogram(stretch, right).set_title("One animal")
page.figure(
    "behaviour",
    right,
    caption=f"Behaviour as {flies.n_states} states, and {len(stretch):,} steps of the longest "
    "recording. On a map, each cell is one state.",
    alt="The states of behaviour, and one animal's state plotted against time.",
)

# %% [markdown]
# ## T(τ) beside T(1) to the power τ
#
# A transition matrix is a table of counts, with each row divided by its sum.

# %%
counts = np.zeros((flies.n_states, flies.n_states), dtype=int)
for recording in flies.arrays:
    np.add.at(counts, (recording[:-shown_lag], recording[shown_lag:]), 1)
assert (counts == ec.transition_counts(flies, [shown_lag])[0]).all()

one_step = ec.transition_matrix(flies, 1)


# %%
def side_by_side(lag):
    measured, axes = ec.transition_matrix(flies, lag), plots.panels(1, 3, height=2.8)
    matrices = [
        ("T(1), measured", one_step, one_step.matrix),
        (f"T({lag}), measured", measured, measured.matrix),
        (f"T(1)$^{{{lag}}}$, if Markov", one_step, one_step.power(lag)),
    ]
    for ax, (title, chain, matrix) in zip(axes, matrices, strict=True):
        chance = flies.occupancy[chain.states]
        plots.plot_transition_matrix(matrix, ax, baseline=chance, colorbar=ax is axes[-1])
        ax.set_title(title)
    return axes


if demonstrations:
    alt = "The measured transition matrix beside the one that a Markov chain predicts."
    page.explorable(
        "lag", side_by_side, ec.log_spaced_lags(flies, 11).tolist(), label="the lag τ", alt=alt
    )
page.figure(
    "matrices",
    side_by_side(shown_lag),
    caption="Transition probabilities, each divided by the overall frequency of the later state. "
    "Blue is likelier than chance and red less likely. White means that the present state says "
    "nothing. All animals are pooled.",
    alt="Three matrices: one step, many steps as measured, and many steps as a chain predicts.",
)

# %% [markdown]
# ## Eigenvalues against the lag

# %%
n_resamples = page.effort.n_resamples
data = ec.lag_profile(flies, lags, n_resamples=n_resamples, random_state=seed)
page.figure(
    "eigenvalues",
    plots.plot_eigenvalues(data),
    caption="The leading eigenvalues of T(τ), after the first. Dashed lines are what a Markov chain "
    f"with the same T(1) would give. Bands are ± 1 s.e., from {n_resamples} resamples of the "
    f"animals. {' '.join(data.notes)}",
    alt="Four eigenvalue moduli against lag, each with the dashed curve of a Markov chain.",
)
page.table("eigenvalues", data.to_frame(), "{:.4f}")

# %% [markdown]
# ## Shannon's shuffle

# %%
surrogates = {
    "one chain each": ec.shannon_shuffle(flies, random_state=seed),
    "one chain for all": ec.shannon_shuffle(flies, pooled=True, random_state=seed),
    "noise floor": ec.scramble(flies, random_state=seed),
}
profiles = {"data": data} | {name: ec.lag_profile(s, lags) for name, s in surrogates.items()}
page.figure(
    "shuffles",
    plots.plot_slowest_mode(profiles),
    caption="The slowest mode of the data (± 1 s.e. over animals), and of one draw of each "
    "surrogate. The noise floor is the same steps in random order.",
    alt="The second eigenvalue against lag, for the data, two Markov surrogates and a noise floor.",
)

# %%
now = ec.lag_profile(flies, [shown_lag], n_resamples=n_resamples, random_state=seed)
slowest = {name: ec.lag_profile(s, [shown_lag]).moduli[0, 0] for name, s in surrogates.items()}
value, error = now.moduli[0, 0], 0 if now.moduli_sd is None else now.moduli_sd[0, 0]
page.record(
    slowest_at_one=f"{data.moduli[0, 0]:.3f}",
    markov_timescale=f"{data.timescales[0, 0]:.0f}",
    markov_predicts=f"{data.moduli[0, 0] ** shown_lag:.3f}",
    measured=f"{value:.2f}",
    one_each=f"{slowest['one chain each']:.2f}",
    last_lag=f"{data.lags[-1]:,}",
    data_at_last=f"{data.moduli[-1, 0]:.2f}",
    one_each_at_last=f"{profiles['one chain each'].moduli[-1, 0]:.2f}",
)
page.claim(
    "not_markov",
    "Behaviour remembers for longer than a Markov chain allows.",
    published="slower decay than T(1)^τ",
    found=f"at lag {shown_lag}, |λ₂| = {ec.plus_minus(value, error, '.2f')} against "
    f"{slowest['one chain for all']:.2f} for the pooled shuffle",
    rule="At that lag, |λ₂| is more than three standard errors above the pooled shuffle's.",
    holds=value - 3 * error > slowest["one chain for all"] if error else None,
)
