"""A process that imports the libraries once, and then forks a fresh kernel for each notebook.

It reads each kernel's arguments as a line of JSON, and answers with the kernel's process number.
"""

import gc
import json
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

from ethocode.publish import RARE_COLLECTION

# Not JAX, whose threads wouldn't survive a fork.
PRELOADED = (
    "ethocode.publish.notebook.page",
    "ethocode.studies.conflict.societies",
    "ethocode.plots.accuracy",
    "ipykernel.kernelapp",
    "matplotlib.backends.backend_agg",
    "matplotlib.backends.backend_pdf",
    "fontTools.subset",
)


def serve() -> None:
    """Until the command that started it closes its input, or dies."""
    os.environ.setdefault("MPLBACKEND", "module://matplotlib_inline.backend_inline")
    # Idle BLAS threads spin, on cores that the other notebook needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["JPY_PARENT_PID"] = str(os.getpid())  # a kernel stops when this process does
    for module in PRELOADED:
        import_module(module)
    import_module("numba.core.registry").cpu_target.target_context.refresh()
    gc.freeze()
    gc.set_threshold(RARE_COLLECTION)
    signal.signal(signal.SIGCHLD, _collect_children)
    for line in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
        else:
            _become_kernel(json.loads(line))


def _collect_children(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _become_kernel(arguments: list[str]) -> None:
    from ipykernel.kernelapp import launch_new_instance

    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for stream in (0, 1):  # these are how the nursery is spoken to
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    import_module("numpy.random").seed()  # or every kernel would start with the same one
    sys.argv[1:] = arguments
    launch_new_instance()
    sys.exit()


if __name__ == "__main__":
    serve()
