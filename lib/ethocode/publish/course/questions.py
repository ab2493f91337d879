"""The kinds of question in an assignment. Each checks the form of an answer, and scores it from 0 to 1."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ethocode.errors import InputError, require_choice


@dataclass(frozen=True)
class Members:
    """Which of some `choices` belong. With `either_side`, naming all the others is as good."""

    marks: int
    choices: Sequence[str]
    truth: Collection[str]
    either_side: bool = False

    def checked(self, answer: Any) -> list[str]:
        """The answer as plain text."""
        return _names(answer, self.choices)

    def score(self, answer: list[str]) -> float:
        """Its correlation with the truth, so that naming none, or all, earns nothing."""
        named = np.isin(self.choices, answer)
        if named.all() or not named.any():
            return 0.0
        agreement = np.corrcoef(named, np.isin(self.choices, list(self.truth)))[0, 1]
        return float(abs(agreement) if self.either_side else max(agreement, 0))


@dataclass(frozen=True)
class Groups:
    """Which of some `choices` go together."""

    marks: int
    choices: Sequence[str]
    truth: Sequence[Sequence[str]]

    def checked(self, answer: Any) -> list[list[str]]:
        """The answer as plain text."""
        return [_names(group, self.choices) for group in _items(answer)]

    def score(self, answer: list[list[str]]) -> float:
        """The pairs that are in both it and the truth, over the mean number of pairs in each."""
        found = _pairs(answer)
        planted = _pairs(self.truth)
        return 2 * len(found & planted) / (len(found) + len(planted))


@dataclass(frozen=True)
class Amount:
    """A number. A relative error up to `near` earns every mark, and one beyond `far` earns none."""

    marks: int
    truth: float
    near: float
    far: float

    def checked(self, answer: Any) -> float:
        """The answer as a plain number."""
        if isinstance(answer, np.ndarray | np.generic) and answer.size == 1:
            answer = answer.item()
        if not isinstance(answer, int | float) or not 0 < answer < 1e12:
            raise InputError(f"It needs a positive number, and not {answer!r:.60}.")
        return float(answer)

    def score(self, answer: float) -> float:
        """It falls evenly from `near` to `far`."""
        error = max(answer / self.truth, self.truth / answer) - 1
        return float(np.interp(error, [self.near, self.far], [1, 0]))


type Question = Members | Groups | Amount


def _items(answer: Any) -> list[Any]:
    if isinstance(answer, str | dict) or not isinstance(answer, Collection):
        raise InputError(f"It needs a list where it has {answer!r:.60}.")
    return list(answer)


def _names(answer: Any, choices: Sequence[str]) -> list[str]:
    known = {choice.casefold(): choice for choice in choices}
    names = {known.get(str(each).strip().casefold(), str(each)[:60]) for each in _items(answer)}
    for name in names:
        require_choice("name", name, choices)
    return [choice for choice in choices if choice in names]


def _pairs(groups: Sequence[Sequence[str]]) -> set[frozenset[str]]:
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}
