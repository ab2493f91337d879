"""The compiled moves of the search for partitions.

A cluster whose rows of the joint table sum to s, with total S, costs S ln S - sum s ln s. Summed
over clusters, that is H(Y | Z) in nats.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ethocode.arrays import Array
from ethocode.compiled import compiled
from ethocode.vector_sums import as_sparse, blank_table, row_summer

LEAST_GAIN = 1e-12
HOPE = 10
FLOOR = 1e-9  # stands in for an empty cell, where a move is only being sized up
ROOT_HALF_BITS = 0x3FE6A09E667F3BCD  # the float64 nearest to 1 / sqrt(2), read as an integer
SIDE_BY_SIDE = 8  # clusters sized up in one pass along a row
CELLS_AT_ONCE = 8
_sum_rows = row_summer(2 * SIDE_BY_SIDE, n_weights=2, n_at_once=CELLS_AT_ONCE)


class Rows(NamedTuple):
    """A joint table, by the cells that aren't empty.

    Row x has the `values`, in the `columns`, from place `starts[x]` up to `starts[x + 1]`. `rough`
    has each value and its square, in float32. `alone` is each row's cost as a cluster of its own.
    """

    starts: Array
    columns: Array
    values: Array
    rough: Array
    totals: Array
    alone: Array
    n_columns: int


class Clusters(NamedTuple):
    """For each cluster and column, s and s ln s. Then S and ln S.

    `rough` has ln s and 1 / s in float32: a table for each `SIDE_BY_SIDE` clusters, and in it a row
    for each column.
    """

    sums: Array
    terms: Array
    totals: Array
    log_totals: Array
    rough: Array
    sizes: Array


def rows_of(table: Array) -> Rows:
    """With many states, most cells are empty, and a move touches only the rest."""
    cells = as_sparse(table)
    n_cells = np.diff(cells.indptr)
    # Empty cells are added, so that loops along a row end on a whole vector of numbers.
    n_added = -n_cells % CELLS_AT_ONCE
    ends = np.repeat(cells.indptr[1:], n_added)
    columns = np.insert(cells.indices, ends, 0).astype(np.uint32)
    values = np.insert(cells.data, ends, 0)
    starts = np.append(0, np.cumsum(n_cells + n_added)).astype(np.uint64)
    rough = np.column_stack([values, values**2]).astype(np.float32)
    alone = np.array([_cost(values[first:last]) for first, last in pairwise(starts)])
    return Rows(starts, columns, values, rough, table.sum(axis=1), alone, table.shape[1])


@compiled
def dissolve(sums: Array, labels: Array, k: int, rng: np.random.Generator) -> None:
    """Merge one of k clusters into another, favouring cheap merges. Label k - 1 falls free."""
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
    for y in range(len(merged)):
        sums[keep, y] += sums[drop, y]
        sums[drop, y] = sums[k - 1, y]
        sums[k - 1, y] = 0


@compiled
def split(rows: Rows, labels: Array, clusters: Clusters, rng: np.random.Generator) -> None:
    """Start the last cluster from one state, favouring states that fit their own cluster badly."""
    sized = np.empty_like(clusters.rough[:, 0])
    worst = -np.inf
    chosen = 0
    for x, z in enumerate(labels):
        handicap = -np.log(rng.random()) + 1e-300
        _size_up(rows, x, clusters, sized, z // SIDE_BY_SIDE)
        most_misfit = _most_saved(rows, x, clusters, sized, z) - rows.alone[x]
        if clusters.sizes[z] == 1 or most_misfit / handicap < worst:
            continue
        misfit = (-_change(rows, x, clusters, z, -1.0) - rows.alone[x]) / handicap
        if misfit > worst:
            worst = misfit
            chosen = x
    _move(rows, chosen, labels, clusters, len(clusters.sizes) - 1)


@compiled
def settle(rows: Rows, labels: Array, clusters: Clusters, to_beat: float) -> float:
    """Move single states until none gains by it. Returns H(Y | Z), in nats.

    It gives up if `HOPE` more rounds, each as good as the last, wouldn't get below `to_beat`, or
    if it comes back to that very partition.
    """
    sized = np.empty_like(clusters.rough[:, 0])
    cost = before = _total_cost(clusters)
    x = unmoved = 0
    while unmoved < len(labels) and abs(cost - to_beat) > LEAST_GAIN:
        x = (x + 1) % len(labels)
        if x == 0 and cost - HOPE * (before - cost) > to_beat:
            break
        before = cost if x == 0 else before
        unmoved = unmoved + 1
        home = labels[x]
        if clusters.sizes[home] == 1:
            continue
        for table in range(len(sized)):
            _size_up(rows, x, clusters, sized, table)
        saved = _most_saved(rows, x, clusters, sized, home)
        exact = False
        for z in _two_best_fits(rows, x, clusters, sized, home):
            least_cost = _least_cost(rows, x, clusters, sized, z) if z >= 0 else np.inf
            if least_cost <= saved and not exact:
                saved = -_change(rows, x, clusters, home, -1.0)
                exact = True
            if least_cost > saved:
                continue
            change = _change(rows, x, clusters, z, 1.0) - saved
            if change < -LEAST_GAIN:
                cost += change
                _move(rows, x, labels, clusters, z)
                unmoved = 0
                break
    return _total_cost(clusters)


@compiled
def _total_cost(clusters: Clusters) -> float:
    return np.sum(clusters.totals * clusters.log_totals) - clusters.terms.sum()


@compiled
def sums_of(rows: Rows, labels: Array, k: int) -> Array:
    """The sum of the rows in each of k clusters."""
    sums = np.zeros((k, rows.n_columns))
    for x in range(len(labels)):
        _add(rows, x, sums[labels[x]], 1.0)
    return sums


@compiled
def clusters_of(sums: Array, labels: Array) -> Clusters:
    """All that the moves need to know of the clusters that have these `sums`."""
    k, n_columns = sums.shape
    n_tables = -(-k // SIDE_BY_SIDE)
    rough = blank_table(n_tables * n_columns, 2 * SIDE_BY_SIDE).reshape(n_tables, n_columns, -1)
    totals = np.array([cells.sum() for cells in sums])
    sizes = np.bincount(labels, minlength=k)
    clusters = Clusters(sums, np.empty_like(sums), totals, np.empty(k), rough, sizes)
    everywhere = np.arange(n_columns).astype(np.uint32)
    for z in range(k):
        _note(clusters, z, everywhere)
    return clusters


@compiled
def _move(rows: Rows, x: int, labels: Array, clusters: Clusters, to: int) -> None:
    for z, sign in ((labels[x], -1), (to, 1)):
        clusters.sizes[z] += sign
        clusters.totals[z] += sign * rows.totals[x]
        _add(rows, x, clusters.sums[z], sign)
        _note(clusters, z, rows.columns[rows.starts[x] : rows.starts[x + 1]])
    labels[x] = to


@compiled
def _add(rows: Rows, x: int, cells: Array, sign: float) -> None:
    for place in range(rows.starts[x], rows.starts[x + 1]):
        cells[rows.columns[place]] += sign * rows.values[place]


@compiled
def _note(clusters: Clusters, z: int, columns: Array) -> None:
    """Bring cluster z up to date with its sums in some columns."""
    clusters.log_totals[z] = _log(clusters.totals[z])
    sums = clusters.sums[z]
    terms = clusters.terms[z]
    logs = sums[columns]
    for i in range(len(logs)):  # on its own, since the next loop can't vectorise
        logs[i] = _log(logs[i])
    rough = clusters.rough[z // SIDE_BY_SIDE, :, 2 * (z % SIDE_BY_SIDE) :]
    for i in range(len(columns)):
        y = columns[i]
        terms[y] = max(sums[y], 0.0) * logs[i]
        rough[y, 0] = max(logs[i], np.log(FLOOR))
        rough[y, 1] = np.float32(1) / np.float32(max(sums[y], FLOOR))


@compiled
def _change(rows: Rows, x: int, clusters: Clusters, z: int, sign: float) -> float:
    """What adding row x to cluster z (1), or taking it out (-1), would add to its cost."""
    after = clusters.totals[z] + sign * rows.totals[x]
    change = after * _log(after) - clusters.totals[z] * clusters.log_totals[z]
    for place in range(rows.starts[x], rows.starts[x + 1]):
        y = rows.columns[place]
        cell = clusters.sums[z, y] + sign * rows.values[place]
        change -= cell * _log(cell) - clusters.terms[z, y]
    return change


@compiled
def _size_up(rows: Rows, x: int, clusters: Clusters, sized: Array, table: int) -> None:
    """For the row r and each cluster of one table, put sum r ln s and sum r^2 / s in `sized`."""
    first, last = rows.starts[x], rows.starts[x + 1]
    _sum_rows(sized, table, clusters.rough[table], rows.columns, rows.rough, first, last)


@compiled
def _fit(rows: Rows, x: int, clusters: Clusters, sized: Array, z: int) -> float:
    """sum r ln(s / S), which is nearly what the row saves by leaving, or costs by joining."""
    return sized.flat[2 * z] - rows.totals[x] * clusters.log_totals[z]


@compiled
def _most_saved(rows: Rows, x: int, clusters: Clusters, sized: Array, z: int) -> float:
    """A bound on what row x saves by leaving cluster z."""
    share = rows.totals[x] / max(clusters.totals[z], FLOOR)
    return -_fit(rows, x, clusters, sized, z) + sized.flat[2 * z + 1] - rows.totals[x] * share / 2


@compiled
def _least_cost(rows: Rows, x: int, clusters: Clusters, sized: Array, z: int) -> float:
    """A bound on what row x costs by joining cluster z."""
    share = rows.totals[x] / max(clusters.totals[z] + rows.totals[x], FLOOR)
    return -_fit(rows, x, clusters, sized, z) - (sized.flat[2 * z + 1] - rows.totals[x] * share) / 2


@compiled
def _two_best_fits(
    rows: Rows, x: int, clusters: Clusters, sized: Array, home: int
) -> tuple[int, int]:
    """The two other clusters that predict this state's future best; -1 if there is none."""
    best = second = -1
    best_fit = second_fit = -np.inf
    for z in range(len(clusters.totals)):
        fit = -np.inf if z == home else _fit(rows, x, clusters, sized, z)
        if fit > best_fit:
            second, second_fit = best, best_fit
            best, best_fit = z, fit
        elif fit > second_fit:
            second, second_fit = z, fit
    return best, second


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
