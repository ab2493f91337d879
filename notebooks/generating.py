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
# The paper's Fig. 3: let each model invent fights, and compare them with held-out ones in ways
# that it was not fitted to.

# %%
import pandas as pd

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
sparseness: float = 0.316  # λ, the price of a large coefficient

# %%
page = ec.Page(globals())
fights = page.load_fights()
n_samples = page.effort.n_samples
[(in_sample, held_out)] = ec.random_splits(fights, 1, random_state=seed)
seen, unseen = fights[in_sample], fights[held_out]
models = {
    "frequency": ec.FrequencyModel().fit(seen),
    "spin glass": ec.SpinGlassModel().fit(seen),
    "sparse code": ec.SparseCodeModel(sparseness, random_state=seed).fit(seen),
}

# %% [markdown]
# ## Run the chains, and check them
#
# The sparse code first finds its temperature. A model whose chains nearly all run away into huge
# fights is reported, and left out of what follows.

# %%
attempts = ec.generate(models, n_samples, random_state=seed)
chains = {name: run for name, run in attempts.items() if run is not None}
diagnostics = [
    (name, run.burn_in, run.thinning, run.r_hat, "yes" if run.converged else "no")
    for name, run in chains.items()
]
page.table(
    "chains",
    pd.DataFrame(diagnostics, columns=["model", "burn-in", "thinning", "R-hat", "settled"]),
)
lost = {name: f"{run.ran_away.mean():.0%}" if run else "over 90%" for name, run in attempts.items()}
page.record(ran_away=", ".join(f"{name} {share}" for name, share in lost.items()))

# %%
left, right = plots.panels(1, 2)
plots.plot_burn_in(chains, left).set_title("A  Forgetting the start")
plots.plot_autocorrelation(chains, right).set_title("B  Forgetting the last sample")
page.figure(
    "chains",
    left,
    caption="A: the burn-in of our chains (solid), and of scouts that began with everyone "
    "fighting (dotted). "
    "B: the correlation between one chain's fight sizes. A dot marks the spacing of our samples.",
    alt="Left, fight sizes from different starts against step. Right, correlation against spacing.",
)

# %% [markdown]
# ## Fight sizes

# %%
generated = {name: run.fights for name, run in chains.items()}
page.figure(
    "sizes",
    plots.plot_size_distributions(generated | {"data": unseen}),
    caption=f"After the paper's Fig. 3. Each model was fitted to {len(seen)} fights, and generated "
    f"{n_samples:,}. The points are the {len(unseen):,} held-out fights. Bars and bands are "
    f"bootstrapped 95% intervals. One split, one start, λ = {sparseness}.",
    alt="The share of fights of each size on a log scale, for the data and for three models.",
)
divergence = {name: ec.size_divergence(unseen, made, seed) for name, made in generated.items()}
shown = dict.fromkeys(models, "ran away") | {
    name: ec.interval(bits) for name, bits in divergence.items()
}
page.table(
    "divergence", pd.DataFrame({"model": shown.keys(), "bits (95% interval)": shown.values()})
)

# %% [markdown]
# ## Other collective statistics

# %%
observed = ec.collective_statistics(unseen)
grid = plots.panels(3, len(generated), height=6.8, sharex="row", sharey="row", squeeze=False)
for column, (name, made) in zip(grid.T, generated.items(), strict=True):
    for ax, (statistic, values) in zip(column, ec.collective_statistics(made).items(), strict=True):
        plots.plot_agreement(observed[statistic], values, ax, model=name)
        ax.set_title(f"{name}\n{statistic}" if ax is column[0] else statistic, size=9.5)
page.figure(
    "statistics",
    grid,
    caption=f"Three statistics of fights of two or more, in {n_samples:,} generated fights against "
    "the held-out ones. Each point is an individual, or a pair. On the line, the two agree.",
    alt="A grid of scatter plots of generated against observed statistics, one column per model.",
)
errors = ec.compare_statistics(unseen, generated | {"in-sample fights": seen})
page.table("statistics", errors.sort_values("statistic", kind="stable"), "{:.2g}")

# %% [markdown]
# ## The paper's claims

# %%
closest = ec.clear_winner(divergence, lowest=True)
if closest:
    page.finding(f"Of the models, “{closest}” generates the most lifelike fight sizes.")
elif len(divergence) > 1:
    page.finding("No model generates clearly more lifelike fight sizes than all the others.")
for name, attempt in attempts.items():
    if attempt is None or attempt.ran_away.any():
        page.finding(
            f"The model “{name}” ran away into huge fights in {lost[name]} of its chains, which are left out."
        )
both = {"spin glass", "sparse code"} <= set(chains)
rivals = {name: divergence[name] for name in ("spin glass", "sparse code") if both}
better = ec.clear_winner(rivals, lowest=True)
page.claim(
    "sizes",
    "The sparse code matches fight sizes better than the spin glass.",
    published="0.04 bits against 0.21",
    found=f"{shown['sparse code']} bits against {shown['spin glass']}",
    rule="Its 95% interval for D_KL is wholly the lower. If they overlap, there is no verdict.",
    holds=None if better is None else better == "sparse code",
)
rms = errors.pivot(index="statistic", columns="model", values="RMS error")
ratios = rms["sparse code"] / rms["spin glass"] if both else pd.Series(dtype=float)
page.claim(
    "other_statistics",
    "On other collective statistics, the two do about equally well.",
    published="about equal",
    found="sparse code's error over the spin glass's: "
    + (", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()) or "not available"),
    rule="For each of the three statistics, the RMS errors are within a factor of 1.5.",
    holds=ratios.between(1 / 1.5, 1.5).all() if both else None,
)
temperature, run = models["sparse code"].temperature(seed), chains.get("sparse code")
page.claim(
    "temperature",
    "The sparse code's temperature.",
    published="T = 0.3018",
    found=f"T = {ec.plus_minus(temperature.value, temperature.error, '.3f')}",
    rule="Particular to the macaques.",
    holds=None,
)
glass = generated.get("spin glass")
gap = (
    None
    if glass is None
    else abs(ec.co_occurrence(glass) / len(glass) - ec.co_occurrence(seen) / len(seen))
)
page.record(
    fitted_energy=f"{models['sparse code'].mean_energy_:.2f}",
    generated_energy=f"{run.energies.mean():.2f}" if run else "not available",
    flow_error="not available" if gap is None else f"{gap.max():.3f}",
)
