"""The songs of one Bengalese finch, as distributed by Dezhe Jin and David Nicholson."""

from dataclasses import replace

from ethocode.data.readers.sequences.reader import read_sequences
from ethocode.data.real.downloads import REMOTE_FILES, fetch
from ethocode.data.sequences import Sequences
from ethocode.data.source import Source

BIRD = "bl26lb16"
ENDS = ("S", "E")  # these mark the start and the end of each song, and aren't sung


def load_finch() -> Sequences:
    """613 songs of one bird, with a step for each syllable. Repeats are real, and aren't merged.

    Returns
    -------
    Sequences
        One recording for each song. The first call downloads them.

    Examples
    --------
    >>> import ethocode as ec
    >>> ec.datasets.load_finch().n_states  # doctest: +SKIP
    20
    """
    songs = read_sequences(fetch("finch"), letters=True, header=False, unlabelled=ENDS)
    source = Source("the song of a Bengalese finch", REMOTE_FILES["finch"].credit)
    return replace(songs, animals=(BIRD,) * len(songs), unit="animal", source=source)
