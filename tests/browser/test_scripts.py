"""Copy as Python, on the page."""

import json
import subprocess
import sys

from playwright.sync_api import expect

from tools import driving


def test_the_script_follows_the_sliders_and_downloads(visit, tmp_path):
    page, code = visit("losses?view=moreau&eta=2&t=3"), "[data-testid=stCode]"
    assert page.locator(code).count() == 0
    page.get_by_text("Copy as Python").click()
    expect(page.locator(code)).to_contain_text("t, eta = 3, 2")
    page.locator(f"{driving.STAGE} input[type=range]").press("ArrowRight")
    expect(page.locator(code)).to_contain_text("t, eta = 3.1, 2")

    files = {}
    for label in "Download the script", "Download as a notebook", "↓ Page":
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        download.value.save_as(file := tmp_path / download.value.suggested_filename)
        files[file.suffix] = file.read_text("utf-8")
    printed = subprocess.run([sys.executable, "-c", files[".py"]], capture_output=True, text=True, check=True)
    assert "4.200000" in printed.stdout and "4.200000" in page.locator(".stage .sentence").inner_text()
    assert "t, eta = 3.1, 2\n" in json.loads(files[".ipynb"])["cells"][-1]["source"]
    assert "t, eta = 3.1, 2" in files[".html"]


def test_a_heavy_views_script_waits_for_its_turn_in_the_queue(visit, resnet_weights):
    page = visit("attacks?view=gradient")
    page.get_by_text("Copy as Python").click()
    expect(page.locator("[data-testid=stCode]")).to_contain_text('"mnist"')
    page.route("**/api/sweeps/**", lambda route: route.abort())
    driving.follow(page, "?view=gradient&image=photo&photo=alp")
    expect(page.get_by_text("The script comes with the picture.")).to_be_visible()
    page.unroute("**/api/sweeps/**")
    expect(page.locator("[data-testid=stCode]")).to_contain_text("alp.png")
