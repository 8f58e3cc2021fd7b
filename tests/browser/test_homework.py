"""Files that work from disk."""

from playwright.sync_api import expect

from robustlab.lessons import catalogue
from robustlab.publish import prepared, site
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


def test_the_exported_site_works_from_disk(page, tmp_path, monkeypatch):
    monkeypatch.setenv(prepared.FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(catalogue, "TOPICS", {"boosting": catalogue.TOPICS["boosting"]})
    *_, index = site.write_all(tmp_path / "site")
    page.context.set_offline(True)
    page.goto(index.as_uri())
    for view in catalogue.lesson("boosting").views:
        page.get_by_role("link", name=view.label).click()
        driving.ready(page)
        page.locator(".stage input").fill("1")
        expect(page.locator(driving.STAGE)).to_have_attribute("data-frame", "1")
        assert page.locator(".reading math").count() > 0
