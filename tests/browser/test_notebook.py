"""`robustlab.show` in a real JupyterLab, and a user's things in the app."""

import secrets
import sys

import nbformat
from playwright.sync_api import expect

from tools import driving

CELLS = (
    "import robustlab\nrobustlab.show('gan?view=why&p=0.2', transform=lambda a: a**2, name='Square')",
    "robustlab.show('stableopt?view=drag&eps=1')",
)


def test_two_stages_in_jupyterlab_drag_and_survive_saving_and_reopening(browser, tmp_path):
    nbformat.write(
        nbformat.v4.new_notebook(
            cells=[*map(nbformat.v4.new_code_cell, CELLS)],
            metadata={"kernelspec": {"name": "python3", "display_name": "Python"}},
        ),
        tmp_path / "two.ipynb",
    )
    folders = "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"
    env = {name: str(tmp_path / name) for name in folders} | {"PYTHONPATH": str(driving.SITE)}
    token = secrets.token_hex()
    options = "--no-browser", "--allow-root", "--expose-app-in-browser", f"--IdentityProvider.token={token}"
    offline = (
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    )
    page = driving.new_page(browser, height=1700)
    stages = [page.frame_locator(f".jp-OutputArea iframe >> nth={k}").locator(driving.STAGE) for k in (0, 1)]

    def run(command):
        page.evaluate("async (command) => { await jupyterapp.commands.execute(command); }", command)

    with (
        driving.server(
            [sys.executable, "-m", "jupyterlab", *options, *offline, "--port"], cwd=tmp_path, env=env
        ) as lab,
        page.context,
    ):
        page.goto(f"{lab.url}/lab/tree/two.ipynb?token={token}")
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        run("notebook:run-all-cells")
        expect(stages[1]).to_have_attribute("data-frame", "20")
        run("docmanager:save")
        run("kernelmenu:shutdown")
        page.reload()
        expect(stages[0]).to_contain_text("At p = 0.20")
        expect(stages[0]).to_contain_text("With Square it reverses")
        slider = stages[0].locator("input[type=range]")
        slider.hover()
        page.mouse.down()
        page.mouse.move(1270, slider.bounding_box()["y"], steps=5)
        expect(stages[0]).to_have_attribute("data-frame", "49")
        page.mouse.up()
        expect(stages[1]).to_have_attribute("data-frame", "20")


def test_a_typed_formula_is_drawn_and_travels_in_the_link(visit):
    page = visit("gan?view=why&f=formula")
    box, stage = page.get_by_role("textbox", name="f(a)"), page.locator(driving.STAGE)
    box.fill("2a")
    box.press("Enter")
    expect(stage).to_contain_text("Write * to multiply")
    box.fill("a^2 + 1")
    box.press("Enter")
    expect(stage).to_contain_text("between 0.7 and 1")
    page.reload()
    expect(box).to_have_value("a^2 + 1")
    expect(stage).to_contain_text("between 0.7 and 1")
