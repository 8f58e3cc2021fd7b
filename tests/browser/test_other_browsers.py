"""One short visit in Firefox, and one in WebKit, which is Safari's engine. Selenium drives the system's own."""

import os
import socket
import subprocess
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from robustlab.homework import grading, link, report
from robustlab.homework.assignment import Assignment, Chosen
from robustlab.publish import lecture
from tools import driving
from tools.driving import STAGE

LINEAR = "attacks.linear"
WEEK = Assignment("week", "Week 1", exercises=(Chosen(LINEAR, 2),))
# WebDriver cannot fetch a download, so the file is read as the page hands it to the browser.
WATCH = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    const urlOf = URL.createObjectURL;
    URL.createObjectURL = (file) => {
        if (file.type.startsWith("text/html")) file.text().then((text) => (window.saved = text));
        return urlOf(file);
    };
"""


def firefox(program, stack, env):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("--headless")
    # Its own services get a proxy that refuses them. Pages on localhost skip the proxy.
    (closed := stack.enter_context(socket.socket())).bind(("127.0.0.1", 0))
    options.proxy = webdriver.Proxy(
        dict.fromkeys(["httpProxy", "sslProxy"], f"127.0.0.1:{closed.getsockname()[1]}")
    )
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=env))


def webkit(program, stack, env):
    driver = program("WebKitWebDriver")
    command = program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    env |= {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
    return webdriver.WebKitGTK(service=webdriver.WebKitGTKService(driver, env=env))


class Visitor:
    def __init__(self, driver):
        self.driver = driver
        self.script = driver.execute_script

    def until(self, condition):
        """The first true result. An element that is missing, replaced or covered is tried again."""
        return WebDriverWait(self.driver, 60, 0.1, [WebDriverException]).until(lambda _: condition())

    def find(self, selector, text=""):
        def shown():
            found = self.driver.find_elements("css selector", selector)
            return next((each for each in found if each.is_displayed() and text in each.text), None)

        return self.until(shown)

    def click(self, selector, text=""):
        self.until(lambda: self.find(selector, text).click() or True)

    def open(self, url):
        self.driver.get(url)
        self.script(WATCH)

    def check_faults(self):
        assert self.script("return faults") == []


@pytest.fixture(params=[firefox, webkit], ids=["Firefox", "WebKit"])
def visitor(request, program, tmp_path):
    with ExitStack() as stack:
        driver = stack.enter_context(request.param(program, stack, os.environ | {"HOME": str(tmp_path)}))
        driver.set_window_size(1280, 900)
        yield Visitor(driver)


@pytest.mark.filterwarnings(
    "ignore:setting remote_server_addr"
)  # Selenium's WebKitGTK class does that itself.
def test_drag_pin_answer_report_and_lecture(visitor, server):
    driver = visitor.driver
    visitor.open(f"{server.url}/boosting?view=four&eps=0.000001")
    stage = visitor.find(f"{STAGE}[data-ready=true][data-frame='0']")
    slider, before = visitor.find(".stage input[type=range]"), visitor.find(".stage .sentence").text
    half = slider.size["width"] // 2
    ActionChains(driver).move_to_element_with_offset(slider, 8 - half, 0).click_and_hold().move_by_offset(
        half, 0
    ).perform()
    visitor.until(lambda: stage.get_attribute("data-frame") == slider.get_property("value") != "0")
    sentence = visitor.find(".stage .sentence").text
    assert sentence != before and visitor.find(".stage .js-plotly-plot .point")
    ActionChains(driver).release().perform()

    visitor.click(".stage button", "Pin")
    visitor.find("dialog [role=status]", "Pinned")
    visitor.find("dialog textarea").send_keys("It turns.")
    visitor.click("dialog button", "Done")
    visitor.check_faults()

    visitor.open(f"{server.url}/homework?assignment={link.code(WEEK)}")
    visitor.until(lambda: visitor.script("return document.querySelector('.pin img').naturalWidth") > 500)
    visitor.find(".homework label", "decides your numbers").find_element("tag name", "input").send_keys("ada")
    visitor.click(f"[data-exercise='{LINEAR}'] summary")
    visitor.find(f"[data-exercise='{LINEAR}'] form input").send_keys(
        WEEK.pose(LINEAR, "ada").answer, Keys.ENTER
    )
    visitor.find(f"[data-exercise='{LINEAR}'] .verdict", "can be read")
    visitor.click(".homework button", "Download the report")
    saved = visitor.until(lambda: visitor.script("return window.saved"))
    assert [mark.score for mark in grading.mark("", report.read(saved.encode()), WEEK).marks] == [2]
    assert "It turns." in saved and "data:image/" in saved
    visitor.check_faults()

    slides = lecture.load(lecture.USUAL, check=False).slides
    index = [slide.path for slide in slides].index("lasso")
    visitor.open(f"{server.url}/lecture?slide={index + 1}")
    title = visitor.find(".stage h1").text
    ActionChains(driver).send_keys("p").perform()
    visitor.until(lambda: visitor.find(".stage h1").text != title and f"slide={index}" in driver.current_url)
    visitor.find(f"{STAGE}[data-ready=true] .js-plotly-plot")
    visitor.check_faults()


def test_the_address_stays_within_safaris_100_rewrites_and_catches_up(page, server):
    page.clock.install()
    page.goto(f"{server.url}/boosting?view=four")
    driving.ready(page)
    rewrites = page.evaluate(
        """() => {
            let count = 0;
            const replace = history.replaceState.bind(history);
            history.replaceState = (...all) => (count++, replace(...all));
            const hide = [...document.querySelectorAll(".stage button")].find((each) => each.innerText === "Hide");
            for (let press = 0; press < 150; press++) hide.click();
            return count;
        }"""
    )
    assert 0 < rewrites < 100
    page.locator(".stage input").fill("3")
    expect(page.locator(STAGE)).to_have_attribute("data-frame", "3")
    page.keyboard.press("h")
    page.clock.fast_forward(31_000)
    page.wait_for_function("location.search.includes('hide=1') && /eps=(?!0.1(&|$))/.test(location.search)")
