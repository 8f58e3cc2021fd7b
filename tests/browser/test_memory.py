"""Files and settings outlast their widgets."""

import re

from playwright.sync_api import expect

from robustlab.models import datasets
from tools import driving

TABLE = {
    "name": "mine.csv",
    "mimeType": "text/csv",
    "buffer": b"dose,effect\n1,2\n2,4.1\n3,5.9\n4,8\n5,30\n6,12\n",
}


def choose(page, name):
    page.get_by_role("radio", name=name, exact=True).click()


def upload(page, photo):
    page.locator("input[type=file]").set_input_files(datasets.PHOTOS / f"{photo}.png")
    expect(page.get_by_text(f"{photo}.png")).to_be_visible()


def test_an_upload_and_its_target_outlast_a_new_file_other_views_and_other_pages(resnet_weights, visit):
    page = visit("attacks?image=upload&target=859")
    original, curve = page.locator("[data-panel=original] .caption"), page.locator("[data-panel=curve]")
    assert "target=859" in page.url
    upload(page, "espresso")
    expect(original).to_contain_text("espresso")
    expect(curve).to_contain_text("Target, toaster")
    upload(page, "paintbrushes")
    choose(page, "ℓ2")  # A click just after a new file used to turn the guess into "A digit".
    expect(page).to_have_url(re.compile("norm=l2"))
    expect(original).to_contain_text("paintbrush")
    assert "shows" not in page.url

    choose(page, "Accuracy against ε")
    expect(page).to_have_url(re.compile("view=accuracy"))
    choose(page, "Drag ε")
    choose(page, "Digit")
    expect(original).to_contain_text("7")
    choose(page, "File")
    expect(original).to_contain_text("paintbrush")
    page.get_by_role("link", name="Boosting", exact=True).click()
    expect(page).to_have_url(re.compile(r"boosting\?view="))
    page.get_by_role("link", name="Attacks", exact=True).click()
    expect(original).to_contain_text("paintbrush")
    expect(curve).to_contain_text("Target, toaster")
    assert "norm=l2" in page.url

    page.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator(".stage .message")).to_contain_text("Choose a file")


def test_a_table_outlasts_a_change_of_data(visit):
    page = visit("losses?view=eta&data=upload")
    page.locator("input[type=file]").set_input_files(TABLE)
    expect(page.locator(".stage")).to_contain_text("dose")
    for name in "Stars", "Your table":
        page.get_by_role("combobox", name="Data").click()
        page.get_by_role("option", name=name).click()
        expect(page).to_have_url(re.compile("data=stars" if name == "Stars" else "data=upload"))
    expect(page.locator(".stage")).to_contain_text("dose")


def test_eps_follows_between_views_and_positions_return(visit):
    page, readout = visit("attacks"), ".stage .readout"
    page.locator(".stage input").fill("13")
    choose(page, "Step through PGD")
    expect(page.locator("[data-control=eps] output")).to_have_text("0.13")
    driving.ready(page)
    expect(page.locator(readout)).to_have_text("step = 0")
    page.keyboard.press("ArrowRight")  # The view's tab still has the focus.
    expect(page.locator(readout)).to_have_text("step = 1")
    choose(page, "Where the gradient comes from")
    expect(page.locator("[data-panel=formula]")).to_be_visible()
    expect(page.locator(readout)).to_have_text("step = 0")
    page.locator("[data-control=eps] input").fill("30")
    expect(page).to_have_url(re.compile(r"eps=0\.31"))
    choose(page, "Drag ε")
    expect(page.locator(readout)).to_have_text("ε = 0.31")
    page.get_by_role("link", name="Boosting", exact=True).click()
    expect(page).to_have_url(re.compile(r"boosting\?view="))
    page.get_by_role("link", name="Attacks", exact=True).click()
    expect(page.locator(readout)).to_have_text("ε = 0.31")
    choose(page, "Step through PGD")
    expect(page.locator(readout)).to_have_text("step = 1")
