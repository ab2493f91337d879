"""No run loses its own results, or anyone else's work."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ethocode as ec
from ethocode.publish.folders import MANIFEST, new_folder, output_folder


def write(target, text, overwrite=False, command="report"):
    with new_folder(target, overwrite, command) as folder:
        (folder / "result.txt").write_text(text)


def test_runs_that_start_together_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with output_folder(None, "report") as one, output_folder(None, "report") as two:
        write(two, "second")
        write(one, "first")
    assert [(each / "result.txt").read_text() for each in (one, two)] == ["first", "second"]
    with output_folder(None, "report") as unused:
        pass
    assert not unused.exists()


def test_a_run_whose_folder_is_taken_meanwhile_keeps_its_results(tmp_path):
    with pytest.raises(ec.InputError, match="out-2"), new_folder(tmp_path / "out") as folder:
        (folder / "result.txt").write_text("slow")
        write(tmp_path / "out", "fast")
    assert (tmp_path / "out" / "result.txt").read_text() == "fast"
    assert (tmp_path / "out-2" / "result.txt").read_text() == "slow"


def test_overwrite_replaces_only_unedited_files_of_the_same_command(tmp_path):
    write(tmp_path, "first")
    write(tmp_path, "second", overwrite=True)
    with pytest.raises(ec.InputError, match="written by `ethocode report`"):
        write(tmp_path, "a course", overwrite=True, command="course")
    assert (tmp_path / "result.txt").read_text() == "second"
    (tmp_path / "result.txt").write_text("my answers")
    with pytest.raises(ec.InputError, match=r"result\.txt has been changed"):
        write(tmp_path, "third", overwrite=True)
    assert (tmp_path / "result.txt").read_text() == "my answers"


def test_an_edit_made_while_the_run_works_is_kept_too(tmp_path):
    write(out := tmp_path / "out", "first")
    with pytest.raises(ec.InputError, match="changed"), new_folder(out, True, "report") as folder:
        (folder / "result.txt").write_text("second")
        (out / "result.txt").write_text("my answers")
    assert (out / "result.txt").read_text() == "my answers"


@pytest.mark.parametrize("manifest", [json.dumps(["result.txt"]), "", "{}"])
def test_without_checksums_nothing_is_replaced(tmp_path, manifest):
    write(tmp_path, "first")
    (tmp_path / MANIFEST).write_text(manifest)
    with pytest.raises(ec.InputError, match="doesn't record"):
        write(tmp_path, "second", overwrite=True)


def test_overwrite_never_replaces_a_file_that_no_run_wrote(tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "result.txt").write_text("my data")
    with pytest.raises(ec.InputError, match="left alone"):
        write(out, "a result", overwrite=True)
    assert (out / "result.txt").read_text() == "my data"


def test_an_interrupted_run_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "out") as folder:
        (folder / "half.csv").write_text("1,")
        raise KeyboardInterrupt
    assert not list(tmp_path.iterdir())


def test_what_a_killed_run_left_does_not_block_a_retry(tmp_path):
    (tmp_path / ".unfinished-x" / "contents").mkdir(parents=True)
    write(tmp_path, "again")
    assert (tmp_path / "result.txt").read_text() == "again"


def test_a_run_that_is_told_to_stop_tidies_up(tmp_path, notebook_with):
    started = tmp_path / "started"
    path = notebook_with(f"import time; open({str(started)!r}, 'w').close(); time.sleep(600)")
    (out := Path(tmp_path, "out")).mkdir()
    with subprocess.Popen([sys.executable, "-m", "ethocode", "run", path, "--out", out]) as run:
        while not started.exists() and run.poll() is None:
            time.sleep(0.05)
        run.send_signal(signal.SIGTERM)
        assert run.wait(120) == 130
    assert not list(out.iterdir())
