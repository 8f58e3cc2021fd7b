"""Remake the front page's previews and the README's picture: ``python -m tools.previews [LESSON ...]``."""

import io
import sys

from PIL import Image

from robustlab.lessons import catalogue
from robustlab.paths import SITE
from tools import driving

QUERIES = {"hashing": "?view=collide", "stableopt": "?view=drag", "lasso": "?view=path", "gan": "?step=3000"}
NO_SMALL_PRINT = ".stage .legend, .stage .title, .stage .caption { display: none }"


def main() -> None:
    with driving.server() as server, driving.browser() as browser:
        for theme in "light", "dark":
            page = driving.new_page(browser, theme)
            for path in sys.argv[1:] or catalogue.TOPICS:
                page.goto(f"{server.url}/{path}{QUERIES.get(path, '')}")
                driving.ready(page)
                if (path, theme) == ("attacks", "light"):
                    page.screenshot(path=SITE / "docs" / "screenshot.png")
                page.add_style_tag(content=NO_SMALL_PRINT)
                page.wait_for_timeout(500)
                picture = Image.open(io.BytesIO(page.locator(".stage .panels").screenshot()))
                picture.thumbnail((640, 640))
                picture.save(catalogue.preview(path, theme), quality=85)


if __name__ == "__main__":
    main()
