"""Independent tasks run side by side, with progress, and give the same result on any workers."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ethocode.parallel.blas import one_blas_thread
from ethocode.parallel.checkpoints import checkpoints_for, recall, store
from ethocode.parallel.progress import progress
from ethocode.parallel.workers import workers


def run_tasks[Result](
    function: Callable[..., Result],
    tasks: Iterable[tuple[Any, ...]],
    description: str,
    n_jobs: int = -1,
) -> list[Result]:
    """Return ``[function(*task) for task in tasks]``, computed on `n_jobs` workers (-1: all).

    The hot loops release the GIL, so the workers are threads, which cost nothing to start. If
    ``ETHOCODE_CLUSTER`` is the address of a Dask scheduler, they are that cluster's instead.
    """
    tasks = list(tasks)
    kept = checkpoints_for(function, tasks)
    results = recall(kept)
    waiting = [index for index in range(len(tasks)) if index not in results]
    with one_blas_thread(), workers(n_jobs) as map_over:
        finished = map_over(partial(_on_one_thread, function), (tasks[index] for index in waiting))
        watched = progress(finished, description, len(waiting))
        for index, result in zip(waiting, watched, strict=True):
            results[index] = result
            if path := kept[index]:
                store(path, result)
    return [results[index] for index in range(len(tasks))]


def _on_one_thread[Result](function: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    with one_blas_thread():  # a worker on another machine doesn't inherit the limit
        return function(*task)
