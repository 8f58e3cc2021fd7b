"""The app where universities put it: under a path, behind a proxy, and inside another site's frame."""

import os
import re
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from playwright.sync_api import expect
from websockets.sync.client import connect

from robustlab.paths import ASSETS, SITE
from robustlab.publish import lecture
from tools import driving

PREFIX = "/user/ada/proxy/8501"


@contextmanager
def nginx(path, ports, prefix=""):
    """The manual's configuration, run by an ordinary user. It strips `prefix`, and serves nothing outside it."""
    port, text = driving.free_port(), (SITE / "docs" / "nginx.conf").read_text("utf-8")
    changes = {"listen 8501": f"listen 127.0.0.1:{port}", ":8511": f":{ports[0]}", ":8512": f":{ports[-1]}"}
    if prefix:
        changes |= {"location / ": f"location {prefix}/ ", "http://robustlab;": "http://robustlab/;"}
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    user = 65534 if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, user or -1, -1)
        (file := Path(folder, "nginx.conf")).write_text(text)
        usual_limit = "sh", "-c", 'ulimit -Sn 1024 && exec "$@"', "sh"
        command = *usual_limit, path, "-p", folder, "-c", file, "-g", "daemon off;"
        with subprocess.Popen(command, user=user, group=user) as process:
            try:
                yield driving.listening(process, port)
            finally:
                process.terminate()


def tour(page, home):
    """Use each part that asks the server for something. Nothing may be refused, or be sought outside `home`."""
    strays = []

    def note(response):
        # Streamlit's page finds its base by trying each possible one.
        is_probe = response.url.endswith(("/_stcore/health", "/_stcore/host-config"))
        if not is_probe and (response.status >= 400 or not response.url.startswith((home, "blob:"))):
            strays.append((response.status, response.url))

    page.on("response", note)
    sentence, menu = page.locator(".stage .sentence"), page.get_by_test_id("stTopNavLink")
    page.goto(f"{home}/boosting?view=four&gamma=0.1")
    driving.ready(page)
    before = page.locator(driving.STAGE).get_attribute("data-drawn")
    page.locator("[data-control=gamma] input").hover(position={"x": 12, "y": 8})
    with page.expect_response(re.compile("/api/glimpses/")):
        page.mouse.down()
    expect(page.locator(driving.STAGE)).not_to_have_attribute("data-drawn", before)
    assert "gamma=0.1" in page.url
    page.mouse.up()
    expect(page).not_to_have_url(re.compile(r"gamma=0\.1"))

    menu.filter(has_text="Losses").click()
    expect(page).to_have_url(re.compile(f"^{home}/losses\\?view="))
    driving.follow(page, "?view=eta&data=upload")
    page.locator("[data-testid=stSidebar] input[type=file]").set_input_files(
        ASSETS / "tables" / "stackloss.csv"
    )
    expect(page.locator(driving.STAGE)).to_contain_text("21 rows")
    driving.ready(page)
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(page.locator("dialog [role=status]")).to_contain_text("Pinned")
    page.get_by_role("button", name="Done").click()

    menu.filter(has_text="Homework").click()
    expect(page.locator(".homework .pin")).to_be_visible()
    page.get_by_label("decides your numbers").fill("ada")
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the report").click()
    assert f'href="{home}/losses?view=eta' in Path(started.value.path()).read_text("utf-8")

    menu.filter(has_text="robustlab").click()
    page.get_by_role("link", name="open the lecture").evaluate("(link) => link.removeAttribute('target')")
    page.get_by_role("link", name="open the lecture").click()
    expect(page.locator(".stage h1")).to_be_visible()
    index = [slide.path for slide in lecture.load(lecture.USUAL, check=False).slides].index("boosting")
    driving.follow(page, f"?slide={index}")
    driving.drawn(page)
    expect(sentence).not_to_be_empty()
    expect(page).to_have_url(re.compile(f"^{home}/lecture\\?.*view="))
    assert not strays


def test_under_a_base_path(page):
    with driving.server((*driving.COMMAND[:-1], "--base-path", "/courses/ml", "--port")) as server:
        tour(page, f"{server.url}/courses/ml")


def test_behind_a_proxy_that_strips_its_prefix(page, server, program):
    with nginx(program("nginx"), [server.port], PREFIX) as proxy:
        tour(page, proxy.url + PREFIX)


def test_nginx_holds_500_tabs_and_keeps_a_browser_on_its_replica(page, server, program):
    path = program("nginx")
    with driving.server() as other, nginx(path, [server.port, other.port]) as proxy, ExitStack() as tabs:
        address = f"ws://127.0.0.1:{proxy.port}/_stcore/stream"
        for _ in range(500):
            tabs.enter_context(connect(address, proxy=None, open_timeout=60))
        with page.expect_response(re.compile("/api/sweeps/")) as sweep:
            page.goto(f"{proxy.url}/boosting?view=four&gamma=0.07")
        driving.ready(page)
        url = sweep.value.url
        assert {page.request.get(url).status for _ in range(30)} == {200}
        strangers = (page.request.get(url, headers={"Cookie": f"robustlab_replica={k}"}) for k in range(40))
        assert {response.status for response in strangers} == {200, 404}


def test_a_host_that_frames_the_app_hears_of_each_address(page, server):
    page.goto(f"{server.url}/_stcore/health")
    page.set_content("""<script>addEventListener("message", ({ data }) => {
            if (data.type === "SET_QUERY_PARAM") window.query = data.queryParams;
        })</script><iframe width="1200" height="700" src="/boosting?view=four"></iframe>""")
    stage = page.frame_locator("iframe").locator(driving.STAGE)
    expect(stage).to_have_attribute("data-ready", "true")
    stage.locator("input").fill("3")
    page.wait_for_function("window.query?.includes('eps=') && query === frames[0].location.search")
    driving.follow(page.frames[1], "?view=four&gamma=0.07")
    page.wait_for_function("query.includes('gamma=0.07') && query === frames[0].location.search")
