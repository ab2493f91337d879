"""Which notebooks a report runs on which data, and the reason for each that it skips."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ethocode.data.fights import Fights
from ethocode.data.sequences import Sequences
from ethocode.publish.results import Results

Plan = dict[str, dict[str, Any] | str]
MOST_INDIVIDUALS = 100  # analysed unless the user asks for more with `top`
FEWEST_FIGHTS, FEWEST_INDIVIDUALS = 50, 4
FEWEST_DAYS = 10
FEWEST_STEPS, NETWORK_STEPS = 100, range(20_000, 2_000_001)
STRUCTURED = "structured"  # a value that the first stage records


def first_stage(data: Fights | Sequences) -> Plan:
    """Describe the data, and test whether it has any structure."""
    if isinstance(data, Fights):
        return {"structure": _too_few_fights(data) or {}, "fights": {}}
    reason = _too_few_steps(data)
    return {"timescales": reason or {}, "markov": reason or {}}


def second_stage(data: Fights | Sequences, found: Mapping[str, Results]) -> Plan:
    """Describe that structure. Without any, these analyses would only describe noise."""
    test = found.get("structure" if isinstance(data, Fights) else "timescales")
    reason = None
    if test is None:
        reason = "The test for structure couldn't be run, so nothing is built on it."
    elif test.values[STRUCTURED] != "yes":
        reason = "No structure was found for it to describe."
    if isinstance(data, Fights):
        chosen = {"sparseness": test.values["sparseness"]} if test else {}
        plan: Plan = {"prediction": {}}
        plan["splits"] = (
            chosen
            if len(set(data.days)) >= FEWEST_DAYS and data.times is not None
            else f"It needs fights with dates, on at least {FEWEST_DAYS} days."
        )
        plan |= dict.fromkeys(
            ["three_models", "consensus", "memory", "generating", "order"], chosen
        )
    else:
        # Predict as far ahead as the memory is strongest.
        chosen = {"lag": test.values["strongest_lag"]} if test else {}
        plan = {
            "information_bottleneck": chosen,
            "hierarchy": chosen,
            "personality": chosen,
            "networks": _unfit_for_networks(data) or {},
        }
    return {name: reason or own for name, own in plan.items()}


def _too_few_fights(fights: Fights) -> str | None:
    n_shared = int(np.sum(fights.sizes > 1))
    if n_shared >= FEWEST_FIGHTS and len(fights.names) >= FEWEST_INDIVIDUALS:
        return None
    return (
        f"It needs {FEWEST_FIGHTS} fights of two or more among {FEWEST_INDIVIDUALS} individuals, "
        f"and there are {n_shared} among {len(fights.names)}."
    )


def _too_few_steps(sequences: Sequences) -> str | None:
    n_states, n_pairs = (
        np.count_nonzero(sequences.occupancy),
        np.maximum(sequences.lengths - 2, 0).sum(),
    )
    if n_states < 2:
        return "There is only one state."
    if n_states == 2 and sequences.collapsed() is sequences:
        return (
            "With runs merged, two states can only alternate. To count frames, add -p frames true."
        )
    if n_pairs < FEWEST_STEPS:
        return (
            f"It needs {FEWEST_STEPS} pairs of steps that are two apart, and there are {n_pairs}."
        )
    return None


def _unfit_for_networks(sequences: Sequences) -> str | None:
    n_steps = int(sequences.lengths.sum())
    if n_steps in NETWORK_STEPS:
        return None
    return (
        f"A report trains networks on {NETWORK_STEPS[0]:,} to {NETWORK_STEPS[-1]:,} steps, and there "
        f"are {n_steps:,}. `ethocode run networks` tries regardless."
    )
