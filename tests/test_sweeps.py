import json

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from distributed import Client, LocalCluster
from pypdf import PdfReader

from ethocode.cli import main
from ethocode.publish.notebook import stored

pytestmark = pytest.mark.slow
SMALL = ["-p", "dataset", "simulated", "-p", "options.n_fights", "120", "--profile", "smoke"]


def test_a_sweep_resumes_and_compares_its_runs(tmp_path, no_data, monkeypatch, capsys):
    out = tmp_path / "out"
    over = ["--over", "options.n_individuals", "[12, 1, 8]"]
    command = ["sweep", "fights", *over, *SMALL, "--seed", "3", "--out", str(out)]
    execute = stored.execute

    def stop_at_the_last(notebook, parameters):
        if parameters["options"]["n_individuals"] == "8":
            raise KeyboardInterrupt
        return execute(notebook, parameters)

    with monkeypatch.context() as patch:
        patch.setattr(stored, "execute", stop_at_the_last)
        assert main(command) == 130
    assert not out.exists()
    capsys.readouterr()
    assert main(command) == 0
    assert capsys.readouterr().err.count("Ran fights") == 1

    values = pd.read_csv(out / "values.csv")
    counted = values[values["name"] == "n_individuals"]
    assert counted["value"].tolist() == counted["options.n_individuals"].tolist() == [12, 8]
    record = json.loads((out / "record.json").read_text())
    assert list(record["not run"]) == ["1"]
    assert record["parameters"]["8"]["seed"] == 3
    assert record["parameters"]["8"]["options"]["strength"] == 1
    page = BeautifulSoup((out / "sweep.html").read_text(), "html.parser")
    assert len(page("img")) == values["name"].nunique() == len(list(out.glob("figures/*.pdf")))
    assert all((out / link["href"] / "raster.png").exists() for link in page("a"))


def test_a_sweep_on_a_cluster_lists_each_verdict(tmp_path, no_data, monkeypatch):
    monkeypatch.setenv("ETHOCODE_CLUSTER", "")  # so that it is put back afterwards
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    over = [
        "--over",
        "shown_lag",
        "5, 20",
        "-p",
        "options",
        "{n_flies: 4, n_steps: 400, n_states: 8}",
    ]
    over += ["-p", "dataset", "simulated", "-p", "demonstrations", "false", "--profile", "smoke"]
    with LocalCluster(dashboard_address="127.0.0.1:0", **options) as cluster:
        address = ["--cluster", cluster.scheduler_address]
        assert main(["sweep", "markov", *over, *address, "--out", str(tmp_path / "out")]) == 0
        with Client(cluster) as client:
            assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    page = BeautifulSoup((tmp_path / "out/sweep.html").read_text(), "html.parser")
    claims = pd.read_csv(tmp_path / "out/claims.csv")
    assert claims["shown_lag"].tolist() == [5, 20]
    assert [each.text for each in page.select(".verdicts b")] == claims["verdict"].tolist()
    [drawn] = PdfReader(tmp_path / "out/figures" / f"{claims['name'][0]}.pdf").pages
    assert "what was found" in drawn.extract_text()


@pytest.mark.parametrize(
    ("over", "message"),
    [
        (["sparsness", "[1]"], "sparseness"),
        (["sparseness", "[0.1, much]"], "takes a number"),
        (["sparseness", "[0.1, 0.10]"], "twice"),
        (["sparseness", "[]"], "1 to 200"),
        (["sparseness", "[0.1"], "a list"),
        (["dataset", "[a, b]"], "is swept"),
    ],
)
def test_a_mistaken_sweep_is_refused_at_once(over, message, tmp_path, no_data, capsys):
    assert main(["sweep", "first_look", "--over", *over, *SMALL, "--out", str(tmp_path / "o")]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
