"""Errors that the user can put right. The command prints them without a traceback."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

type Options = Mapping[str, Any]


class InputError(ValueError):
    """A file, parameter or data set can't be used, for the reason given.

    Where an option would settle the matter, `answers` has each choice, with the options that say it.
    """

    def __init__(self, problem: str = "", *answers: tuple[str, Options]) -> None:
        super().__init__(problem)
        self.problem = problem
        self.answers = list(answers)

    def __str__(self) -> str:
        return self.phrased(lambda options: ", ".join(f"{k}={v!r}" for k, v in options.items()))

    def phrased(self, spell: Callable[[Options], str]) -> str:
        """The message, with each answer's options as `spell` writes them."""
        lines = (f"  {choice} {spell(options)}" for choice, options in self.answers)
        return "\n".join([self.problem, *lines])


class DataUnavailableError(InputError):
    """A real data set is neither on this machine nor downloadable."""


class LayoutError(InputError):
    """A file doesn't look like the kind of data that was asked for."""


class TooLittleDataError(InputError):
    """The data is valid, but can't support the analysis that was asked for."""


class RunawayError(TooLittleDataError):
    """A fitted model generates little else than huge fights."""


class SamplingWarning(UserWarning):
    """Some Metropolis chains ran away, or the chains didn't come to agree."""


def require_choice(what: str, value: object, choices: Collection[object]) -> None:
    """Raise an error that lists the valid choices, unless `value` is one of them."""
    if value not in list(choices):
        listed = ", ".join(str(choice) for choice in choices)
        raise InputError(f"Unknown {what} {value!r}. Choose from: {listed}.")


def require_at_least(minimum: float, **values: float) -> None:
    """Raise an error that names the first of `values` below `minimum` (or NaN)."""
    for name, value in values.items():
        if not value >= minimum:
            raise InputError(f"{name} must be at least {minimum}, not {value}.")
