"""The check at the end of each coding exercise."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ethocode.errors import require_choice
from ethocode.publish.course.lessons import PREAMBLE, read_lessons
from ethocode.publish.sources import book_root

TOLERANCE = 1e-3


def check_exercise(chapter: str, function: Callable[..., Any]) -> None:
    """Try your `function` for a chapter's coding exercise on several cases, and hint at any slip.

    >>> check_exercise("markov", lambda T: 1 / np.diag(T))
    Not yet: The diagonal is the chance of staying. A bout ends with the chance of leaving.
    """
    lessons = read_lessons(book_root())
    require_choice("chapter", chapter, lessons)
    [exercise] = (each for each in lessons[chapter].exercises if each.solution)
    name = exercise.function.name

    def results(source: str = "") -> list[Any]:
        """Of a function of the book's own or, by default, of the student's."""
        names = {name: function}
        exec(f"{PREAMBLE}\n{source}", names)
        return [eval(f"{name}({case})", names) for case in exercise.cases]

    yours = results()
    faults = list(map(_fault, yours, results(exercise.solution), strict=True))
    if not any(faults):
        print("Correct.")
        return
    for hint, source in exercise.mistaken.items():
        with np.errstate(all="ignore"):  # a slip may divide by zero
            is_that_slip = not any(map(_fault, yours, results(source), strict=True))
        if is_that_slip:
            print(f"Not yet: {hint}")
            return
    case, fault = next(each for each in zip(exercise.cases, faults, strict=True) if each[1])
    print(f"Not yet: {fault} Try this case by hand:\n{name}({case})")


def check_answer(yours: Any, expected: Any, tolerance: float = TOLERANCE) -> None:
    """Say whether `yours`, a number or an array, is `expected`, without giving it away.

    >>> check_answer([1, 2], [1, 2.0001])
    Correct.
    >>> check_answer(3, [1, 2])
    Not yet: the answer has shape (2,), and yours has ().
    """
    fault = _fault(yours, expected, tolerance)
    print(f"Not yet: {fault}" if fault else "Correct.")


def _fault(yours: Any, expected: Any, tolerance: float = TOLERANCE) -> str:
    """What is wrong with `yours`, if anything."""
    if any(value is None or value is Ellipsis for value in np.ravel(yours)):
        return "your function doesn't return anything."
    if np.shape(yours) != np.shape(expected):
        return f"the answer has shape {np.shape(expected)}, and yours has {np.shape(yours)}."
    n_wrong = np.sum(~np.isclose(yours, expected, atol=tolerance))
    if not n_wrong:
        return ""
    if np.size(expected) == 1:
        return "your value is off."
    return f"you are off in {n_wrong} of the {np.size(expected)} values."
