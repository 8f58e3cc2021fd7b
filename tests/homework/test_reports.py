import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robustlab import InputError, cli
from robustlab.homework import assignment, report, sheet
from robustlab.homework.assignment import Assignment
from robustlab.homework.work import Answer, Pin, Work
from robustlab.stage import numerals

SITE = "http://localhost:8501/"
KEYS = "attacks.linear", "attacks.step", "hashing.angle"
SET = Assignment("Week 3: ε", KEYS, ("Why <b>this</b>?",), fold_proofs=True)
PIN = Pin(
    "a1", "attacks?view=drag&eps=0.1", "Attacks", "It says 3.", "data:image/png;base64,AAAA", "</script>"
)


def work(student="Ada", of=SET, **given):
    answers = {key: Answer(given.get(key.partition(".")[2], ""), "a guess") for key in of.exercises}
    return Work(1, student, of.code, answers, (PIN,))


def check(capsysbinary, *words):
    try:
        cli.main(["check", *map(str, words)])
        failed = False
    except SystemExit:
        failed = True
    out, err = capsysbinary.readouterr()
    rows = list(csv.DictReader(out.decode("utf-8-sig").splitlines()))
    return {row["exercise"]: row for row in rows}, err.decode(), failed


def saved(tmp_path, done, name="report.html"):
    (tmp_path / name).write_text(report.write(done, SITE), "utf-8")
    return tmp_path / name


def test_a_link_holds_the_whole_assignment():
    assert assignment.read(f"{SITE}homework?assignment={SET.code}") == assignment.read(SET.code) == SET
    for damaged in SET.code[:-9], "%%%", SITE, Assignment("Later", ("no.such",)).code:
        with pytest.raises(InputError):
            assignment.read(damaged)


def test_numbers_depend_on_the_student_and_the_assignment_but_not_on_how_a_name_is_typed():
    def question(of, student):
        return of.pose("attacks.linear", student).question

    assert (
        question(SET, "José  Ng")
        == question(SET, " jose\u0301 NG")
        == question(Assignment(SET.title, KEYS), "josé ng")
    )
    assert question(SET, "Ada") != question(SET, "Bob")
    assert question(SET, "Ada") != question(Assignment("Week 4", KEYS), "Ada")


def test_a_card_never_carries_the_answer():
    right = SET.pose("hashing.angle", "Ada").answer
    assert right[:4] not in str(sheet.card(SET, "Ada", "hashing.angle", "1"))


def test_lists_of_numbers_as_people_type_them():
    for text in "0.5; 2; -3", "0,5 2 -3", "(0.5, 2, −3)", "0.5,2,-3", "[1 / 2; 2; -3]", "0,5, 2, -3":
        assert numerals.parse_several(text, 3) == [0.5, 2, -3], text
    assert numerals.parse_several("1; 2", 3) is None and numerals.parse_several("1,2,3", 1) is None


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text(max_size=50), st.text() | st.just('</script><img src=x onerror="alert(1)">'))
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
        (lambda page: page.replace('"format": 1', '"format": 2'), "newer"),
        (lambda page: page.replace('"address": "attacks', '"address": "javascript:'), "damaged"),
        (lambda page: page.replace('"data:image', '"https://image'), "damaged"),
        (lambda page: page.replace(SET.code, SET.code[5:]), "damaged"),
    ],
)
def test_a_damaged_report_is_refused(damage, cause):
    with pytest.raises(InputError, match=cause):
        report.read(damage(report.write(work(), SITE)).encode())


def test_check_recomputes_each_mark_and_names_a_bad_file(tmp_path, capsysbinary):
    right = SET.pose("attacks.linear", "=Ada()").answer
    good = saved(tmp_path, work("=Ada()", linear=right.replace(".", ","), step="@SUM(1)"))
    good.write_text(re.sub("✗ Not yet", "✓ Right", good.read_text("utf-8")), "utf-8")
    (tmp_path / "bad.html").write_text("<html>")
    rows, errors, failed = check(capsysbinary, tmp_path / "bad.html", tmp_path / "absent.html", good)
    assert failed and "bad.html" in errors and "absent.html" in errors
    assert [rows["attacks.linear"][key] for key in ("student", "right", "score")] == ["'=Ada()", right, "1"]
    assert [rows["attacks.step"][key] for key in ("given", "score")] == ["'@SUM(1)", "0"]
    assert (rows["total"]["score"], rows["total"]["out_of"]) == ("1", "2")

    rows, _, failed = check(capsysbinary, "--assignment", f"{SITE}homework?assignment={SET.code}", good)
    assert not failed and (rows["hashing.angle"]["score"], rows["total"]["out_of"]) == ("0", "3")


def test_work_on_an_easier_assignment_earns_nothing(tmp_path, capsysbinary):
    easier = Assignment(SET.title, KEYS[:1])
    file = saved(tmp_path, work(of=easier, linear=easier.pose(KEYS[0], "Ada").answer))
    total = check(capsysbinary, "--assignment", SET.code, file)[0]["total"]
    assert total["score"] == "0" and "another assignment" in total["note"]
