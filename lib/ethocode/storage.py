"""Fitted models on disk: a NumPy .npz of plain arrays, with a JSON header. No pickle."""

import json
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

import ethocode
from ethocode.data.limits import require_within_limit
from ethocode.errors import InputError, require_choice

FORMAT, VERSION = "ethocode-fit", 1
_EVERY_FIGHT_MODEL = ("n_features_in_", "names_", "mean_size_", "large_size_")
_COSTS = ("objective_", "reconstruction_error_", "sparseness_cost_", "mean_energy_")

# For each kind of model, the settings and the fitted attributes that are stored.
CONTENTS = {
    "FrequencyModel": ((), (*_EVERY_FIGHT_MODEL, "fields_")),
    "SpinGlassModel": (
        ("penalty", "n_kept", "keep_by"),
        (*_EVERY_FIGHT_MODEL, "couplings_", "kept_"),
    ),
    "SparseCodeModel": (
        ("sparseness", "start", "random_state"),
        (*_EVERY_FIGHT_MODEL, *_COSTS, "components_"),
    ),
    "ExemplarModel": (("span",), (*_EVERY_FIGHT_MODEL, "fights_")),
    "CovarianceModel": ((), (*_EVERY_FIGHT_MODEL, "covariance_")),
    "DictionaryModel": (("alpha", "random_state"), (*_EVERY_FIGHT_MODEL, "components_")),
    "RecurrentModel": (("cell", "n_units", "n_epochs", "random_state"), ("parameters_",)),
}


def save_model(model: Any, path: str | Path, *, overwrite: bool = False) -> None:
    """Write a fitted model to `path`, which by convention ends in ``.npz``."""
    kind, path = type(model).__name__, Path(path)
    require_choice("kind of model", kind, CONTENTS)
    settings, fitted = CONTENTS[kind]
    if not all(hasattr(model, name) for name in fitted):
        raise InputError("Fit the model before saving it.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or pass overwrite=True.")

    values: dict[str, Any] = {}
    arrays: dict[str, Any] = {}
    for name in settings + fitted:
        value = getattr(model, name)
        if isinstance(value, dict):
            arrays |= {f"{name}.{part}": array for part, array in value.items()}
        elif isinstance(value, np.ndarray):
            arrays[name] = value
        else:  # a generator has moved on since the fit, so it says nothing about it
            values[name] = None if isinstance(value, np.random.Generator) else value
    header = {"format": FORMAT, "version": VERSION, "model": kind, "values": values}
    arrays["header"] = np.array(json.dumps(header, default=lambda number: number.item()))
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        np.savez_compressed(Path(scratch, "fit.npz"), allow_pickle=False, **arrays)
        Path(scratch, "fit.npz").replace(path)


def load_model(path: str | Path) -> Any:
    """The model that `save_model` wrote."""
    try:
        with zipfile.ZipFile(path) as archive:
            require_within_limit(
                "bytes in one table, uncompressed", sum(m.file_size for m in archive.infolist())
            )
        with np.load(path, allow_pickle=False) as file:
            header, arrays = json.loads(str(file["header"])), dict(file)
        if header["format"] != FORMAT:
            raise ValueError(header["format"])
        if header["version"] > VERSION:
            raise InputError(
                f"{path} has format version {header['version']}, which needs a newer ethocode."
            )
        settings, fitted = CONTENTS[header["model"]]
        values = header["values"] | arrays
        for key, array in arrays.items():
            name, _, part = key.partition(".")
            if part:
                values.setdefault(name, {})[part] = array
        model = getattr(ethocode, header["model"])(**{name: values[name] for name in settings})
        for name in fitted:
            setattr(
                model, name, tuple(values[name]) if isinstance(values[name], list) else values[name]
            )
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        raise InputError(f"{path} isn't a whole model saved by ethocode.") from None
    return model
