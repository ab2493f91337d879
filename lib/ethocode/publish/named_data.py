"""From a notebook's `dataset` and `options` parameters to its data."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ethocode import datasets
from ethocode.data.downloads import fetch
from ethocode.errors import DataUnavailableError, require_choice
from ethocode.publish.parameters import convert


@dataclass(frozen=True)
class DataKind:
    """A real data set, and the simulator that can stand in for it."""

    real_name: str
    load: Callable[..., Any]
    simulate: Callable[..., Any]


FIGHTS = DataKind("hyenas", datasets.load_hyenas, datasets.simulate_society)
SEQUENCES = DataKind("flies", datasets.load_flies, datasets.simulate_flies)
TRAJECTORIES = DataKind("optogenetic", datasets.load_optogenetic, datasets.simulate_trajectories)


def open_data(kind: DataKind, dataset: str, options: Mapping[str, Any], seed: int) -> Any:
    """The named data. Only "auto" with no options may fall back on the simulator."""
    require_choice("dataset", dataset, ["auto", kind.real_name, "simulated"])
    if dataset == "auto" and not options:
        try:
            fetch(kind.real_name)
        except DataUnavailableError as error:
            print(f"Using simulated data: {error}")
            dataset = "simulated"
    if dataset == "simulated":
        return kind.simulate(random_state=seed, **_checked_options(kind.simulate, options))
    return kind.load(**_checked_options(kind.load, options))


def _checked_options(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    kinds = {
        name: "list[float]" if isinstance(each.default, tuple) else type(each.default).__name__
        for name, each in inspect.signature(function).parameters.items()
        if name != "random_state"
    }
    for name in options:
        require_choice("option", name, kinds or ["(this data set has none)"])
    return {name: convert(name, value, kinds[name]) for name, value in options.items()}
