# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Generating fights
#
# Three computations lie behind the paper's Fig. 3: drawing fights from an energy, setting the
# sparse code's temperature, and measuring how far apart two distributions of sizes are. We write
# each out, and then run them on the data.

# %%
import numpy as np
import pandas as pd

import ethocode as ec
from ethocode import plots
from ethocode.studies.conflict.generating import LikelihoodGlass, come_down, follow_scouts

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {"clan": "serena.n", "year": 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: ETHOCODE_PROFILE, or else quick
sparseness: float = 0.316  # λ, the price of a large coefficient

# %%
page = ec.Page(globals())
fights = page.load_fights()
n_samples = page.effort.n_samples

# %% [markdown]
# ## Metropolis
#
# Keep one fight, and propose flipping one individual, chosen evenly. Accept with probability
# exp(old energy − new energy), which is a certainty when the energy falls. Write down the current
# fight after every proposal, *even a rejected one*. Staying put is how the likely fights come to be
# counted more often.


# %% tags=["method"]
def metropolis(energy, n_individuals, n_steps, rng):
    """A chain of fights, in which x comes up in proportion to exp(-energy(x))."""
    x = np.zeros(n_individuals, dtype=int)
    chain = []
    for _ in range(n_steps):
        proposed = x.copy()
        mover = rng.integers(n_individuals)
        proposed[mover] = 1 - x[mover]
        if rng.random() < np.exp(energy(x) - energy(proposed)):
            x = proposed
        chain.append(x)
    return np.array(chain)


# %% [markdown]
# Two animals have just four possible fights: nobody, the second alone, the first alone, and both.
# We fit a spin glass to a table that has them in the ratio 4 : 1 : 4 : 4, so a chain should give
# back 31%, 8%, 31% and 31%.

# %%
toy = ec.SpinGlassModel().fit(
    np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], [4, 1, 4, 4], axis=0)
)
chain = metropolis(lambda x: x @ toy.couplings_ @ x, 2, 10_000, np.random.default_rng(0))

ours = np.bincount(chain @ [2, 1]) / 10_000
library = np.bincount(toy.sample(10_000, random_state=0) @ [2, 1]) / 10_000
assert np.allclose(ours, library, atol=0.03)
print("Our chain's shares:", ours.round(2))

# %% [markdown]
# ## Temperature
#
# Dividing every energy by T makes dear fights commoner as T grows, so the mean energy rises with T.
# To hit a given mean, we can keep halving an interval that holds the answer. With few animals, the
# mean is a plain sum over every possible fight.


# %% tags=["method"]
def match_temperature(energies, target, low=0.01, high=10.0):
    """The T at which the mean of `energies`, weighted by exp(-energy / T), is `target`."""
    for _ in range(50):
        T = (low + high) / 2
        weights = np.exp(-energies / T)
        mean = np.sum(weights * energies) / np.sum(weights)
        if mean > target:
            high = T
        else:
            low = T
    return T


# %% [markdown]
# If there are two fights, with energies 0 and 1, a mean of 1/4 needs odds of 1 to 3, so T is 1 / ln
# 3. The library can't list every fight, and estimates the mean from chains. For eight simulated
# animals we can list all 256, and see that it lands in the same place.

# %%
assert np.isclose(match_temperature(np.array([0, 1]), 1 / 4), 1 / np.log(3))

small = ec.SparseCodeModel(random_state=0).fit(ec.datasets.simulate_society(8, 200))
every_fight = np.array(list(np.ndindex((2,) * 8)))
exact = match_temperature(small.energy(every_fight), small.mean_energy_)
estimate = small.temperature().value
assert np.isclose(exact, estimate, rtol=0.03)
print(f"T is {exact:.3f} by the full sum, and {estimate:.3f} by the library's chains.")

# %% [markdown]
# ## Chains on the data
#
# `ec.generate` runs hundreds of chains side by side for each model, and chooses their burn-in and
# spacing. It gives `None` for a model whose chains nearly all run away into huge fights, and we
# leave such a model out.

# %%
[(in_sample, held_out)] = ec.random_splits(fights, 1, random_state=seed)
seen = fights[in_sample]
unseen = fights[held_out]
models = {
    "frequency": ec.FrequencyModel().fit(seen),
    "spin glass": ec.SpinGlassModel().fit(seen),
    "sparse code": ec.SparseCodeModel(sparseness, random_state=seed).fit(seen),
}
attempts = ec.generate(models, n_samples, random_state=seed)
chains = {name: run for name, run in attempts.items() if run is not None}

# %% [markdown]
# Look at a chain before you use its samples. The solid lines on the left should be level well
# before they end, and the dots on the right should be near zero. `follow_scouts` starts a few more
# chains with everyone fighting. If they come down to the same level, the start didn't decide it.

# %%
scouts = {name: follow_scouts(models[name], run, seed) for name, run in chains.items()}

left, right = plots.panels(1, 2)
plots.plot_burn_in(chains, left, scouts=scouts).set_title("A  Forgetting the start")
plots.plot_autocorrelation(chains, right).set_title("B  Forgetting the last sample")
page.figure("chains", left)

# %% tags=["caption"]
page.caption(
    "chains",
    "A: the burn-in of our chains (solid), and of scouts that began with everyone fighting "
    "(dotted), which are followed for longer. B: the correlation between one chain's fight sizes. "
    "A dot marks the spacing of "
    "our samples.",
)

# %% [markdown]
# ## Comparing sizes
#
# Count the fights of each size from two up, in the data and in the model's fights. A size that the
# data never has adds nothing to the divergence. One that only the model lacks would make it
# infinite, so the model is credited with half a fight there.


# %% tags=["method"]
def size_divergence(data, generated):
    """D_KL from the data's fight sizes to the model's, in bits."""
    n_sizes = data.shape[1] + 1
    seen = np.bincount(data.sum(axis=1), minlength=n_sizes)[2:]
    made = np.bincount(generated.sum(axis=1), minlength=n_sizes)[2:]
    made = np.where((made == 0) & (seen > 0), 0.5, made)
    p = seen / seen.sum()
    q = made / made.sum()
    return np.sum(p[p > 0] * np.log2(p[p > 0] / q[p > 0]))


# %% [markdown]
# If every real fight is of two, and only half of a model's are, the model is off by exactly one
# bit.

# %%
real = np.array([[1, 1, 0], [0, 1, 1]])
invented = np.array([[1, 1, 0], [1, 1, 1]])
assert size_divergence(real, invented) == 1
assert np.isclose(ec.size_divergence(real, invented).value, 1)

# %% [markdown]
# ## Two more spin glasses
#
# Probability flow is only one way to fit a spin glass. `LikelihoodGlass` keeps a thousand chains
# running as it learns, and moves each coupling until that pair is as common in the chains as in the
# data. With `size_term`, it does the same for each size of fight.

# %%
fairer = {
    "spin glass, likelihood": LikelihoodGlass(random_state=seed),
    "spin glass, with sizes": LikelihoodGlass(size_term=True, random_state=seed),
}
glasses = ec.fit_all(fairer, seen)
attempts |= ec.generate(glasses, n_samples, random_state=seed)
generated = {name: run.fights for name, run in attempts.items() if run is not None}

ax = plots.plot_size_distributions(generated | {"data": unseen})
page.figure("sizes", ax)

# %% tags=["caption"]
page.caption(
    "sizes",
    f"After the paper's Fig. 3. Each model was fitted to {len(seen)} fights, and generated "
    f"{n_samples:,}. The dots are the {len(unseen):,} held-out fights. Bars and bands are "
    f"bootstrapped 95% intervals. One split, one start, λ = {sparseness}.",
)

# %% [markdown]
# The library's version adds an interval, by resampling the days of the data and the rows of the
# generated fights.

# %%
divergence = {
    name: ec.size_divergence(unseen, made, seed) for name, made in generated.items()
}
for name, bits in divergence.items():
    print(f"The {name} model is off by {ec.interval(bits)} bits.")

# %% [markdown]
# ## Other statistics
#
# `collective_statistics` gives three arrays for any set of fights, with a value for each individual
# or pair. Plotting a model's against the data's shows *which* values it gets wrong, where a single
# error would not.

# %%
observed = ec.collective_statistics(unseen)
grid = plots.panels(3, len(chains), height=6.8, sharex="row", sharey="row", squeeze=False)
for column, name in zip(grid.T, chains, strict=True):
    made = ec.collective_statistics(generated[name])
    for ax, (statistic, values) in zip(column, made.items(), strict=True):
        plots.plot_agreement(observed[statistic], values, ax, model=name)
        ax.set_title(f"{name}\n{statistic}" if ax is column[0] else statistic, size=9.5)
page.figure("statistics", grid)

# %% tags=["caption"]
page.caption(
    "statistics",
    f"Three statistics of fights of two or more, in {n_samples:,} generated fights against the "
    "held-out ones. Each dot is an individual, or a pair. On the line, the two agree.",
)

# %% [markdown] tags=["book"]
# ## For the book
#
# The cells below hand the book its alt text, the numbers that it quotes, and its verdicts. They
# aren't part of the lesson.

# %% tags=["book"]
from ethocode.publish.text import in_prose

page.alt_text(
    chains="Left, fight sizes from different starts against step. Right, correlation against spacing.",
    sizes="The share of fights of each size on a log scale, for the data and for five models.",
    statistics="A grid of scatter plots of generated against observed statistics, one column per "
    "model.",
)
scouts |= {
    name: follow_scouts(glass, attempts[name], seed)
    for name, glass in glasses.items()
    if attempts[name]
}
diagnostics = [
    {
        "model": name,
        "burn-in": run.burn_in,
        "thinning": run.thinning,
        "R-hat": run.r_hat,
        "settled": "yes" if run.converged else "no",
        "scouts down": come_down(scouts[name], run).sum(),
    }
    for name, run in attempts.items()
    if run
]
page.table("chains", pd.DataFrame(diagnostics))
shown = {name: ec.Number(divergence.get(name, np.nan)) for name in attempts}
page.table("divergence", pd.DataFrame(shown.items(), columns=["model", "bits"]))
compared = {name: generated[name] for name in chains} | {"in-sample fights": seen}
errors = ec.compare_statistics(unseen, compared)
page.table("statistics", errors.sort_values("statistic", kind="stable"), "{:.2g}")

lost = {
    name: f"{run.ran_away.mean():.1%}" if run else "over 90%"
    for name, run in attempts.items()
    if run is None or run.ran_away.any()
}
runaways = [f"{share} of the chains of “{name}”" for name, share in lost.items()]
page.record(
    ran_away=in_prose(runaways) if runaways else "no chain",
    fitted_energy=ec.Number(models["sparse code"].mean_energy_, ".2f"),
)
if "sparse code" in chains:
    page.record(generated_energy=ec.Number(chains["sparse code"].energies.mean(), ".2f"))
if "spin glass" in chains:
    glass = generated["spin glass"]
    gap = ec.co_occurrence(glass) / len(glass) - ec.co_occurrence(seen) / len(seen)
    page.record(flow_error=ec.Number(100 * np.abs(gap).max(), ".1f", "points"))

# %% tags=["book"]
settled = {name: each for name, each in divergence.items() if attempts[name].converged}
closest = ec.clear_winner(settled, lowest=True)
if closest:
    page.finding(
        f"Of the models whose chains settled, “{closest}” generates the most lifelike fight sizes."
    )
elif len(settled) > 1:
    page.finding(
        "No model generates clearly more lifelike fight sizes than all the others."
    )
for name, share in lost.items():
    page.finding(
        f"The model “{name}” ran away into huge fights in {share} of its chains, which are left out."
    )

# %% tags=["book", "claims"]
from sklearn.base import clone

from ethocode.conflict.evaluation.collective_statistics import divergence_lead
from ethocode.studies.conflict.generating import error_factor
from ethocode.uncertainty import UNKNOWN, about_equal, above, below, judged, t_interval


def effects(held_out, fitted, made):
    found = dict.fromkeys(["spin glass", *fairer, "factor"], UNKNOWN)
    if "sparse code" in made:
        for rival in found.keys() & made.keys():
            found[rival] = divergence_lead(
                held_out, made["sparse code"], made[rival], seed
            )
        if "spin glass" in made:
            found["factor"] = error_factor(
                held_out, made["sparse code"], made["spin glass"], seed
            )
    T = fitted["sparse code"].temperature(seed)
    return found | {"T": t_interval(T.value, T.error, n_samples)}


def judged_if_settled(rival, found, **judgement):
    if {"sparse code", rival} <= settled.keys():
        return judgement | {"found": found}
    doubt = "but a model's chains didn't settle, so this can't be trusted"
    return judgement | {"found": f"{found}, {doubt}", "holds": None}


shuffled = ec.null_fights(fights, seed, anywhere=True)
twins = {
    name: clone(model) for name, model in (models | fairer).items() if name != "frequency"
}
twins = ec.fit_all(twins, shuffled[in_sample])
runs = ec.generate(twins, n_samples, random_state=seed)
real = effects(unseen, models, generated)
null = effects(
    shuffled[held_out], twins, {n: run.fights for n, run in runs.items() if run}
)

# %% tags=["book", "claims"]
for name, rival, words, published in (
    ("sizes", "spin glass", "the paper's spin glass", "0.04 bits against 0.21"),
    (
        "likelihood",
        "spin glass, likelihood",
        "a spin glass fitted by maximum likelihood",
        "not tested",
    ),
    (
        "size_term",
        "spin glass, with sizes",
        "a spin glass with a term for size",
        "not tested",
    ),
):
    page.claim(
        name,
        f"The sparse code matches fight sizes better than {words}.",
        published=published,
        control=f"{ec.interval(null[rival], '.2f')} in shuffled fights",
        rule="Both models' chains settle, and the interval of the difference in divergence, over "
        "days, is above zero.",
        **judged_if_settled(
            rival,
            found=f"a lead of {ec.interval(real[rival], '.2f')} bits",
            **judged(above, real[rival], null[rival]),
        ),
        unit="bits",
    )
page.claim(
    "other_statistics",
    "On other collective statistics, the paper's two models do about equally well.",
    published="about equal",
    control=f"{ec.interval(null['factor'], '.1f')} in shuffled fights",
    rule="Their chains settle, and for the statistic on which they differ most, the interval over "
    "days is below 2.",
    **judged_if_settled(
        "spin glass",
        found=f"errors that differ by a factor of up to {ec.interval(real['factor'], '.1f')}",
        **judged(below, real["factor"], null["factor"], 2),
    ),
    unit="ratio",
)
page.estimate(
    "temperature",
    "The sparse code's temperature.",
    published="T = 0.3018",
    found=f"T = {ec.interval(real['T'], '.3f')}",
    control=f"{ec.interval(null['T'], '.3f')} in shuffled fights",
    alike=about_equal(real["T"], null["T"]),
    value=real["T"],
    control_value=null["T"],
)
