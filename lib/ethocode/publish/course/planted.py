"""Each assignment's simulated data, and the questions whose answers were planted in it.

A simulator lists animals and states in the order of what it planted, so they are shuffled here.
"""

from typing import Any

import numpy as np

from ethocode.data.fights import Fights
from ethocode.data.sequences import Sequences
from ethocode.data.simulated.flies import simulate_flies
from ethocode.data.simulated.society import simulate_society
from ethocode.data.source import Source
from ethocode.publish.course.questions import Amount, Groups, Members, Question

type Drawn = tuple[dict[str, Any], dict[str, Question]]
LETTERS = tuple("ABCDEF")
SOURCE = Source("simulated for an assignment", simulated=True)


def who_takes_part(rng: np.random.Generator) -> Drawn:
    """A society with families and policers, and six others of which some have nothing."""
    society = simulate_society(int(rng.integers(28, 37)), 2000, random_state=rng)
    assert society.truth
    structured = _some_letters(rng)
    data = {"main": _anonymous_fights(society, rng)}
    for letter in LETTERS:
        other = simulate_society(24, 600, strength=float(letter in structured), random_state=rng)
        data[letter] = _anonymous_fights(other, rng)
    names = data["main"].names
    return data, {
        "families": Groups(5, names, society.truth.matrilines),
        "policers": Members(2, names, society.truth.policers),
        "structured": Members(3, LETTERS, structured),
    }


def what_follows_what(rng: np.random.Generator) -> Drawn:
    """Flies with a slow switch and a fast one, and six other sets of which some have no memory."""
    slow = float(100 * 12 ** rng.random())
    flies = simulate_flies(
        40, 20_000, 32, timescales=(slow, slow / 12), individuality=0, random_state=rng
    )
    assert flies.truth
    remembering = _some_letters(rng)
    numbers = rng.permutation(flies.n_states)
    data = {"main": _anonymous_flies(flies, numbers)}
    for letter in LETTERS:
        strength = 0.7 * (letter in remembering)
        other = simulate_flies(
            12, 3000, 16, strength=strength, timescales=(60,), individuality=1, random_state=rng
        )
        data[letter] = _anonymous_flies(other, rng.permutation(other.n_states))
    states = [str(state) for state in data["main"].states]
    one_side = [states[number] for number in numbers[flies.truth.partitions[0] == 0]]
    return data, {
        "one_side": Members(4, states, one_side, either_side=True),
        "timescale": Amount(3, slow, near=0.25, far=1),
        "remembering": Members(3, LETTERS, remembering),
    }


def dull_causes(rng: np.random.Generator) -> Drawn:
    """Six societies with families, dens or neither, and one whose families are dealt afresh."""
    causes = dict(zip(LETTERS, rng.permutation([0, 1, 2, *rng.integers(3, size=3)]), strict=True))
    settings: list[Any] = [{}, {"strength": 0, "n_dens": 3}, {"strength": 0}]
    change = int(rng.integers(250, 1000))
    two_eras = simulate_society(24, 2400, n_eras=2, random_state=rng)[1200 - change :][:1200]
    # Its dates would tell how many fights were cut from the start.
    data = {"main": _anonymous_fights(Fights(two_eras.matrix, two_eras.names), rng)}
    for letter, cause in causes.items():
        society = simulate_society(24, 900, **settings[cause], random_state=rng)
        data[letter] = _anonymous_fights(society, rng)
    return data, {
        "with_families": Members(3, LETTERS, [each for each in LETTERS if causes[each] == 0]),
        "with_dens": Members(3, LETTERS, [each for each in LETTERS if causes[each] == 1]),
        "change": Amount(4, change, near=0.05, far=0.2),
    }


PARTS = {1: who_takes_part, 2: what_follows_what, 3: dull_causes}


def _some_letters(rng: np.random.Generator) -> list[str]:
    return rng.permutation(LETTERS)[: rng.integers(2, 5)].tolist()


def _anonymous_fights(fights: Fights, rng: np.random.Generator) -> Fights:
    order = rng.permutation(len(fights.names))
    names = tuple(fights.names[column] for column in order)
    return Fights(fights.matrix[:, order], names, fights.times, source=SOURCE)


def _anonymous_flies(flies: Sequences, numbers: Any) -> Sequences:
    arrays = tuple(numbers[array] for array in flies.arrays)
    return Sequences(arrays, tuple(range(flies.n_states)), source=SOURCE)
