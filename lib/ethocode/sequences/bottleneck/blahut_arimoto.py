"""The information bottleneck: a summary Z of the present X that best predicts the future Y.

It minimises I(X; Z) - β I(Z; Y), by the Blahut-Arimoto iteration

    p(z|x) ∝ p(z) exp(-β D_KL[p(y|x) || p(y|z)]),
    p(z) = sum_x p(x) p(z|x),    p(y|z) = sum_x p(x, y) p(z|x) / p(z).

It starts at the largest β with a cluster for every state, and works down, each answer starting the
next. Clusters that come to make the same prediction are merged, so the problem keeps shrinking.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from ethocode.arrays import Array
from ethocode.errors import InputError
from ethocode.information import joint_distribution, mutual_information
from ethocode.parallel.blas import one_blas_thread
from ethocode.sequences.bottleneck.partitions import merge_rows
from ethocode.vector_sums import as_sparse, sparse_product

TINY = 1e-100  # stands in for zero under a logarithm
MAX_ITERATIONS = 2000
TOLERANCE = 2e-7  # nats per unit β, per iteration
SAME_PREDICTION = 1e-6  # nats lost by a merge


@dataclass(frozen=True, eq=False)
class Bottleneck:
    """The outcome of `soft_bottleneck`.

    Attributes
    ----------
    betas, complexity, prediction : arrays, shape (n_betas,)
        Each β, with I(X; Z) and I(Z; Y) in bits.
    encoders : list of arrays, each of shape (n_states, n_clusters)
        p(z|x) at each β.
    limit : float
        I(X; Y), which no summary can exceed.
    """

    betas: Array
    complexity: Array
    prediction: Array
    encoders: list[Array]
    limit: float


def soft_bottleneck(joint: ArrayLike, betas: Sequence[float] | Array) -> Bottleneck:
    """Find the summaries of the present that best trade memory for prediction.

    Parameters
    ----------
    joint : array, shape (n_states, n_futures)
        Counts or probabilities, such as one table of `transition_counts`.
    betas : list of float
        How many bits of memory one bit of prediction is worth.

    Returns
    -------
    Bottleneck

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.soft_bottleneck([[9, 1], [1, 9]], [1, 100]).prediction.round(2)
    array([0.  , 0.53])
    """
    table = joint_distribution(joint)
    betas = np.atleast_1d(np.asarray(betas, dtype=float))
    if not (len(betas) and np.isfinite(betas).all() and betas.min() >= 0):
        raise InputError("Each β must be a finite number, zero or more.")
    p_xy = table[table.any(axis=1)][:, table.any(axis=0)]
    p_x = p_xy.sum(axis=1)
    future = as_sparse(p_xy / p_x[:, None])
    p_yx = as_sparse(p_xy.T)
    encoder = np.eye(len(p_xy))
    solved = {}
    with one_blas_thread():
        all_apart = _keeps_all_apart(p_x, future)
        for beta in _descending(betas):
            if beta <= all_apart:
                encoder = _iterate(p_x, future, p_yx, encoder, beta)
            solved[beta] = encoder
        distinct = {id(each): each for each in solved.values()}
        described = {key: _describe(table, each) for key, each in distinct.items()}
    encoders, complexity, prediction = zip(*(described[id(solved[b])] for b in betas), strict=True)
    return Bottleneck(
        betas, np.array(complexity), np.array(prediction), list(encoders), mutual_information(table)
    )


def _describe(table: Array, encoder: Array) -> tuple[Array, float, float]:
    """An encoder of the states that were seen, with p(z) for the others; then I(X; Z) and I(Z; Y)."""
    p_x = table.sum(axis=1)
    full = np.tile(p_x[p_x > 0] @ encoder, (len(table), 1))
    full[p_x > 0] = encoder
    return full, mutual_information(p_x[:, None] * full), mutual_information(full.T @ table)


def _keeps_all_apart(p_x: Array, future: csr_array) -> float:
    """The β above which no state gives another's cluster any weight, so that nothing need be done."""
    fit = sparse_product(future, np.log(future.toarray() + TINY).T)
    divergence = fit.diagonal()[:, None] - fit
    np.fill_diagonal(divergence, np.inf)
    return max(np.log(p_x.max() / p_x.min() / TINY) / max(divergence.min(), TINY), 1)


def _descending(betas: Array) -> list[float]:
    """The βs from the top, with stepping stones wherever one is under half of the last."""
    path = [float(betas.max())]
    for beta in np.unique(betas)[-2::-1]:
        while path[-1] > 2 * max(beta, 1) and path[-1] < 1e4:
            path.append(path[-1] / 1.5)
        path.append(float(beta))
    return path


def _iterate(p_x: Array, future: csr_array, p_yx: csr_array, encoder: Array, beta: float) -> Array:
    """`future` is p(y|x). With many states, it and the joint table are mostly empty."""
    if beta <= 1:  # I(Z; Y) can never exceed I(X; Z), so nothing is worth keeping
        return np.ones((len(p_x), 1))
    previous = np.inf
    for iteration in range(MAX_ITERATIONS):
        if iteration % 8 == 7:
            encoder = _merge_alike(p_yx, encoder)
        p_z = p_x @ encoder + TINY
        # Of D_KL, only the cross-entropy depends on z. Working in logs keeps a large β stable.
        log_p_y_z = np.log(sparse_product(p_yx, encoder) / p_z + TINY)
        logits = beta * sparse_product(future, log_p_y_z) + np.log(p_z)
        largest = logits.max(axis=1, keepdims=True)
        logits -= largest
        encoder = np.exp(logits.clip(np.log(TINY), out=logits), out=logits)
        total = encoder.sum(axis=1, keepdims=True)
        encoder /= total
        free_energy = -p_x @ (largest + np.log(total)).ravel()
        if abs(previous - free_energy) < TOLERANCE * beta:
            break
        previous = free_energy
    return _merge_alike(p_yx, encoder)


def _merge_alike(p_yx: csr_array, encoder: Array) -> Array:
    p_zy = sparse_product(p_yx, encoder).T + TINY
    p_z = p_zy.sum(axis=1)
    roots = np.sqrt(p_zy / p_z[:, None])
    # What a merge would lose of I(Z; Y), to second order.
    loss = 4 * (1 - roots @ roots.T) / (1 / p_z[:, None] + 1 / p_z)
    loss[p_z[:, None] > p_z] = np.inf  # a cluster only joins a heavier one
    np.fill_diagonal(loss, SAME_PREDICTION)
    into = loss.argmin(axis=1)
    kept, labels = np.unique(into, return_inverse=True)
    return encoder if len(kept) == len(into) else merge_rows(encoder.T, labels).T
