"""Numeric arrays from .npy, .mat and HDF5 files. Nothing is ever unpickled."""

import math
import zlib
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import scipy.io

from ethocode.arrays import Array
from ethocode.data.limits import require_within_limit
from ethocode.errors import InputError

ARRAY_SUFFIXES = (".npy", ".mat", ".h5", ".hdf5")


def is_array_file(source: object) -> bool:
    """Whether `source` is the path of a file that this module reads."""
    return isinstance(source, str | Path) and Path(source).suffix.lower() in ARRAY_SUFFIXES


def read_variables(
    path: Path, choose: Callable[[list[str]], list[str]], limit: str
) -> dict[str, list[Array]]:
    """The variables that `choose` picks by name. Each is a list: one array, or a MATLAB cell's.

    Their total size is checked against the named `limit`.
    """
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        if path.suffix.lower() == ".npy":
            array = np.load(path, mmap_mode="r", allow_pickle=False)
            require_within_limit(limit, array.size)
            return {path.stem: [array]}
        return (_hdf5 if h5py.is_hdf5(path) else _matlab)(path, choose, limit)
    except InputError:
        raise
    except (
        ValueError,
        OSError,
        EOFError,
        IndexError,
        zlib.error,
        scipy.io.matlab.MatReadError,
    ) as error:
        pickled = "object" in str(error) or "pickle" in str(error)
        reason = (
            "it holds Python objects or isn't an array; save plain numbers" if pickled else error
        )
        raise InputError(f"{path.name} can't be read: {reason}.") from None


def _matlab(
    path: Path, choose: Callable[[list[str]], list[str]], limit: str
) -> dict[str, list[Array]]:
    shapes = {name: shape for name, shape, _ in scipy.io.whosmat(path)}
    names = choose(list(shapes))
    require_within_limit(limit, sum(math.prod(shapes[name]) for name in names))
    values = scipy.io.loadmat(path, variable_names=names)
    return {
        n: list(values[n].ravel("F")) if values[n].dtype == object else [values[n]] for n in names
    }


def _hdf5(
    path: Path, choose: Callable[[list[str]], list[str]], limit: str
) -> dict[str, list[Array]]:
    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        names = choose([n for n in names if isinstance(file[n], h5py.Dataset) and n[0] != "#"])
        require_within_limit(limit, sum(file[name].size for name in names))
        # MATLAB 7.3 stores a cell as references to its parts, and every array transposed.
        parts = {
            n: [file[ref] for ref in file[n][()].ravel()]
            if h5py.check_ref_dtype(file[n].dtype)
            else [file[n]]
            for n in names
        }
        require_within_limit(limit, sum(part.size for each in parts.values() for part in each))
        return {
            n: [_values(part, path.suffix.lower() == ".mat") for part in each]
            for n, each in parts.items()
        }


def _values(dataset: h5py.Dataset, transposed: bool) -> Array:
    if dataset.attrs.get("MATLAB_empty"):
        return np.empty(0)
    return np.asarray(dataset[()]).T if transposed else np.asarray(dataset[()])
