"""Screenshots to look at: ``python -m tools.screenshots DIR attacks "attacks?view=steps&norm=l2"``.

A bare lesson name stands for all of its views, and "home" for the front page.
"""

import argparse
import re
from pathlib import Path

from robustlab.lessons import catalogue
from tools import driving


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("addresses", nargs="+")
    parser.add_argument("--themes", nargs="+", default=["light", "dark"])
    parser.add_argument("--size", nargs=2, type=int, default=[1280, 720])
    arguments = parser.parse_args()
    addresses = []
    for address in arguments.addresses:
        views = catalogue.lesson(address).views if address in catalogue.TOPICS else ()
        addresses += [f"{address}?view={view.key}" for view in views] or [address]
    with driving.server() as server, driving.browser() as browser:
        for theme in arguments.themes:
            page, at = driving.new_page(browser, theme, *arguments.size), None
            page.on("pageerror", lambda error: print("JavaScript error:", error.stack))
            for address in addresses:
                path, _, query = address.partition("?")
                if path == at:
                    driving.follow(page, f"?{query}")
                else:
                    page.goto(f"{server.url}/{'' if path == 'home' else address}")
                at = path
                if path in catalogue.TOPICS:
                    driving.ready(page)
                page.wait_for_selector("h1")
                page.wait_for_timeout(700 if path in catalogue.TOPICS else 2500)
                file = arguments.folder / f"{re.sub(r'[^a-zA-Z0-9.]+', '-', address)[:120]}-{theme}.png"
                page.screenshot(path=file)
                print(file)
            page.context.close()


if __name__ == "__main__":
    main()
