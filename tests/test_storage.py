import json
import pickle
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import ethocode as ec

VERSION_1 = Path(__file__).parent / "fits"
STORED = json.loads((VERSION_1 / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "model",
    [
        ec.FrequencyModel(),
        ec.SpinGlassModel(n_kept=5),
        ec.SparseCodeModel(0.2, random_state=0),
        ec.ExemplarModel(),
        ec.CovarianceModel(),
        ec.DictionaryModel(random_state=0),
    ],
    ids=str,
)
def test_a_saved_model_is_the_same_model(model, small_society, tmp_path):
    ec.save_model(model.fit(small_society), tmp_path / "fit.npz")
    loaded = ec.load_model(tmp_path / "fit.npz")
    assert vars(loaded).keys() == vars(model).keys()
    assert (loaded.get_params(), loaded.names_) == (model.get_params(), model.names_)
    assert (loaded.guess(small_society) == model.guess(small_society)).all()
    with pytest.raises(ec.InputError, match="overwrite=True"):
        ec.save_model(model, tmp_path / "fit.npz")


def test_a_saved_network_is_the_same_network(tmp_path, rng):
    recordings = [rng.integers(3, size=300)]
    model = ec.RecurrentModel("GRU", n_units=4, n_epochs=1).fit(recordings)
    ec.save_model(model, tmp_path / "fit.npz")
    assert (
        ec.load_model(tmp_path / "fit.npz").surprise(recordings)[0] == model.surprise(recordings)[0]
    ).all()


def write_as_documented(path, version):
    values = {"n_features_in_": 2, "names_": ["a", "b"], "mean_size_": 1, "large_size_": 2}
    header = {
        "format": "ethocode-fit",
        "version": version,
        "model": "FrequencyModel",
        "values": values,
    }
    np.savez(path, header=json.dumps(header), fields_=[1.0, 2.0])
    return path


def test_version_1_opens_and_a_later_version_is_refused(tmp_path):
    assert ec.load_model(write_as_documented(tmp_path / "1.npz", 1)).energy([[1, 1]]) == 3
    with pytest.raises(ec.InputError, match="newer ethocode"):
        ec.load_model(write_as_documented(tmp_path / "2.npz", 2))


def test_pickles_and_cut_off_files_are_refused(tmp_path):
    whole = write_as_documented(tmp_path / "whole.npz", 1).read_bytes()
    (tmp_path / "a").write_bytes(pickle.dumps({}))
    (tmp_path / "b").write_bytes(whole[:-40])
    np.savez(tmp_path / "c.npz", header=np.array({}, dtype=object))
    for name in ("a", "b", "c.npz"):
        with pytest.raises(ec.InputError, match="isn't a whole model"):
            ec.load_model(tmp_path / name)


@pytest.mark.parametrize("kind", STORED["expected"])
def test_fits_saved_by_the_first_release_give_what_they_gave(kind):
    model = ec.load_model(VERSION_1 / f"{kind}.npz")
    fights = ec.Fights(STORED["fights"], STORED["names"])
    for method, expected in STORED["expected"][kind].items():
        found = getattr(model, method)(STORED["sequences"] if method == "surprise" else fights)
        assert np.ravel(found) == pytest.approx(np.ravel(expected), abs=1e-4)


def test_a_home_folder_a_random_state_and_missing_places(small_society, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    model = ec.SparseCodeModel(random_state=np.random.RandomState(0)).fit(small_society)
    ec.save_model(model, "~/fit.npz")
    assert (ec.load_model("~/fit.npz").components_ == model.components_).all()
    with pytest.raises(ec.InputError, match="Can't write"):
        ec.save_model(model, "~/nowhere/fit.npz")
    with pytest.raises(ec.InputError, match="no file"):
        ec.load_model("~/other.npz")


def test_a_file_with_any_byte_damaged_is_refused_or_still_right(tmp_path):
    whole = (VERSION_1 / "FrequencyModel.npz").read_bytes()
    fields = ec.load_model(VERSION_1 / "FrequencyModel.npz").fields_
    for at, byte in enumerate(whole):
        (tmp_path / "fit.npz").write_bytes(whole[:at] + bytes([byte ^ 0x41]) + whole[at + 1 :])
        with suppress(ec.InputError):
            assert (ec.load_model(tmp_path / "fit.npz").fields_ == fields).all()


def test_arrays_that_do_not_fit_the_header_are_refused(tmp_path):
    header = np.load(write_as_documented(tmp_path / "fit.npz", 1))["header"]
    np.savez(tmp_path / "fit.npz", header=header, fields_=[1.0, 2.0, 3.0])
    with pytest.raises(ec.InputError, match="isn't a whole model"):
        ec.load_model(tmp_path / "fit.npz")
