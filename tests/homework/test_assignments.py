"""An assignment as a file, a link and a form, and the instructor's Markdown."""

import base64
import zlib
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from robustlab import InputError
from robustlab.homework import assignment_file, assignment_form, link, sheet
from robustlab.homework.assignment import Assignment, Chosen, Question
from robustlab.paths import SITE
from robustlab.stage.text import html

TEXT = Path(__file__).with_name("week.toml").read_text("utf-8")
WEEK = assignment_file.read(TEXT.encode())


def test_the_file_and_the_form_hold_everything():
    assert WEEK.graded and [task.points for task in WEEK.tasks] == [2, 1, 1.5, 1, 3]
    written = assignment_file.write(WEEK)
    assert assignment_file.read(written.encode()) == assignment_form.read(assignment_form.write(WEEK)) == WEEK
    assert r"'What percentage is $\frac{1}{8}$?'" in written


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_that_windows_saved_is_the_same(encoding):
    saved = TEXT.replace("Week 3", "Übung 3").replace("\n", "\r\n").encode(encoding)
    assert assignment_file.read(saved) == replace(WEEK, title="Übung 3")


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("'\"\\\n a#é$", min_size=1, max_size=12).filter(str.strip))
def test_any_question_comes_back_from_its_file_and_its_link(text):
    one = Assignment("a", "A", questions=(Question("q", text),))
    assert assignment_file.read(assignment_file.write(one).encode()) == link.read(link.code(one)) == one


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("tolerance = 0.1", "", "Question 1 needs a tolerance"),
        ("tolerance", "tolerence", "unknown field `tolerence`.*question 1"),
        ("answer = 12.5", "answer = '12,5'", "needs a number"),
        ('kind = "number"', "", "Set its kind"),
        (r"answer = '$\ell_1$'", "answer = 1", "Question 2 needs one of its choices"),
        ('id = "norm"', 'id = "share"', "question.share” 2 times"),
        ('id = "week-3"', "", "missing required field `id`"),
        ("hashing.angle", "hashing.angel", "no exercise “hashing.angel”"),
        ("points = 2", "points = -2", "exercise 1"),
        (r"'What percentage is $\frac{1}{8}$?'", r'"$\frac{1}{8}$"', "single quotes"),
        (r"'Which norm is dual to $\ell_\infty$?'", r'"$\ell$"', "single quotes"),
        (r"'Which norm is dual to $\ell_\infty$?'", r'"$2 \theta$"', "single quotes"),
    ],
)
def test_a_mistake_in_the_file_is_named(old, new, cause):
    assert old in TEXT
    with pytest.raises(InputError, match=cause):
        assignment_file.read(TEXT.replace(old, new).encode())


def test_the_link_holds_everything_but_the_key():
    code = link.code(WEEK)
    inside = zlib.decompress(base64.urlsafe_b64decode(code[2:] + "==")).decode()
    assert not any(word in inside for word in ("12.5", "answer", "tolerance"))
    shared = link.read(f" http://localhost:8501/homework?assignment={code}\n")
    assert shared == link.read(code) == WEEK.without_key() != WEEK
    for choice in WEEK.questions[1].choices:
        assert (
            sheet.card(replace(shared, graded=False), "Ada", "question.norm", choice)["feedback"]["state"]
            == "read"
        )


def test_a_link_that_cannot_be_used_says_why():
    code = link.code(WEEK)
    vast = (
        link.code(Assignment("a", "A"))[:2] + base64.urlsafe_b64encode(zlib.compress(b" " * 10**6)).decode()
    )
    for damaged in code[:-2], code[:40], "%%%", "http://localhost:8501/", vast:
        with pytest.raises(InputError, match="damaged"):
            link.read(damaged)
    with pytest.raises(InputError, match="newer"):
        link.read("3" + code[1:])
    with pytest.raises(InputError, match="no exercise"):
        link.read(base64.urlsafe_b64encode(b'{"title": "Later", "exercises": ["no.such"]}').decode())


def test_numbers_depend_on_the_student_and_the_id_and_on_nothing_else():
    def question(of, student):
        return of.pose("attacks.linear", student).question

    corrected = replace(WEEK, title="Week three", exercises=(Chosen("attacks.linear", 5),), questions=())
    assert question(WEEK, "José  Ng") == question(corrected, " jose\u0301 NG")
    assert question(WEEK, "Bob") != question(WEEK, "Ada") != question(replace(WEEK, id="week-4"), "Ada")


def test_own_questions_are_marked_by_their_key():
    share, norm, why = (question.pose() for question in WEEK.questions)
    assert [share.mark(given).correct for given in ("12,6 %", "25/2", "12.61", "0.125")] == [
        True,
        True,
        False,
        False,
    ]
    assert norm.mark(r"$\ell_1$").correct and not norm.mark(r"$\ell_2$").correct
    assert not norm.mark("Neither").readable and not why.answer
    assert Question("zero", "?", "number", answer=0.0, tolerance=0).pose().answer == "0"


def test_a_question_has_paragraphs_formulas_links_and_code():
    page = BeautifulSoup(html(WEEK.questions[2].text), "html.parser")
    assert [tag.name for tag in page.find_all(["p", "math", "code", "a", "b"])] == [
        "p",
        "math",
        "p",
        "code",
        "a",
    ]
    assert "It isn't <b>long</b>." in page.text
    assert "a<b" in BeautifulSoup(html("$a < b$"), "html.parser").text
    assert html("From $5 to $6.") == "<p>From $5 to $6.</p>\n"
    assert html("$x^$") == '<p><span class="math inline"><code>x^</code></span></p>\n'


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        r"$\text{<img src=x onerror=alert(1)>}$ $\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:alert(1)}{x}$ $\style{position:fixed}{x}$ $\color{" '" onclick="x}{x}$',
        "[x](javascript:alert(1)) ![x](data:image/png;base64,AAAA)",
        '$$x$$ ("onclick="x)',
        r"$\def\a{\a\a}\a$",
    ],
)
def test_html_in_a_question_stays_text(text):
    for tag in BeautifulSoup(html(text), "html.parser").find_all():
        assert tag.name not in ("script", "img") and "javascript" not in tag.get("href", "")
        assert not [name for name in tag.attrs if name.startswith("on") or name in ("style", "src")]


def test_the_example_in_the_manual_is_an_assignment():
    manual = (SITE / "docs" / "homework.md").read_text("utf-8")
    example = assignment_file.read(manual.partition("```toml\n")[2].partition("```")[0].encode())
    assert [task.form for task in example.tasks] == ["numbers", "choice", "numbers", "text"]
