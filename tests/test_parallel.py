import subprocess
import sys
import threading

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info, threadpool_limits

import ethocode as ec
from ethocode.parallel import checkpoints
from ethocode.parallel.blas import one_blas_thread
from ethocode.parallel.tasks import run_tasks

calls = []


def square_unless_interrupted(number):
    calls.append(number)
    if len(calls) == 4:
        raise KeyboardInterrupt
    return number**2


def test_an_interrupted_sweep_resumes_from_the_work_it_finished(tmp_path, monkeypatch):
    monkeypatch.setenv("ETHOCODE_CHECKPOINTS", str(tmp_path))
    monkeypatch.setattr(checkpoints, "VERSIONED", {__name__})
    tasks = [(number,) for number in range(5)]
    with pytest.raises(KeyboardInterrupt):
        run_tasks(square_unless_interrupted, tasks, "", n_jobs=1)
    assert run_tasks(square_unless_interrupted, tasks, "", n_jobs=1) == [0, 1, 4, 9, 16]
    assert calls == [0, 1, 2, 3, 3, 4]


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_numbers_as_a_serial_run(small_society, monkeypatch):
    splits = ec.random_splits(small_society, 2)
    serial = ec.sweep_sparseness(small_society, splits, [0.1, 0.3], n_starts=2, n_jobs=1)
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        LocalCluster(dashboard_address="127.0.0.1:0", **options) as cluster,
        Client(cluster) as client,
    ):
        monkeypatch.setenv("ETHOCODE_CLUSTER", cluster.scheduler_address)
        spread = ec.sweep_sparseness(small_society, splits, [0.1, 0.3], n_starts=2)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    pd.testing.assert_frame_equal(serial, spread, check_exact=True)


def test_a_damaged_checkpoint_is_computed_again(tmp_path, monkeypatch):
    monkeypatch.setenv("ETHOCODE_CHECKPOINTS", str(tmp_path))
    tasks = [(2, 3), (3, 2)]
    run_tasks(pow, tasks, "")
    for checkpoint, length in zip(tmp_path.iterdir(), (0, 3), strict=True):
        checkpoint.write_bytes(checkpoint.read_bytes()[:length])
    assert run_tasks(pow, tasks, "") == [8, 9]


def test_fit_all_leaves_the_callers_models_alone_with_or_without_a_checkpoint(
    small_society, tmp_path, monkeypatch
):
    monkeypatch.setenv("ETHOCODE_CHECKPOINTS", str(tmp_path))
    for _ in ("cold", "from the checkpoint"):
        mine = ec.FrequencyModel()
        assert hasattr(ec.fit_all({"mine": mine}, small_society)["mine"], "fields_")
        assert not hasattr(mine, "fields_")


class Mine(ec.FrequencyModel):
    pass


def test_only_the_librarys_own_work_is_kept_since_a_users_may_be_edited(
    small_society, tmp_path, monkeypatch
):
    monkeypatch.setenv("ETHOCODE_CHECKPOINTS", str(tmp_path))
    splits = ec.random_splits(small_society, 1)
    ec.evaluate({"mine": ec.tuned(Mine())}, small_society, splits)
    assert list(tmp_path.iterdir()) == []
    ec.evaluate({"ours": ec.tuned(ec.SpinGlassModel(), penalty=[1])}, small_society, splits)
    ec.observer_agreement(small_society, [20], [0], n_pairs=1)
    ec.lag_profile(ec.datasets.simulate_flies(2, 100, 8), [1])
    assert len(list(tmp_path.iterdir())) == 3


def test_blas_stays_on_one_thread_until_the_last_of_two_overlapping_blocks_ends():
    def n_threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    first = one_blas_thread()
    with threadpool_limits(2, "blas"):
        first.__enter__()
        with one_blas_thread():
            first.__exit__(None, None, None)
            assert n_threads() == {1}
        assert n_threads() == {2}


def test_tasks_and_their_progress_bar_start_no_process():
    script = (
        "import psutil; from ethocode.parallel.tasks import run_tasks\n"
        "print(run_tasks(abs, [(-1,), (-2,)], '', n_jobs=2), psutil.Process().children())"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[1, 2] []\n"


def test_a_failure_is_raised_at_once_and_the_waiting_tasks_never_start():
    started = {}
    raised = threading.Event()

    def fail_first(number):
        started[number] = threading.current_thread()
        if number == 0:
            raise ZeroDivisionError
        raised.wait(60)

    with pytest.raises(ZeroDivisionError):
        run_tasks(fail_first, [(number,) for number in range(50)], "", n_jobs=2)
    raised.set()
    for thread in list(started.values()):
        thread.join()
    assert set(started) <= {0, 1, 2}
