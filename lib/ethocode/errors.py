"""Errors that the user can put right. The command prints them without a traceback."""

from collections.abc import Collection


class InputError(ValueError):
    """A file, parameter or data set can't be used, for the reason given."""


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
