"""Whole jobs through the command, on every core, beside release 0.1.0. It needs the real data."""

import argparse
import io
import os
import shutil
import subprocess
import sys
import tarfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import ethocode as ec
from harness import blas_kernels

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "0938446"
COMMAND = "import sys; from ethocode.cli import main; sys.exit(main())"
# The default when 0.1.0 was made. With today's, each of its kernels would take 2 s more to stop.
AS_RELEASED = "import multiprocessing; multiprocessing.set_start_method('fork')"
SCORING = """
import ethocode as ec, pathlib, time
fights = ec.datasets.simulate_society(470, 500)
model = ec.SparseCodeModel(random_state=0).fit(fights)
model.score(fights[:5])
began = time.process_time()
accuracy = model.score(fights)
pathlib.Path("scoring").write_text(f"{time.process_time() - began} {accuracy}")
"""
# The command, what is added to it today for the same analyses, the clock, and the floor.
JOBS = {
    "Report on 1,086 fights, with the models": ("report fights.csv", "--models", "cpu", 3),
    "Quick build, no checkpoints": ("build", "", "wall", 1.5),
    "Smoke report on 1,000 states, with the models": (
        "report states.csv --profile smoke",
        "--models",
        "cpu",
        5,
    ),
    "Paper profile": ("build --profile paper", "", "wall", 1.5),
}


@dataclass
class Cost:
    wall: float
    cpu: float
    gigabytes: float


def run(checkout, code, *arguments):
    """Run Python on one checkout's library, with no checkpoints."""
    cache = work / ("cache-today" if checkout == ROOT else "cache-release")
    shutil.rmtree(cache / "checkpoints", ignore_errors=True)
    variables = os.environ | {"PYTHONPATH": str(checkout / "lib"), "ETHOCODE_CACHE": str(cache)}
    began = time.perf_counter()
    cpu_before = busy_seconds()
    peak = 0
    with (work / "log").open("a") as log:
        command = [sys.executable, "-c", code, *arguments]
        process = psutil.Popen(command, cwd=work, env=variables, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):  # one may end while they are counted
                # Proportional sizes count the pages that forked kernels share only once.
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(2)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed: see {work / 'log'}")
    return Cost(time.perf_counter() - began, busy_seconds() - cpu_before, peak / 1e9)


def busy_seconds():
    """Of the whole machine, which must be idle: a process isn't told of workers that outlive it."""
    times = psutil.cpu_times()
    return times.user + times.system


def job(checkout, line, name):
    out = work / f"{name}-{'today' if checkout == ROOT else 'release'}"
    shutil.rmtree(out, ignore_errors=True)
    return run(checkout, COMMAND, *line.split(), "--out", str(out))


def row(name, then, now, floor, more):
    cells = [name, f"{then:,.1f} s", f"{now:,.1f} s", f"**{then / now:.3g}×**", f"{floor}×", more]
    print("| " + " | ".join(cells) + f" | {'yes' if then / now >= floor else 'NO'} |", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--work", type=Path, default=ROOT / "_build" / "jobs")
parser.add_argument("--warm", action="store_true", help="both versions have run here before")
parser.add_argument("--only", default="", help="run the jobs with this in their name")
options = parser.parse_args()
work = options.work.resolve()
release = work / "release"
if not release.exists():
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(release, filter="data")
(release / "lib" / "sitecustomize.py").write_text(AS_RELEASED)
fights = ec.datasets.load_hyenas()[:1086]
pd.DataFrame(fights.matrix, columns=fights.names).to_csv(work / "fights.csv", index=False)
flies = ec.datasets.simulate_flies(20, 10_000, 1000)
steps = {"animal": np.repeat(flies.animals, flies.lengths), "state": np.concatenate(flies.arrays)}
pd.DataFrame(steps).to_csv(work / "states.csv", index=False)
if not options.warm:  # compile the kernels, and convert the hyenas
    for checkout in (release, ROOT):
        job(checkout, "build --profile smoke", "warm")

print(blas_kernels())
print("| Job | 0.1.0 | Today | Ratio | Floor | Also | Met |\n" + "|---" * 7 + "|")
if options.only in "Sparse scoring":
    scored = []
    for checkout in (release, ROOT):
        run(checkout, SCORING)
        scored.append([float(each) for each in (work / "scoring").read_text().split()])
    (then, right_then), (now, right_now) = scored
    accuracy = f"accuracy {right_then:.1%} → {right_now:.1%}"
    row("Sparse scoring, 470 individuals (CPU)", then, now, 4, accuracy)
for number, (name, (line, added, clock, floor)) in enumerate(JOBS.items()):
    if options.only in name:
        now = job(ROOT, f"{line} {added}", number)
        then = job(release, line, number)
        memory = f"{then.gigabytes:.1f} → {now.gigabytes:.1f} GB"
        seconds = (getattr(then, clock), getattr(now, clock))
        row(f"{name} (CPU)" if clock == "cpu" else name, *seconds, floor, memory)
        if added:
            plain = job(ROOT, line, "plain")
            memory = f"{plain.gigabytes:.1f} GB"
            row("The same, as it is by default (CPU)", then.cpu, plain.cpu, floor, memory)
