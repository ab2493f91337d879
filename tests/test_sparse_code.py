import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize_scalar

import ethocode as ec
from ethocode.conflict.models.sparse_code.energy import FightSolver
from ethocode.conflict.models.sparse_code.fit import slopes
from ethocode.conflict.models.sparse_code.lanes import NARROW, WIDE, multiply, sparse_rows
from ethocode.conflict.models.sparse_code.steps import error_slope, rough_tanh, survey, tanh
from ethocode.packs import PACK
from oracles import SparseObjective, candidate_fights, paper_fit, scipy_energy


@pytest.mark.parametrize(("fast", "error"), [(tanh, 1e-5), (rough_tanh, 2e-3)])
def test_fast_tanh_is_accurate(fast, error):
    z = np.linspace(-30, 30, 4001, dtype=np.float32)
    found = np.array([fast(value) for value in z])
    assert np.abs(found - np.tanh(z)).max() < error
    assert found[[0, -1]] == pytest.approx([-1, 1], abs=1e-6)  # or a slope would never die away


def test_compiled_gradient_matches_finite_differences(rng):
    fights = rng.integers(2, size=(PACK, 5))
    repeats = rng.integers(1, 4, PACK)
    B = rng.normal(size=(5, 5))
    A = 3 * rng.normal(size=(5, PACK))
    B /= np.linalg.norm(B)
    objective = SparseObjective(np.repeat(fights, repeats, axis=0), 0.3)

    def value(vector):
        coefficients = np.repeat(vector[25:].reshape(5, PACK), repeats, axis=1)
        return objective.value(np.append(vector[:25], coefficients))

    X, drive, weights, *factors = (
        np.ascontiguousarray(array, np.float32) for array in (fights.T, B @ A, repeats, B, A)
    )
    rough = drive.copy()
    error_slope(rough, X)
    energies = survey(drive, X, factors[1], np.float32(0.3), np.empty_like(X))
    assert repeats @ energies == pytest.approx(value(np.append(B, A)), rel=1e-5)
    assert rough == pytest.approx(drive, abs=6e-3)
    by_A, by_B, shrink = slopes(drive, weights, np.float32(0.3), *factors)
    gradient = np.append(by_B + shrink * B, repeats * (by_A + 0.6 * A / (1 + A**2)))
    assert gradient == pytest.approx(approx_fprime(np.append(B, A), value, 1e-7), abs=2e-4)


def test_the_oracle_has_the_right_derivatives(rng):
    objective = SparseObjective(rng.integers(2, size=(6, 4)), 0.3)
    point, direction = rng.normal(size=(2, 40))
    gradient = objective.gradient(point)
    assert gradient == pytest.approx(approx_fprime(point, objective.value, 1e-7), abs=1e-4)
    change = (objective.gradient(point + 1e-7 * direction) - gradient) / 1e-7
    assert objective.hessian_times(point, direction) == pytest.approx(change, abs=1e-4)


@pytest.mark.parametrize("sparseness", [0.1, 0.316])
def test_fit_gets_as_low_as_newton_cg(small_society, sparseness):
    fights = small_society.matrix[:100]
    ours = [
        ec.SparseCodeModel(sparseness, random_state=s).fit(fights).objective_ for s in range(15)
    ]
    theirs = [paper_fit(fights, sparseness, seed)[1] for seed in range(15)]
    assert np.mean(ours) <= 1.002 * np.mean(theirs)


def test_energies_match_scipy(society, rng):
    excess = []
    for sparseness in (0.0316, 0.1, 0.316, 1.0):
        model = ec.SparseCodeModel(sparseness, random_state=0).fit(society[:500])
        candidates = candidate_fights(society.matrix[500:], 150, rng)
        expected = [scipy_energy(model.components_, sparseness, fight) for fight in candidates]
        excess.append(model.energy(candidates) - expected)
    # Now and then either solver finds a lower local minimum than the other.
    assert np.median(np.abs(excess), axis=1).max() < 5e-4
    assert np.mean(np.greater(excess, 0.01)) < 0.05
    assert np.mean(excess) < 0.002


def test_energy_of_a_diagonal_basis_is_a_sum_of_one_dimensional_minima():
    model = ec.SparseCodeModel(0.2).fit(np.eye(4))
    model.components_ = np.eye(4) / 2
    one = minimize_scalar(lambda a: (1 - np.tanh(a / 2)) ** 2 + 0.2 * np.log1p(a * a), (0, 1)).fun
    fights = np.tril(np.ones((5, 4)), -1)
    assert model.energy(fights) == pytest.approx(one * np.arange(5), abs=1e-3)


def test_an_energy_does_not_depend_on_its_batch(society, rng):
    model = ec.SparseCodeModel(0.1, random_state=0).fit(society)
    order = rng.permutation(300)
    together = model.energy(society[:300])
    assert model.energy(society[order]) == pytest.approx(together[order], abs=1e-6)
    assert model.energy(society[[17]]) == pytest.approx(together[17], abs=1e-6)


@pytest.mark.parametrize("n_elements", [10, 40, np.inf])
@pytest.mark.parametrize("n_remembered", [1, 64, 2**15])
def test_an_energy_does_not_depend_on_its_lanes_or_on_what_is_remembered(
    society, n_elements, n_remembered
):
    model = ec.degrade(ec.SparseCodeModel(0.1, random_state=0).fit(society), 8, n_elements)
    energies, coefficients = FightSolver(model.components_, 0.1).solve(society.matrix)
    solver = FightSolver(model.components_, 0.1, n_remembered=n_remembered)
    a_few_at_a_time = [solver.energies(part) for part in np.array_split(society.matrix, 50)]
    assert np.concatenate(a_few_at_a_time) == pytest.approx(energies, abs=1e-9)
    assert solver.solve(society.matrix)[1] == pytest.approx(coefficients, abs=1e-9)
    error = np.sum((society.matrix - model.inverse_transform(coefficients)) ** 2, axis=1)
    assert error + 0.1 * np.log1p(coefficients**2).sum(axis=1) == pytest.approx(energies, abs=1e-3)


def test_the_fit_is_normalised_reproducible_and_reports_its_own_objective(society):
    model, again = (ec.SparseCodeModel(random_state=3).fit(society) for _ in range(2))
    assert (model.components_ == again.components_).all()
    assert model.components_.shape == (47, 47)
    assert np.linalg.norm(model.components_) == pytest.approx(1)
    assert model.energy(society).sum() == pytest.approx(model.objective_, rel=0.01)


def test_planted_groups_become_basis_vectors(rng):
    fights = np.repeat(rng.random((400, 4)) < 0.25, 3, axis=1)
    model = ec.SparseCodeModel(random_state=0).fit(fights)
    assert set(ec.basis_groups(model.components_, 12)) == {
        (i, i + 1, i + 2) for i in range(0, 12, 3)
    }


@pytest.mark.parametrize("sparseness", [0, -1, np.nan, np.inf])
def test_impossible_sparseness_is_refused(sparseness):
    with pytest.raises(ec.InputError, match="sparseness"):
        ec.SparseCodeModel(sparseness).fit(np.eye(3))


@pytest.mark.parametrize("sparseness", [1e-4, 100])
def test_extreme_sparseness_stays_finite(small_society, sparseness):
    model = ec.SparseCodeModel(sparseness, random_state=0).fit(small_society)
    assert 0 < model.objective_ <= small_society.matrix.sum() + 0.1
    assert (model.energy(small_society) <= small_society.sizes + 1e-6).all()


@pytest.mark.parametrize("n_lanes", [NARROW, WIDE])
def test_the_product_in_lanes_is_the_matrix_product(rng, n_lanes):
    matrix = (rng.normal(size=(9, 5)) * (rng.random((9, 5)) < 0.4)).astype(np.float32)
    table = rng.normal(size=(5, n_lanes)).astype(np.float32)
    out = np.full((9, n_lanes), 7, np.float32)
    multiply(sparse_rows(matrix), table, out)
    assert out == pytest.approx(matrix @ table, abs=1e-5)
