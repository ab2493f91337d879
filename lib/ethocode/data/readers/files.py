"""Which files a folder or a glob stands for, and what the recording in each is called."""

import glob
import re
from collections.abc import Iterable
from pathlib import Path

from ethocode.data.readers import tools
from ethocode.data.readers.sequences.array_files import ARRAY_SUFFIXES
from ethocode.data.readers.tables.cells import listed
from ethocode.data.readers.tables.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from ethocode.errors import InputError

SUFFIXES = TEXT_SUFFIXES + WORKBOOK_SUFFIXES + ARRAY_SUFFIXES


def data_files(source: str | Path) -> list[Path]:
    """A file, the data files in a folder, or the matches of a glob, in natural order.

    Subfolders are searched if the folder has no data of its own, or is a tool's project.
    """
    path = Path(source).expanduser()
    if path.is_file():
        return [path]
    if not path.is_dir():
        files = _data_among(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    elif not (files := _data_among(path.iterdir())) or any(path.glob("config.y*ml")):
        files = _data_among(path.rglob("*"))
    if not files:
        raise InputError(f"There is no data file at {path}.")
    return files


def label_files(
    source: str | Path, state: str | None, notes: list[str], design: object = None
) -> list[Path]:
    """The `data_files` that hold labels. Of a known tool's, those are only some."""
    files = data_files(source)
    if isinstance(design, str | Path):  # it may lie among them
        files = [f for f in files if f.resolve() != Path(design).expanduser().resolve()] or files
    elif len(files) > 1 and (found := [path for path in files if path.stem.lower() == "design"]):
        answer = ("If it is, give", {"design": str(found[0])})
        raise InputError(f"Is {found[0].name} the study's design? If not, rename it.", answer)
    if len(files) > 1 and (chosen := tools.label_files(files, state)):
        if others := [path.name for path in files if path not in chosen]:
            notes.append(f"Left out {len(others)} files beside the labels: {listed(others, 4)}.")
        return chosen
    suffixes = sorted({path.suffix.lower() for path in files})
    if len(suffixes) > 1 and Path(source).expanduser().is_dir():
        raise InputError(
            f"The folder holds files of several kinds, {listed(suffixes)}. Name those with labels "
            f"by a glob, such as '{files[0].with_name('*' + files[0].suffix)}'."
        )
    return files


def recording_names(files: list[Path]) -> list[str]:
    """Each file's own name or, where those repeat, the parts of its path that differ."""
    names = [tools.vame.video_of(path) or path.stem for path in files]
    if len(set(names)) == len(files):
        return names
    common = set.intersection(*(set(path.parts) for path in files))
    names = ["/".join(part for part in path.parts if part not in common) for path in files]
    return names if len(set(names)) == len(files) else list(map(str, files))


def _data_among(paths: Iterable[Path]) -> list[Path]:
    files = [path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file()]
    files = [path for path in files if not path.name.startswith((".", "~$"))]
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(12), str(file)))
