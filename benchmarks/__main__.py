"""Measure, and rewrite those tables of docs/performance.md: ``python -m benchmarks [SECTION ...]``."""

import argparse
import re
from collections.abc import Iterable, Sequence
from importlib import import_module

from robustlab.lessons import catalogue
from robustlab.paths import SITE

DOCUMENT = SITE / "docs" / "performance.md"
MODULES = (
    "pages",
    "attacks",
    "training",
    "defences",
    "regression",
    "lasso",
    "boosting",
    "gan",
    "stableopt",
    "homework",
    "notebook",
    "network",
    "crowd",
    "classroom",
)
SECTIONS = [*(f"views/{path}" for path in catalogue.TOPICS), "sliders", *MODULES]


def measure(section: str) -> tuple[Sequence[str], Iterable[Sequence[str]]]:
    if section.startswith("views/"):
        from benchmarks import pages

        return pages.HEADER, pages.table(section.removeprefix("views/"))
    if section == "sliders":
        from benchmarks import sliders

        return sliders.HEADER, sliders.table()
    verdicts = {True: "yes", False: "**no**", None: ""}
    rows = import_module(f"benchmarks.{section}").rows()
    return ("Job", "Measured", "Target", "Met"), (
        (r.job, r.measured, r.target, verdicts[r.met]) for r in rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", metavar="SECTION", help=f"default: all of {', '.join(SECTIONS)}"
    )
    asked = parser.parse_args().sections or SECTIONS
    if unknown := set(asked) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    for section in asked:
        header, rows = measure(section)
        lines = [f"| {' | '.join(header)} |", "|---" * len(header) + "|"]
        for row in rows:
            lines.append(f"| {' | '.join(row)} |")
            print(lines[-1], flush=True)
        text, marker = DOCUMENT.read_text("utf-8"), f"<!-- {section} -->\n"
        if marker not in text:  # A new lesson's views go after the others.
            text = text.replace("<!-- pages -->", f"{marker}\n<!-- pages -->")
        before, _, after = text.partition(marker)
        rest = re.sub(r"\A(\|.*\n)*", "", after)
        DOCUMENT.write_text(before + marker + "\n".join(lines) + "\n" + rest, "utf-8")


if __name__ == "__main__":
    main()
