"""VAME: ``results/VIDEO/MODEL/METHOD-K/K_METHOD_label_VIDEO.npy``, among other arrays."""

import re
from pathlib import Path

from ethocode.errors import InputError, require_choice

LABELS = re.compile(r"\d+_(?!community)[a-z]+_label_(?P<video>.+)\.npy")
NOT_LABELS = re.compile(r"(motif_usage|cluster_center|latent_vector).*\.npy")


def label_files(files: list[Path], state: str | None) -> list[Path]:
    """The labels of one segmentation, which `state` chooses if there are several."""
    found = [path for path in files if LABELS.fullmatch(path.name)]
    methods = {path: path.name.partition("_label_")[0] for path in found}
    if all(re.fullmatch(r"\w+-\d+", path.parent.name) for path in found):
        several_models = len({path.parent.parent.name for path in found}) > 1
        methods = {path: "/".join(path.parts[-3 if several_models else -2 : -1]) for path in found}
    choices = sorted(set(methods.values()))
    if state is None and len(choices) > 1:
        answers = [("Choose with", {"state": choice}) for choice in choices]
        raise InputError("VAME has made more than one segmentation of these videos.", *answers)
    if state is not None and choices:
        require_choice("segmentation", state, choices)
    return [path for path in found if state in (None, methods[path])]


def video_of(path: Path) -> str | None:
    """The video that a file of labels is named after. VAME's other arrays are refused."""
    if NOT_LABELS.fullmatch(path.name):
        raise InputError("This is one of VAME's summaries. Give a file with _label_ in its name.")
    name = LABELS.fullmatch(path.name)
    return name["video"] if name else None
