"""`robustlab check`, from a course site's ZIP to its gradebook."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from msgspec.structs import replace

from robustlab import cli
from robustlab.homework import assignment_file, link, report
from robustlab.homework.work import FORMAT, Answer, Work

FILE = Path(__file__).with_name("week.toml")
WEEK = assignment_file.read(FILE.read_bytes())
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Week 30 (76),Week 3 (77),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,8.50,(read only)
"Ng, Zoë",501,00417,zng,"A ""1"", late",7.50,{},75.00
"=""=Roe""\",502,00418,roe@example.edu,A,,{},
"Poe, Al",503,501x,apoe,A,1.00,{},10.00
"""
MOODLE = """\
"First name","Last name","ID number",Institution,Department,"Email address","Assignment: Week 3 (Real)",\
"Assignment: Week 3 (Percentage)","Course total (Real)","Last downloaded from this course"
Zoë,Ng,00417,,,zng@example.edu,{},-,7.50,1799000000
Al,Roe,,,"Two
lines",roe@example.edu,{},-,-,1799000000
Al,Poe,,,,apoe@example.edu,{},-,-,1799000000
"""
WORKSHEET = """\
Identifier,"Full name","ID number","Email address",Status,Grade,"Maximum Grade","Grade can be changed"
"Participant 31","Zoë Ng",00417,zng@example.edu,"Submitted for grading",{},8.50,Yes
"Participant 32","Al Roe",,roe@example.edu,"Submitted for grading",{},8.50,Yes
"Participant 33","Al Poe",,apoe@example.edu,"No submission",{},8.50,Yes
"""


def page(student, *right, of=WEEK, **given):
    answers = {f"question.{key}": Answer(text) for key, text in given.items()}
    answers |= {key: Answer(of.pose(key, student).answer, f"{student} guesses") for key in right}
    return report.write(Work(FORMAT, student, link.code(of), answers), "http://localhost:8501/")


@pytest.fixture
def check(tmp_path, monkeypatch, capsysbinary):
    """Write these files, run the command among them, and give its output, its messages and whether it failed."""
    monkeypatch.chdir(tmp_path)

    def run(files, *words):
        for name, content in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        ending = ""
        try:
            cli.main(["check", *map(str, words)])
        except SystemExit as stop:
            ending = str(stop)
        out, err = capsysbinary.readouterr()
        return out, err.decode() + ending, bool(ending)

    return run


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_the_sheet_marks_afresh_with_the_points_and_the_key_in_the_file(check):
    greedy = replace(WEEK, exercises=(replace(WEEK.exercises[0], points=99),), questions=WEEK.questions[::-1])
    files = {
        "a.html": page("=Ada()", "attacks.linear", of=greedy, share="12.5%", norm=r"$\ell_2$", why="@Since")
    }
    out, _, failed = check(files, "a.html", "--assignment", FILE)
    rows = table(out)
    assert [(row["score"], row["out_of"]) for row in rows] == [
        ("2", "2"), ("0", "1"), ("1.5", "1.5"), ("0", "1"), ("", ""), ("3.5", "5.5")
    ]  # fmt: skip
    assert not failed and rows[1]["note"] == "skipped" and rows[-1]["note"].endswith(": 3")
    assert (rows[4]["student"], rows[4]["given"]) == ("'=Ada()", "'@Since")
    assert rows[4]["question"] == WEEK.questions[2].text


def test_without_the_file_own_questions_are_not_marked_and_skipped_exercises_are_left_out(check):
    rows = table(check({"a.html": page("Ada", "attacks.linear", share="12.5", gone="Old")}, "a.html")[0])
    by_key = {row["exercise"]: row for row in rows}
    assert (by_key["total"]["score"], by_key["total"]["out_of"]) == ("2", "2")
    assert (
        "key is in the file" in by_key["question.share"]["note"] and by_key["question.gone"]["given"] == "Old"
    )


@pytest.mark.parametrize("change", [{"graded": False}, {"id": "week-2"}])
def test_work_on_other_numbers_earns_nothing(check, change):
    files = {"a.html": page("Ada", "attacks.linear", of=replace(WEEK, **change), share="12.5")}
    total = table(check(files, "a.html", "--assignment", FILE)[0])[-1]
    assert total["score"] == "0" and "another assignment" in total["note"]


def test_files_folders_patterns_and_zips_are_each_read_once(check):
    files = {
        "one [1].html": page("A"),
        "two.HTML": page("B"),
        "more/c.html": page("C"),
        "more/notes.pdf": "%PDF",
        "more/.DS_Store": "",
        "submissions.zip": zipped(
            {
                "ngzoe_LATE_501_9001_Week 3 - D-1.html": page("D"),
                "Al Roe_32_assignsubmission_file_/mine.zip": zipped({"report.html": page("E")}),
                "__MACOSX/._report.html": "litter",
            }
        ),
    }
    for _ in range(2):  # The second run finds its own output among the reports.
        _, said, failed = check(
            files, "one [1].html", "*.HTML", "more", "more/*.html", "*.zip", "--output", "more/x.csv"
        )
        rows = table(Path("more/x.csv").read_bytes())
        assert sorted(row["student"] for row in rows if row["exercise"] == "total") == list("ABCDE")
        assert not failed and "notes.pdf: Passed over" in said and Path("more/x-marking.html").exists()


def test_bad_files_are_named_and_the_rest_are_marked(check):
    files = {"a.html": page("A"), "bad.html": "<html>", "cut.zip": zipped({"b.html": page("B")})[:-30]}
    out, said, failed = check(files, "bad.html", "absent*.html", "cut.zip", "a.html")
    assert failed and all(name in said for name in ("bad.html", "absent*.html", "cut.zip"))
    assert table(out)[-1]["student"] == "A"


def test_the_output_never_replaces_a_report(check):
    _, said, failed = check({"a.html": page("A"), "b.html": page("B")}, "--output", "a.html", "b.html")
    assert failed and "is a report" in said and Path("a.html").read_text("utf-8") == page("A")


CLASS = {"r/z.html": page("00417", "attacks.linear", share="12.5"), "r/r.html": page(" ROE@example.edu")}


@pytest.mark.parametrize(("shape", "blank"), [(CANVAS, ""), (MOODLE, "-"), (WORKSHEET, "")], ids=range(3))
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.rstrip().encode("cp1252"),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: text.replace(",", ";").replace(".5", ",5").replace(".0", ",0").encode(),
        lambda text: f"Marks, autumn\n\n{text}\n,,\n".encode(),
        lambda text: text.upper().encode(),
    ],
    ids=["plain", "windows", "ansi", "tabs", "semicolons", "title", "capitals"],
)
def test_a_gradebook_gets_its_marks_and_no_other_byte_changes(check, shape, blank, saved):
    files = CLASS | {"book.csv": saved(shape.format(blank, blank, blank))}
    out, said, failed = check(files, "r", "--assignment", FILE, "--gradebook", "book.csv")
    assert out == saved(shape.format("3.5", "0", blank)) and not failed
    assert "2 of 3 students" in said and "3 of 8.5" in said and "is out of" not in said


def test_unmatched_ambiguous_and_repeated_reports_are_listed_and_not_guessed(check):
    files = {
        "book.csv": CANVAS.replace("501x", "502").format("1.00", "EX", ""),
        "r/name.html": page("Zoë Ng", "attacks.linear"),
        "r/two-have-it.html": page("502", "attacks.linear"),
        "r/first.html": page("zng", "attacks.linear"),
        "r/second.html": page("501"),
        "r/excused.html": page("00418"),
        "r/practice.html": page("apoe", of=replace(WEEK, graded=False)),
    }
    out, said, failed = check(files, "r", "--assignment", FILE, "--gradebook", "book.csv")
    assert out == files["book.csv"].encode() and failed
    for words in (
        "name.html: Unmatched",
        "it.html: Unmatched: 2 students",
        "first.html: Repeated",
        "keeps “EX”",
    ):
        assert words in said
    assert "second.html: Repeated" in said and "practice.html: The report is for another" in said


def test_a_gradebook_in_another_language_is_matched_by_e_mail(check):
    book = "Vorname;Nachname;E-Mail-Adresse;Aufgabe: Woche 3 (Punkte)\nAl;Roe;roe@example.edu;{}\n"
    files, words = {"r.html": CLASS["r/r.html"], "b.csv": book.format("2")}, ["r.html", "--assignment", FILE]
    _, said, failed = check(files, *words, "--gradebook", "b.csv")
    assert failed and "--column" in said and "Aufgabe: Woche 3 (Punkte)" in said
    out, said, _ = check({}, *words, "--gradebook", "b.csv", "--column", "aufgabe: woche 3 (punkte)")
    assert out.decode() == book.format("0") and "had 2, and now has 0" in said


@pytest.mark.parametrize(
    ("book", "words", "cause"),
    [
        (CANVAS, [], "needs --assignment"),
        (CANVAS, ["--assignment", link.code(WEEK)], "no key"),
        (zipped({"xl/workbook.xml": ""}), ["--assignment", FILE], "CSV"),
        ("Name,Week 3\nAl Roe,\n", ["--assignment", FILE], "no column of IDs"),
        ("", ["--assignment", FILE], "no column of IDs"),
    ],
    ids=range(5),
)
def test_a_gradebook_that_could_get_wrong_marks_is_refused(check, book, words, cause):
    out, said, failed = check(CLASS | {"book.csv": book}, "r", "--gradebook", "book.csv", *words)
    assert failed and cause in said and not out


def test_the_marking_page_gathers_words_predictions_and_wrong_answers(check):
    files = {
        f"r/{name}.html": page(name, "attacks.linear", share=share, why=f"<i>{name}</i> thinks")
        for name, share in {"A": "8", "B": "0.125", "C": "0.125", "D": "12.5"}.items()
    }
    check(files, "r", "--assignment", FILE, "--marking", "by-hand.html")
    marking = BeautifulSoup(Path("by-hand.html").read_text("utf-8"), "html.parser")
    linear, _, share, _, why = marking.find_all("section")
    assert "4 of 4" in linear.text and "D guesses" in linear.text
    assert [row.text for row in share.find_all("tr")] == ["2 students0.125", "1 student8"]
    assert why.math and [cell.text for cell in why.find_all("td")] == [
        f"<i>{name}</i> thinks" for name in "ABCD"
    ]
