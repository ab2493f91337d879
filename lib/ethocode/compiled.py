"""The one way that hot loops are compiled."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba

# Everything that lets loops vectorise, without the licence to assume that no value is infinite.
FAST_MATH = {"contract", "reassoc", "nsz", "arcp"}
SHARED = ("compiled.py", "packs.py", "vector_sums.py")  # by the kernels of every package


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile with Numba on first call, cache the machine code, and release the GIL."""
    jit = numba.njit(
        cache=True,
        nogil=True,
        fastmath=FAST_MATH,
        error_model="numpy",
        # Unless a callee is inlined, freshly compiled and cached callers link to differently
        # optimised copies of it, and the first run rounds differently from later ones.
        forceinline=True,
    )
    # Numba notices an edit to a function's own file, but not to the file of a function it calls.
    # It names its cache files after the function, so a digest there holds in whichever folder.
    name = function.__qualname__
    function.__qualname__ = f"{name}_{_digest(Path(function.__code__.co_filename).parent)}"
    dispatcher: Any = jit(function)
    function.__qualname__ = dispatcher.__qualname__ = name
    return cast(Function, dispatcher)


@cache
def _digest(package: Path) -> str:
    sources = [path.read_bytes() for path in sorted(package.glob("*.py"))]
    kernels = [text for text in sources if b"@compiled" in text]
    shared = [Path(__file__).with_name(name).read_bytes() for name in SHARED]
    return hashlib.sha256(b"".join([*shared, *kernels])).hexdigest()[:16]
