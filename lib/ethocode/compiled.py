"""The one way that hot loops are compiled."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything that lets loops vectorise, without the licence to assume that no value is infinite.
FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}


def compiled(function: Function) -> Function:
    """Compile with Numba on first call, cache the machine code, and release the GIL."""
    config: Any = numba.config
    usual = config.CACHE_DIR
    config.CACHE_DIR = _cache_folder(Path(function.__code__.co_filename).parent, usual)
    try:
        # Unless a callee is inlined, freshly compiled and cached callers link to differently
        # optimised copies of it, and the first run rounds differently from later ones.
        jit = numba.njit(
            cache=True, nogil=True, fastmath=FAST_MATH, error_model="numpy", forceinline=True
        )
        return cast(Function, jit(function))
    finally:
        config.CACHE_DIR = usual


@cache
def _cache_folder(package: Path, chosen_by_user: str) -> str:
    # Numba notices an edit to a function's own file, but not to the file of a function it calls.
    sources = [path.read_bytes() for path in [Path(__file__), *sorted(package.glob("*.py"))]]
    digest = hashlib.sha256(b"".join(text for text in sources if b"@compiled" in text))
    return str(Path(chosen_by_user or package / "__pycache__") / digest.hexdigest()[:16])
