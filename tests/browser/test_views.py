"""Every page and every view, in a real browser."""

import pytest
from playwright.sync_api import expect

from robustlab.lessons import catalogue
from tools import driving

CLIPPED = """() => [...document.querySelectorAll(".stage .panel, .stage .lines .body, .stage .sentence")]
    .filter((node) => node.scrollHeight > node.clientHeight + 3)
    .concat([...document.querySelectorAll(".katex-display")].filter((node) => node.scrollWidth > node.clientWidth))
    .map((node) => node.textContent)"""
# In one step, as the sweep may finish, and its button go, between looking and pressing.
STOP = """[...document.querySelectorAll(".stage button")].find((b) => b.textContent === "Stop")?.click()"""
# The stage moves traces without a redraw. Hiding and revealing the result forces one, to compare with.
MOVED_AND_REDRAWN = """async () => {
    const settle = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 60)));
    const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const marks = () => [...document.querySelectorAll(".stage .scatterlayer :is(path, text)")]
        .filter((node) => node.getBBox().width + node.getBBox().height > 0)
        .map((node) => [node.textContent, ...Object.values(node.getBoundingClientRect().toJSON())]);
    const range = document.querySelector(".stage input");
    const start = range.value;
    for (const stop of [range.max, 0, start]) {
        range.value = stop;
        range.dispatchEvent(new Event("input"));
        await settle();
    }
    const moved = marks();
    for (const key of "hh") { press(key); await settle(); }
    return [moved, marks()];
}"""


@pytest.mark.parametrize("path", catalogue.TOPICS)
def test_every_view_draws_and_fits_a_projector(page, server, path):
    page.goto(f"{server.url}/{path}")
    driving.drawn(page)
    # The lower fold first: an opening one moves what is below it from under the pointer.
    for label, content in ("The code that is running", "code:has-text('def ')"), ("Notation", ".katex"):
        fold = page.locator("details", has=page.locator("summary").get_by_text(label))
        fold.locator("summary").click()
        expect(fold.locator(content).first).to_be_visible()
    page.locator("[data-testid=stMain]").evaluate("(main) => main.scrollTo(0, 0)")
    for view in catalogue.lesson(path).views:
        driving.follow(page, f"?view={view.key}")
        driving.drawn(page)
        box = page.locator(driving.STAGE).bounding_box()
        assert box["y"] + box["height"] <= 720, view.key
        assert page.evaluate(CLIPPED) == [], view.key
        page.evaluate(STOP)
        moved, redrawn = page.evaluate(MOVED_AND_REDRAWN)
        assert len(moved) == len(redrawn), view.key
        for words, *box in moved:  # A redraw may shift the margins by a pixel or two.
            assert any(
                mark[0] == words and mark[1:] == pytest.approx(box, abs=3, rel=0.01) for mark in redrawn
            ), view.key
        expect(page.locator(".stage .sentence")).not_to_be_empty()
        expect(page.locator("[data-testid=stException], .katex-error")).to_have_count(0)


def test_the_front_page_leads_to_every_lesson(page, server):
    page.goto(server.url)
    cards = page.locator(".st-key-cards")
    expect(cards.locator("img.preview")).to_have_count(len(catalogue.TOPICS))
    cards.get_by_text(catalogue.TOPICS["attacks"].question).click()
    driving.drawn(page)
    assert "/attacks" in page.url
