import os
import subprocess
import sys
from importlib.metadata import distributions

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from ethocode.publish.sources import book_root


def test_every_pinned_version_installs_on_the_oldest_python():
    lines = (book_root() / "requirements.txt").read_text().splitlines()
    pins = {(canonicalize_name(n), v) for n, _, v in (line.partition("==") for line in lines)}
    needs = {
        each.name: SpecifierSet(each.metadata.get("Requires-Python", ""))
        for each in distributions()
        if (canonicalize_name(each.name), each.version) in pins
    }
    oldest = (book_root() / ".python-version").read_text().strip()
    assert needs
    assert not [name for name, pythons in needs.items() if oldest not in pythons]


def test_compiled_code_is_never_stale_where_the_package_cannot_be_written_to(tmp_path):
    header = "from ethocode.compiled import compiled\n"
    (package := tmp_path / "package").mkdir()
    (package / "__pycache__").write_text("")  # blocks the folder, even for root
    caller = "from callee import inner\n@compiled\ndef outer():\n    return inner()\n"
    (package / "caller.py").write_text(header + caller)
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    for answer in (1, 22):
        (package / "callee.py").write_text(
            f"{header}@compiled\ndef inner():\n    return {answer}\n"
        )
        command = [sys.executable, "-c", "import caller; print(caller.outer())"]
        assert int(subprocess.check_output(command, cwd=package, env=environment)) == answer
