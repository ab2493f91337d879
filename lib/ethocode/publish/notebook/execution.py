"""Executing one notebook with papermill, on the Python that is running now."""

import copy
import json
import logging
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import papermill
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ethocode import errors
from ethocode.data.real.downloads import cache_folder
from ethocode.publish import files_read
from ethocode.publish.notebook.cells import CLAIMS, has_tag
from ethocode.publish.notebook.kernels import ThisPython, kill_kernels
from ethocode.publish.notebook.parameters import checked_values
from ethocode.publish.notebook.results import FILES_READ, NOT_RUN, PARAMETERS, Results
from ethocode.publish.sources import Notebook

logging.getLogger("papermill").addHandler(logging.NullHandler())
NOTEBOOKS_AT_ONCE = 2  # each uses every core, but not while it starts up or draws


def execute(notebook: Notebook, parameters: Mapping[str, Any], claims: bool = True) -> NotebookNode:
    """The executed notebook. A user error inside it is raised again here, as itself.

    Without `claims`, the cells that hold them, and their controls, are left out.
    """
    notebook.require_in_sync()
    content = copy.deepcopy(notebook.content)
    content.cells = [cell for cell in content.cells if claims or not has_tag(cell, CLAIMS)]
    content.cells.append(_reporting_cell(notebook))
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "files-read")
        log.touch()
        executed = _with_papermill(content, checked_values(notebook.parameters, parameters), log)
        executed.metadata[FILES_READ] = files_read.logged(log)
    executed.metadata[PARAMETERS] = json.loads(executed.cells.pop().outputs[0].data["text/plain"])
    for cell in executed.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_progress(output)]
    executed.metadata.papermill.input_path = notebook.path.name  # results get shared; paths needn't
    print(f"Ran {notebook.name} in {time.perf_counter() - began:.0f} s", file=sys.stderr)
    return executed


def attempt(
    notebook: Notebook,
    run: Callable[[], Results],
    tolerated: Callable[[errors.InputError], bool] = lambda _: True,
) -> Results:
    """The results of `run` or, if it fails, ones that say why. Other notebooks are still worth having."""
    try:
        return run()
    except errors.InputError as error:
        if not tolerated(error):
            raise type(error)(f"In {notebook.name}: {error}") from None
        reason = str(error)
    except papermill.PapermillExecutionError as error:
        reason = f"It failed, which is a fault in ethocode ({error.ename}: {error.evalue})."
        print(f"{notebook.name}: {reason}", file=sys.stderr)
    unexecuted = copy.deepcopy(notebook.content)
    unexecuted.metadata[NOT_RUN] = reason
    return Results(notebook.name, unexecuted)


def _reporting_cell(notebook: Notebook) -> NotebookNode:
    """Displays each parameter as the notebook left it, since one may have been fitted to the data."""
    values = f"{{name: globals().get(name) for name in {list(notebook.parameters)}}}"
    plain = "lambda value: value.tolist() if hasattr(value, 'tolist') else str(value)"
    text = f"__import__('json').dumps({values}, default={plain})"
    return new_code_cell(
        f"__import__('IPython').display.display({{'text/plain': {text}}}, raw=True)"
    )


def _with_papermill(content: NotebookNode, parameters: dict[str, Any], log: Path) -> NotebookNode:
    watch = (
        f"__import__('importlib').import_module({files_read.__name__!r})"
        f".watch({str(log)!r}, {str(cache_folder())!r})"
    )
    try:
        return papermill.execute_notebook(
            content,  # and not its path, whose braces papermill would treat as a template
            None,
            parameters,
            kernel_name="python3",
            kernel_manager_class=ThisPython,
            shutdown_kernel="immediate",
            extra_arguments=[
                "--log-level=CRITICAL",  # it calls its own shutdown an error
                f"--IPKernelApp.code_to_run={watch}",
            ],
            progress_bar=False,
            stderr_file=sys.stderr,  # passes on the library's progress bars
        )
    except papermill.PapermillExecutionError as error:
        user_error = getattr(errors, error.ename, None)
        if user_error is None:
            raise
        raise user_error(error.evalue) from None


def side_by_side(function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    """``map``, for a function that executes a notebook. After a failure, no more are started."""
    pool = ThreadPoolExecutor(NOTEBOOKS_AT_ONCE)
    try:
        return list(pool.map(function, items))
    except KeyboardInterrupt:
        pool.shutdown(wait=False, cancel_futures=True)
        kill_kernels()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _is_progress(output: NotebookNode) -> bool:
    return output.get("name") == "stderr" and "\r" in output.text
