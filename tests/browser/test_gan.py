"""The race, in a real browser."""

from playwright.sync_api import expect

from tools import driving


def test_the_race_can_be_stopped_resumed_and_scrubbed(page, server):
    page.goto(f"{server.url}/gan?seed=77")
    driving.drawn(page)
    stage, sentence = page.locator(driving.STAGE), page.locator(".stage .sentence")
    stage.get_by_role("button", name="Stop", exact=True).click()
    expect(stage).to_have_attribute("data-ready", "false")
    stage.get_by_role("button", name="Resume").click()
    driving.ready(page)
    expect(sentence).to_contain_text("At step 0 ")
    slider, standard = stage.locator("input[type=range]"), page.locator("[data-panel=log]")
    slider.fill(slider.get_attribute("max"))
    expect(sentence).to_contain_text("At step 3,000 the standard GAN has diverged")
    expect(sentence).to_contain_text("Linear covers 8 of 8 modes")
    expect(standard).to_contain_text("Zoomed out")
    slider.fill("0")
    expect(standard).not_to_contain_text("Zoomed out")
