"""Homework in a real browser, from the instructor's form to the student's report. No word may be lost on the way."""

import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from robustlab.homework import assignment_file, grading, link, report
from robustlab.homework.assignment import PRACTICE, Assignment, Chosen, Question
from robustlab.homework.work import FORMAT, Answer, Work
from tools import driving

FILES = Path(__file__).parents[1] / "homework"
WEEK = assignment_file.read((FILES / "week.toml").read_bytes())
OTHER = Assignment("other", "Week 3", questions=(Question("why", "Why not?"), Question("how", "How?")))
LINEAR = "attacks.linear"


def go(page, server, assignment, name=None, path="homework"):
    page.goto(f"{server.url}/{path}?assignment={link.code(assignment)}")
    expect(page.get_by_label("decides your numbers")).to_be_visible()
    if name:
        page.get_by_label("decides your numbers").fill(name)


def card(page, key):
    found = page.locator(f'[data-exercise="{key}"]')
    if found.get_attribute("open") is None:
        found.locator("summary").click()
    return found


def answer(page, key):
    return card(page, key).get_by_label(re.compile("^Answer"))


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def download(page, label="Download the report"):
    with page.expect_download() as started:
        press(page, label)
    return Path(started.value.path()).read_bytes()


def upload(scope, data):
    file = {"name": "file", "mimeType": "text/plain", "buffer": data}
    scope.locator(".homework input[type=file]").first.set_input_files(file)


def report_of(student, assignment, **given):
    answers = {f"question.{key}": Answer(text) for key, text in given.items()}
    return report.write(Work(FORMAT, student, link.code(assignment), answers), "http://localhost/").encode()


def confirming(page, label, accept):
    """Press a button, and give the words of the question that it asks."""
    asked = []
    page.once("dialog", lambda box: (asked.append(box.message), box.accept() if accept else box.dismiss()))
    press(page, label)
    return asked[0]


def pin(page):
    press(page, "Pin")
    expect(page.locator("dialog [role=status]")).to_contain_text("Pinned")


def test_the_form_copies_what_was_just_typed_and_remembers_it(page, server):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{server.url}/homework")
    page.get_by_role("tab", name="Set an assignment").click()
    form = page.locator(".st-key-assignment_form")

    def copied():
        press(page, "Copy the link")
        expect(form.get_by_role("status")).to_contain_text("copied")
        return page.evaluate("navigator.clipboard.readText()")

    upload(form, (FILES / "week.toml").read_bytes())
    expect(form.get_by_label("Title")).to_have_value("Week 3")
    assert assignment_file.read(download(page, "Download the file")) == WEEK
    form.get_by_role("checkbox", name="Be PGD").check()
    press(page, "Add a question")
    page.keyboard.type("Is $w$ <b>small</b>?\nWhy?")
    shared = link.read(address := copied())
    assert shared.questions[-1].text == "Is $w$ <b>small</b>?\nWhy?" and shared.identity == WEEK.identity
    assert shared.exercises[-1] == Chosen("attacks.step")
    expect(form.locator(".question").last.locator("math")).to_be_visible()

    page.goto(f"{server.url}/")
    page.go_back()
    page.get_by_role("tab", name="Set an assignment").click()
    expect(form.get_by_label("The link for students")).to_have_value(address)
    form.get_by_label("Title").fill("Week 4")
    press(page, "A new assignment")
    assert link.read(copied()).identity != WEEK.identity

    form.get_by_label("paste an assignment's link").fill((FILES / "format_1" / "link.txt").read_text("utf-8"))
    page.once("dialog", lambda box: box.accept())
    press(page, "Open the link")
    expect(form.get_by_label("Title")).to_have_value("Week 3: ε")
    assert link.read(copied()) == link.read((FILES / "format_1" / "link.txt").read_text("utf-8"))


def test_a_graded_assignment_from_its_link_to_its_marks(page, server):
    graded = replace(WEEK, exercises=(*WEEK.exercises, Chosen("boosting.counter", 4)))
    page.add_init_script("navigator.storage.persist = async () => (window.askedToPersist = true)")
    go(page, server, graded)
    press(page, "Download the report")
    expect(page.locator(".st-key-homework .notice:visible")).to_contain_text("Type your name")
    page.get_by_label("decides your numbers").fill("zng")
    for given, said in ("lots", "Type one number"), (graded.pose(LINEAR, "zng").answer, "can be read"):
        answer(page, LINEAR).fill(given)
        page.keyboard.press("Enter")
        expect(card(page, LINEAR).locator(".verdict")).to_contain_text(said)
    answer(page, "question.share").fill("12.5%")
    card(page, "question.norm").get_by_role("radio").first.check()
    answer(page, "question.why").fill("Because.")
    assert page.evaluate("window.askedToPersist")

    card(page, "boosting.counter").get_by_role("link", name="Open your own numbers").click()
    driving.ready(page)
    built = graded.pose("boosting.counter", "zng").answer.partition("?")[2]
    for query, said in (built, "can be read"), ("view=four&loss=linear", "Nothing was handed in"):
        driving.follow(page, f"?{query}")
        driving.ready(page)
        press(page, "Hand in the view as it is now")
        expect(card(page, "boosting.counter").locator(".verdict")).to_contain_text(said)

    go(page, server, replace(graded, questions=(Question("new", "New?"), *graded.questions)))
    expect(answer(page, "question.why")).to_have_value("Because.")
    expect(answer(page, "question.new")).to_have_value("")
    marked = grading.mark("", report.read(download(page)), graded)
    assert [mark.score for mark in marked.marks] == [2, 0, 4, 1.5, 1, 0]


def test_work_that_the_first_release_stored_opens_with_the_same_marks(page, server):
    page.goto(f"{server.url}/")
    stored = json.loads((FILES / "format_1" / "storage.json").read_text("utf-8"))
    page.evaluate("(entries) => Object.assign(localStorage, entries) && null", stored)
    page.goto(f"{server.url}/homework")
    expect(card(page, LINEAR).locator(".verdict")).to_contain_text("Right.")
    expect(card(page, "attacks.step").locator(".verdict")).to_contain_text("Not yet.")
    expect(answer(page, "question.1")).to_have_value("The sign.\nAnd the size.")
    old = (FILES / "format_1" / "week-3.html").read_bytes()
    assert report.read(download(page)) == replace(report.read(old), format=FORMAT)
    upload(page, old)
    expect(page.locator(".restoring")).to_contain_text("It added nothing new.")
    expect(page.locator(".clash")).to_have_count(0)
    page.get_by_label(re.compile("^Assignment")).select_option(label="All exercises")
    expect(card(page, "gan.clip").locator(".verdict")).to_contain_text("Right.")


def test_typing_goes_on_while_the_server_stops_and_starts_again(page):
    lesson = page.context.new_page()
    with driving.server() as own:
        go(page, own, WEEK, "zng")
        answer(page, "question.why").fill("Before, ")
        lesson.goto(f"{own.url}/boosting")
        driving.ready(lesson)
        pin(lesson)

    def type_until(done, tab):
        typed = ""
        while not done(typed):
            tab.keyboard.type("half a crash ", delay=25)
            typed += "half a crash "
        return typed

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    # Streamlit would open its dialog once it had asked for the server six times.
    typed = type_until(lambda typed: sum(url.endswith("/health") for url in requests) > 6, page)
    remark = type_until(lambda typed: len(typed) > 60, lesson)
    expect(lesson.get_by_label("What do you notice?")).to_have_value(remark)
    for tab in page, lesson:
        expect(tab.locator(".server-away")).to_be_visible()
        expect(tab.locator("[data-testid=stDialog]")).to_have_count(0)
    assert not [url for url in requests if "/api/" in url]

    with driving.server(port=own.port):
        typed += type_until(lambda typed: not page.locator(".server-away").is_visible(), page)
        typed += type_until(lambda typed: len(typed) > 60, page)
        work = report.read(download(page))
    assert work.answers["question.why"].given == f"Before, {typed}" and work.pins[0].remark == remark


def test_each_tab_keeps_its_assignment_and_clearing_names_what_would_be_lost(page, server):
    go(page, server, WEEK, "zng")
    answer(page, "question.why").fill("First.")
    page.get_by_role("link", name="robustlab").click()
    page.get_by_role("link", name="Homework").first.click()
    expect(answer(page, "question.why")).to_have_value("First.")
    tab = page.context.new_page()
    go(tab, server, replace(OTHER, title="Week 4"))
    expect(answer(tab, "question.why")).to_have_value("")
    answer(tab, "question.why").fill("Second.")
    page.reload()
    assert report.read(download(page)).answers == {"question.why": Answer("First.")}
    expect(page.locator(".keeping")).to_contain_text("Not yet in a downloaded report: 1 answer in “Week 4”.")
    warning = confirming(page, "Clear this computer", accept=False)
    assert "1 answer in “Week 4”" in warning and "Week 3" not in warning
    assert report.read(download(tab)).answers == {"question.why": Answer("Second.")}
    expect(page.locator(".keeping")).to_contain_text("All your work is in a downloaded report")
    confirming(page, "Clear this computer", accept=True)
    expect(answer(tab, "question.why")).to_have_value("")
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('robustlab'))") == []


def test_restoring_merges_shows_both_versions_and_can_be_undone(page, server):
    go(page, server, OTHER, "Zoë")
    answer(page, "question.why").fill("Newer.")
    upload(page, report_of("Bob", OTHER, how="Bob's."))
    expect(page.locator(".st-key-homework .notice:visible")).to_contain_text("Nothing was restored")
    upload(page, report_of("ZOË", OTHER, why="Older.", how="Only here.")[:-200])
    expect(page.locator(".st-key-homework .notice:visible")).to_contain_text("cut short")
    expect(answer(page, "question.how")).to_have_value("")

    for choice, result in ("Use the report's", "Older."), ("Keep both", "Newer.\n\nOlder."):
        upload(page, report_of("ZOË", OTHER, why="Older.", how="Only here."))
        expect(page.locator(".clash .versions p")).to_have_text(["Newer.", "Older."])
        expect(answer(page, "question.how")).to_have_value("Only here.")
        expect(answer(page, "question.why")).to_have_value("Newer.")
        press(page, choice)
        expect(answer(page, "question.why")).to_have_value(result)
        if choice == "Keep both":
            answer(page, "question.how").fill("Typed since.")
        press(page, "Undo")
        expect(answer(page, "question.why")).to_have_value("Newer.")
        expect(answer(page, "question.how")).to_have_value("Typed since." if choice == "Keep both" else "")


def test_another_name_is_asked_about_and_leaves_other_assignments_alone(page, server):
    page.goto(f"{server.url}/homework")
    name, verdict = (
        page.get_by_label("decides your numbers"),
        page.locator(f'[data-exercise="{LINEAR}"] .verdict'),
    )
    name.press_sequentially("Zoë")
    problem = PRACTICE.pose(LINEAR, "Zoë")
    for given in problem.wrong[0], problem.answer:
        answer(page, LINEAR).fill(given)
        page.keyboard.press("Enter")
        expect(verdict).to_contain_text(problem.mark(given).hint)
    name.fill("Zoe")
    expect(page.locator(".renaming")).to_contain_text("1 answer for the numbers of “Zoë”")
    assert report.read(download(page)).student == "Zoë"
    press(page, "Keep “Zoë”")
    expect(name).to_have_value("Zoë")

    go(page, server, WEEK)
    expect(name).to_have_value("")
    go(page, server, replace(WEEK, graded=False), "zng")
    page.get_by_label(re.compile("^Assignment")).select_option(label="All exercises")
    expect(name).to_have_value("Zoë")
    expect(verdict).to_contain_text("Right.")
    name.fill("Zoe")
    press(page, "Change my name and my numbers")
    expect(verdict).to_contain_text("Not yet.")


def test_eighty_of_the_largest_pins_fit_and_come_back_from_a_report(page, server, browser):
    page.goto(f"{server.url}/gan")
    driving.ready(page)
    pin(page)
    page.evaluate(
        """() => {
            const pin = JSON.parse(Object.entries(localStorage).find(([key]) => key.includes(":pin:"))[1]);
            if (pin.picture.length > 40_000) throw new Error(`A pin has ${pin.picture.length} characters.`);
            const picture = "data:image/webp;base64,".padEnd(40_000, "A");
            for (let id = 1; id < 80; id++)
                localStorage.setItem(`robustlab:1:pin:${id}`, JSON.stringify({ ...pin, id: `${id}`, picture }));
        }"""
    )
    go(page, server, OTHER, "zng")
    elsewhere = driving.new_page(browser)
    elsewhere.goto(f"{server.url}/homework")
    upload(elsewhere, download(page))
    expect(elsewhere.locator(".pin")).to_have_count(80)
    expect(elsewhere.get_by_label("decides your numbers")).to_have_value("zng")
    elsewhere.context.close()


@pytest.mark.parametrize(("theme", "colour"), [("dark", "rgb(14, 17, 23)"), ("light", "rgb(255, 255, 255)")])
def test_a_folded_proof_can_be_pinned_in_a_dialog_of_the_theme(page, server, theme, colour):
    page.emulate_media(color_scheme=theme)
    go(page, server, replace(WEEK, fold_proofs=True), "zng")
    tab = page.context.new_page()
    tab.emulate_media(color_scheme=theme)
    tab.goto(f"{server.url}/lasso?view=proof")
    expect(tab.locator(".stage .message")).to_contain_text("folded away")
    tab.get_by_text("Unfold the worked proof").click()
    driving.drawn(tab)
    pin(tab)
    expect(tab.locator("dialog")).to_have_css("background-color", colour)
    tab.get_by_label("What do you notice?").fill("=It holds")
    expect(page.get_by_label("Remark")).to_have_value("=It holds")
    page.set_content(download(page).decode())
    assert page.locator("img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 500
