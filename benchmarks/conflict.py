"""Part I's models against the paper's recipes and other libraries."""

import numpy as np

import ethocode as ec
from harness import Row, timed
from oracles import candidate_fights, paper_fit, scipy_energy

SPARSENESS = (0.1, 0.316)


def sparse_fit(in_sample, held_out, n_starts):
    for sparseness in SPARSENESS:
        models = [ec.SparseCodeModel(sparseness, random_state=seed) for seed in range(n_starts)]
        ours = [timed(model.fit, in_sample)[1] for model in models]
        theirs = [timed(paper_fit, in_sample, sparseness, seed) for seed in range(n_starts)]
        our_E = np.mean([model.objective_ for model in models])
        their_E = np.mean([E for (_, E), _ in theirs])
        yield Row(
            f"Sparse fit, λ = {sparseness}",
            "The paper's Newton-CG",
            np.mean(ours),
            np.mean([seconds for _, seconds in theirs]),
            15,
            f"mean E {our_E:.1f} against {their_E:.1f} ({our_E / their_E - 1:+.2%})",
            our_E <= 1.001 * their_E,
        )


def sparse_energy(in_sample, held_out, n_starts):
    candidates = candidate_fights(held_out, 20_000, np.random.default_rng(0))
    checked = candidates[: 150 * n_starts]
    for sparseness in SPARSENESS:
        model = ec.SparseCodeModel(sparseness, random_state=0).fit(in_sample)
        energies, seconds = timed(model.energy, candidates, repeats=3)
        theirs = [timed(scipy_energy, model.components_, sparseness, fight) for fight in checked]
        excess = np.mean(energies[: len(checked)] - [energy for energy, _ in theirs])
        yield Row(
            f"One Eq. 3 energy, λ = {sparseness}",
            "SciPy Newton-CG, two starts",
            seconds / len(candidates),
            np.mean([seconds for _, seconds in theirs]),
            500,
            f"mean excess {excess:+.4f}",
            excess <= 0.002,
        )
