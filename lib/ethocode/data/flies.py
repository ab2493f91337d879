"""An hour in the life of 59 fruit flies, from Berman, Bialek & Shaevitz (2016)."""

from scipy.io import loadmat

from ethocode.data.downloads import REMOTE_FILES, fetch
from ethocode.data.sequences import BehaviourMap, Sequences
from ethocode.data.source import Source


def load_flies() -> Sequences:
    """Sequences of 117 stereotyped behaviours, with runs merged, and the behaviour map."""
    file = loadmat(fetch("flies"))
    regions = file["regionMap"].astype(int) - 1
    # The file's peakPoints aren't in the order of its states, so the map finds its own peaks.
    return Sequences(
        tuple(states.ravel().astype(int) - 1 for states in file["transition_states"].ravel()),
        tuple(range(1, regions.max() + 2)),
        map=BehaviourMap(regions, file["density"], file["xx"].ravel()),
        source=Source("fruit flies", REMOTE_FILES["flies"].credit),
    ).collapsed()
