"""Campus Wi-Fi, as Chromium imitates it, and a lecture's change of slide."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser, Page

from benchmarks.pages import load
from benchmarks.timing import Row
from tools import driving

WIFI = {"offline": False, "latency": 100, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
PHOTO = "attacks?view=drag&image=photo&attack=pgd"
NEXT_SLIDE = """() => new Promise((done) => {
    const [stage, start] = [document.querySelector(".stage"), performance.now()];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
    const isShown = () => "frame" in stage.dataset || stage.dataset.slideKind !== "view";
    const finish = () => done(performance.now() - start);
    const look = () => requestAnimationFrame(() => (isShown() ? setTimeout(finish) : look()));
    look();
})"""


def on_wifi(browser: Browser) -> tuple[Page, list[float]]:
    """A new visitor, and the sizes of the replies that they have had."""
    page, sizes = driving.new_page(browser), list[float]()
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", WIFI)
    tools.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    return page, sizes


def rows() -> Iterator[Row]:
    with driving.server() as server, driving.browser() as browser:
        lecturer = driving.new_page(browser)
        for address in "losses", PHOTO:
            lecturer.goto(f"{server.url}/{address}")
            driving.ready(lecturer)
        lecturer.goto("about:blank")
        page, sizes = on_wifi(browser)
        seconds, megabytes = load(page, f"{server.url}/losses"), sum(sizes) / 1e6
        measured = f"{megabytes:.2f} MB, {seconds:.2f} s"
        yield Row(
            "A first visit at 10 Mbit/s and 100 ms",
            measured,
            "3.3 MB, 4.5 s",
            megabytes <= 3.3 and seconds <= 4.5,
        )
        seconds = load(page, f"{server.url}/{PHOTO}")
        job = "A finished photograph sweep on that link, second visit"
        yield Row(job, f"the first picture in {seconds:.1f} s", "2.5 s", seconds <= 2.5)
        page.context.close()

        lecturer.goto(f"{server.url}/lecture")
        lecturer.wait_for_selector("[data-slide-kind=title]")
        times = []
        for _ in range(14):
            lecturer.wait_for_timeout(2500)
            times.append(lecturer.evaluate(NEXT_SLIDE) / 1000)
        measured = f"median {statistics.median(times):.2f} s, longest {max(times):.2f} s"
        yield Row(
            "The shipped lecture's next slide, 2.5 s apart, 14 times", measured, "0.2 s", max(times) <= 0.2
        )
