"""A lecturer's own file, presented from the app and from an exported deck."""

import re
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from robustlab import cli
from robustlab.publish import lecture
from tools import driving
from tools.driving import STAGE

TALK = """# My talk

## Which GAN wins?
gan?view=theorem&p=0.1&to=0.12&hide=1

A secret note.

## Some words

The loss is $x^2$.

## How much noise?
[Four points](http://localhost:8501/boosting?view=four&gamma=0.1&eps=0.1)

## And with another margin?
boosting?view=four
"""


@pytest.fixture(scope="module", params=["app", "deck"])
def talk(request, browser, tmp_path_factory):
    """The lecture's address."""
    folder = tmp_path_factory.mktemp("talk")
    (file := folder / "talk.md").write_text(TALK)
    with ExitStack() as stack:
        if request.param == "deck":
            cli.main(["export", str(folder / "deck"), "--lecture", str(file), "--notes"])
            yield (folder / "deck" / "index.html").as_uri()
        else:
            command = sys.executable, "-m", "robustlab", "present", str(file), "--no-browser", "--port"
            yield f"{stack.enter_context(driving.server(command)).url}/lecture"


def test_a_clickers_two_buttons_reveal_step_and_move_on(page, talk):
    heading, sentence, readout = (page.locator(f".stage {part}") for part in ("h1", ".sentence", ".readout"))
    page.goto(talk)
    expect(heading).to_have_text("My talk")
    page.keyboard.press("PageDown")
    expect(heading).to_have_text("Which GAN wins?")
    expect(sentence).to_contain_text("What do you expect?")
    page.keyboard.press("PageDown")
    expect(sentence).not_to_contain_text("What do you expect?")
    for key, p in ("PageDown", "0.11"), ("PageUp", "0.1"), ("PageDown", "0.11"), ("PageDown", "0.12"):
        page.keyboard.press(key)
        expect(readout).to_have_text(re.compile(f"p = {p}0?$"))
    expect(page).to_have_url(re.compile(r"p=0\.12"))
    page.reload()
    expect(readout).to_have_text("p = 0.12")
    expect(sentence).not_to_contain_text("What do you expect?")
    page.keyboard.press("PageDown")
    expect(page.locator(".slide-text math")).to_be_visible()
    expect(readout).to_be_hidden()
    for key, gamma in ("n", "0.1"), ("n", "0.05"), ("p", "0.1"):
        page.keyboard.press(key)
        expect(page.locator(".stage .settings")).to_contain_text(re.compile(f"γ = {gamma}$"))
        driving.ready(page)
    assert "secret" not in page.locator("body").inner_text()


def test_the_notes_and_the_next_slide_show_in_a_second_window(page, talk):
    page.goto(talk)
    expect(page.locator(".stage h1")).to_have_text("My talk")
    with page.expect_popup() as opened:
        page.keyboard.press("w")
    notes = opened.value
    expect(notes.locator("h2")).to_have_text("Next: Which GAN wins?")
    expect(notes.locator(".scatterlayer path").first).to_be_attached()
    notes.keyboard.press("n")
    expect(notes.locator("body")).to_contain_text("A secret note.")
    expect(page.locator(".stage h1")).to_have_text("Which GAN wins?")
    assert "secret" not in page.locator("body").inner_text()


def test_the_next_slide_needs_no_request_and_its_controls_work(page, talk):
    page.goto(f"{talk}?slide=3")
    driving.ready(page)
    if talk.startswith("file:"):
        page.wait_for_function("!document.querySelector('script[src^=slide]')")
    else:
        page.wait_for_function(
            "performance.getEntriesByType('resource').filter((r) => /sweeps.*since=0/.test(r.name)).length > 1"
        )
    page.route("**/api/**", lambda route: route.abort())
    page.keyboard.press("n")
    expect(page.locator(".stage .settings")).to_contain_text("γ = 0.05")
    driving.drawn(page)
    page.unroute("**/api/**")
    driving.ready(page)
    if talk.startswith("http"):
        said = page.locator(".stage .sentence").inner_text()
        page.keyboard.press("s")
        expect(page.locator("[data-control=gamma] output")).to_have_text("0.05")
        page.locator("[data-control=gamma] input").fill("30")
        expect(page.locator(".stage .sentence")).not_to_have_text(said)
        expect(page.locator(STAGE)).to_have_attribute("data-slide", "4")


def test_views_collect_into_a_file_that_presents(visit, tmp_path):
    for address, question in (
        ("boosting?view=four&gamma=0.1", "First"),
        ("gan?view=why&p=0.1&hide=1", "Second"),
    ):
        page = visit(address)
        page.get_by_role("button", name="Add to lecture").click()
        page.keyboard.type(question)
    page.get_by_label("Your notes").last.fill("## Ask first")
    page.get_by_role("button", name="Move up").last.click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the lecture").click()
    _, first, second = lecture.load(download.value.path()).slides
    assert (first.heading, first.link) == ("Second", {"view": "why", "p": "0.1", "hide": "1"})
    assert (second.heading, second.address) == ("First", "boosting?view=four&gamma=0.1")
    assert first.words == "<p>## Ask first</p>\n"
