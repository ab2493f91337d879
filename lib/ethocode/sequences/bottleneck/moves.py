"""The compiled moves of the search for partitions.

A cluster whose rows of the joint table sum to s, with total S, costs S ln S - sum s ln s. Summed
over clusters, that is H(Y | Z) in nats.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ethocode.arrays import Array
from ethocode.compiled import compiled

LEAST_GAIN = 1e-12
HOPE = 10
FLOOR = 1e-9  # stands in for an empty cell, where a move is only being sized up
ROOT_HALF_BITS = 0x3FE6A09E667F3BCD  # the float64 nearest to 1 / sqrt(2), read as an integer


class Rows(NamedTuple):
    """A joint table: `rough` in float32, and exactly by the cells that aren't empty.

    Row x has the `values`, in the `columns`, from place `starts[x]` up to `starts[x + 1]`.
    """

    rough: Array
    starts: Array
    columns: Array
    values: Array
    totals: Array


class Clusters(NamedTuple):
    """For each cluster and column, s and s ln s, and in float32, ln s and 1 / s. Then S and ln S."""

    sums: Array
    terms: Array
    logs: Array
    inverses: Array
    totals: Array
    log_totals: Array


def rows_of(table: Array) -> Rows:
    """With many states, most cells are empty, and a move touches only the rest."""
    # Empty columns are added, so that loops along a row end on a whole vector of numbers.
    table = np.ascontiguousarray(np.pad(table, [(0, 0), (0, -table.shape[1] % 64)]))
    cells = csr_array(table)
    places = cells.indptr.astype(np.uint64), cells.indices.astype(np.uint32)
    return Rows(table.astype(np.float32), *places, cells.data, table.sum(axis=1))


@compiled
def dissolve(rows: Rows, labels: Array, k: int, rng: np.random.Generator) -> None:
    """Merge one of k clusters into another, favouring cheap merges. Label k - 1 falls free."""
    sums = _sums(rows, labels, k)
    merged = np.empty(sums.shape[1])
    own = [_cost(sums[z]) for z in range(k)]
    cheapest = np.inf
    keep = 0
    drop = 1
    for first in range(k):
        for second in range(first + 1, k):
            for y in range(len(merged)):
                merged[y] = sums[first, y] + sums[second, y]
            loss = _cost(merged) - own[first] - own[second]
            loss *= np.exp(1.5 * rng.random())
            if loss < cheapest:
                cheapest = loss
                keep = first
                drop = second
    for x in range(len(labels)):
        if labels[x] == drop:
            labels[x] = keep
        elif labels[x] == k - 1:
            labels[x] = drop


@compiled
def split(rows: Rows, labels: Array, free: int, rng: np.random.Generator) -> None:
    """Start a new cluster from one state, favouring states that fit their own cluster badly."""
    clusters = _clusters(rows, labels, free)
    sizes = np.bincount(labels)
    worst = -np.inf
    chosen = 0
    for x, z in enumerate(labels):
        alone = _cost(rows.values[rows.starts[x] : rows.starts[x + 1]])
        misfit = -_change(rows, x, clusters, z, -1.0) - alone
        misfit /= -np.log(rng.random()) + 1e-300
        if sizes[z] > 1 and misfit > worst:
            worst = misfit
            chosen = x
    labels[chosen] = free


@compiled
def settle(rows: Rows, labels: Array, k: int, to_beat: float) -> float:
    """Move single states until none gains by it. Returns H(Y | Z), in nats.

    It gives up if `HOPE` more rounds, each as good as the last, wouldn't get below `to_beat`.
    """
    clusters = _clusters(rows, labels, k)
    sizes = np.bincount(labels, minlength=k)
    fits = np.empty(k)
    cost = before = _total_cost(clusters)
    x = unmoved = 0
    while unmoved < len(labels):
        x = (x + 1) % len(labels)
        if x == 0 and cost - HOPE * (before - cost) > to_beat:
            break
        before = cost if x == 0 else before
        unmoved = unmoved + 1
        home = labels[x]
        if sizes[home] == 1:
            continue
        for z in range(k):
            fits[z] = _fit(rows, x, clusters, z)
        # Leaving saves at most this, and joining costs at least -fit - surprise / 2.
        most_saved = -fits[home] + _surprise(rows, x, clusters, home)
        fits[home] = -np.inf
        for _ in range(min(2, k - 1)):  # only the two that predict this state's future best
            z = int(np.argmax(fits))
            least_cost = -fits[z] - _surprise(rows, x, clusters, z) / 2
            fits[z] = -np.inf
            if least_cost > most_saved:
                continue
            change = _change(rows, x, clusters, z, 1.0) + _change(rows, x, clusters, home, -1.0)
            if change < -LEAST_GAIN:
                cost += change
                _shift(rows, x, clusters, home, -1.0)
                _shift(rows, x, clusters, z, 1.0)
                sizes[home] -= 1
                sizes[z] += 1
                labels[x] = z
                unmoved = 0
                break
    return _total_cost(clusters)


@compiled
def _total_cost(clusters: Clusters) -> float:
    return np.sum(clusters.totals * clusters.log_totals) - clusters.terms.sum()


@compiled
def _sums(rows: Rows, labels: Array, k: int) -> Array:
    sums = np.zeros((k, rows.rough.shape[1]))
    for x in range(len(labels)):
        for place in range(rows.starts[x], rows.starts[x + 1]):
            sums[labels[x], rows.columns[place]] += rows.values[place]
    return sums


@compiled
def _clusters(rows: Rows, labels: Array, k: int) -> Clusters:
    sums = _sums(rows, labels, k)
    rough = np.empty((2, *sums.shape), np.float32)
    totals = np.bincount(labels, rows.totals, k)
    clusters = Clusters(sums, np.empty_like(sums), rough[0], rough[1], totals, np.empty(k))
    for z in range(k):
        clusters.log_totals[z] = _log(totals[z])
        for y in range(sums.shape[1]):
            _note(clusters, z, y)
    return clusters


@compiled
def _note(clusters: Clusters, z: int, y: int) -> None:
    cell = max(clusters.sums[z, y], 0.0)
    log = _log(cell)
    clusters.terms[z, y] = cell * log
    clusters.logs[z, y] = max(log, np.log(FLOOR))
    clusters.inverses[z, y] = 1 / max(cell, FLOOR)


@compiled
def _shift(rows: Rows, x: int, clusters: Clusters, z: int, sign: float) -> None:
    """Add row x to cluster z (1), or take it out (-1)."""
    clusters.totals[z] += sign * rows.totals[x]
    clusters.log_totals[z] = _log(clusters.totals[z])
    for place in range(rows.starts[x], rows.starts[x + 1]):
        clusters.sums[z, rows.columns[place]] += sign * rows.values[place]
        _note(clusters, z, rows.columns[place])


@compiled
def _change(rows: Rows, x: int, clusters: Clusters, z: int, sign: float) -> float:
    """What `_shift` would add to the cluster's cost."""
    after = clusters.totals[z] + sign * rows.totals[x]
    change = after * _log(after) - clusters.totals[z] * clusters.log_totals[z]
    for place in range(rows.starts[x], rows.starts[x + 1]):
        y = rows.columns[place]
        cell = clusters.sums[z, y] + sign * rows.values[place]
        change -= cell * _log(cell) - clusters.terms[z, y]
    return change


@compiled
def _fit(rows: Rows, x: int, clusters: Clusters, z: int) -> float:
    """sum r ln(s / S), for the row r."""
    total = np.float32(0)
    for y in range(rows.rough.shape[1]):
        total += rows.rough[x, y] * clusters.logs[z, y]
    return total - rows.totals[x] * clusters.log_totals[z]


@compiled
def _surprise(rows: Rows, x: int, clusters: Clusters, z: int) -> float:
    """sum r^2 / s, which bounds how far the true change in cost is from `_fit`'s."""
    total = np.float32(0)
    for y in range(rows.rough.shape[1]):
        total += rows.rough[x, y] * rows.rough[x, y] * clusters.inverses[z, y]
    return float(total)


@compiled
def _cost(cells: Array) -> float:
    total = terms = 0.0
    for y in range(len(cells)):
        total += cells[y]
        terms += cells[y] * _log(cells[y])
    return total * _log(total) - terms


@compiled
def _log(value: float) -> float:
    """ln, to about 1e-13, in a form that vectorises: an exponent, and a series for the rest."""
    bits = np.float64(max(value, 1e-300)).view(np.int64)
    exponent = (bits - ROOT_HALF_BITS) >> 52
    mantissa = np.int64(bits - (exponent << 52)).view(np.float64)
    s = (mantissa - 1) / (mantissa + 1)
    t = s * s
    series = 1 + t * (
        1 / 3 + t * (1 / 5 + t * (1 / 7 + t * (1 / 9 + t * (1 / 11 + t * (1 / 13 + t / 15)))))
    )
    return np.int32(exponent) * 0.6931471805599453 + 2 * s * series
