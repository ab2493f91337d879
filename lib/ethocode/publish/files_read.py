"""The files that a notebook reads, so that a build can tell when its results are out of date."""

import json
import os
import site
import sys
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr")


def watch(log: str, *ignored: str) -> None:
    """In a kernel: add each file that is opened for reading from now on to `log`, with its `state`.

    Files in `ignored` folders are left out, as are the library's, Python's and the system's.
    """
    installed = (str(PACKAGE), sys.prefix, sys.base_prefix, site.getusersitepackages(), *SYSTEM)
    skipped = [Path(folder).resolve() for folder in (*installed, *ignored)]
    here = Path.cwd()
    skipped = [folder for folder in skipped if not here.is_relative_to(folder)]
    prefixes = tuple(f"{folder}{os.sep}" for folder in skipped)
    lines = Path(log).open("a", buffering=1, encoding="utf-8")  # noqa: SIM115  (open until exit)

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        name, _, flags = arguments
        path = Path(os.fsdecode(name)).absolute()
        if flags & (os.O_WRONLY | os.O_RDWR) or str(path).startswith(prefixes):
            return
        if (
            path.parent.name == "__pycache__"
            and path.name.count(".") == 2
            and path.suffix == ".pyc"
        ):
            path = Path(source_from_cache(str(path)))
        print(json.dumps([str(path), state(path)]), file=lines)

    sys.addaudithook(note)


def logged(log: Path) -> dict[str, str]:
    """What `watch` wrote: each file that is still there, as it was when it was first read."""
    entries = map(json.loads, reversed(log.read_text(encoding="utf-8").splitlines()))
    return {path: seen for path, seen in entries if Path(path).is_file()}


def state(path: Path) -> str:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError, ValueError:
        return "absent"
    return f"{status.st_size} bytes at {status.st_mtime_ns}, {status.st_ctime_ns}"
