"""Files that work from disk."""

import sys
from urllib.parse import parse_qsl

import orjson
import pytest
from playwright.sync_api import expect

import robustlab
from robustlab.lessons import catalogue
from robustlab.publish import prepared, site
from robustlab.stage.sweep import Sweep
from tools import driving


def downloaded(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def test_a_stage_downloads_as_one_file_that_presents_offline(visit, tmp_path):
    page = visit("attacks?digit=2&eps=0.31")
    said = page.locator(".stage .sentence").inner_text()
    file = downloaded(page, "↓ Page", tmp_path)
    page.context.set_offline(True)
    page.goto(file.as_uri())
    expect(page.locator(".stage .sentence")).to_have_text(said)
    size = "parseFloat(getComputedStyle(document.querySelector('.stage')).fontSize)"
    usual = page.evaluate(size)
    page.keyboard.press("f")
    page.wait_for_function(f"document.fullscreenElement && {size} > 1.25 * {usual}")
    page.keyboard.press("PageDown")
    expect(page.locator(driving.STAGE)).to_have_attribute("data-frame", "32")


def test_a_view_saved_while_hidden_opens_hidden_and_reads_its_address(visit, tmp_path):
    page = visit("attacks?digit=2&eps=0.31&hide=1")
    address, sentence = downloaded(page, "↓ Page", tmp_path).as_uri(), page.locator(".stage .sentence")
    page.goto(address)
    expect(sentence).to_contain_text("What do you expect?")
    page.keyboard.press("h")
    page.reload()
    expect(sentence).to_contain_text("At ε = 0.31")
    page.goto(f"{address}?eps=1/20&hide=0&embed=true")
    expect(sentence).to_contain_text("At ε = 0.05")
    assert page.locator(driving.STAGE).bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}


def test_the_exported_site_works_from_disk_with_its_try_this_links(page, tmp_path, monkeypatch):
    monkeypatch.setenv(prepared.FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(catalogue, "TOPICS", {"boosting": catalogue.TOPICS["boosting"]})
    site.write(tmp_path / "site", site.lessons())
    page.context.set_offline(True)
    page.goto((tmp_path / "site" / "index.html").as_uri())
    lesson = catalogue.lesson("boosting")
    for view in lesson.views:
        page.get_by_role("link", name=view.label).click()
        driving.ready(page)
        page.locator(".stage input").fill("1")
        expect(page.locator(driving.STAGE)).to_have_attribute("data-frame", "1")
        assert page.locator(".reading math").count() > 0
        for words, query in view.tries.items():
            page.get_by_role("link", name=words).click()
            link = dict(parse_qsl(query[1:]))
            linked = lesson.view(link["view"])
            sweep = Sweep(linked.scene(linked.settings(link)))
            sweep.reach(stop := sweep.axis.opening(link))
            said = orjson.loads(sweep.frames[stop][1])["sentence"].replace("**", "")
            expect(page.locator(".stage .sentence")).to_have_text(said)
            page.go_back()


@pytest.mark.parametrize("address", ["lasso?view=proof", "lasso?view=break", "losses?view=variational"])
def test_an_exported_page_fits_a_phone(page, address, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(robustlab.show(address).save(tmp_path / "page.html").as_uri())
    driving.ready(page)
    too_wide = """() => [document.documentElement, ...document.querySelectorAll(".stage .lines .body")]
        .filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.textContent.slice(0, 80))"""
    assert page.evaluate(too_wide) == []


def test_the_app_embeds_in_a_page_from_another_origin(page, server, tmp_path):
    listen = "<script>onmessage = ({data}) => window.told = data.queryParams ?? window.told</script>"
    frame = f'<iframe src="{server.url}/boosting?view=four&embed=true" width=900 height=500 style="border:0"></iframe>'
    (tmp_path / "index.html").write_text(listen + frame)
    with driving.server((sys.executable, "-m", "http.server", "--bind", "localhost"), cwd=tmp_path) as course:
        page.goto(course.url)
        inside = page.frame_locator("iframe")
        expect(inside.locator(driving.STAGE)).to_have_attribute("data-ready", "true")
        assert inside.locator(driving.STAGE).bounding_box() == page.locator("iframe").bounding_box()
        expect(inside.get_by_text("The idea")).to_have_count(0)
        inside.locator(".stage input").fill("0")
        page.wait_for_function("window.told?.includes('eps=')")
        inside.get_by_role("button", name="Settings", exact=True).click()
        expect(inside.locator("[data-control=gamma]")).to_be_visible()
