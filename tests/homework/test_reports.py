import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robustlab import InputError
from robustlab.homework import link, report
from robustlab.homework.assignment import Assignment, Chosen, Question
from robustlab.homework.exercises import ALL
from robustlab.homework.work import FORMAT, Answer, Pin, Work
from robustlab.server import homework_routes
from robustlab.stage import numerals

SITE = "http://localhost:8501/"
KEYS = "attacks.linear", "attacks.step", "hashing.angle"
SET = Assignment(
    "w3", "Week 3: ε", False, True, tuple(map(Chosen, KEYS)), (Question("why", "Why <b>this</b>?"),)
)
PIN = Pin(
    "a1", "attacks?view=drag&eps=0.1", "Attacks", "It says 3.", "data:image/png;base64,AAAA", "</script>"
)


def work(student="Ada", of=SET, **given):
    answers = {key: Answer(given.get(key.partition(".")[2], ""), "a guess") for key in KEYS}
    return Work(FORMAT, student, link.code(of), answers, (PIN,))


def test_lists_of_numbers_as_people_type_them():
    for text in "0.5; 2; -3", "0,5 2 -3", "(0.5, 2, −3)", "0.5,2,-3", "[1 / 2; 2; -3]", "0,5, 2, -3":
        assert numerals.parse_several(text, 3) == [0.5, 2, -3], text
    assert numerals.parse_several("1; 2", 3) is None and numerals.parse_several("1,2,3", 1) is None


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(max_size=50).filter(str.strip), st.text() | st.just('</script><img src=x onerror="alert(1)">'))
def test_any_text_comes_back_from_a_report_and_stays_text_in_it(student, text):
    done = work(student, linear=text)
    page = report.write(done, SITE)
    assert report.read(page.encode()) == done
    assert (
        page.count("<script") == page.count("</script") == page.count("<img") == 1 and "<b>this" not in page
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda page: page[:-200], "cut short"),
        (lambda page: page.replace('"answers"', '"answer'), "damaged"),
        (lambda page: page.replace(f'"format":{FORMAT}', '"format":99'), "newer"),
        (lambda page: page.replace('"address":"attacks', '"address":"javascript:'), "damaged"),
        (lambda page: page.replace('"data:image', '"https://image'), "damaged"),
        (lambda page: page.replace(link.code(SET), link.code(SET)[:-5]), "damaged"),
    ],
)
def test_a_damaged_report_is_refused(damage, cause):
    with pytest.raises(InputError, match=cause):
        report.read(damage(report.write(work(), SITE)).encode())


def test_no_report_is_written_without_a_name_or_too_large_to_read(monkeypatch):
    with pytest.raises(InputError, match="name"):
        report.write(work(" "), SITE)
    page = report.write(work(), SITE).encode()
    monkeypatch.setattr(report, "MOST_BYTES", len(page))
    assert report.read(report.write(work(), SITE).encode())
    with pytest.raises(InputError, match="Remove some pins"):
        report.write(work(linear="1"), SITE)


def test_a_report_shows_a_long_answer_and_one_to_a_question_that_was_taken_out():
    answers = {"question.why": Answer("word " * 5000 + "end"), "question.gone": Answer("Still here.")}
    shown = report.write(Work(FORMAT, "Ada", link.code(SET), answers), SITE).partition("<script")[0]
    assert "word end" in shown and "Still here." in shown


@pytest.mark.parametrize("key", [key for key in ALL if ALL[key].form != "text"])
def test_in_a_graded_assignment_no_route_tells_a_right_answer_from_a_wrong_one(key):
    graded = Assignment("w3", "Week 3", exercises=(Chosen(key),))
    problem, code = graded.pose(key, "Ada"), link.code(graded)

    def replies(given):
        asked = {"assignment": code, "student": "Ada", "key": key, "given": given}
        page = report.write(Work(FORMAT, "Ada", code, {key: Answer(given)}), SITE)
        shown = page.partition("<script")[0].replace(f"{given.replace('&', '&amp;')}<", "<")
        shown = shown.replace(f'{given.replace("&", "&amp;")}"', '"') if ALL[key].form == "view" else shown
        return homework_routes.card(json.dumps(asked).encode()), shown.partition("<dl>")[2].partition(
            "</dl>"
        )[0]

    wrong = [given for given in problem.wrong if problem.mark(given).readable]
    assert wrong and all(replies(given) == replies(problem.answer) for given in wrong)
    assert replies(problem.answer)[0]["feedback"]["state"] == "read"
    assert replies("much")[0]["feedback"]["state"] == "unreadable"


def test_a_link_that_is_edited_to_practice_gives_verdicts_on_other_numbers():
    graded = msgspec.structs.replace(SET, graded=True)
    for key in KEYS:
        assert graded.pose(key, "Ada").question != SET.pose(key, "Ada").question
    with pytest.raises(InputError, match="damaged"):
        link.read(link.code(msgspec.structs.replace(SET, id=graded.identity)))
    assert "✓ Right" in report.write(work(linear=SET.pose(KEYS[0], "Ada").answer), SITE)
