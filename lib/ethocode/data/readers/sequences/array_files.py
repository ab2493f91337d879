"""Arrays from .npy, .npz, .mat and HDF5 files. Nothing is ever unpickled."""

import math
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import scipy.io

from ethocode.arrays import Array
from ethocode.data.limits import require_archive_within_limit, require_within_limit
from ethocode.data.readers.foreign import refuse_foreign_file
from ethocode.errors import InputError

DAMAGED = (ValueError, OSError, EOFError, IndexError, zlib.error, zipfile.BadZipFile)
type Choose = Callable[[list[str]], list[str]]
ARRAY_SUFFIXES = (".npy", ".npz", ".mat", ".h5", ".hdf5")


def is_array_file(source: object) -> bool:
    """Whether `source` is the path of a file that this module reads."""
    return isinstance(source, str | Path) and Path(source).suffix.lower() in ARRAY_SUFFIXES


def read_variables(path: Path, choose: Choose, limit: str) -> dict[str, list[Array]]:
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
        if path.suffix.lower() == ".npz":
            return _archive(path, choose, limit)
        return (_hdf5 if h5py.is_hdf5(path) else _matlab)(path, choose, limit)
    except InputError:
        raise
    except (*DAMAGED, scipy.io.matlab.MatReadError) as error:
        advice = "It must hold plain numbers or text, and no Python objects."
        raise InputError(f"{path.name} can't be read ({str(error)[:60]}). {advice}") from None


def _archive(path: Path, choose: Choose, limit: str) -> dict[str, list[Array]]:
    with zipfile.ZipFile(path) as zipped:
        require_archive_within_limit(zipped)
    with np.load(path, allow_pickle=False) as archive:
        arrays = {name: np.asarray(archive[name]) for name in choose(archive.files)}
    require_within_limit(limit, sum(array.size for array in arrays.values()))
    return {name: [array] for name, array in arrays.items()}


def _matlab(path: Path, choose: Choose, limit: str) -> dict[str, list[Array]]:
    shapes = {name: shape for name, shape, _ in scipy.io.whosmat(path)}
    names = choose(list(shapes))
    require_within_limit(limit, sum(math.prod(shapes[name]) for name in names))
    values = scipy.io.loadmat(path, variable_names=names)
    return {name: _parts(values[name]) for name in names}


def _hdf5(path: Path, choose: Choose, limit: str) -> dict[str, list[Array]]:
    size = 0

    def value(dataset: h5py.Dataset) -> Array:
        """As `scipy.io.loadmat` would give it. MATLAB 7.3 stores every array transposed."""
        nonlocal size
        size += dataset.size
        require_within_limit(limit, size)
        array = np.empty(0) if dataset.attrs.get("MATLAB_empty") else np.asarray(dataset[()])
        if h5py.check_ref_dtype(dataset.dtype):
            return np.frompyfunc(lambda reference: value(file[reference]), 1, 1)(array.T)
        if dataset.attrs.get("MATLAB_class") == b"char":
            return np.array(["".join(map(chr, row)) for row in np.atleast_2d(array.T).astype(int)])
        return array.T if path.suffix.lower() == ".mat" else array

    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        refuse_foreign_file(path, names)
        names = choose([n for n in names if isinstance(file[n], h5py.Dataset) and n[0] != "#"])
        return {name: _parts(value(file[name])) for name in names}


def _parts(value: Array) -> list[Array]:
    """A cell of single labels is one recording, and any other cell has one in each part."""
    parts = list(value.ravel("F")) if value.dtype == object else []
    if not parts or not isinstance(parts[0], np.ndarray):
        return [value]
    if all(part.size <= 1 and part.dtype != object for part in parts):
        return [np.array([part.item() if part.size else "" for part in parts], dtype=object)]
    return [each for part in parts for each in _parts(part)]
