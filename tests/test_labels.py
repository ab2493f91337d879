"""Models never take one individual, or one state, for another."""

import numpy as np
import pandas as pd
import pytest

import ethocode as ec


@pytest.mark.parametrize("named", [True, False])
def test_a_table_with_its_columns_in_another_order_is_refused(named, small_society):
    table = pd.DataFrame(small_society.matrix, columns=small_society.names if named else None)
    model = ec.SpinGlassModel().fit(table)
    assert model.score(table) == model.score(small_society) == model.score(small_society.matrix)
    with pytest.raises(ec.InputError, match="another order"):
        model.score(table.iloc[:, ::-1])


def test_other_individuals_are_refused(small_society):
    table = pd.DataFrame(small_society.matrix, columns=["stranger", *small_society.names[1:]])
    with pytest.raises(ec.InputError, match="stranger"):
        ec.FrequencyModel().fit(small_society).score(table)
    with pytest.raises(ec.InputError, match="other individuals"):
        ec.compare_statistics(small_society, {"made": table})


@pytest.mark.parametrize("model", [ec.MarkovModel(), ec.RecurrentModel(n_units=4, n_epochs=1)])
def test_states_are_matched_by_label(model, rng):
    model.fit(ec.Sequences((rng.choice(3, 300, p=[0.7, 0.2, 0.1]),), tuple("abc")))
    [expected] = model.surprise([[1, 2, 2, 1]])
    [by_label] = model.surprise(ec.Sequences(([0, 1, 1, 0],), tuple("bcd")))
    assert (by_label == expected).all()
    with pytest.raises(ec.InputError, match="without the states \\['d'\\]"):
        model.surprise(ec.Sequences(([0, 1, 2],), tuple("bcd")))


def test_a_saved_network_keeps_its_labels(tmp_path, rng):
    recordings = ec.Sequences((rng.integers(3, size=300),), ("a", np.int64(2), "c"))
    ec.save_model(ec.RecurrentModel(n_units=4, n_epochs=1).fit(recordings), tmp_path / "fit.npz")
    loaded = ec.load_model(tmp_path / "fit.npz")
    made = loaded.generate(ec.Sequences(([0] * 9,), ("c",)))
    assert (made.states, made.arrays[0][0]) == (("a", 2, "c"), 2)
