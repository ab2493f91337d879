"""Information measures, in bits. Each takes counts or probabilities, and normalises them."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr

from ethocode.arrays import Array
from ethocode.errors import InputError


def normalised(weights: ArrayLike) -> Array:
    """Counts or weights, scaled to sum to one."""
    array = np.asarray(weights, dtype=float)
    total = array.sum()
    if not 0 < total < np.inf or array.min() < 0:
        raise InputError("A distribution needs finite, non-negative weights, not all of them zero.")
    return array / total


def joint_distribution(joint: ArrayLike) -> Array:
    """A table of counts or weights, scaled to sum to one."""
    if np.ndim(joint) != 2:
        raise InputError(f"A joint distribution has two dimensions, not shape {np.shape(joint)}.")
    return normalised(joint)


def entropy(weights: ArrayLike) -> float:
    """H = -sum p log2 p, over every element.

    >>> entropy([5, 5, 5, 5])
    2.0
    """
    array = np.ravel(weights)
    seen = array[np.flatnonzero(array != 0)]  # a large table is mostly empty
    return float(entr(normalised(seen)).sum() / np.log(2))


def mutual_information(joint: ArrayLike) -> float:
    """I(X; Y) = H(X) + H(Y) - H(X, Y).

    Parameters
    ----------
    joint : array
        Counts or probabilities, with X down the rows and Y across.

    Returns
    -------
    float
        In bits.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.mutual_information([[1, 0], [0, 1]])
    1.0
    """
    table = np.asarray(joint)
    return max(entropy(table.sum(axis=1)) + entropy(table.sum(axis=0)) - entropy(table), 0.0)


def kl_divergence(p: ArrayLike, q: ArrayLike) -> float:
    """D_KL(p || q) = sum p log2(p / q). Infinite if q rules out something that p allows."""
    return float(rel_entr(normalised(p), normalised(q)).sum() / np.log(2))


def js_divergence(p: ArrayLike, q: ArrayLike) -> float:
    """What one draw says about which of p and q it came from: 0 if equal, 1 if disjoint.

    >>> js_divergence([1, 0], [0, 3])
    1.0
    """
    return mutual_information([normalised(p).ravel(), normalised(q).ravel()])
