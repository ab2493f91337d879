"""Output folders that appear whole or not at all, and never take a user's file with them."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ethocode.errors import InputError

MANIFEST = ".ethocode-files.json"


def unused_folder(name: str) -> Path:
    """``results/NAME``, or ``results/NAME-2`` and so on if that is taken."""
    candidates = (Path("results", name if n == 1 else f"{name}-{n}") for n in count(1))
    return next(path for path in candidates if not path.exists())


@contextmanager
def new_folder(target: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch folder, whose contents move to `target` only if the block succeeds.

    `target` must be new or empty, unless `overwrite` is set. Even then, only the files that an
    earlier run wrote are replaced or removed.
    """
    if target.exists() and not target.is_dir():
        raise InputError(f"{target} is a file. Name a folder with --out.")
    if not overwrite and target.exists() and any(target.iterdir()):
        raise InputError(f"{target} isn't empty. Name another with --out, or add --overwrite.")
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    home = target if target.exists() else target.parent
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=home) as scratch:
        staged = Path(scratch, "contents")
        staged.mkdir()
        yield staged
        written = _files(staged)
        (staged / MANIFEST).write_text(json.dumps(written))
        if target.exists():
            _replace_earlier_run(target, written)
            shutil.copytree(staged, target, copy_function=shutil.move, dirs_exist_ok=True)
        else:
            staged.rename(target)


def _files(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def _replace_earlier_run(target: Path, written: list[str]) -> None:
    manifest = target / MANIFEST
    earlier = set(json.loads(manifest.read_text())) if manifest.exists() else set()
    for name in written:
        if (target / name).exists() and name not in earlier:
            raise InputError(f"{target / name} isn't from an earlier run, so it is left alone.")
    for name in earlier:
        if (target / name).resolve().is_relative_to(target):
            (target / name).unlink(missing_ok=True)
