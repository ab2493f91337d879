"""Parameters as a command takes them: from a file, from `-p`, and under dotted names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from ethocode.errors import InputError
from ethocode.publish.notebook.effort import effort_for
from ethocode.publish.notebook.parameters import Parameter, checked_values, convert

OPTIONS = "options"


def read_settings(path: Path) -> dict[str, Any]:
    """The names and values in a YAML file. Values stay text until their kind is known."""
    try:
        settings = yaml.load(path.expanduser().read_bytes(), _EachNameOnce)
    except yaml.YAMLError as error:
        raise InputError(f"{path.name} can't be read as YAML: {error}") from None
    if not isinstance(settings, dict | None):
        raise InputError(f"{path.name} needs a name and a value on each line, as in `seed: 1`.")
    return settings or {}


class _EachNameOnce(yaml.BaseLoader):
    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):  # PyYAML would silently keep the last
            raise yaml.YAMLError(f"a name is given twice, from line {node.start_mark.line + 1} on.")
        return mapping


def with_options_gathered(given: Mapping[str, Any]) -> dict[str, Any]:
    """``options`` and every ``options.NAME`` as one mapping. Later ones win.

    >>> with_options_gathered({"options": "{clan: talek}", "options.year": "1990", "seed": "1"})
    {'options': {'clan': 'talek', 'year': '1990'}, 'seed': '1'}
    """
    gathered: dict[str, Any] = {}
    for name, value in given.items():
        first, dot, option = name.partition(".")
        if first == OPTIONS:
            more = {option: value} if dot else convert(OPTIONS, value, "dict")
            gathered[OPTIONS] = gathered.get(OPTIONS, {}) | more
        else:
            gathered[name] = value
    return gathered


def parameters_for(declared: Mapping[str, Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """The checked values for one notebook, with the profile that "auto" stands for."""
    values = checked_values(declared, with_options_gathered(given))
    if "profile" in declared:
        values["profile"] = effort_for(values.get("profile", declared["profile"].default)).name
    return values
