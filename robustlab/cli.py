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
    from robustlab.files.spreadsheet import as_csv
    from robustlab.homework import assignment, grading, report

    required = assignment.read(arguments.assignment) if arguments.assignment else None
    rows, bad = list[tuple[object, ...]](), 0
    for file in arguments.reports:
        try:
            with file.open("rb") as content:
                rows += grading.rows(str(file), report.read(content.read(report.MOST_BYTES + 1)), required)
        except (InputError, OSError) as error:
            print(f"{file}: {getattr(error, 'strerror', error)}", file=sys.stderr)
            bad += 1
    sys.stdout.buffer.write(as_csv([grading.HEADER, *rows]).encode("utf-8-sig"))  # The mark is for Excel.
    if bad:
        raise InputError(f"{bad} of {len(arguments.reports)} files could not be checked.")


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
    marking = commands.add_parser(
        "check", help="mark reports, and write a CSV grade sheet to standard output"
    )
    marking.add_argument("reports", type=Path, nargs="+", metavar="REPORT")
    marking.add_argument(
        "--assignment", metavar="LINK", help="score this assignment's skipped exercises as zero"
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
