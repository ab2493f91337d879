"""Simulated animals with no preferences and no memory, but with something dull going on.

Each case takes a random generator. The tests and the calibration benchmark both draw from them.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

import ethocode as ec

START = pd.Timestamp("2020-01-01 06:00")


def _times(n_fights, per_day):
    day, within = np.divmod(np.arange(n_fights), per_day)
    return START + pd.to_timedelta(day, "D") + pd.to_timedelta(10 * within, "min")


def _names(n):
    return tuple(f"a{i:02}" for i in range(n))


def society(
    rng,
    n=30,
    n_fights=600,
    per_day=6,
    *,
    turnover=0,
    attendance=1.0,
    camps=False,
    repeat=0.0,
    join=0.0,
    doubled=0.0,
    dated=True,
):
    """Fights drawn by each animal's own rate, among those who are there.

    With `camps`, two fixed halves of the society are watched in turn, twice each a day.
    """
    rates = rng.lognormal(0, 0.5, n)
    arrives = np.zeros(n)
    leaves = np.full(n, n_fights)
    arrives[:turnover] = rng.uniform(0.2, 0.8, turnover) * n_fights
    leaves[n - turnover :] = rng.uniform(0.2, 0.8, turnover) * n_fights
    sessions = np.arange(n_fights) // max(per_day // 4, 1)
    matrix = np.zeros((n_fights, n), dtype=np.uint8)
    for fight in range(n_fights):
        if fight % per_day == 0:
            around = rng.permutation(n) < attendance * n
        if camps:
            around = np.arange(n) % 2 == sessions[fight] % 2
        weights = rates * around * (arrives <= fight) * (fight < leaves)
        weights /= weights.sum()
        if fight and rng.random() < repeat:
            matrix[fight] = matrix[fight - 1]
            matrix[fight, rng.choice(n, int(rng.random() < join), p=weights)] = 1
        else:
            size = min(1 + rng.geometric(0.6), np.count_nonzero(weights) - 1)
            matrix[fight, rng.choice(n, size, replace=False, p=weights)] = 1
    times = _times(n_fights, per_day).to_numpy() if dated else None
    fights = ec.Fights(matrix, _names(n), times, sessions=sessions if camps else None)
    return fights[np.repeat(np.arange(n_fights), 1 + (rng.random(n_fights) < doubled))]


def attacks(rng, n=30, n_fights=600, per_day=6, *, spread=0.0, ranked=False):
    """One act per fight. With a `spread`, those who attack most are attacked least.

    If `ranked`, whoever has the higher rank is the one who attacks.
    """
    rates = rng.lognormal(0, 0.5, n)
    boldness = rng.normal(0, spread, n)
    weights = np.outer(rates * np.exp(boldness), rates * np.exp(-boldness))
    weights = np.triu(weights, 1) if ranked else weights * (1 - np.eye(n))
    pairs = np.divmod(rng.choice(n * n, n_fights, p=weights.ravel() / weights.sum()), n)
    actor, recipient = np.array(_names(n))[list(pairs)]
    log = pd.DataFrame({"time": _times(n_fights, per_day), "actor": actor, "recipient": recipient})
    return ec.fights_from_acts(log, ["actor", "recipient"], time="time")


def families(rng, strength, n_fights=600, per_day=6, dated=True):
    """The book's simulated society, whose relatives do back each other."""
    fights = ec.datasets.simulate_society(30, n_fights, strength=strength, random_state=rng)
    return replace(fights, times=_times(n_fights, per_day).to_numpy() if dated else None)


def as_log(fights, rng):
    """The same fights as acts, in each of which one participant is attacked by all the others."""
    rows = []
    for time, fight in zip(fights.times, fights.matrix, strict=True):
        target, *others = rng.permutation(np.array(fights.names)[fight > 0])
        rows += [(time, actor, target) for actor in others or [None]]
    log = pd.DataFrame(rows, columns=["time", "actor", "recipient"])
    return ec.fights_from_acts(log, ["actor", "recipient"], time="time")


FIGHTS = {
    "Unequal rates alone": society,
    "Six animals arrive and six leave": lambda rng: society(rng, turnover=6),
    "Half are absent each day": lambda rng: society(rng, attendance=0.5),
    "A quarter of fights repeat the last one": lambda rng: society(rng, repeat=0.25),
    "The same, and sometimes someone joins": lambda rng: society(rng, repeat=0.25, join=0.5),
    "Some mostly attack, others are mostly attacked": lambda rng: attacks(rng, spread=1),
    "The higher rank always attacks": lambda rng: attacks(rng, ranked=True),
    "Both, with boldness unrelated to rank": lambda rng: attacks(rng, spread=1, ranked=True),
    "Half of the rows are entered twice": lambda rng: society(rng, doubled=0.5),
    "Two camps, watched in separate periods": lambda rng: society(rng, per_day=12, camps=True),
    "Arrivals and repeats, one fight a day": lambda rng: society(
        rng, per_day=1, turnover=6, repeat=0.25, join=0.5
    ),
    "Arrivals and repeats, no dates": lambda rng: society(
        rng, turnover=6, repeat=0.25, join=0.5, dated=False
    ),
    "7 animals, 40 fights a day, half of them repeats": lambda rng: society(
        rng, 7, 2000, 40, repeat=0.5, join=0.3
    ),
    "6 animals, 3 fights a day, a quarter repeats": lambda rng: society(
        rng, 6, 1500, 3, repeat=0.25
    ),
}
FAMILIES = {
    "Families, strength 0.25": lambda rng: families(rng, 0.25),
    "The same, as a log of acts": lambda rng: as_log(families(rng, 0.25), rng),
    "Families, strength 0.5": lambda rng: families(rng, 0.5),
    "Families, strength 1": lambda rng: families(rng, 1),
    "Families, strength 0.5, one fight a day": lambda rng: families(rng, 0.5, per_day=1),
    "Families, strength 0.5, no dates": lambda rng: families(rng, 0.5, dated=False),
}


def mice(
    rng,
    n_states=8,
    *,
    unlike=0.0,
    flicker=0.0,
    flicker_frames=1,
    confusable=False,
    log_dwell_sd=None,
    mislabelled=0.0,
    drift=0.0,
    memory=0.0,
    n_bouts=600,
):
    """Frames of six mice. A bout lasts 20 frames on average, and may last one.

    With `memory`, a hidden mood that lasts about 30 bouts favours half of the states.
    """
    shared = rng.normal(0, 0.7, (n_states, n_states))
    half = np.where(np.arange(n_states) % 2, 0.5, -0.5)
    recordings = []
    for _ in range(6):
        taste = rng.normal(0, unlike, n_states)
        mood = 2 * (np.cumsum(rng.random(n_bouts) < 1 / 30) % 2) - 1
        change = np.outer(np.linspace(-1, 1, n_bouts), rng.normal(0, drift, n_states))
        pull = taste + change + memory * np.outer(mood, half) + rng.gumbel(size=change.shape)
        moves = shared - np.diag(np.full(n_states, np.inf))
        bouts = [rng.integers(n_states)]
        for each in pull[1:]:
            bouts.append(np.argmax(moves[bouts[-1]] + each))
        bouts = _mislabel(np.array(bouts), rng.random(n_bouts) < mislabelled, n_states, rng)
        if log_dwell_sd is None:
            dwell = rng.geometric(1 / 20, n_bouts)
        else:
            dwell = np.ceil(rng.lognormal(np.log(20) - log_dwell_sd**2 / 2, log_dwell_sd, n_bouts))
        frames = np.repeat(bouts, dwell.astype(int))
        n_spells = len(frames) // flicker_frames + 1
        wrong = np.repeat(rng.random(n_spells) < flicker, flicker_frames)[: len(frames)]
        shift = np.repeat(rng.integers(1, 2 if confusable else n_states, n_spells), flicker_frames)
        recordings.append((frames + wrong * shift[: len(frames)]) % n_states)
    return ec.Sequences(tuple(recordings), tuple(range(n_states)))


def _mislabel(states, wrong, n_states, rng):
    return (states + wrong * rng.integers(1, n_states, len(states))) % n_states


def bouts_of_mice(rng, **options):
    return mice(rng, **options).collapsed()


SEQUENCES = {
    "Nothing else": bouts_of_mice,
    "Animals that differ": lambda rng: bouts_of_mice(rng, unlike=1),
    "0.1% of frames mislabelled": lambda rng: bouts_of_mice(rng, flicker=0.001),
    "0.5% of frames mislabelled": lambda rng: bouts_of_mice(rng, flicker=0.005),
    "1% of frames mislabelled": lambda rng: bouts_of_mice(rng, flicker=0.01),
    "2% of frames mislabelled": lambda rng: bouts_of_mice(rng, flicker=0.02),
    "2%, always with the same wrong label": lambda rng: bouts_of_mice(
        rng, flicker=0.02, confusable=True
    ),
    "2%, two frames at a time": lambda rng: bouts_of_mice(rng, flicker=0.02, flicker_frames=2),
    "Frames as steps, log-dwell s.d. 1.2": lambda rng: mice(rng, log_dwell_sd=1.2),
    "The same, and 2% mislabelled": lambda rng: mice(rng, log_dwell_sd=1.2, flicker=0.02),
    "The same, with two states": lambda rng: mice(rng, 2, log_dwell_sd=1.2, flicker=0.02),
}
MEMORY = {
    "A hidden mood": lambda rng: bouts_of_mice(rng, memory=1),
    "A hidden mood, 2% of frames mislabelled": lambda rng: bouts_of_mice(
        rng, memory=1, flicker=0.02
    ),
    "A hidden mood, frames as steps": lambda rng: mice(rng, memory=1, log_dwell_sd=1.2),
}
# These really aren't Markov chains, and no test of labels can tell them from memory.
LIKE_MEMORY = {
    "5% of whole bouts mislabelled": lambda rng: bouts_of_mice(rng, mislabelled=0.05),
    "Slow drift": lambda rng: bouts_of_mice(rng, drift=0.5),
}


def flies(rng, n_flies=20, n_states=48, **options):
    return ec.datasets.simulate_flies(n_flies, n_states=n_states, **options, random_state=rng)


def unequal_moods(rng, n_moods=6, n_states=48):
    """Unrelated moods that differ in how common they are, and in how long they last."""
    common = rng.dirichlet(np.full(n_moods, 5))
    lasting = rng.uniform(150, 600, n_moods)
    tastes = np.exp(3 * (rng.integers(n_moods, size=n_states) == np.arange(n_moods)[:, None]))
    recordings = []
    for _ in range(20):
        moods = rng.choice(n_moods, 30, p=common)
        spells = [
            rng.choice(
                n_states, rng.geometric(1 / lasting[mood]), p=tastes[mood] / tastes[mood].sum()
            )
            for mood in moods
        ]
        recordings.append(np.concatenate(spells))
    return ec.Sequences(tuple(recordings), tuple(range(n_states)))


def ring(rng, modulus=0.6):
    return ec.ring_walk(flies(rng), modulus, 100, random_state=rng)


NOT_NESTED = {
    "Eight unrelated moods": lambda rng: flies(rng, nested=False),
    "The same, in 59 flies": lambda rng: flies(rng, 59, nested=False),
    "The same, in flies that differ a lot": lambda rng: flies(rng, nested=False, individuality=1),
    "Six moods of unequal length and frequency": unequal_moods,
    "A ring": ring,
    "A slower ring": lambda rng: ring(rng, 0.9),
    "No memory": lambda rng: flies(rng, strength=0),
}
NESTED = {
    "Three nested switches": flies,
    "The same, at half strength": lambda rng: flies(rng, strength=0.5),
    "The same, in 59 flies with 96 states": lambda rng: flies(rng, 59, 96),
}
HARD_TO_SEE = {
    "Three nested switches, in six flies": lambda rng: flies(rng, 6),
    "The same, for 2,000 steps each": lambda rng: flies(rng, 6, n_steps=2000),
}


def study(rng, timescales, minutes=10, n_mice=8, levels=None, **options):
    """Mice filmed twice each. `levels` replaces their genotypes, recording by recording."""
    drawn = ec.datasets.simulate_mice(
        n_mice, minutes, timescales=timescales, **options, random_state=rng
    )
    return drawn if levels is None else replace(drawn, factors=pd.DataFrame({"level": levels}))


ALIKE = {
    "Two groups of eight": lambda rng: study(rng, [30, 30]),
    "Eight animals, on two days": lambda rng: study(rng, [30], levels=["first", "second"] * 8),
    "Four against ten, who differ a lot": lambda rng: study(
        rng, [30], n_mice=14, levels=["a"] * 8 + ["b"] * 20, individuality=0.6
    ),
}
THREEFOLD = {"Filmed for 20 minutes": lambda rng: study(rng, [60, 20], 20)}
THREEFOLD_BRIEFLY = {"Filmed for 10 minutes": lambda rng: study(rng, [60, 20])}
TIMESCALES = {"60 s": 60, "20 s": 20}


def differing(case, seed):
    found = ec.compare_animals(case(np.random.default_rng(seed)), random_state=seed).differences
    return set(found.loc[found["differs"], "measure"])


def finds_difference(case, seed):
    return bool(differing(case, seed))


def finds_timescale_alone(case, seed):
    return differing(case, seed) == {"memory timescale"}


def measured_timescale(planted, seed):
    return ec.memory_timescale(study(np.random.default_rng(seed), [planted], 20))


def comes_near(planted, seed):
    return abs(measured_timescale(planted, seed).value / planted - 1) <= 0.25


def covers(planted, seed):
    found = measured_timescale(planted, seed)
    return found.low <= planted <= found.high


def finds_hierarchy(case, seed):
    return ec.hierarchy_test(case(np.random.default_rng(seed)), 100, random_state=seed).nested


def finds_preference(case, seed, **options):
    fights = case(np.random.default_rng(seed))
    return ec.structure_test(fights, n_jobs=1, **options).structured is True


def finds_memory(case, seed, n_surrogates=99):
    """The memory test, with a report's lags."""
    sequences = case(np.random.default_rng(seed))
    lags = ec.log_spaced_lags(sequences, 18)
    test = ec.memory_test(sequences, lags, n_surrogates=n_surrogates, random_state=seed, n_jobs=1)
    return test.p_value <= 0.05
