import os
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import nbval.kernel
import numpy as np
import pytest
from hypothesis import settings
from jupyter_client import KernelManager

import ethocode as ec
from ethocode.publish.notebook.kernels import own_address

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")

# nbval has no option for this, and the kernels of two test workers would race for TCP ports.
nbval.kernel.KernelManager = lambda **options: KernelManager(**options, **own_address())


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call():
    # Kernels are forked from one process only while the environment stays the same.
    os.environ.pop("PYTEST_CURRENT_TEST")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def real(load):
    try:
        return load()
    except ec.DataUnavailableError as error:
        pytest.skip(f"the real data is absent: {error}")


@pytest.fixture(scope="session")
def hyenas():
    return real(ec.datasets.load_hyenas)


@pytest.fixture(scope="session")
def flies():
    return real(ec.datasets.load_flies)


@pytest.fixture(scope="session")
def optogenetic():
    return real(ec.datasets.load_optogenetic)


@pytest.fixture(scope="session")
def society():
    return ec.datasets.simulate_society()


@pytest.fixture(scope="session")
def small_society():
    return ec.datasets.simulate_society(12, 300, random_state=1)


@pytest.fixture(scope="session")
def simulated_flies():
    return ec.datasets.simulate_flies(12, 8000, 32, timescales=(600, 200, 60))


@pytest.fixture(scope="session")
def samples():
    folder = Path(os.environ.get("ETHOCODE_DATA", "nowhere"), "..", "samples")
    if not folder.is_dir():
        pytest.skip("there is no samples folder beside the real data")
    return folder


@pytest.fixture
def notebook_with(tmp_path):
    """Writes a notebook of one cell of code, and returns its path."""

    def write(code, folder="notebooks", dataset="simulated"):
        declared = f'dataset: str = {dataset!r}\nprofile: str = "auto"'
        cells = [
            nbformat.v4.new_markdown_cell("# Mine"),
            nbformat.v4.new_code_cell(declared, metadata={"tags": ["parameters"]}),
            nbformat.v4.new_code_cell(code),
        ]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        path = tmp_path / folder / "mine.ipynb"
        path.parent.mkdir(exist_ok=True)
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
        return path

    return write


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def no_data(tmp_path, monkeypatch):
    """No data folder, an empty cache and no downloads."""
    monkeypatch.delenv("ETHOCODE_DATA", raising=False)
    monkeypatch.setenv("ETHOCODE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ETHOCODE_OFFLINE", "1")
    return tmp_path / "cache"
