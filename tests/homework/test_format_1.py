"""What students and instructors hold from the first release. The files in format_1/ were written by it.

A change that fails here needs a migration, or a new key for the exercise. Never write the files again.
"""

import base64
import csv
import json
from pathlib import Path

import pytest

from robustlab import cli
from robustlab.homework import link, report, sheet
from robustlab.stage import numerals

FOLDER = Path(__file__).with_name("format_1")
POSED = json.loads((FOLDER / "posed.json").read_text("utf-8"))
LINK = (FOLDER / "link.txt").read_text("utf-8")


def checked(capsysbinary, *words):
    cli.main(["check", *map(str, words)])
    rows = csv.DictReader(capsysbinary.readouterr().out.decode("utf-8-sig").splitlines(keepends=True))
    return list(rows)


@pytest.mark.parametrize("key", POSED[0]["posed"])
def test_each_student_keeps_the_same_numbers_and_marks(key):
    for case in POSED:
        then, now = case["posed"][key], link.read(case["assignment"]).pose(key, case["student"])
        count = len(then["answer"].split())
        before = numerals.parse_several(then["answer"], count)
        assert numerals.parse_several(now.answer, count) == pytest.approx(before, rel=1e-4)
        assert now.mark(then["answer"]).correct
        assert not any(now.mark(wrong).correct for wrong in then["wrong"])


def test_a_report_on_every_exercise_keeps_full_marks(capsysbinary):
    *rows, total = checked(capsysbinary, FOLDER / "every-exercise.html")
    assert total["score"] == total["out_of"] == "24"
    assert "The sign." in [row["given"] for row in rows]


def test_a_report_keeps_its_words_its_pin_and_its_marks_under_its_link(capsysbinary):
    rows = checked(capsysbinary, "--assignment", LINK, FOLDER / "week-3.html")
    assert [row["score"] for row in rows] == ["1", "0", "0", "", "", "1"] and rows[-1]["out_of"] == "3"
    assert [row["given"] for row in rows[3:5]] == ["The sign.\nAnd the size.", "Yes."]
    work = report.read((FOLDER / "week-3.html").read_bytes())
    assert work.answers["attacks.step"].prediction == "A guess."
    assert [pin.remark for pin in work.pins] == ["So little is enough."]
    assert link.read(LINK).fold_proofs


def test_a_practice_report_keeps_its_mark(tmp_path, capsysbinary):
    data = (
        '{"format":1,"student":"Ada","assignment":"","answers":{"hashing.angle":{"given":"21.0"}},"pins":[]}'
    )
    (tmp_path / "old.html").write_text(f'<script id="robustlab-work" type="application/json">{data}</script>')
    assert checked(capsysbinary, tmp_path / "old.html")[-1]["score"] == "1"


def test_a_link_keeps_its_identity_its_verdicts_and_its_questions_as_plain_text():
    old = link.read(LINK)
    stored = json.loads((FOLDER / "storage.json").read_text("utf-8"))
    assert f"robustlab:1:answer:{old.identity}:question.2:given" in stored and not old.graded
    assert sheet.outline(old)["tasks"][-1]["question"] == "<p>Is $5 more than *$3*? Use &lt;b&gt;.</p>\n"
    assert link.read(link.code(old)) == old


def test_answers_follow_their_questions_when_a_later_link_has_one_more_on_top(capsysbinary):
    fields = json.loads(base64.urlsafe_b64decode(LINK.partition("=")[2] + "=="))
    fields["questions"].insert(0, "New?")
    later = base64.urlsafe_b64encode(json.dumps(fields).encode()).decode()
    rows = checked(capsysbinary, "--assignment", later, FOLDER / "week-3.html")[3:-1]
    assert [row["given"] for row in rows] == ["", "The sign.\nAnd the size.", "Yes."]
    assert rows[1]["question"] == "What surprised you?"


def test_a_link_that_was_the_same_as_practice_keeps_the_numbers_of_practice():
    fields = {"title": "All exercises", "exercises": sorted(POSED[0]["posed"])}
    assert link.read(base64.urlsafe_b64encode(json.dumps(fields).encode()).decode()).identity == "practice"
