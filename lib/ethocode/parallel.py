"""Independent tasks run side by side, with progress, and give the same result on any workers."""

import copy
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib.util import find_spec
from typing import Any, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads the BLAS that compiled code calls, so it can be limited)
from joblib import Parallel, delayed, parallel_config
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from ethocode.arrays import Seed
from ethocode.checkpoints import checkpoint_for, recall, store
from ethocode.errors import InputError

Result = TypeVar("Result")
CLUSTER_VARIABLE = "ETHOCODE_CLUSTER"


def run_tasks(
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
    kept = [checkpoint_for((function, task)) for task in tasks]
    results = recall(kept)
    waiting = [index for index in range(len(tasks)) if index not in results]
    with one_blas_thread(), _workers():
        calls = (delayed(_on_one_thread)(function, tasks[index]) for index in waiting)
        finished = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(calls)
        for index, result in zip(
            waiting, progress(finished, description, len(waiting)), strict=True
        ):
            results[index] = result
            if path := kept[index]:
                store(path, result)
    return [results[index] for index in range(len(tasks))]


def _on_one_thread(function: Callable[..., Result], task: tuple[Any, ...]) -> Result:
    with one_blas_thread():  # a worker on another machine doesn't inherit the limit
        return function(*task)


@contextmanager
def _workers() -> Iterator[None]:
    address = os.environ.get(CLUSTER_VARIABLE)
    if not address:
        yield
        return
    if find_spec("distributed") is None:
        raise InputError('A cluster needs Dask. Install it with: pip install "dask[distributed]"')
    from distributed import Client

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't reach a Dask scheduler at {address}: {error}") from None
    with client, parallel_config(backend="dask"):
        yield


def fit_all(models: Mapping[str, Any], data: Any, n_jobs: int = -1) -> dict[str, Any]:
    """A copy of each model, fitted to the same data, side by side."""
    fitted = run_tasks(_fit, [(model, data) for model in models.values()], "Fitting", n_jobs)
    return dict(zip(models, fitted, strict=True))


def _fit(model: Any, data: Any) -> Any:
    return copy.deepcopy(model).fit(data)


def progress(steps: Iterable[Result], description: str, total: int) -> Iterable[Result]:
    """Show a progress bar over `steps`, once they have taken more than a moment."""
    return tqdm(steps, description, total, leave=False, position=0, delay=3, mininterval=2)


def draw_seeds(random_state: Seed, count: int) -> list[int]:
    """One seed per task, drawn before any task runs. Asking for more keeps the first ones."""
    return [int(seed) for seed in np.random.default_rng(random_state).integers(2**32, size=count)]


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our matrices are small: BLAS threads would slow them, and could change their rounding."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
