"""What `ethocode build -p` changes, and in which notebooks."""

from collections.abc import Iterator, Mapping
from typing import Any

from ethocode.errors import InputError, require_choice
from ethocode.publish.notebook.settings import OPTIONS, parameters_for, with_options_gathered
from ethocode.publish.sources import Notebook

EVERYWHERE = ("seed", "profile")
# A notebook is on the kind of data that it loads.
KINDS = {"conflict": (".load_fights(", ".load_societies("), "sequences": (".load_sequences(",)}


def parameters_by_notebook(
    notebooks: list[Notebook], changes: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    """Each notebook's profile, and whatever else differs from its defaults. The nearer name wins."""
    scopes: dict[str, dict[str, Any]] = {
        name: {} for name in (*KINDS, *(n.name for n in notebooks))
    }
    shared = {}
    for name, value in _dotted(changes):
        scope, dot, rest = name.partition(".")
        if name in EVERYWHERE:
            shared[name] = value
        elif not dot:
            raise InputError(
                f"Unknown parameter {name!r}. Give seed, conflict.dataset, conflict.options, "
                "sequences.dataset, sequences.options, or NOTEBOOK.PARAMETER."
            )
        else:
            require_choice("notebook or kind of data", scope, scopes)
            scopes[scope][rest] = value
    scopes = {scope: with_options_gathered(own) for scope, own in scopes.items()}
    for kind in KINDS:
        for name in scopes[kind]:
            require_choice(f"parameter of {kind}", name, ["dataset", OPTIONS])

    chosen = {}
    for notebook in notebooks:
        declared = notebook.parameters
        own = scopes[notebook.name]
        data = scopes.get(kind_of(notebook), {})
        if "dataset" in own:  # the options were for another data set
            data = {}
        elif OPTIONS in own:
            own = own | {OPTIONS: data.get(OPTIONS, {}) | own[OPTIONS]}
        given = {name: value for name, value in shared.items() if name in declared} | data | own
        values = parameters_for(declared, given)
        chosen[notebook.name] = {k: v for k, v in values.items() if v != declared[k].default}
    return chosen


def kind_of(notebook: Notebook) -> str:
    """A key of `KINDS`; or nothing, for a notebook on other data, or on a simulation by design."""
    code = "".join(cell.source for cell in notebook.content.cells if cell.cell_type == "code")
    kinds = (kind for kind, calls in KINDS.items() if any(call in code for call in calls))
    return next(kinds, "") if notebook.parameters["dataset"].default == "auto" else ""


def _dotted(changes: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """A file may put ``dataset`` under ``conflict``, for ``conflict.dataset``."""
    for name, value in changes.items():
        if "." not in name and isinstance(value, Mapping):
            yield from ((f"{name}.{inner}", each) for inner, each in value.items())
        else:
            yield name, value


def changes_in_words(
    changes: Mapping[str, Any], parameters: Mapping[str, Mapping[str, Any]]
) -> dict[str, Any]:
    """Those of `changes` that any notebook took up, by their dotted names. The profile isn't one."""
    taken = {}
    for name, value in _dotted(changes):
        scope, _, rest = name.partition(".")
        among = [parameters[scope]] if scope in parameters else parameters.values()
        if name != "profile" and any((rest or name).partition(".")[0] in own for own in among):
            taken[name] = value
    return taken
