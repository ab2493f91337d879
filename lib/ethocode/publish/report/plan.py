"""Which notebooks a report runs on which data, and the reason for each that it skips."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ethocode.data.fights import Fights
from ethocode.data.sequences import Sequences
from ethocode.publish.notebook.results import Results

type Plan = dict[str, dict[str, Any] | str]
MOST_INDIVIDUALS = 300  # analysed unless the user asks for more with `top`
FEWEST_DAYS = 10
FEWEST_STEPS = 100
FEWEST_TO_CLUSTER = 4  # states: with fewer, there is hardly a choice of clusters to make
FEWEST_TO_NEST = 5  # states: with fewer, the levels nest whatever the animals do
NETWORK_STEPS = range(20_000, 2_000_001)
STRUCTURED = "structured"  # a value that the first stage records, as a key of ANSWERS
ANSWERS = {"yes": True, "no": False, "too little to tell": None}


def first_stage(data: Fights | Sequences, models: bool) -> Plan:
    """Answer a study's questions."""
    if isinstance(data, Fights):
        return {"structure": {"choose_sparseness": models}, "fights": {}}
    return {"groups": _no_design(data) or {}, "overview": _too_few_steps(data) or {}}


def structure_found(found: Mapping[str, Results]) -> bool | None:
    """The answer of the first stage's test; None if the data can't tell."""
    test = found.get("structure") or found.get("overview")
    return None if test is None else ANSWERS[test.values[STRUCTURED]]


def second_stage(data: Fights | Sequences, found: Mapping[str, Results]) -> Plan:
    """Fit the book's models. Without any structure, they would only describe noise."""
    structured = structure_found(found)
    if isinstance(data, Fights):
        chosen: dict[str, Any] = (
            {"sparseness": found["structure"].values["sparseness"]} if structured else {}
        )
        plan: Plan = {"prediction": {}, "splits": _too_few_days(data) or chosen}
        plan |= dict.fromkeys(
            ["three_models", "consensus", "memory", "generating", "order"], chosen
        )
    else:
        # Predict as far ahead as the memory is strongest.
        chosen = (
            {"lag": int(found["overview"].numbers["strongest_lag"]["value"])} if structured else {}
        )
        plan = {
            "markov": {},
            "timescales": {},
            "information_bottleneck": _too_few_states(data, FEWEST_TO_CLUSTER) or chosen,
            "hierarchy": _too_few_states(data, FEWEST_TO_NEST) or chosen,
            "networks": _unfit_for_networks(data) or {},
        }
    if structured is None:
        return dict.fromkeys(plan, "The data can't tell if there is any structure to describe.")
    return plan if structured else dict.fromkeys(plan, "No structure was found for it to describe.")


def _no_design(sequences: Sequences) -> str | None:
    if sequences.factors is not None:
        return None
    return (
        "No groups or conditions were found to compare. Add -p design FILE, a table with a row for each "
        "file, its animal and its factors; or name a column of the data with -p factors COLUMN."
    )


def _too_few_days(fights: Fights) -> str | None:
    if fights.times is not None and len(set(fights.days)) >= FEWEST_DAYS:
        return None
    return f"It needs fights with dates, on at least {FEWEST_DAYS} days."


def _too_few_states(sequences: Sequences, fewest: int) -> str | None:
    n_states = np.count_nonzero(sequences.occupancy)
    return None if n_states >= fewest else f"It needs {fewest} states, and there are {n_states}."


def _too_few_steps(sequences: Sequences) -> str | None:
    n_states = np.count_nonzero(sequences.occupancy)
    n_pairs = np.maximum(sequences.lengths - 2, 0).sum()
    if n_states < 2:
        return "There is only one state."
    if n_states == 2 and not sequences.repeats:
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
