"""Independent tasks run side by side, with progress, and give the same result on any workers."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads the BLAS that compiled code calls, so it can be limited)
from joblib import Parallel, delayed
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from ethocode.arrays import Seed
from ethocode.checkpoints import resumable

Result = TypeVar("Result")


def run_tasks(
    function: Callable[..., Result],
    tasks: Iterable[tuple[Any, ...]],
    description: str,
    n_jobs: int = -1,
) -> list[Result]:
    """Return ``[function(*task) for task in tasks]``, computed on `n_jobs` workers (-1: all).

    The hot loops release the GIL, so the workers are threads, which cost nothing to start.
    """
    calls = [delayed(resumable)(function, task) for task in tasks]
    with one_blas_thread():
        results = Parallel(n_jobs=n_jobs, prefer="threads", return_as="generator")(calls)
        return list(progress(results, description, len(calls)))


def fit_all(models: Mapping[str, Any], data: Any, n_jobs: int = -1) -> dict[str, Any]:
    """Each model fitted to the same data, side by side."""
    fitted = run_tasks(_fit, [(model, data) for model in models.values()], "Fitting", n_jobs)
    return dict(zip(models, fitted, strict=True))


def _fit(model: Any, data: Any) -> Any:
    return model.fit(data)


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
