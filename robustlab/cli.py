"""The `robustlab` command."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from robustlab.errors import InputError
from robustlab.models import weights


def serve(arguments: argparse.Namespace) -> None:
    from robustlab.server import launch

    launch.run(arguments.host, arguments.port, open_browser=not arguments.no_browser)


def prepare(arguments: argparse.Namespace) -> None:
    try:
        print(f"ResNet-18's weights are ready: {weights.find() or weights.download()}")
    finally:  # Without a network, all but the photographs can still be made ready.
        if not arguments.weights_only:
            from robustlab.publish import prepared

            for address in prepared.prepare():
                print(address, flush=True)


def export(arguments: argparse.Namespace) -> None:
    from robustlab.publish import site

    for file in site.write_all(arguments.folder):
        print(file, flush=True)


def check(arguments: argparse.Namespace) -> None:
    from robustlab.homework.check import run

    options = "assignment", "output", "marking", "gradebook", "column"
    run(arguments.reports, **{name: getattr(arguments, name) for name in options})


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port lies between 1 and 65535")
    return int(text)


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(prog="robustlab", description="Serve the robustness dashboard.")
    main.add_argument("--port", type=port, default=8501, metavar="N", help="default: %(default)s")
    main.add_argument("--host", default="localhost", metavar="H", help="0.0.0.0 shares it with your network")
    main.add_argument("--no-browser", action="store_true", help="do not open a browser")
    main.add_argument("--weights", type=Path, metavar="DIR", help=f"a folder with ResNet-18's {weights.FILE}")
    main.set_defaults(command=serve)
    commands = main.add_subparsers(title="other commands")
    ahead = commands.add_parser("prepare", help="download and compute what a lecture needs")
    ahead.add_argument("--weights-only", action="store_true", help="download, but compute nothing")
    ahead.set_defaults(command=prepare)
    site = commands.add_parser("export", help="write every default view as a site that needs no server")
    site.add_argument("folder", type=Path, metavar="DIR")
    site.set_defaults(command=export)
    marking = commands.add_parser("check", help="mark reports, and write a grade sheet or fill a gradebook")
    marking.add_argument("reports", nargs="+", metavar="REPORT", help="a file, folder, pattern or ZIP")
    marking.add_argument("--assignment", metavar="FILE", help="the assignment's file, or its link")
    marking.add_argument("--output", type=Path, metavar="F", help="default: standard output")
    marking.add_argument("--gradebook", type=Path, metavar="F", help="a CSV export from Canvas or Moodle")
    marking.add_argument("--column", metavar="NAME", help="the gradebook's column; default: the title")
    marking.add_argument(
        "--marking", type=Path, metavar="F", help="the page for marking by hand; default: beside --output"
    )
    marking.set_defaults(command=check)
    return main


def main(words: Sequence[str] | None = None) -> None:
    arguments = parser().parse_args(words)
    try:
        if arguments.weights:
            weights.find(arguments.weights)
            os.environ[weights.FOLDER_VARIABLE] = str(arguments.weights.expanduser().resolve())
        arguments.command(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"robustlab: {error}")
