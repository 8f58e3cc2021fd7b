"""The `robustlab` command."""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from robustlab.errors import InputError
from robustlab.models import weights


def serve(arguments: argparse.Namespace, page: str = "") -> None:
    from robustlab.server import launch

    open_at = None if arguments.no_browser else page
    launch.run(arguments.host, arguments.port, base_path=arguments.base_path, open_at=open_at)


def present(arguments: argparse.Namespace) -> None:
    from robustlab.server import presenting

    presenting.give(arguments.lecture)
    print(f"The lecture is at /{presenting.PATH}. Press F for full screen, and W for the notes.", flush=True)
    serve(arguments, presenting.PATH)


def prepare(arguments: argparse.Namespace) -> None:
    from robustlab.publish import lecture, prepared

    if arguments.lecture:  # Checking its links fetches the weights, if it needs them.
        slides = lecture.load(arguments.lecture).slides
        return _print_each(prepared.prepare(slide.address for slide in slides if slide.path))
    try:
        print(f"ResNet-18's weights are ready: {weights.find() or weights.download()}")
    finally:  # Without a network, all but the photographs can still be made ready.
        if not arguments.weights_only and not isinstance(sys.exception(), KeyboardInterrupt):
            _print_each(prepared.prepare())


def _print_each(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, flush=True)


def export(arguments: argparse.Namespace) -> None:
    from robustlab.publish import lecture, site

    if arguments.notes and not arguments.lecture:
        raise InputError("--notes needs --lecture FILE.")
    files = (
        site.deck(lecture.load(arguments.lecture), notes=arguments.notes)
        if arguments.lecture
        else site.lessons()
    )
    site.write(arguments.folder, files)


def check(arguments: argparse.Namespace) -> None:
    from robustlab.homework.check import run

    options = "assignment", "output", "marking", "gradebook", "column"
    run(arguments.reports, **{name: getattr(arguments, name) for name in options})


def labs(arguments: argparse.Namespace) -> None:
    from robustlab.labs import write

    _print_each(write(arguments.folder))


def port(text: str) -> int:
    if not 0 < int(text) < 65536:
        raise argparse.ArgumentTypeError("a port lies between 1 and 65535")
    return int(text)


def add_serving_options(command: argparse.ArgumentParser) -> None:
    """Their defaults are the main parser's, so that they may stand before or after `present`."""
    option = partial(command.add_argument, default=argparse.SUPPRESS)
    option("--port", type=port, metavar="N", help="default: 8501")
    option("--host", metavar="H", help="0.0.0.0 shares it with your network")
    option("--base-path", metavar="/P", help="serve under this path, behind a proxy that keeps it")
    option("--no-browser", action="store_true", help="do not open a browser")
    option("--weights", type=Path, metavar="DIR", help=f"a folder with ResNet-18's {weights.FILE}")


def add_course_option(command: argparse.ArgumentParser) -> None:
    help = "run your own Python file first, which calls robustlab.add"
    command.add_argument(
        "--with", dest="course", type=Path, default=argparse.SUPPRESS, metavar="PY", help=help
    )


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(prog="robustlab", description="Serve the robustness dashboard.")
    add_serving_options(main)
    main.set_defaults(
        command=serve, port=8501, host="localhost", base_path="", no_browser=False, weights=None
    )
    commands = main.add_subparsers(title="other commands")
    lecture = "a lecture's Markdown file, or robustness or gans-and-stableopt for a shipped one"
    talk = commands.add_parser("present", help="open a lecture, ready for full screen")
    talk.add_argument("lecture", nargs="?", default="robustness", metavar="FILE", help=lecture)
    add_serving_options(talk)
    talk.set_defaults(command=present)
    ahead = commands.add_parser("prepare", help="download and compute every lesson, or one lecture")
    only = ahead.add_mutually_exclusive_group()
    only.add_argument("--weights-only", action="store_true", help="download, but compute nothing")
    only.add_argument("--lecture", metavar="FILE", help=lecture)
    ahead.set_defaults(command=prepare)
    site = commands.add_parser("export", help="write every lesson, or one lecture, as a site with no server")
    site.add_argument("folder", type=Path, metavar="DIR")
    site.add_argument("--lecture", metavar="FILE", help=lecture)
    site.add_argument("--notes", action="store_true", help="include the lecture's notes")
    site.set_defaults(command=export)
    for command in main, talk, ahead, site:
        add_course_option(command)
    notebooks = commands.add_parser("labs", help="write the five programming labs as notebooks")
    notebooks.add_argument(
        "folder", type=Path, metavar="DIR", help="notebooks that are already there are kept"
    )
    notebooks.set_defaults(command=labs)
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
        if "course" in arguments:
            from robustlab.publish import course

            course.load(arguments.course)
        arguments.command(arguments)
    except (InputError, OSError) as error:
        sys.exit(f"robustlab: {error}")
    except KeyboardInterrupt:
        print("\nrobustlab: stopped.", file=sys.stderr)
        sys.exit(130)
