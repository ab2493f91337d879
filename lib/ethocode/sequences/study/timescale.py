"""One number for how long behaviour is remembered.

Let S(τ) be the chance of being in the same state τ later, less that at any two moments of the
recording, with rare states weighted up. It is the sum of the eigenvalues of T(τ) after the first.
Once single bouts are forgotten, one slow mood makes it fall as exp(-τ / timescale). For the fit, the
sum keeps only the modes that are still alive by then. Shuffled bouts, which keep their lengths and
what follows what, show when that is, and whether there is any memory beyond them.

So the timescale comes from how the curve *falls*. That of one lag, -τ / ln|λ_2(τ)|, also counts
the fast drop at the start, and is several times too short.
"""

from dataclasses import dataclass, replace

import numpy as np

from ethocode.arrays import Array, Seed
from ethocode.compiled import compiled
from ethocode.data.sequences import Sequences, SequencesLike, as_sequences, runs_of
from ethocode.errors import TooLittleDataError
from ethocode.parallel.progress import progress
from ethocode.parallel.seeds import draw_seeds
from ethocode.sequences.markov.exact_shuffle import shuffle_bouts
from ethocode.sequences.markov.flicker import without_flicker
from ethocode.sequences.markov.transitions import log_spaced_lags, transition_counts
from ethocode.sequences.study.decay import Decays, fit_decays
from ethocode.uncertainty import Estimate, jackknife_error, t_interval

N_LAGS = 120
N_SHUFFLES = 4
FEWEST_UNITS = 6  # animals; with fewer, each recording is cut into stretches
FEWEST_LAGS = 12
SAMPLES_PER_BOUT = 4  # frames are thinned to about this, since more add nothing
FORGOTTEN = 0.03  # the shuffled curve is under this once single bouts are forgotten
LATER = 1.5  # and the fit starts by this many times that lag
FEWEST_BOUTS = 5  # but not within so many
CLEAR = 2.5  # standard errors
REACH = 1.5  # timescales. Longer lags say more of which moods happened to come than of their pace.
FASTER = 6  # a second timescale is looked for at this many times the speed
SECOND_SHARE = 0.15
LONGEST = 1 / 4  # of a recording

NO_MEMORY = (
    "no lasting memory was found beyond what the bouts' lengths and order explain, so this is only "
    "how fast those are forgotten (a memory much longer than the recordings can't be seen)"
)
SEVERAL = "the decay has no single timescale, so this is a blend of faster and slower ones"
TOO_LONG = "the memory may be longer than the recordings can show, so this may be far too short"


@dataclass(frozen=True, eq=False)
class Timescale:
    """The outcome of `memory_timescale`.

    Attributes
    ----------
    value, low, high : float
        The time in which memory falls by a factor of e, with its 95% interval.
    unit : {"seconds", "steps"}
        Steps are those that were given, or the frames that they were merged from.
    caveat : str or None
        Why the value shouldn't be taken for the timescale of a memory: there is none, there are
        several, or it is longer than the recordings can show.
    lasts : bool
        Whether anything is left after a few bouts, be it memory or only a slow chain of bouts.
    lags, excess, fitted : arrays
        The curve, from where the fit starts, and the fit.
    """

    value: float
    low: float
    high: float
    unit: str
    caveat: str | None
    lasts: bool
    lags: Array
    excess: Array
    fitted: Array

    @property
    def estimate(self) -> Estimate:
        """The value and its interval."""
        return Estimate(*np.array([self.value, self.low, self.high]))

    def __repr__(self) -> str:
        text = f"{self.value:.3g} ({self.low:.3g} to {self.high:.3g}) {self.unit}"
        return f"<{text}: {self.caveat}>" if self.caveat else f"<{text}>"


def memory_timescale(sequences: SequencesLike, *, random_state: Seed = 0) -> Timescale:
    """How long the past goes on mattering, beyond what single bouts explain.

    Parameters
    ----------
    sequences : Sequences, or a list of integer arrays
        Frames, or bouts. The interval is over animals or, with under six, over stretches of their
        recordings.
    random_state : int, Generator or None
        The seed of the shuffles.

    Returns
    -------
    Timescale
        Read its ``caveat`` before its ``value``.

    Examples
    --------
    >>> import ethocode as ec
    >>> mice = ec.datasets.simulate_mice(timescales=[20])
    >>> found = ec.memory_timescale(mice)
    >>> found.low < 20 < found.high, found.unit, found.caveat
    (True, 'seconds', None)
    """
    frames, apart = _as_frames(sequences)
    lags = log_spaced_lags(frames, N_LAGS)
    if len(lags) < FEWEST_LAGS:
        raise TooLittleDataError(f"A timescale needs recordings of {2 * FEWEST_LAGS} steps.")
    weights = 1 / (frames.occupancy + 0.2 / frames.n_states)
    sums = _sums_by_unit(frames, lags, np.diag(weights), random_state)
    usable = sums[:, 0].sum(axis=0) > sums[:, 0].max(axis=0)  # whichever unit is left out
    lags, sums = lags[usable], sums[..., usable]
    everything, shuffled = _curves(sums)
    settled = _past_single_bouts(lags, shuffled[0])
    caveat = None if _is_clear(everything[0] - shuffled[0], sums, lags, settled) else NO_MEMORY
    # A strong mood lingers in the shuffles too, so waiting for those would waste most of its decay.
    soonest = min(int(np.searchsorted(lags, FEWEST_BOUTS * _typical_bout(frames))), settled)
    rough = _fit(lags[soonest:], everything[:1, soonest:], frames).times[0]
    first = int(np.clip(np.searchsorted(lags, rough / 4), soonest, settled))
    lasts = _is_clear(everything[0], sums, lags, first)
    if lasts:
        lags = lags[first:]
        slow = _slow_modes(frames, lags[lags <= 4 * lags[0]], weights)
        curves, shuffled = _curves(_sums_by_unit(frames, lags, slow, random_state))
        if first == settled:  # what is left in the shuffles is then only the bias of a short record
            curves = curves - shuffled
    else:
        curves = everything
        caveat = NO_MEMORY

    decay = _fit(lags, curves, frames)
    logs = t_interval(np.log(decay.times[0]), jackknife_error(np.log(decay.times[1:])), len(sums))
    value, low, high = np.exp(np.clip([logs.value, logs.low, logs.high], -50, 50))
    if not caveat and _has_two(lags, everything[:, first:], frames.lengths, 10 * value):
        caveat = SEVERAL
    if caveat != NO_MEMORY and value > LONGEST * 2 * lags[-1]:
        caveat = TOO_LONG
        high = np.inf
    return Timescale(
        value=float(apart * value),
        low=float(apart * low),
        high=float(apart * high),
        unit="steps" if frames.step_seconds is None else "seconds",
        caveat=caveat,
        lasts=lasts,
        lags=apart * lags,
        excess=curves[0],
        fitted=decay.fitted[0],
    )


def _fit(lags: Array, curves: Array, frames: Sequences) -> Decays:
    reach = np.inf
    for _ in range(4):  # how far to fit depends on the answer
        decay = fit_decays(lags, curves, frames.lengths, reach)
        reach = max(lags[0] + REACH * decay.times[0], lags[:FEWEST_LAGS].max())
    return decay


def _typical_bout(frames: Sequences) -> float:
    """The mean length of the bout that a sample is in."""
    lengths = np.concatenate([runs_of(array)[1] for array in frames.arrays])
    return float(np.average(lengths, weights=lengths))


def _as_frames(sequences: SequencesLike) -> tuple[Sequences, float]:
    """Even samples of the behaviour, and the time between them: in seconds, or else in frames."""
    bouts = without_flicker(as_sequences(sequences)).collapsed()
    if bouts.durations is None:
        return bouts, bouts.step_seconds or 1
    n_frames = sum(each.sum() for each in bouts.durations)
    stride = max(int(n_frames / bouts.lengths.sum() / SAMPLES_PER_BOUT), 1)
    # Rounding the ends, and not the lengths, keeps the clock. A bout may then have no sample.
    samples = [np.diff(np.cumsum(each) // stride, prepend=0) for each in bouts.durations]
    per_frame = (
        1 if bouts.step_seconds is None else bouts.step_seconds * bouts.lengths.sum() / n_frames
    )
    arrays = map(np.repeat, bouts.arrays, samples, strict=True)
    frames = replace(bouts.with_arrays(arrays), durations=None)
    return frames, stride * per_frame


def _slow_modes(frames: Sequences, lags: Array, weights: Array) -> Array:
    """A table of matches that counts only the modes still alive at these lags. The rest are noise."""
    covariance = np.zeros((frames.n_states, frames.n_states))
    for animal in frames.by_animal():
        counts = transition_counts(animal, lags[:: len(lags) // 8 + 1]).sum(axis=0)
        visits = counts.sum(axis=0) + counts.sum(axis=1)
        covariance += counts + counts.T - np.outer(visits, visits) / max(visits.sum(), 1)
    scale = np.sqrt(weights)
    values, vectors = np.linalg.eigh(scale[:, None] * covariance * scale)
    alive = values >= min(max(-2 * values[0], values[-1] / 10), values[-1])
    modes = scale[:, None] * vectors[:, alive]
    return modes @ modes.T


def _sums_by_unit(frames: Sequences, lags: Array, table: Array, random_state: Seed) -> Array:
    """By unit and lag: the pairs of steps; and matches by chance, in the data, and in each shuffle."""
    animals = frames.by_animal()
    n_stretches = 1 if len(animals) >= FEWEST_UNITS else -(-2 * FEWEST_UNITS // len(animals))
    seeds = draw_seeds(random_state, len(animals))
    sums = (
        _sums(each, lags, table, n_stretches, s) for each, s in zip(animals, seeds, strict=True)
    )
    return np.vstack(list(progress(sums, "Measuring a timescale", len(animals))))


def _sums(animal: Sequences, lags: Array, table: Array, n_stretches: int, seed: int) -> Array:
    rng = np.random.default_rng(seed)
    bouts = animal.collapsed()
    bouts = replace(bouts, durations=bouts.durations or tuple(map(np.ones_like, bouts.arrays)))
    shuffles = [shuffle_bouts(bouts, rng).arrays for _ in range(N_SHUFFLES)]
    sums = np.zeros((n_stretches, 3 + N_SHUFFLES, len(lags)))
    for states, *shuffled in zip(animal.arrays, *shuffles, strict=True):
        edges = np.linspace(0, len(states), n_stretches + 1).astype(int)
        same, n_pairs = _matches(states, table, lags, edges)
        dull = [_matches(each, table, lags, edges)[0] for each in shuffled]
        shares = np.bincount(states, minlength=len(table)) / max(len(states), 1)
        sums += np.stack([n_pairs, n_pairs * (shares @ table @ shares), same, *dull], axis=1)
    return sums


@compiled
def _matches(states: Array, table: Array, lags: Array, edges: Array) -> tuple[Array, Array]:
    """By the stretch in which a pair of steps is centred: their summed `table`, and their number."""
    same = np.zeros((len(edges) - 1, len(lags)))
    n_pairs = np.zeros_like(same)
    for stretch in range(len(same)):
        for index, lag in enumerate(lags):
            start = max(edges[stretch] - lag // 2, 0)
            end = max(min(edges[stretch + 1] - lag // 2, len(states) - lag), start)
            now, later = states[start:end], states[start + lag :]
            total = 0.0
            for t in range(len(now)):
                total += table[np.uint32(now[t]), np.uint32(later[t])]
            same[stretch, index] = total
            n_pairs[stretch, index] = len(now)
    return same, n_pairs


def _curves(sums: Array) -> tuple[Array, Array]:
    """S(τ) of the data, and of its shuffles. Row 0 is of all the units, and the rest omit one each."""
    totals = sums.sum(axis=0) - np.vstack([np.zeros_like(sums[:1]), sums])
    _, by_chance, same, *shuffles = totals.transpose(1, 0, 2) / totals[:, 0]
    return same - by_chance, np.mean(shuffles, axis=0) - by_chance


def _past_single_bouts(lags: Array, shuffled: Array) -> int:
    """The place of the first lag by which the shuffled curve has died away, or is lost in noise."""
    late = shuffled[len(lags) // 2 :]
    sizes = np.abs(shuffled - np.median(late))
    noise = np.diff(late).std() / np.sqrt(2)
    ahead = np.array([sizes[(lags >= lag) & (lags <= 1.5 * lag + 1)].mean() for lag in lags])
    settled = lags[ahead <= max(FORGOTTEN, 1.5 * noise)].min(initial=lags[-1])
    return int(min(np.searchsorted(lags, LATER * settled), max(len(lags) - FEWEST_LAGS, 0)))


def _is_clear(excess: Array, sums: Array, lags: Array, first: int) -> bool:
    """Whether a curve is higher, just after the `first` lag, than shuffles differ from each other."""
    early = (lags >= lags[first]) & (lags <= 3 * lags[first])
    shuffles = (sums[:, 3:, early] / sums[:, 0, early].sum(axis=0)).mean(axis=2)
    error = np.sqrt(shuffles.var(axis=1, ddof=1).sum() * (1 + 1 / N_SHUFFLES))
    return bool(excess[early].mean() > CLEAR * error)


def _has_two(lags: Array, curves: Array, lengths: Array, reach: float) -> bool:
    """Whether a second, faster decay takes a clear and sizeable share of the fall."""
    reach = max(reach, lags[:FEWEST_LAGS].max())
    amplitudes = fit_decays(lags, curves, lengths, reach, (1, FASTER)).amplitudes
    share = amplitudes[:, 1] / amplitudes.sum(axis=1)
    smaller = min(share[0], 1 - share[0])
    return bool(smaller > max(SECOND_SHARE, CLEAR * jackknife_error(share[1:])))
