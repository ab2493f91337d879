"""Output folders that appear whole or not at all, and never take a user's work with them."""

import hashlib
import json
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ethocode.errors import InputError

MANIFEST = ".ethocode-files.json"
SCRATCH = ".unfinished-"


@contextmanager
def output_folder(chosen: Path | None, name: str) -> Iterator[Path]:
    """The folder that the user chose, or else a new one in ``results``, which nobody else can take."""
    if chosen is not None:
        yield chosen.expanduser()
        return
    claimed = _claim(Path("results", name))
    try:
        yield claimed
    finally:
        with suppress(OSError):
            claimed.rmdir()  # only if nothing was written


@contextmanager
def new_folder(target: Path, overwrite: bool = False, command: str = "") -> Iterator[Path]:
    """Yield a scratch folder, whose contents move to `target` only if the block succeeds.

    `target` must be new or empty, unless `overwrite` is set. Even then, files are replaced or
    removed only if the same `command` wrote them, and nobody has changed them since.
    """
    _replaceable(target, overwrite, command)  # refuse now, and not after an hour's work
    whole = target.resolve()
    whole.parent.mkdir(parents=True, exist_ok=True)
    home = whole if whole.exists() else whole.parent
    with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=home) as scratch:
        staged = Path(scratch, "contents")
        staged.mkdir()
        yield staged
        files = (path for path in sorted(staged.rglob("*")) if path.is_file())
        written = {path.relative_to(staged).as_posix(): file_digest(path) for path in files}
        (staged / MANIFEST).write_text(json.dumps({"command": command, "files": written}))
        try:
            _deliver(staged, list(written), whole, overwrite, command)
        except InputError as error:
            spare = _claim(whole)
            _move_contents(staged, spare)
            raise InputError(f"{error} The new results are in {spare}.") from None


def file_digest(path: Path) -> str:
    """A file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_name(text: str) -> str:
    """`text` with nothing in it that a file's name can't have, on any system."""
    return re.sub(r"[^\w.-]+", "_", text).strip(".")


def _claim(wanted: Path) -> Path:
    """Make the folder `wanted` or, if that is taken, ``wanted-2`` and so on."""
    wanted.parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        folder = wanted if number == 1 else wanted.with_name(f"{wanted.name}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def _deliver(staged: Path, names: list[str], target: Path, overwrite: bool, command: str) -> None:
    earlier = _replaceable(target, overwrite, command)
    for name in names:
        if (target / name).exists() and name not in earlier:
            raise InputError(f"{target / name} isn't from an earlier run, so it is left alone.")
    target.mkdir(exist_ok=True)
    try:
        (target / MANIFEST).touch(exist_ok=overwrite)  # of two runs that end together, one wins
    except FileExistsError:
        raise InputError(f"Another run has just written to {target}.") from None
    for name in earlier:
        (target / name).unlink()
    _move_contents(staged, target)


def _move_contents(source: Path, target: Path) -> None:
    shutil.copytree(source, target, copy_function=shutil.move, dirs_exist_ok=True)


def _replaceable(target: Path, overwrite: bool, command: str) -> list[str]:
    """The files in `target` that a new run replaces. Raises an error if it mustn't write there."""
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file. Name a folder with --out.")
    # A run that was killed leaves its scratch folder, which is nobody's work.
    if not target.exists() or all(p.name.startswith(SCRATCH) for p in target.iterdir()):
        return []
    if not overwrite:
        raise InputError(f"{target} isn't empty. Name another with --out, or add --overwrite.")
    if not (target / MANIFEST).exists():
        return []
    try:
        manifest = json.loads((target / MANIFEST).read_text())
        author = manifest["command"]
        digests = dict(manifest["files"])
    except ValueError, KeyError, TypeError:
        raise InputError(
            f"{target} doesn't record what was written to it, so edited files can't be told from "
            "the rest. Name another folder with --out."
        ) from None
    if author != command:
        raise InputError(
            f"{target} was written by `ethocode {author}`, so it is left alone. Name another "
            "folder with --out."
        )
    earlier = [name for name in digests if (target / name).exists()]
    for name in earlier:
        path = target / name
        inside = path.resolve().is_relative_to(target.resolve())
        if not (inside and path.is_file() and file_digest(path) == digests[name]):
            raise InputError(
                f"{path} has been changed since it was written, so the folder is left alone. Move "
                "that file away, or name another folder with --out."
            )
    return earlier
