"""The `ethocode` command. Each subcommand imports what it needs, so that --help is instant."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ethocode.errors import DataUnavailableError, InputError, Options, require_choice
from ethocode.publish import RARE_COLLECTION
from ethocode.publish.notebook.effort import PROFILES


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status."""
    options = _parser().parse_args(arguments)
    if getattr(options, "cluster", None):
        os.environ["ETHOCODE_CLUSTER"] = options.cluster  # which the notebooks inherit
    gc.set_threshold(RARE_COLLECTION)
    # Being told to stop tidies up as Ctrl-C does.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return options.command(options) or 0
    except (InputError, OSError) as error:
        message = error.phrased(_as_arguments) if isinstance(error, InputError) else error
        print(f"ethocode: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("ethocode: interrupted", file=sys.stderr)
        return 130
    finally:
        signal.signal(signal.SIGTERM, usual)


def _as_arguments(options: Options) -> str:
    from ethocode.publish.notebook.parameters import as_arguments

    return as_arguments(options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ethocode", description="Build and rerun the book Compressing Behaviour."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    build = commands.add_parser("build", help="run the notebooks and render the book")
    _add_settings(build, "seed, conflict.dataset, sequences.options, NOTEBOOK.PARAMETER and so on")
    build.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR")
    build.add_argument("--simulated", action="store_true", help="use simulated data throughout")
    build.add_argument("--pdf", action="store_true", help="also print it to DIR/book.pdf")
    build.set_defaults(command=_build)

    run = commands.add_parser("run", help="rerun one notebook; with no name, list them")
    run.add_argument("notebook", nargs="?", metavar="NOTEBOOK", help="a name, or a path")
    run.set_defaults(command=_run)
    sweep = commands.add_parser("sweep", help="rerun one notebook for each value of a parameter")
    sweep.add_argument("notebook", metavar="NOTEBOOK", help="a name, or a path")
    sweep.add_argument(
        "--over",
        nargs=2,
        required=True,
        action="append",
        metavar=("NAME", "VALUES"),
        help='such as options.year "[1989, 1990]"',
    )
    sweep.set_defaults(command=_sweep)
    for command in (run, sweep):
        _add_settings(command, "a parameter of the notebook, or options.NAME")

    read = commands.add_parser("read", help="show how your own file is understood")
    read.set_defaults(command=_read)
    report = commands.add_parser("report", help="answer a study's questions from your own file")
    report.add_argument(
        "--models", action="store_true", help="also fit and compare the book's models"
    )
    report.set_defaults(command=_report)
    for command in (read, report):
        command.add_argument(
            "file", metavar="FILE", help="a file, a folder, a quoted glob, or a data set's name"
        )
        command.add_argument("--kind", choices=["fights", "sequences"], help="default: what fits")
        _add_settings(command, "an option of the reader, such as -p dayfirst true")

    course = commands.add_parser(
        "course", help="a course site: the book, slides, notebooks and assignments"
    )
    _add_settings(course, "as for build")
    course.add_argument(
        "--build",
        type=Path,
        default=Path("_build"),
        metavar="DIR",
        help="the book's build folder, whose results are reused",
    )
    course.set_defaults(command=_course)
    mark = commands.add_parser("mark", help="mark a folder of students' assignments")
    mark.add_argument("folder", type=Path, metavar="FOLDER", help="their saved notebooks")
    mark.set_defaults(command=_mark)
    for command in (run, sweep, report, course, mark):
        _add_output(command)

    data = commands.add_parser("data", help="list, download or verify the real data sets")
    data.add_argument("action", nargs="?", default="list", choices=["list", "download", "verify"])
    data.add_argument("names", nargs="*", metavar="NAME", help="default: all of them")
    data.set_defaults(command=_data)

    record = commands.add_parser("record", help="in a checkout: refresh the stored run of the book")
    record.add_argument("--out", type=Path, default=Path("_build/paper"), metavar="DIR")
    record.set_defaults(command=_record)

    for command in (build, run, sweep, report, record):
        command.add_argument(
            "--cluster", metavar="ADDRESS", help="send sweeps to this Dask scheduler"
        )
    return parser


def _add_settings(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help=what
    )
    parser.add_argument(
        "--parameters", type=Path, metavar="FILE.yml", help="names and values; -p overrides them"
    )
    parser.add_argument("--profile", choices=PROFILES, help="effort (default: quick)")
    parser.add_argument("--seed", metavar="N", help="of every random choice (default: 0)")


def _settings(options: argparse.Namespace) -> dict[str, Any]:
    """What a file of parameters says, and then what the command line does."""
    from ethocode.publish.notebook.settings import read_settings

    flags = [(name, getattr(options, name)) for name in ("profile", "seed")]
    typed: dict[str, Any] = {}
    for name, value in [*options.p, *flags]:
        if value is not None and typed.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, as {typed[name]} and as {value}.")
    stored = read_settings(options.parameters) if options.parameters else {}
    return stored | typed


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder in results/")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace an earlier, unedited run in DIR"
    )


def _build(options: argparse.Namespace) -> None:
    from ethocode.publish.book.build import build_book

    _announce(build_book(options.out, _settings(options), options.simulated, options.pdf))


def _run(options: argparse.Namespace) -> None:
    from ethocode.publish.folders import output_folder
    from ethocode.publish.notebook.rerun import describe_notebooks, run_notebook
    from ethocode.publish.sources import find_notebook

    if options.notebook is None:
        print(describe_notebooks())
        return
    notebook = find_notebook(options.notebook)
    with output_folder(options.out, notebook.name) as out:
        _announce(run_notebook(notebook, _settings(options), out, options.overwrite))


def _sweep(options: argparse.Namespace) -> None:
    from ethocode.publish.folders import output_folder
    from ethocode.publish.sources import find_notebook
    from ethocode.publish.sweep.build import write_sweep

    if len(options.over) > 1:
        raise InputError("A sweep is over one parameter, so give --over once.")
    [(name, values)] = options.over
    notebook = find_notebook(options.notebook)
    with output_folder(options.out, f"{notebook.name}-sweep") as out:
        _announce(write_sweep(notebook, name, values, _settings(options), out, options.overwrite))


def _read(options: argparse.Namespace) -> None:
    from ethocode.publish.report.reading import as_text, read_either, reader_settings

    given, seed, _ = reader_settings(_settings(options))
    text = as_text(read_either(options.file, given, options.kind, seed=seed))
    encoding = sys.stdout.encoding or "utf-8"  # which may lack some letters of a name
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _report(options: argparse.Namespace) -> None:
    from ethocode.publish.folders import output_folder
    from ethocode.publish.report.build import write_report

    with output_folder(options.out, "report") as out:
        page = write_report(
            options.file,
            _settings(options),
            out,
            kind=options.kind,
            models=options.models,
            overwrite=options.overwrite,
        )
    _announce(page)


def _course(options: argparse.Namespace) -> None:
    from ethocode.publish.course.build import write_course
    from ethocode.publish.folders import output_folder

    with output_folder(options.out, "course") as out:
        _announce(write_course(out, options.build, _settings(options), options.overwrite))


def _mark(options: argparse.Namespace) -> None:
    from ethocode.publish.course.marking import write_marks
    from ethocode.publish.folders import output_folder

    with output_folder(options.out, "marks") as out:
        _announce(write_marks(options.folder.expanduser(), out, options.overwrite))


def _record(options: argparse.Namespace) -> None:
    from ethocode.publish.book.record import write_record

    print(f"Wrote {write_record(options.out)}")


def _data(options: argparse.Namespace) -> int:
    from ethocode.data.real.downloads import IN_THE_BOOK, REMOTE_FILES, fetch, local_copies
    from ethocode.data.real.hyenas import converted_path, hyena_tables

    all_intact = True
    for name in options.names or REMOTE_FILES:
        require_choice("data set", name, REMOTE_FILES)
        needed = name in (*options.names, *IN_THE_BOOK)
        if options.action == "download":
            try:
                fetch(name)
            except DataUnavailableError:
                if needed:
                    raise
        copies = local_copies(name)
        if name == "hyenas" and any(copies.values()):
            checks_conversion = options.action == "verify" and converted_path().exists()
            if options.action == "download" or checks_conversion:
                hyena_tables()  # converts afresh if need be
        print(f"{name}, from {REMOTE_FILES[name].credit}")
        for path, intact in copies.items():
            print(f"    {'verified' if intact else 'DAMAGED'}: {path}")
        if not copies:
            print("    not here; `ethocode data download` fetches it")
        all_intact &= (bool(copies) or not needed) and all(copies.values())
    return int(options.action == "verify" and not all_intact)


def _announce(page: Path) -> None:
    print(f"Open {page.resolve()}")
