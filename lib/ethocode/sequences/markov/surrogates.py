"""Sequences with known, short memory, to hold the real ones against.

Shannon's shuffle jumps to a random occurrence of the current state, emits the state that followed
it there, and repeats. One-step statistics survive in expectation; anything longer is destroyed.
"""

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.compiled import compiled
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences

SLOWEST_DECAY = 0.99  # over one lag; a ring that never turned would be no ring


def shannon_shuffle(
    sequences: SequencesLike, *, pooled: bool = False, random_state: Seed = 0
) -> Sequences:
    """A Markov surrogate with the same recording lengths.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        One array for each recording.
    pooled : bool
        If true, jump among all recordings, as the lecture does: one chain for every animal. By
        default jump within each recording, which keeps the differences between them.
    random_state : int, Generator or None
        The seed.

    Returns
    -------
    Sequences

    Examples
    --------
    >>> import ethocode as ec
    >>> shuffled = ec.shannon_shuffle([[0, 1, 0, 2] * 100])
    >>> (ec.transition_counts(shuffled, 1)[0] > 0).tolist()
    [[False, True, True], [True, False, False], [True, False, False]]
    """
    recordings = as_sequences(sequences)
    rng = np.random.default_rng(random_state)
    everyone = _successors(recordings.arrays, recordings.n_states) if pooled else None
    shuffled = []
    for array in recordings.arrays:
        successors, first = everyone or _successors((array,), recordings.n_states)
        starts = array[np.diff(first)[array] > 0]
        if len(starts):
            shuffled.append(_hop(successors, first, rng.choice(starts), rng.random(len(array))))
        else:  # no state recurs, so this is the only path through the recording
            shuffled.append(array)
    return recordings.with_arrays(shuffled)


def _successors(arrays: tuple[Array, ...], n_states: int) -> tuple[Array, Array]:
    """What followed each occurrence of state s is successors[first[s] : first[s + 1]]."""
    now = np.concatenate([array[:-1] for array in arrays])
    following = np.concatenate([array[1:] for array in arrays])
    # A state seen only at the end of a recording would strand the walk, as would one that leads
    # only there.
    while not (goes_on := np.bincount(now, minlength=n_states)[following] > 0).all():
        now = now[goes_on]
        following = following[goes_on]
    first = np.append(0, np.cumsum(np.bincount(now, minlength=n_states)))
    small = np.min_scalar_type(n_states)  # quicker to sort, and to hop about in
    return following.astype(small)[np.argsort(now.astype(small), kind="stable")], first


@compiled
def _hop(successors: Array, first: Array, state: int, uniforms: Array) -> Array:
    path = np.empty(len(uniforms), np.int32)
    for step in range(len(path)):
        path[step] = state
        state = successors[first[state] + int(uniforms[step] * (first[state + 1] - first[state]))]
    return path


def scramble(sequences: SequencesLike, *, random_state: Seed = 0) -> Sequences:
    """All steps of all recordings in random order: no memory at all, and so a noise floor.

    If the data never repeats a state at once, runs are merged here too.
    """
    recordings = as_sequences(sequences)
    rng = np.random.default_rng(random_state)
    steps = rng.permutation(np.concatenate(recordings.arrays))
    scrambled = recordings.with_arrays(np.split(steps, np.cumsum(recordings.lengths)[:-1]))
    return scrambled.merged_like(recordings)


def ring_walk(
    sequences: SequencesLike, modulus: float, lag: int, *, random_state: Seed = 0
) -> Sequences:
    """Diffusion round a ring of the same states: slow and smooth, but with no hierarchy.

    The diffusion is paced so that |λ_2(lag)| is about `modulus`. If the data never repeats a state
    at once, an animal can't linger on one, so it moves among the three nearest to a hidden position.
    That blur caps |λ_2|, at about 0.8 for 12 states and 0.97 for 32.
    """
    recordings = as_sequences(sequences)
    rng = np.random.default_rng(random_state)
    n = recordings.n_states
    lingers = recordings.repeats or n < 3
    blur = np.sinc((1 if lingers else 3) / n) ** 2  # the share of the slowest mode that shows
    decay = np.clip(modulus / max(blur, 1e-12), 1e-3, SLOWEST_DECAY)
    spread = n / (2 * np.pi) * np.sqrt(-2 * np.log(decay) / lag)
    walks = []
    for length in recordings.lengths:
        hidden = np.floor(rng.uniform(0, n) + np.cumsum(rng.normal(0, spread, length))).astype(int)
        walks.append(hidden % n if lingers else _hover(hidden, n, rng))
    return recordings.with_arrays(walks)


@compiled
def _hover(hidden: Array, n_states: int, rng: np.random.Generator) -> Array:
    path = np.empty(len(hidden), np.int32)
    state = -1
    for step in range(len(path)):
        last = state
        while state == last:
            state = (hidden[step] - 1 + int(3 * rng.random())) % n_states
        path[step] = state
    return path
