"""An assignment from the instructor's form to the student's report, and files that work from disk."""

import re

from playwright.sync_api import expect

from robustlab.homework import assignment
from robustlab.lessons import catalogue
from robustlab.publish import prepared, site
from tools import driving

NAME, KEY = "Ada <i>L</i>", "attacks.linear"


def downloaded(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def test_work_survives_everything_and_moves_to_another_computer(page, server, browser, tmp_path):
    page.goto(f"{server.url}/homework")
    page.get_by_role("tab", name="Set an assignment").click()
    page.get_by_role("tabpanel").get_by_role("button", name="Why the sign?").last.click()
    expect(page.locator("code").first).to_contain_text("?assignment=")
    page.get_by_label("Your own questions, one per line", exact=True).fill("What <b>surprised</b> you?")
    page.get_by_text("Fold the worked proofs away").click()
    while not assignment.read(link := page.locator("code").first.inner_text()).fold_proofs:
        page.wait_for_timeout(100)

    page.goto(link)
    page.get_by_label("Your name or ID").fill(NAME)
    page.get_by_label("What <b>surprised</b> you?").fill("The sign.")
    expect(page.locator(".homework details")).to_have_count(1)
    page.locator(".homework summary").click()
    problem = assignment.read(link).pose(KEY, NAME)
    for given in problem.wrong[0], problem.answer:
        page.get_by_label("3. Answer").fill(given)
        page.get_by_role("button", name="Check").click()
        expect(page.locator(".verdict")).to_contain_text(problem.mark(given).hint)

    tab = page.context.new_page()
    tab.goto(f"{server.url}/lasso?view=proof")
    expect(tab.locator(".stage .message")).to_contain_text("folded away")
    tab.get_by_text("Unfold the worked proof").click()
    driving.drawn(tab)
    tab.get_by_role("button", name="Pin", exact=True).click()
    tab.get_by_label("What do you notice?").fill("=It holds")
    expect(page.get_by_label("Remark")).to_have_value("=It holds")
    tab.close()
    page.reload()
    expect(page.get_by_label("3. Answer")).to_have_value(problem.answer)
    report = downloaded(page, "Download the report", tmp_path)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear this computer").click()
    expect(page.get_by_label("Your name or ID")).to_have_value("")
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('robustlab'))") == []

    page.goto(report.as_uri())
    expect(page.locator("main")).to_contain_text(
        re.compile(r"Ada <i>L</i>.*✓ Right.*The sign\..*=It holds", re.S)
    )
    assert page.locator("img").evaluate("(image) => image.naturalWidth") > 500

    elsewhere = driving.new_page(browser)
    elsewhere.goto(link)
    elsewhere.get_by_label("Your name or ID").fill(NAME)
    expect(elsewhere.get_by_label("What <b>surprised</b> you?")).to_have_value("")
    cut = {"name": "cut.html", "mimeType": "text/html", "buffer": report.read_bytes()[:-300]}
    for file, notice in (report, "restored"), (cut, "cut short"):
        elsewhere.locator(".homework input[type=file]").set_input_files(file)
        expect(elsewhere.locator(".notice")).to_contain_text(notice)
        expect(elsewhere.get_by_label("3. Answer")).to_have_value(problem.answer)
        expect(elsewhere.get_by_label("Remark")).to_have_value("=It holds")
    elsewhere.context.close()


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
