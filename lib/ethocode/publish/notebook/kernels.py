"""Kernels on the Python that is running now. On Linux they are forked, which saves 3 s each."""

import json
import os
import subprocess
import sys
import threading
import uuid
import weakref
from contextlib import suppress
from functools import lru_cache
from typing import Any

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner

_managers: weakref.WeakSet[Any] = weakref.WeakSet()
_one_at_a_time = threading.Lock()


class ThisPython(AsyncKernelManager):
    """Ignores installed kernel specs, which may point at any environment on the machine."""

    def __init__(self, **options: Any) -> None:
        specs = KernelSpecManager(kernel_dirs=[])
        options |= own_address()
        super().__init__(kernel_spec_manager=specs, transport_encryption="auto", **options)
        if sys.platform == "linux":  # elsewhere, forking is unsafe or impossible
            self.provisioner = _Forked(kernel_spec=self.kernel_spec, parent=self)
        _managers.add(self)


def own_address() -> dict[str, str]:
    """Options that give a kernel an address which nothing else can be given.

    Jupyter picks TCP ports and lets them go, so another kernel may take one before it is bound.
    Linux's abstract sockets, named with "@", need no port, and no file in a folder with a short path.
    """
    if sys.platform != "linux":
        return {}
    return {"transport": "ipc", "ip": f"@ethocode-{uuid.uuid4()}"}


def kill_kernels() -> None:
    """Stop them all at once. They are deaf to Ctrl-C, and could run on for minutes."""
    with _one_at_a_time:
        for manager in list(_managers):
            if process := getattr(manager.provisioner, "process", None):
                process.kill()


class _Forked(LocalProvisioner):
    process: Any

    async def launch_kernel(self, cmd: list[str], **_: Any) -> Any:
        with _one_at_a_time:
            nursery = _nursery(os.getcwd(), frozenset(os.environ.items()))  # noqa: PTH109
            self.process = nursery.fork(cmd[cmd.index("-f") :])
        return self.connection_info


class _Nursery:
    """Runs `nursery.serve`. A kernel has its folder and its environment."""

    def __init__(self) -> None:
        command = [sys.executable, "-P", "-m", "ethocode.publish.notebook.nursery"]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, text=True, start_new_session=True, **pipes)
        weakref.finalize(self, self.process.communicate)  # which closes its input

    def fork(self, arguments: list[str]) -> _Kernel:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(arguments), file=self.process.stdin, flush=True)
        return _Kernel(int(self.process.stdout.readline()), self)


@lru_cache(maxsize=1)
def _nursery(folder: str, environment: frozenset[tuple[str, str]]) -> _Nursery:
    """The same one, for as long as its arguments are."""
    return _Nursery()


class _Kernel:
    """As much of a `subprocess.Popen` as a provisioner uses, for a process that isn't our child."""

    stdin = stdout = stderr = None

    def __init__(self, pid: int, nursery: _Nursery) -> None:
        self.process = psutil.Process(pid)
        self.nursery = nursery  # which must outlive it

    def poll(self) -> int | None:
        return None if self.process.is_running() else 0

    def wait(self) -> int:
        return self.process.wait() or 0

    def send_signal(self, number: int) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.send_signal(number)

    def kill(self) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.kill()
