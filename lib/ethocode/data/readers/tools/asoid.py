"""A-SOiD saves each iteration's labels beside the poses, as ``time`` and a 0/1 column a behaviour.

Any table like that is read in the same way, so only its folders need knowing.
"""

import re
from pathlib import Path

from ethocode.errors import InputError

FILE = re.compile(r".*_annotated_(iteration-\d+)\.csv")


def label_files(files: list[Path]) -> list[Path]:
    """The labels of the one iteration."""
    found = {path: name[1] for path in files if (name := FILE.fullmatch(path.name))}
    if len(set(found.values())) > 1:
        last = max(found, key=lambda path: (len(found[path]), found[path]))
        pattern = last.with_name(f"*{found[last]}.csv")
        raise InputError(
            f"A-SOiD labelled these more than once. Name one run, such as '{pattern}'."
        )
    return list(found)
