# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Slow modes and memory
#
# Take the transition matrix apart into modes, measure how fast each fades, and test whether
# single animals have memory.

# %%
import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, flies, simulated, or auto: flies if available
options: dict = {}  # for the data set, such as {strength: 0.5} if simulated
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
demonstrations: bool = True  # also run the examples that use simulated data

# %%
page = ec.Page(globals())
flies = page.load_sequences()
effort = page.effort
[counts] = ec.transition_counts(flies, 1)
chain = ec.transition_matrix(flies)

# %% [markdown]
# ## One step

# %%
if flies.map:
    page.figure(
        "flux",
        plots.plot_flux(flies.map, counts),
        caption="The 300 commonest transitions. Thicker curves are commoner, and each bends to the "
        "right as it travels. The area of a dot is the number of visits to its state.",
        alt="The behaviour map, with curves of different widths joining the peaks of its states.",
    )
else:
    page.skip("Transitions and slow modes can't be drawn on a map, because the data has none.")

# %%
modes = ec.spectrum(chain)
left, right = plots.panels(1, 2, height=3.4)
plots.plot_spectrum(modes, left).set_title("A  Eigenvalues of T(1)")
plots.plot_expansion(modes, right).set_title("B  T(1)$^τ$ from its first modes")
page.figure(
    "spectrum",
    left,
    caption=f"A: all {len(chain.states)} eigenvalues, and the unit circle. B: how well a few modes "
    "rebuild the chain's prediction τ steps ahead.",
    alt="Left, eigenvalues inside a circle. Right, error against the number of modes, at four lags.",
)
error = max(np.abs(modes.expansion(lag) - chain.power(lag)).max() for lag in (1, 10, 100))
mismatch = np.abs(chain.stationary - flies.occupancy[chain.states]).max()
moduli = np.abs(modes.eigenvalues)
page.record(
    n_left_out=len(chain.left_out),
    period=chain.period,
    mismatch=f"{mismatch:.0e}",
    expansion_error=f"{error:.0e}",
    n_complex=np.sum(np.abs(modes.eigenvalues.imag) > 1e-9),
)
occupancy = flies.occupancy[chain.states]
labels = [flies.states[state] for state in chain.states]
page.table(
    "stationary",
    pd.DataFrame({"state": labels, "stationary": chain.stationary, "observed": occupancy}),
)
page.claim(
    "perron",
    "T(1) has one eigenvalue of 1, and its other modes decay.",
    published="Perron–Frobenius",
    found=f"|λ₂| = {moduli[1:].max(initial=0):.3f}; period {chain.period}; "
    f"{len(chain.left_out)} states left out",
    rule="The chain is aperiodic, and every other modulus is below 1.",
    holds=chain.period == 1 and moduli[1:].max(initial=0) < 1,
)

# %%
if flies.map:
    grid = plots.panels(2, 2, height=6.2).ravel()
    values = np.full((4, flies.n_states), np.nan)
    values[:, chain.states] = [100 * chain.stationary, *modes.right[:, 1:4].real.T]
    for k, ax in enumerate(grid):
        plots.plot_on_map(flies.map, values[k], ax, label="weight" if k else "% of steps")
        ax.set_title(f"mode {k + 1}, |λ| = {moduli[k]:.2f}" if k else "stationary distribution")
    page.figure(
        "modes",
        grid,
        caption="The stationary distribution, and the right eigenvectors of the three slowest modes "
        "(their real parts, scaled so that the largest weight is 1).",
        alt="Four maps: the long-run share of each state, and three modes in red and blue.",
    )

# %% [markdown]
# ## Many steps

# %%
lags = ec.log_spaced_lags(flies, 18)
data = ec.lag_profile(flies, lags, n_resamples=effort.n_resamples, random_state=seed)
profiles = {
    "data": data,
    "one chain each": ec.lag_profile(ec.shannon_shuffle(flies, random_state=seed), lags),
    "one chain for all": ec.lag_profile(
        ec.shannon_shuffle(flies, pooled=True, random_state=seed), lags
    ),
    "noise floor": ec.lag_profile(ec.scramble(flies, random_state=seed), lags),
}
left, right = plots.panels(1, 2, height=3.9)
plots.plot_timescales(data, left, floor=profiles["noise floor"]).set_title("A  Timescales")
plots.plot_information(profiles, right).set_title("B  Information")
page.figure(
    "lags",
    left,
    caption=f"Bands are ± 1 s.e., from {effort.n_resamples} resamples of the animals. Each surrogate "
    f"is one draw. {' '.join(data.notes)}",
    alt="Left, three timescales against lag. Right, information against lag for data and surrogates.",
)

# %% [markdown]
# ## The memory test

# %%
# Little data is quick to shuffle, and is where a rough p-value could tip the answer.
n_surrogates = max(20 * effort.n_trials, min(2000, 2_000_000 // int(flies.lengths.sum()))) - 1
test = ec.memory_test(flies, lags, n_surrogates=n_surrogates, random_state=seed)
page.figure(
    "test",
    plots.plot_memory_test(test),
    caption=f"Information in the data, less the mean of {n_surrogates} surrogates shuffled within "
    "each recording. The grey band is their whole range. Filled points have a family-wise p ≤ 0.05.",
    alt="Excess information against lag, over a narrow band of surrogates around zero.",
)
page.table(
    "test",
    pd.DataFrame({"lag": test.lags, "excess (bits)": test.excess, "p": test.p_values}),
    "{:.3g}",
)
longest = test.lags[test.p_values <= 0.05].max(initial=0)
structured = test.p_value <= 0.05
strongest = test.lags[np.where(test.p_values <= 0.05, test.excess, -np.inf).argmax()]
page.record(structured="yes" if structured else "no", strongest_lag=strongest)
if structured:
    page.finding(
        "The sequences aren't Markov chains: the past says more about the future than the present "
        f"bout alone (p = {test.p_value:.2g}). The excess is largest {strongest:,} steps ahead, and "
        f"detectable up to {longest:,}. Memory would do this, but so would a slow drift within "
        "recordings, or whole bouts with the wrong label. Labels alone can't tell which."
    )
else:
    page.finding(
        "No structure was found beyond one step: a memoryless chain of bouts for each recording "
        f"accounts for the data (p = {test.p_value:.2g}). A weak memory could still have been missed."
    )
page.claim(
    "memory",
    "Within single animals, the past matters beyond the present state.",
    published="long timescales",
    found=f"p = {test.p_value:.2g}; "
    + (f"significant out to a lag of {longest:,} steps" if longest else "significant at no lag"),
    rule="The within-recording memory test gives p ≤ 0.05.",
    holds=test.p_value <= 0.05,
)

# %% [markdown]
# How often does the test cry wolf? These simulated flies have no memory at all.

# %%
if demonstrations:
    n_sets = 20 * effort.n_trials
    for name, individuality in {"alike": 0.0, "unlike": 1.0}.items():
        alarms = 0
        for trial in range(1000 * seed, 1000 * seed + n_sets):
            null = ec.datasets.simulate_flies(
                6, 1000, 16, strength=0, individuality=individuality, random_state=trial
            )
            check = ec.memory_test(
                null, [2, 5, 20, 100], n_surrogates=19, random_state=trial, n_jobs=1
            )
            alarms += check.p_value <= 0.05
        page.record(**{f"alarms_{name}": f"{alarms} of {n_sets}"})
