"""The stage and the address, on the attacks lesson."""

import csv
import re

from PIL import Image
from playwright.sync_api import expect

from tools import driving
from tools.driving import STAGE

PICTURE = """() => [document.querySelector(".stage .sentence").textContent,
    ...[...document.querySelectorAll(".stage canvas")].map((canvas) => canvas.toDataURL()),
    ...[...document.querySelectorAll(".stage .scatterlayer path")].map((path) =>
        path.getAttribute("d") + path.getAttribute("transform"))]"""


def sentence(page):
    return page.locator(".stage .sentence")


def test_a_drag_calls_no_server_and_a_reload_shows_the_same_picture(visit):
    page = visit("attacks?digit=4")
    before, entries, calls = page.evaluate(PICTURE), page.evaluate("history.length"), []
    page.on("request", lambda request: "/api/" in request.url and calls.append(request.url))
    box = page.locator(".stage input").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=20)
    expect(page.locator(STAGE)).to_have_attribute("data-frame", "40")  # The button is still down.
    page.mouse.up()
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"eps=0\.39"))
    assert not calls

    page.get_by_role("radio", name="PGD", exact=True).click()
    expect(sentence(page)).to_contain_text(re.compile(r"0\.39 .* PGD"))
    driving.ready(page)
    page.keyboard.press("h")
    expect(page.locator(".stage .caption").first).to_be_hidden()
    expect(sentence(page)).not_to_contain_text("network says")
    page.keyboard.press("h")
    page.locator(".stage input").fill("7")
    expect(page).to_have_url(re.compile(r"eps=0\.07"))
    after = page.evaluate(PICTURE)
    assert after != before and page.evaluate("history.length") == entries
    page.reload()
    driving.ready(page)
    page.wait_for_function(f"(after) => JSON.stringify(({PICTURE})()) === JSON.stringify(after)", arg=after)

    page.get_by_role("link", name="Noise of the same size").click()
    expect(sentence(page)).to_contain_text("random noise")
    page.go_back()
    expect(sentence(page)).to_have_text(after[0])


def test_downloads_follow_the_stop_and_a_saved_attack_uploads_again(visit, tmp_path):
    page = visit("attacks?attack=pgd&norm=l2&eps=nonsense&digit=-5")
    page.locator(".stage input").fill("33")
    saved = {}
    for label in "Numbers", "Picture", "Attacked PNG":
        with page.expect_download() as download:
            page.locator(".stage").get_by_role("button", name=label).click()
        download.value.save_as(saved.setdefault(label, tmp_path / download.value.suggested_filename))
    assert ["", "ε", "", "3.3"] in csv.reader(saved["Numbers"].read_text("utf-8-sig").splitlines())
    assert len(Image.open(saved["Picture"]).getcolors(10**6)) > 100
    promised = re.search(r"file: (.*\)),", page.locator(".stage .result").inner_text())[1]

    page.get_by_role("radio", name="File").click()
    expect(page.locator(".stage .message")).to_contain_text("does not travel")
    page.locator("input[type=file]").set_input_files(
        {"name": "a.PNG", "mimeType": "image/png", "buffer": b"no"}
    )
    expect(page.locator(".stage .message")).to_contain_text("damaged")
    assert "attack=pgd" in page.url and "norm=l2" in page.url
    page.locator("input[type=file]").set_input_files(saved["Attacked PNG"])
    expect(page.locator("[data-panel=original] .caption")).to_have_text(promised)


def test_a_drawn_digit_is_read_and_travels_with_the_link(visit):
    page = visit("attacks?image=draw&eps=0")
    page.locator(".pad button").click()
    expect(page.locator(".stage .message")).to_contain_text("Draw a digit")
    box = page.locator(".pad canvas").bounding_box()
    for index, (x, y) in enumerate([(0.25, 0.2), (0.75, 0.2), (0.42, 0.85)]):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=4)
        if index == 0:
            page.mouse.down()
    page.mouse.up()
    expect(sentence(page)).to_contain_text("says 7")
    page.reload()
    expect(sentence(page)).to_contain_text("says 7")


def test_a_long_attack_shows_drafts_which_cannot_be_saved(resnet_weights, page, server):
    page.goto(f"{server.url}/hashing?view=collide&image=photo&steps=100")
    stage = page.locator(driving.STAGE)
    expect(stage.locator(".sentence")).to_contain_text(re.compile(r"still running. After \d0 of 100 steps"))
    expect(stage.locator(".panels")).to_have_css("opacity", "1")
    expect(stage.get_by_role("button", name="Pin")).to_have_css("pointer-events", "none")
    assert stage.get_attribute("data-frame") is None
    driving.follow(page, "?view=collide&image=photo&steps=6")
    expect(stage).to_have_attribute("data-frame", "8")
    assert stage.get_attribute("data-draft") is None and "running" not in stage.inner_text()


def test_photographs_are_chosen_from_thumbnails(resnet_weights, page, server):
    page.goto(f"{server.url}/attacks?image=photo")
    page.get_by_role("radio", name="espresso").click()
    expect(page.locator("[data-panel=original] .caption")).to_contain_text("espresso")
    expect(page.locator(".stage .readout")).to_have_text("ε = 2/255")


def test_a_first_request_a_restart_and_no_network(page, tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "ROBUSTLAB_WEIGHTS": ""}
    photo = page.get_by_role("radio", name="Photo")
    with driving.server(env=offline) as first:
        page.goto(f"{first.url}/attacks?view=drag&digit=1&eps=0.05")
        expect(page.locator(STAGE)).to_have_attribute("data-frame", "5")
        page.get_by_role("radio", name="Noise", exact=True).click()
        expect(sentence(page)).to_contain_text("random noise")
        said = sentence(page).inner_text()
        driving.ready(page)
    expect(photo).to_be_disabled()
    with driving.server(port=first.port, env=offline):
        page.wait_for_event("response", lambda response: "api/sweeps" in response.url and response.ok)
        expect(sentence(page)).to_have_text(said)
        photo.click()
        expect(page.locator(".stage .message")).to_contain_text("robustlab prepare")


def test_a_change_made_as_soon_as_a_restart_allows_is_kept(page):
    pgd = page.get_by_role("radio", name="PGD", exact=True)
    with driving.server() as first:
        page.goto(f"{first.url}/attacks")
        page.get_by_role("radio", name="Robust", exact=True).click()
        expect(page).to_have_url(re.compile("mnist-robust"))
        driving.ready(page)
    expect(pgd).to_be_disabled()
    with driving.server(port=first.port):
        pgd.click()
        expect(sentence(page)).to_contain_text("PGD")
        assert "mnist-robust" in page.url and "attack=pgd" in page.url


def test_a_restart_asks_again_for_an_upload_and_keeps_the_settings(page):
    table = {"name": "t.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,2\n2,4.1\n3,5.9\n4,8\n5,30\n6,12\n"}
    with driving.server() as first:
        page.goto(f"{first.url}/losses?view=eta&data=upload")
        page.locator("input[type=file]").set_input_files(table)
        driving.drawn(page)
        address = page.url
    with driving.server(port=first.port):
        expect(page.locator(".stage .message")).to_contain_text("Choose a file")
        assert page.url == address
        page.locator("input[type=file]").set_input_files(table)
        driving.drawn(page)


def test_the_stage_asks_again_for_files_that_the_network_dropped(page, server):
    for name in "stage.css", "plotly.js", "stage.js":
        page.route(f"**/api/files/{name}*", lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed", lambda request: "stage.js" in request.url):
        page.goto(f"{server.url}/boosting")
    driving.drawn(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Picture").click()
    assert len(Image.open(download.value.path()).getcolors(10**6)) > 100


def test_plotly_starts_with_scatter_traces_alone(visit):
    assert visit("boosting").evaluate("Object.keys(Plotly.PlotSchema.get().traces)") == ["scatter"]


def test_plotly_is_fetched_before_any_stage_asks_for_it(page, server):
    with page.expect_response("**/api/files/plotly.js") as response:
        page.goto(server.url)
    assert response.value.ok and not page.evaluate("'Plotly' in window")
