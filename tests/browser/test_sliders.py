"""The sliders among the settings, and the stage over the whole window."""

import re

from playwright.sync_api import expect

from tools import driving
from tools.driving import STAGE

# Each time that a picture is painted: the value beside the slider, and the sentence.
WATCH = """() => {
    const [stage, value] = [".stage", "[data-control=eps] output"].map((each) => document.querySelector(each));
    window.seen = [];
    const note = () => seen.push([value.textContent, stage.querySelector(".sentence").textContent]);
    new MutationObserver(note).observe(stage, { attributeFilter: ["data-drawn"] });
}"""


def hold(page, key, share):
    """Move the pointer along a slider, with the button down."""
    box = page.locator(f"[data-control={key}] input").bounding_box()
    page.mouse.move(box["x"] + 9 + share * (box["width"] - 18), box["y"] + box["height"] / 2, steps=5)
    page.mouse.down()


def test_a_held_slider_redraws_under_its_own_value_with_no_rerun_until_release(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto(f"{server.url}/attacks?view=gradient&t=11")
    driving.ready(page)
    page.evaluate(WATCH)
    sentence, before = page.locator(".stage .sentence"), len(sent)
    hold(page, "eps", 0.5)
    for share, eps in (1, "0.4"), (0, "0.01"), (1, "0.4"):
        hold(page, "eps", share)
        expect(sentence).to_contain_text(f"ε = {eps} ")
    assert len(sent) == before and "eps" not in page.url
    expect(page.locator(STAGE)).to_have_attribute("data-frame", "11")
    seen = page.evaluate("seen")
    assert len(seen) >= 3 and all(f"ε = {value} " in said for value, said in seen)
    page.mouse.up()
    driving.ready(page)
    assert len(sent) > before and "eps=0.4" in page.url
    expect(sentence).to_contain_text("ε = 0.4 ")
    page.locator(".stage input").fill("3")
    expect(page.locator(STAGE)).to_have_attribute("data-frame", "3")


def test_a_curve_fills_in_while_a_slider_rests_and_a_phone_shows_the_picture(page, server):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{server.url}/attacks?attack=pgd")
    driving.ready(page)
    page.locator("[data-testid=stExpandSidebarButton]").click()
    page.get_by_text("More settings").click()
    # The slider moves until its fold has finished opening.
    expect(page.locator("details[open]", has_text="More settings")).to_have_attribute("style", "")
    page.locator("[data-control=steps] input").hover()
    with page.expect_response(lambda response: "curves" in response.url and response.ok):
        hold(page, "steps", 0.02)
    expect(page.locator("[data-panel=curve]")).to_contain_text("first flip")
    expect(page.get_by_text("More settings")).to_be_hidden()
    expect(page.locator("[data-panel=result] canvas")).to_be_in_viewport(ratio=1)
    page.mouse.up()
    expect(page.get_by_text("More settings")).to_be_visible()


def test_axes_stay_put_while_a_slider_is_held_and_hold_every_point(visit):
    page = visit("stableopt?view=steps&beta=9")
    state = """() => {
        const { data, layout } = document.querySelector(".stage .js-plotly-plot");
        const band = data[data.findIndex((trace) => trace.fill)].y;
        return [layout.yaxis.range, Math.min(...band), Math.max(...band)];
    }"""
    (before, *_), value = page.evaluate(state), page.locator("[data-control=beta] output")
    hold(page, "beta", 9 / 16)
    hold(page, "beta", 7 / 16)
    expect(value).to_have_text("7")
    assert page.evaluate(state)[0] == before
    hold(page, "beta", 1)
    expect(value).to_have_text("16")
    (low, high), least, most = page.evaluate(state)
    assert low < least < before[0] and before[1] < most < high
    page.mouse.up()
    driving.ready(page)
    released = page.evaluate(state)
    page.reload()
    driving.ready(page)
    assert page.evaluate(state) == released


def test_a_drag_that_ends_where_it_began_brings_the_whole_sweep_back(visit):
    page = visit("attacks?view=gradient&t=11&eps=0.4")
    hold(page, "eps", 1)
    hold(page, "eps", 0)
    expect(page.locator(".stage .sentence")).to_contain_text("ε = 0.01 ")
    hold(page, "eps", 1)
    page.mouse.up()
    driving.ready(page)
    page.locator(".stage input").fill("2")
    expect(page.locator(STAGE)).to_have_attribute("data-frame", "2")


def test_a_slider_that_starts_training_waits_for_release_and_stop_says_so(page, server):
    asked = []
    page.on("request", lambda request: "glimpses" in request.url and asked.append(request.url))
    page.goto(f"{server.url}/gan?view=race&f=all&seed=77")
    driving.drawn(page)
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.locator(".stage .status")).to_contain_text("Stopped")
    expect(page.locator("[data-control=p]")).to_have_class(re.compile("slow"))
    hold(page, "p", 0)
    expect(page.locator("[data-control=p] output")).to_have_text("0.3 → 0")
    page.mouse.up()
    expect(page.locator("[data-control=p] output")).to_have_text("0")
    assert not asked and "p=0" in page.url


def test_presenting_shows_the_settings_and_keeps_the_controls_and_keys(visit):
    page = visit("attacks?view=steps")
    slider, present = page.locator("[data-control=eps] input"), page.get_by_role("button", name="Present")
    present.click()
    page.wait_for_function("document.fullscreenElement")
    expect(page.locator(".stage .settings")).to_contain_text("ε = 0.2")
    expect(slider).to_be_hidden()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.get_by_role("button", name="Settings", exact=True).click()
    hold(page, "eps", 1)
    page.mouse.up()
    expect(page.locator(".stage .settings")).to_contain_text("ε = 0.4")
    assert page.evaluate("!!document.fullscreenElement")


def test_without_full_screen_or_a_writable_address_the_stage_still_works(page, server):
    page.add_init_script("delete Element.prototype.requestFullscreen")
    page.goto(f"{server.url}/attacks")
    driving.ready(page)
    page.get_by_role("button", name="Present").click()
    assert page.locator(STAGE).bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
    page.keyboard.press("Escape")
    page.evaluate("void (history.replaceState = () => { throw new DOMException('', 'SecurityError'); })")
    page.get_by_role("radio", name="PGD", exact=True).click()
    expect(page.locator(".stage .sentence")).to_contain_text("PGD")
    page.evaluate("delete history.replaceState")
    expect(page).to_have_url(re.compile("attack=pgd"))
