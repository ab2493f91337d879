"""A notebook's parameters: read from its `parameters` cell, and checked before they are used."""

import ast
import json
import math
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from ethocode.errors import InputError, require_choice

KINDS = {
    "str": "text",
    "bool": "true or false",
    "list[str]": "a name, or a list such as [a, b]",
    "int": "a whole number",
    "float": "a number",
    "list[int]": "a list of whole numbers, such as [1, 10]",
    "list[float]": "a list of numbers, such as [0.1, 0.3]",
    "dict": "a mapping, such as {year: 1997}",
}
ITEM_KINDS = {"list[int]": "int", "list[float]": "float"}

# YAML gives these a meaning, which nobody who types a column's name intends.
LITERAL = "#?*&!%@|>`"
DISGUISES = "".join(chr(0xE000 + number) for number in range(len(LITERAL)))


@dataclass(frozen=True)
class Parameter:
    """One line of a parameters cell: ``name: kind = default  # help``."""

    kind: str
    default: Any
    help: str


def declared_parameters(cell_source: str) -> dict[str, Parameter]:
    """The annotated assignments in a cell."""
    lines = cell_source.encode().splitlines()  # ast counts columns in bytes
    return {
        ast.unparse(node.target): Parameter(
            ast.unparse(node.annotation),
            ast.literal_eval(node.value),
            lines[node.lineno - 1][node.end_col_offset :].decode().strip(" #"),
        )
        for node in ast.parse(cell_source).body
        if isinstance(node, ast.AnnAssign) and node.value is not None
    }


def checked_values(declared: Mapping[str, Parameter], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, with each name known and each value converted to its declared kind."""
    for name in given:
        require_choice("parameter", name, declared)
    return {name: convert(name, value, declared[name].kind) for name, value in given.items()}


def convert(name: str, value: Any, kind: str) -> Any:
    """`value`, as typed on a command line or as given in Python, as one of `KINDS`."""
    try:
        converted = _as_kind(value, kind)
    except TypeError, ValueError, yaml.YAMLError:
        raise InputError(f"{name} takes {KINDS[kind]}, not {value!r}.") from None
    if kind == "int" and converted < 0:
        raise InputError(f"{name} can't be negative, but is {value!r}.")
    return converted


def _as_kind(value: Any, kind: str) -> Any:
    if kind == "bool":
        return bool(["false", "true"].index(str(value).lower()))
    if isinstance(value, bool):
        raise TypeError
    if kind == "list[str]":  # only brackets make a list, so that any column name can be typed
        listing = isinstance(value, str) and value.startswith("[")
        value = _typed(value) if listing else value
        return [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    if kind == "int":
        return int(str(value))
    if kind == "float" and math.isfinite(float(value)):
        return float(value)
    if kind == "str" and isinstance(value, str):
        return value
    value = _typed(value) if isinstance(value, str) else value
    if kind == "dict" and isinstance(value, dict):
        return value
    if kind in ITEM_KINDS and value != []:
        items = value if isinstance(value, list | tuple) else [value]
        return [_as_kind(item, ITEM_KINDS[kind]) for item in items]
    raise TypeError


def _typed(text: str) -> Any:
    """Lists and mappings in YAML's brackets. Everything else stays text, such as 007, no and #1."""

    def restored(value: Any) -> Any:
        if isinstance(value, dict):
            return {restored(key): restored(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(restored, value))
        return value and value.translate(str.maketrans(DISGUISES, LITERAL))

    return restored(yaml.load(text.translate(str.maketrans(LITERAL, DISGUISES)), yaml.BaseLoader))


def typed_list(name: str, text: str) -> list[Any]:
    """Values as they are typed, with or without their brackets.

    >>> typed_list("year", "[1989, 1990]") == typed_list("year", "1989, 1990") == ["1989", "1990"]
    True
    """
    try:
        return list(_typed(text if text.lstrip().startswith("[") else f"[{text}]"))
    except yaml.YAMLError:
        raise InputError(
            f"The values of {name} are a list, such as [1, 2], not {text!r}."
        ) from None


def as_arguments(options: Mapping[str, Any]) -> str:
    """Options as they are typed in a shell.

    >>> print(as_arguments({"where": {"act": ["bite", "a, b"]}, "dayfirst": True}))
    -p where '{act: [bite, "a, b"]}' -p dayfirst true
    """
    texts = {name: v if isinstance(v, str) else as_typed(v) for name, v in options.items()}
    return " ".join(f"-p {name} {shlex.quote(text)}" for name, text in texts.items())


def as_typed(value: Any) -> str:
    """One value, as `-p` would read it."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{as_typed(k)}: {as_typed(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_typed, value)) + "]"
    is_plain = isinstance(value, str) and re.fullmatch(r"\w+([ .#/-]+\w+)*", value)
    return value if is_plain else json.dumps(value, ensure_ascii=False)
