"""Every slider among the settings, held in a real browser."""

import statistics
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import urlencode

from threadpoolctl import threadpool_limits

from benchmarks.timing import seconds
from robustlab.errors import InputError
from robustlab.lessons import catalogue
from robustlab.stage import Controls, View
from robustlab.stage.numerals import write
from robustlab.stage.sweep import Sweep
from tools import driving

HEADER = "View", "Slider", "Frame, ms", "First pass", "Seen before", "Met"
# Move the thumb one stop each time that its picture has been painted, for 0.7 s or three stops. Then go back again.
HOLD = """async (key) => {
    const control = document.querySelector(`[data-control="${key}"]`);
    const [range, stage] = [control.querySelector("input"), document.querySelector(".stage")];
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const pass = async (stops) => {
        const [start, shown] = [performance.now(), []];
        for (const stop of stops) {
            range.value = stop;
            range.dispatchEvent(new Event("input"));
            do await painted(); while (stage.ariaBusy);
            shown.push(stop);
            if (shown.length > 2 && performance.now() - start > 700) break;
        }
        return [shown, (1000 * shown.length) / (performance.now() - start)];
    };
    const [usual, all] = [+range.value, [...Array(+range.max + 1).keys()]];
    const [seen, first] = await pass([...all.slice(usual + 1), ...all.slice(0, usual).reverse()]);
    const [, again] = await pass([...seen.slice(0, -1).reverse(), ...seen.slice(1)]);
    range.value = usual;
    range.dispatchEvent(new Event("change"));
    return [first, again];
}"""


class Sliders(Controls):
    """Notes the stops of each slider that drags."""

    def __init__(self, link: Mapping[str, str]) -> None:
        super().__init__(link)
        self.stops: dict[str, list[float]] = {}
        self.others: dict[str, list[str]] = {}

    def draw(self, kind: str, key: str, label: str, help: str, value: Any, **details: Any) -> None:
        if kind != "slider":
            self.others[key] = self.extremes.get(key, [])
        elif not details["slow"]:
            self.stops[key] = sorted(details["stops"], key=lambda stop: abs(stop - value))


def sliders(view: View) -> Iterator[tuple[dict[str, str], dict[str, list[float]]]]:
    """Links that between them show each of the view's sliders once, without a photograph."""
    links, tried, found = [{"view": view.key}], set[str](), set[str]()
    for link in links:
        controls = Sliders(link)
        with suppress(InputError):
            view.controls(controls)
            if new := {key: stops for key, stops in controls.stops.items() if key not in found}:
                found |= set(new)
                yield link, new
        for key in sorted(set(controls.others) - tried - {"image"}):
            tried.add(key)
            links += [link | {key: end} for end in controls.others[key]]


def frame(view: View, link: Mapping[str, str]) -> None:
    sweep = Sweep(view.scene(view.settings(link)))
    sweep.reach(sweep.axis.default)


def table() -> Iterator[tuple[str, ...]]:
    with driving.server() as server, driving.browser() as browser:
        page = driving.new_page(browser)
        for path in catalogue.TOPICS:
            page.goto(f"{server.url}/{path}")
            driving.drawn(page)
            for view in catalogue.lesson(path).views:
                for link, found in sliders(view):
                    driving.follow(page, f"?{urlencode(link)}")
                    driving.drawn(page)
                    for key, stops in found.items():
                        near = [partial(frame, view, link | {key: write(stop)}) for stop in stops[:3]]
                        with threadpool_limits(1):  # As on the server.
                            cost = 1000 * statistics.median(seconds(job, 1) for job in near)
                        first, again = page.evaluate(HOLD, key)
                        page.wait_for_timeout(300)
                        met = (
                            first >= 20 and again >= 30 if cost <= 10 else first >= 8 if cost <= 50 else None
                        )
                        verdict = {True: "yes", False: "**no**", None: ""}[met]
                        where = f"`{path}?{urlencode(link)}`"
                        yield where, f"`{key}`", f"{cost:.0f}", f"{first:.0f}", f"{again:.0f}", verdict
