import json
import socket
import sys
from contextlib import ExitStack

import pytest

from ethocode.publish.notebook import kernels
from ethocode.publish.notebook.execution import execute
from ethocode.publish.sources import Notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, kernels use TCP")


def test_a_kernel_starts_though_a_port_is_taken_at_the_last_moment(notebook_with, monkeypatch):
    launch = kernels._Forked.launch_kernel

    async def launch_after_a_rival(self, cmd, **options):
        if self.connection_info["transport"] == "tcp":
            address = (self.connection_info["ip"], self.connection_info["shell_port"])
            rivals.enter_context(socket.create_server(address))
        return await launch(self, cmd, **options)

    monkeypatch.setattr(kernels._Forked, "launch_kernel", launch_after_a_rival)
    with ExitStack() as rivals:
        executed = execute(Notebook(notebook_with("print(6 * 7)")), {})
    assert executed.cells[-1].outputs[0].text == "42\n"


def test_each_kernel_has_its_own_address_and_encrypts_what_it_says(notebook_with):
    code = "import ipykernel; print(ipykernel.get_connection_info())"
    notebook = Notebook(notebook_with(code))
    first, second = (json.loads(execute(notebook, {}).cells[-1].outputs[0].text) for _ in "12")
    assert first["ip"] != second["ip"]
    assert first["curve_publickey"] != second["curve_publickey"]
