"""Every view in a real browser: the time to a picture, the rate of a drag, and the bytes sent."""

import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.timing import Row
from robustlab.lessons import catalogue
from robustlab.stage import Controls
from tools import driving

HEADER = "View", "Cold, s", "Warm, s", "Change, s", "Pictures/s", "kB", "Met"
# Each frame of the display, move the thumb one stop and see whether the stage has drawn it.
DRAG = """async () => {
    const [stage, range] = [".stage", ".stage input"].map((selector) => document.querySelector(selector));
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    let [pictures, way, start] = [0, 1, performance.now()];
    while (performance.now() - start < 1500) {
        if (+range.value + way > +range.max || +range.value + way < 0) way = -way;
        range.value = +range.value + way;
        range.dispatchEvent(new Event("input"));
        await painted();
        pictures += stage.dataset.frame === range.value;
    }
    return (1000 * pictures) / (performance.now() - start);
}"""
# From an action until the picture has been withdrawn, and a new one drawn and painted.
UNTIL_REDRAWN = """(target) => new Promise((done, fail) => {
    setTimeout(fail, 30_000, new Error(`No new picture after ${target}`));
    const [stage, start] = [document.querySelector(".stage"), performance.now()];
    let withdrawn = false;
    new MutationObserver((_, observer) => {
        withdrawn ||= !("frame" in stage.dataset);
        if (!withdrawn || !("frame" in stage.dataset)) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    }).observe(stage, { attributeFilter: ["data-frame"] });
    const link = Object.assign(document.createElement("a"), { href: target });
    (target.startsWith("?") ? document.body.appendChild(link) : document.querySelector(target)).click();
})"""
BARE = """import plotly.graph_objects as go
import streamlit as st
st.plotly_chart(go.Figure(go.Scatter(y=[1, 3, 2])))
"""
PHOTO = "?view=drag&image=photo&attack="
EXTRA = {"attacks": [f"?view=drag&attack={name}" for name in ("pgd", "pgm", "noise")]}
EXTRA["attacks"] += [PHOTO + name for name in ("fgsm", "pgd", "pgm", "noise")]
EXTRA["attacks"] += [f"?view={key}&image=photo" for key in ("steps", "gradient", "rotation")]
EXTRA["hashing"] = [f"?view={key}&image=photo" for key in ("edit", "evade", "collide")]


def load(page: Page, url: str, selector: str = f"{driving.STAGE}[data-frame]") -> float:
    start = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_function("(selector) => document.querySelector(selector)", arg=selector, polling=25)
    return time.perf_counter() - start


def changes(page: Page, path: str, query: str) -> list[str]:
    """Three other settings: by a thumbnail or a + button where there is one, and otherwise by links."""
    if "image=photo" in query:
        return [f"[class*=st-key-gallery-photo] [role=radio]:nth-of-type({place})" for place in (1, 2, 3)]
    if page.locator(plus := "[data-testid=stSidebar] [data-testid=stNumberInputStepUp]").count():
        return [plus] * 3
    controls = Controls(link := dict(parse_qsl(query[1:])))
    catalogue.lesson(path).view(link["view"]).controls(controls)
    if "seed" in controls.extremes:
        return [f"{query}&seed={seed}" for seed in (11, 12, 13)]
    others = ((key, end) for key, ends in controls.extremes.items() for end in ends[1:])
    return [f"{query}&{key}={end}" for key, end in others if end != controls.texts[key]][:1]


def measure(browser: Browser, path: str, query: str) -> tuple[str, ...]:
    with driving.server() as server:
        page, sent = driving.new_page(browser), []
        page.on(
            "response", lambda response: sent.append(response) if "/api/sweeps/" in response.url else None
        )
        cold = load(page, url := f"{server.url}/{path}{query}")
        driving.ready(page)
        size = sum(int(response.headers.get("content-length", 0)) for response in sent)
        calls = len(sent)
        rate = page.evaluate(DRAG)
        assert len(sent) == calls, "A drag must not call the server."
        warm = load(page, url)
        driving.ready(page)
        times = []
        for target in (targets := changes(page, path, query)):
            page.wait_for_timeout(1000)  # A slow sweep is still filling in, as it would be for a user.
            times.append(page.evaluate(UNTIL_REDRAWN, target))
        page.context.close()
    change = statistics.median(times or [0])
    goal = change_goal(path, query + "".join(targets))
    goals = {"change": change <= goal, "drag": rate >= (30 if path == "gan" else 55)}
    missed = ", ".join(name for name, met in goals.items() if not met)
    figures = (
        f"{cold:.1f}",
        f"{warm:.1f}",
        f"{change:.2f}" if times else "no controls",
        f"{rate:.0f}",
        f"{size / 1000:,.0f}",
    )
    return f"`{path}{query}`", *figures, f"**no**: {missed}" if missed else "yes"


def change_goal(path: str, query: str) -> float:
    return 1.5 if "image=photo" in query else 1 if path == "gan" else 0.6


def table(path: str) -> Iterator[tuple[str, ...]]:
    with driving.browser() as browser:
        for query in [f"?view={view.key}" for view in catalogue.lesson(path).views] + EXTRA.get(path, []):
            yield measure(browser, path, query)


def first_loads(browser: Browser, server: driving.Server, address: str, selector: str) -> float:
    """The median for a new visitor, with an empty cache, to a server that is already running."""
    times = []
    for _ in range(4):
        page = driving.new_page(browser)
        times.append(load(page, f"{server.url}/{address}", selector))
        page.context.close()
    return statistics.median(times[1:])


def uploads(browser: Browser, server: driving.Server, folder: Path) -> Iterator[Row]:
    """A large table through the page: sending, reading and fitting it."""
    X = np.random.default_rng(1).normal(size=(50_000, 99))
    table = np.c_[X, X[:, :5].sum(axis=1) + np.random.default_rng(2).standard_t(3, len(X))]
    header = ",".join(f"x{j}" for j in range(100))
    np.savetxt(file := folder / "large.csv", table, "%.5f", ",", header=header, comments="")
    for address in "losses?view=contamination", "lasso?view=path":
        page = driving.new_page(browser)
        page.goto(f"{server.url}/{address}&data=upload")
        driving.ready(page)
        start = time.perf_counter()
        page.locator("input[type=file]").set_input_files(file)
        driving.drawn(page)
        first = time.perf_counter() - start
        driving.ready(page)
        measured = f"a picture in {first:.1f} s, all stops in {time.perf_counter() - start:.1f} s"
        yield Row(f"Uploading 50,000 × 100 to `{address}`", measured)
        page.context.close()


def rows() -> Iterator[Row]:
    options = "--server.headless=true", "--server.address=localhost", "--browser.gatherUsageStats=false"
    command = sys.executable, "-m", "streamlit", "run", "bare.py", *options, "--server.port"
    with driving.browser() as browser, tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "bare.py").write_text(BARE)
        with driving.server(command, cwd=Path(folder)) as server:
            bare = first_loads(browser, server, "", ".scatterlayer path")
        with driving.server() as server:
            for path in "losses", "stableopt":
                ours = first_loads(browser, server, path, f"{driving.STAGE}[data-frame]")
                measured = f"{ours / bare:.2f}× the time ({ours:.1f} s against {bare:.1f} s)"
                yield Row(
                    f"Opening /{path}, against a bare page with one chart",
                    measured,
                    "1.3×",
                    ours <= 1.3 * bare,
                )
            yield from uploads(browser, server, Path(folder))
