PYTHON ?= python$(shell cat .python-version)
CONIII_PYTHON ?= python3.11
PROFILE ?= quick
BIN := .venv/bin
READY := .venv/installed
TOOLS := .venv/test-tools

.PHONY: book lab test check lint benchmarks jobs calibration seeds record pdf sync clean

book: $(READY)
	$(BIN)/ethocode build --profile $(PROFILE) $(ARGS)

lab: .venv/lab
	$(BIN)/jupyter lab $(ARGS)

# The slow one-time conversion of the hyena data happens first, rather than in each test worker.
test: lint
	-$(BIN)/ethocode data download
	ETHOCODE_PROFILE=smoke $(BIN)/pytest -n 2 --dist loadfile --doctest-modules --nbval-lax \
		tests lib notebooks/*.ipynb

check: lint
	$(BIN)/pytest -q -n 2 -m "not slow" --doctest-modules tests lib

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: $(TOOLS) .venv/coniii/installed
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[benchmarks]"
	$(BIN)/python benchmarks/run.py $(ARGS)

jobs: $(READY)
	$(BIN)/python benchmarks/jobs.py $(ARGS)

calibration: $(READY)
	$(BIN)/python benchmarks/calibration.py $(ARGS)

seeds: $(READY)
	$(BIN)/python benchmarks/seeds.py $(ARGS)

# ConIII needs an old SciPy, and so an old Python, in an environment of its own.
.venv/coniii/installed:
	$(CONIII_PYTHON) -m venv .venv/coniii
	.venv/coniii/bin/pip install --quiet "numpy<2" "scipy<1.12" numba matplotlib multiprocess mpmath \
		joblib threadpoolctl setuptools wheel
	CONDA_PREFIX=$(CURDIR)/.venv/coniii .venv/coniii/bin/pip install --quiet --no-build-isolation \
		--no-deps coniii==3.0.1
	touch $@

pdf: $(READY)
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[pdf]"
	$(BIN)/ethocode build --profile $(PROFILE) --pdf

record: $(READY)
	$(BIN)/ethocode record

sync: $(READY)
	$(BIN)/jupytext --sync notebooks/*.py

clean:
	rm -rf _build

$(READY): pyproject.toml requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable .
	touch $@

.venv/lab: $(READY)
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[lab]"
	touch $@

$(TOOLS): $(READY)
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[test]"
	touch $@
