# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Three models
#
# Fit the frequency model, the spin glass and the sparse code to the same fights, look inside
# each, and rebuild one fight from the sparse basis as in the paper's Fig. 1.

# %%
import numpy as np

import ethocode as ec
from ethocode import plots

# %% tags=["parameters"]
dataset: str = "auto"  # a file, hyenas, simulated, or auto: hyenas if available
options: dict = {}  # for the data set, such as {clan: serena.n, year: 2016}
seed: int = 0  # of every random choice
profile: str = "auto"  # smoke, quick, paper, or auto: quick unless ETHOCODE_PROFILE is set
sparseness: float = 0.316  # λ, the price of a large coefficient
demonstrations: bool = True  # also draw the frames for the slider in the chapter

# %%
page = ec.Page(globals())
fights = page.load_fights()
[(in_sample, held_out)] = ec.random_splits(fights, 1, random_state=seed)
seen, unseen = fights[in_sample], fights[held_out]

frequency = ec.FrequencyModel().fit(seen)
spin_glass = ec.SpinGlassModel().fit(seen)
sparse = ec.SparseCodeModel(sparseness, random_state=seed).fit(seen)

# %% [markdown]
# ## Each energy, written out
#
# The first two models give a fight's energy in one line. The sparse code first has to find the
# fight's cheapest coefficients, `a`, and then adds the error to the price of using them.

# %%
x, B = unseen.matrix, sparse.components_.T
a = sparse.transform(x)
error, price = np.sum((x - np.tanh(a @ B.T)) ** 2, axis=1), np.sum(np.log(1 + a**2), axis=1)

assert np.allclose(x @ frequency.fields_, frequency.energy(x))
assert np.allclose(np.einsum("fi,ij,fj->f", x, spin_glass.couplings_, x), spin_glass.energy(x))
assert np.allclose(error + sparseness * price, sparse.energy(x), atol=1e-3)

# %% [markdown]
# ## What the models learned

# %%
page.figure(
    "couplings",
    plots.plot_couplings(spin_glass),
    caption=f"The full spin glass, fitted to {len(seen)} fights. Blue pairs attract and red pairs "
    "repel. The diagonal, which holds each individual's own reluctance to fight, is left blank.",
    alt="A square grid of pairs of individuals, shaded blue for attraction and red for repulsion.",
)
pairs = np.triu_indices(len(fights.names), 1)
page.record(
    n_seen=len(seen),
    n_couplings=f"{len(pairs[0]):,}",
    never_met=f"{np.mean(ec.co_occurrence(seen)[pairs] == 0):.0%}",
)

# %%
page.figure(
    "basis",
    plots.plot_basis(sparse),
    caption=f"A sparse basis for the same fights (λ = {sparseness}, one start), longest vector "
    "first. Individuals are sorted by the vector in which they weigh most.",
    alt="A grid of basis vectors by individuals, mostly white, with a few dark cells in each row.",
)
page.record(sparseness=sparseness, n_live=sparse.components_.any(axis=1).sum(), n_vectors=len(B))


# %%
def basis_at(value):
    model = ec.SparseCodeModel(value, random_state=seed).fit(seen)
    return plots.plot_basis(model, plots.panels(height=4.6))


if demonstrations:
    alt = "The sparse basis, as a grid of vectors by individuals."
    page.explorable("sparseness", basis_at, ec.SPARSENESS_GRID[:7], label="λ", alt=alt)

# %% [markdown]
# ## One fight, rebuilt
#
# Among held-out fights that use three vectors or more, show the one that is rebuilt best.

# %%
n_used = np.sum(np.abs(a) * np.abs(B).max(axis=0) > 0.5, axis=1)
composite = np.flatnonzero(n_used >= min(3, n_used.max()))
error_each = error / np.maximum(unseen.sizes, 1)
chosen = composite[error_each[composite].argmin()]
page.figure(
    "reconstruction",
    plots.plot_reconstruction(sparse, unseen.matrix[chosen]),
    caption="After the paper's Fig. 1. A held-out fight, the basis vectors that add most to "
    "it (each times its coefficient), and the result of summing each row and taking tanh. Rows "
    "are the "
    "participants, then the five absent individuals with the largest rebuilt values. Values "
    "under 0.1 are not printed.",
    alt="A fight as a column of ones, five weighted basis vectors, and the column they rebuild.",
)
page.record(shown_error=f"{error_each[chosen]:.2f}", typical_error=f"{np.median(error_each):.2f}")
