"""Keeping linear algebra on one thread."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import scipy.linalg  # noqa: F401  (loads the BLAS that compiled code calls, so it can be limited)
from threadpoolctl import ThreadpoolController

# The limit is the whole process's, so the first block to begin sets it, and the last to end lifts it.
_lock = threading.Lock()
_limit = ExitStack()
_n_blocks = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Our matrices are small: BLAS threads would slow them, and could change their rounding."""
    global _n_blocks
    with _lock:
        if not _n_blocks:
            _limit.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
        _n_blocks += 1
    try:
        yield
    finally:
        with _lock:
            _n_blocks -= 1
            if not _n_blocks:
                _limit.close()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
