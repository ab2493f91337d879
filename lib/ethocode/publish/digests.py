"""Hashes of the code, by which stored results are known to be out of date."""

import hashlib
from functools import cache
from importlib.metadata import version

from ethocode.publish.sources import PACKAGE

DEPENDENCIES = (
    "matplotlib",
    "networkx",
    "numba",
    "numpy",
    "pandas",
    "scikit-learn",
    "scipy",
    "jax",
    "optax",
    "pywavelets",
    "scikit-image",
)


@cache
def library_digest(*skipped: str) -> str:
    """A hash of the library's code, and of the versions of what it computes and draws with."""
    left_out = [PACKAGE / name for name in ("_book", *skipped)]
    code = (p for p in sorted(PACKAGE.rglob("*.py")) if not any(map(p.is_relative_to, left_out)))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in code))
    digest.update(" ".join(map(version, DEPENDENCIES)).encode())
    return digest.hexdigest()


def computing_digest() -> str:
    """A short hash of the code that computes results, without that which only presents them."""
    return library_digest("plots", "publish", "cli.py")[:16]
