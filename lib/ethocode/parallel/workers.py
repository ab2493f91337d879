"""Where tasks run: on this machine's threads, or on a Dask cluster if the user has named one."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.util import find_spec
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from ethocode.errors import InputError

CLUSTER_VARIABLE = "ETHOCODE_CLUSTER"
type Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]


def workers(n_jobs: int) -> AbstractContextManager[Map]:
    """For the length of a block, a ``map`` that shares its calls out and answers in order."""
    if address := os.environ.get(CLUSTER_VARIABLE):
        return _cluster(address, n_jobs)
    with parallel_config(backend="threading"):
        n_threads = effective_n_jobs(n_jobs)
    return nullcontext(map) if n_threads == 1 else _threads(n_threads)


@contextmanager
def _threads(n_threads: int) -> Iterator[Map]:
    # Not joblib's pool. Its locks start a process to watch them, which a kernel can't stop.
    pool = ThreadPoolExecutor(n_threads)
    try:
        yield pool.map
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _cluster(address: str, n_jobs: int) -> Iterator[Map]:
    if find_spec("distributed") is None:
        raise InputError('A cluster needs Dask. Install it with: pip install "dask[distributed]"')
    from distributed import Client

    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"Can't reach a Dask scheduler at {address}: {error}") from None
    with client, parallel_config(backend="dask"):
        parallel = Parallel(n_jobs=n_jobs, return_as="generator")
        yield lambda function, items: parallel(map(delayed(function), items))
