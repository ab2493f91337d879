"""The real data files: where to find them, and proof that they are whole."""

import os
import warnings
from dataclasses import dataclass
from pathlib import Path

from ethocode.errors import DataUnavailableError

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "IProgress")  # about a notebook widget that we never show
    import pooch


@dataclass(frozen=True)
class RemoteFile:
    """A published file, pinned by its commit and its checksum."""

    filename: str
    url: str
    sha256: str
    credit: str


_GITHUB = "https://raw.githubusercontent.com"
_HYENAS = f"{_GITHUB}/straussed/rank_acquisition/372b9255bd5c1a17afc73a560292f9e1bfcd13f8"
_FLIES = (
    f"{_GITHUB}/bermanlabemory/unsupervised-behavior-tutorials/"
    "53f1392b32b082e945b7b682b3bca18d7614fa3b"
)
_FINCH = f"{_GITHUB}/NickleDave/pomma/e41dc4b354edb0c3a52685365fd79653e1930d43"

REMOTE_FILES = {
    "hyenas": RemoteFile(
        "raw_data.RData",
        f"{_HYENAS}/data/raw_data.RData",
        "843b7420925e3b2360fd6a979c20093bcb24d1250c7a5c072811bf07c247f39b",
        "Strauss, Shizuka & Holekamp",
    ),
    "flies": RemoteFile(
        "transition_data.mat",
        f"{_FLIES}/data/transition_data.mat",
        "5f27de647b74e423e333796ab509e23a6a627636ec2c6cc3201cf40769fc3cb1",
        "Berman, Bialek & Shaevitz (2016)",
    ),
    "optogenetic": RemoteFile(
        "ss02635.npz",
        f"{_FLIES}/data/optogenetic_data/ss02635.npz",
        "78f9ba29fa63ffaa755d3d398731e2903c2b1b91f37c743f5c5c3dce09ee472b",
        "Cande et al. (2018)",
    ),
    "finch": RemoteFile(
        "bl26lb16_sequences.txt",
        f"{_FINCH}/pomma/datasets/data/bl26lb16_sequences.txt",
        "e7312622df614756490623789c005de40e04f553c81c645044ee2c1043025b0a",
        "Jin & Nicholson (2018)",
    ),
}
IN_THE_BOOK = ("hyenas", "flies", "optogenetic")  # what the default edition needs


def cache_folder() -> Path:
    """The user's cache, or the folder named by ``ETHOCODE_CACHE``."""
    return Path(os.environ.get("ETHOCODE_CACHE") or pooch.os_cache("ethocode")).expanduser()


def local_copies(name: str) -> dict[Path, bool]:
    """Each copy of a data set on this machine, and whether its checksum is right."""
    remote = REMOTE_FILES[name]
    folders = [os.environ.get("ETHOCODE_DATA"), cache_folder()]
    paths = [Path(folder).expanduser() / remote.filename for folder in folders if folder]
    return {path: pooch.file_hash(str(path)) == remote.sha256 for path in paths if path.is_file()}


def fetch(name: str) -> Path:
    """A verified copy of a data set: from ``ETHOCODE_DATA``, the cache, or a download."""
    remote = REMOTE_FILES[name]
    copies = local_copies(name)
    for path, intact in copies.items():
        if intact:
            return path

    found = f"{next(iter(copies))} is damaged" if copies else f"{remote.filename} isn't here"
    by_hand = "or set ETHOCODE_DATA to a folder that holds it"
    if os.environ.get("ETHOCODE_OFFLINE", "").lower() not in ("", "0", "false", "no"):
        raise DataUnavailableError(
            f"{found} and ETHOCODE_OFFLINE forbids downloads. "
            f"Unset it and run `ethocode data download`, {by_hand}."
        )
    try:
        # pooch downloads to a temporary name, and renames only once the checksum is right.
        path = pooch.retrieve(remote.url, remote.sha256, remote.filename, cache_folder())
    except (OSError, ValueError) as error:
        reason = "its checksum was wrong" if isinstance(error, ValueError) else type(error).__name__
        raise DataUnavailableError(
            f"{found} and its download failed ({reason}). "
            f"Run `ethocode data download` when online, {by_hand}."
        ) from error
    return Path(path)
