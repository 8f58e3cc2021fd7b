import datetime
import io
import itertools
import re
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from robustlab import InputError
from robustlab.files import tables
from robustlab.files.columns import numeric_columns, select
from robustlab.files.spreadsheet import as_csv
from robustlab.files.tables import read_table
from robustlab.lessons.own_table import own_table
from robustlab.stage import Controls
from robustlab.stage.uploads import Upload

CLEAN = "Größe,y\n1.5,1200\n-2.25,30\n0.125,45000\n4,7\n"
BODY = CLEAN.split("\n", 1)[1]
EXPECTED = {"Größe": [1.5, -2.25, 0.125, 4], "y": [1200, 30, 45000, 7]}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    return read_table(text.encode(), **options)


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "title as wide as the table": "Readings,Spring\n" + CLEAN,
    "mean and deviation": CLEAN + "Mean,11559\nStd dev,22301\n",
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas in quotes": 'Größe,y\n"1,5",1200\n"-2,25",30\n"0,125",45000\n4,7\n',
    "thousands points": GERMAN.replace("1200", "1.200").replace("45000", "45.000"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("45000", '"45,000"'),
    "thousands spaces": GERMAN.replace("1200", "1\u202f200").replace("45000", "45\xa0000"),
    "money": CLEAN.replace("1200", '"$1,200.00"').replace("-2.25", "(2.25)"),
    "typographic minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("1200", "１２００"),
    "percent": CLEAN.replace("0.125", "12.5%"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "separator hint": "sep=;\n" + GERMAN,
    "title": "Readings\n\n" + CLEAN,
    "title with a comma": "Readings, spring term\n" + CLEAN,
    "padded title": "Readings, spring term;\n;\n" + GERMAN,
    "key and value above": "Year:,2024\n" + CLEAN,
    "comments": "# one\n# two\n" + CLEAN,
    "units in brackets": "Größe,y\n[m],[kg]\n" + BODY,
    "bare units": "Größe,y\nm,kg\n" + BODY,
    "empty rows": CLEAN.replace("\n", "\n,\n\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "total and source": CLEAN + "Total,46237\nSource: our lab\n",
    "padding": CLEAN.replace(",", " , "),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(text):
    assert read(text).to_dict("list") == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    assert read_table(GERMAN.encode(encoding)).to_dict("list") == EXPECTED


@pytest.mark.parametrize(("name", "code_page"), [("Рост", "cp1251"), ("výška", "cp1250"), ("身長", "cp932")])
def test_another_code_page_changes_the_names_and_never_the_numbers(name, code_page):
    data = GERMAN.replace("Größe", name).encode(code_page)
    assert list(read_table(data, code_page=code_page)) == [name, "y"]
    assert read_table(data).to_numpy().T.tolist() == list(EXPECTED.values())


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_stored_as_text():
    rows = [["Readings"], [], [None, "Größe", "y"], [None, "1,5", 1200], [None, -2.25, "30"]]
    table = read_table(workbook([["About"]], [*rows, [None, 0.125, 45000], [], ["# checked"], [None, 4, 7]]))
    assert table.to_dict("list") == EXPECTED
    assert "2 sheets" in table.attrs["notes"][0]


def test_a_workbooks_own_numbers_are_never_taken_for_grouped_ones():
    table = read_table(workbook([["a", "b"], [1.234, "1,5"], [5.678, "2,5"]]))
    assert table.to_dict("list") == {"a": [1.234, 5.678], "b": [1.5, 2.5]}


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [("a;b\n1.234;1\n5.678;2\n", 1.234, 1234), ('a,b\n"1,234",1\n"5,678",2\n', 1234, 1.234)],
)
def test_an_ambiguous_number_is_refused_until_the_mark_is_given(text, point, comma):
    with pytest.raises(InputError, match=r"column “a”.*row 1.*decimal mark"):
        read(text)
    assert read(text, decimal=".")["a"][0] == point
    assert read(text, decimal=",")["a"][0] == comma


def test_a_late_cell_can_settle_the_mark():
    assert read("a;b\n" + "1.234;1\n" * 100 + "1.234.567;1\n")["a"][0] == 1234


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("1,2.5\n3,4\n5,6\n", ["column 1", "column 2"], 3),
        ("0,1\n3.5,4\n5,6\n", ["0", "1"], 2),
        ("land,2019,2020\nA,1,2\nB,3,4\n", ["land", "2019", "2020"], 2),
        ("region,2024\nNorth,3.69\nSouth,7.47\n", ["region", "2024"], 2),
        ("2024,2023\n1,2\n3,4\n", ["2024", "2023"], 2),
        ("North,2024\nSouth,2021\n", ["column 1", "column 2"], 2),
        ("dose,2019\n1,2\n3,4\n", ["dose", "2019"], 2),
        ("x,x,\n1,2,3\n4,5,6\n", ["x", "x (2)", "column 3"], 2),
        ('"x" "y"\n"a" 1 2\n"b" 3 4\n', ["column 1", "x", "y"], 2),
        ("x,y\n1,<5\n2,3\n4,5\n6,7\n", ["x", "y"], 4),
        ("x,y\nNA,NA\n2,3\n4,5\n6,7\n", ["x", "y"], 4),
        ("x,y,tags\n1,2,a;b\n3,4,c;5\n", ["x", "y", "tags"], 2),
        ("height\n1,5\n2,5\n", ["height"], 2),
        ("x y\n1,5 2,5\n3,5 4,5\n", ["x", "y"], 2),
        ("Weights,Spring\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
        ("height\n1.5\n2.5\n", ["height"], 2),
        ("Height in cm\n1.5\n2.5\n", ["Height in cm"], 2),
        ("Spring, 2024\nx;y\n1;2\n3;4\n", ["x", "y"], 2),
    ],
)
def test_headers(text, names, rows):
    table = read(text)
    assert (list(table), len(table)) == (names, rows)


@pytest.mark.parametrize(
    "spelling", ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%Y", "%Y/%m/%d", "%m/%d/%Y %I:%M %p"]
)
def test_dates_count_days(spelling):
    days = [datetime.date(2024, 1, 5), datetime.date(2024, 2, 17), datetime.date(2024, 3, 1)]
    table = read("when,y\n" + "".join(f"{day:{spelling}},{day.day}\n" for day in days))
    chosen = select(table, ["when"], "y")
    assert chosen.X[:, 0].tolist() == [(day - datetime.date(1970, 1, 1)).days for day in days]


def test_dates_that_read_two_ways_are_not_guessed():
    table = read("when,y\n01/02/2024,1\n03/04/2024,2\n")
    assert numeric_columns(table) == ["y"]
    assert "day or the month" in table.attrs["notes"][0]


def test_rows_are_left_out_only_for_the_chosen_columns_and_are_counted():
    table = read("a,b,c,who\n1,2,,p\n2,n/a,1,q\n3,#DIV/0!,2,r\n4,about 5,3,s\n5,6,inf,t\n6,7,8,u\n")
    assert numeric_columns(table) == ["a", "b", "c"]
    chosen = select(table, ["a"], "b")
    assert (chosen.X.tolist(), chosen.y.tolist(), chosen.left_out) == ([[1], [5], [6]], [2, 6, 7], 3)
    assert "about 5" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("predictors", "response", "cause"),
    [
        ([], "a", "at least one"),
        (["a"], "a", "is the response"),
        (["who"], "a", "no numbers"),
        (["z"], "a", "not in the table"),
        (["a"], "b", "Too few rows.*most gaps"),
    ],
)
def test_bad_choices_of_columns(predictors, response, cause):
    with pytest.raises(InputError, match=cause):
        select(read("a,b,who\n1,,p\n,2,q\n"), predictors, response)


REFUSED = {
    "empty": b"",
    "No column of numbers": b"x,y\n",
    "not a table in text": b"\x89PNG\r\n\x1a\n" + bytes(100),
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(100),
    "damaged": workbook([["x"], [1]])[:-200],
    "decimal commas": b"x,y\n1,5,2,5\n3,5,4,5\n",
    "row 2 has more cells": b"x,y\n1,2\n3,4,5\n6,7\n",
    "quotation mark": b'x,y,z\n1,2,a\n1,2,a\n3,4,"b\n5,6,c\n7,8,d\n',
    "row 3 has more cells": b"x,y\n1,2\n6,7\n3,4,,5\n",
    "closed in data row 2": b'x,y,z\n1,2,a\n3,4,"b\n5,6,c\n7,8,"d"\n',
    "limits are": b"x,y\n" + b"1,2\n" * (tables.MAX_ROWS + 1),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(cause):
    with pytest.raises(InputError, match=cause):
        read_table(REFUSED[cause])


def test_a_stray_cell_in_the_far_corner_of_a_sheet_is_refused_before_loading(monkeypatch):
    monkeypatch.setattr(tables, "CalamineWorkbook", None)
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ90000"] = 1, 2
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="too large"):
        read_table(file.getvalue())


def test_a_long_table_with_a_late_word_among_its_numbers():
    row = ";".join(f"{j},125" for j in range(100)) + "\n"
    table = read(";".join(f"c{j}" for j in range(100)) + "\n" + row * 20_000 + "?!" + row[5:])
    assert table.shape == (20_001, 100) and table["c99"].eq(99.125).all()
    assert table["c0"].eq(0.125).sum() == 20_000 and "?!" in table.attrs["notes"][0]


@pytest.mark.parametrize("row", [b"1.5,2.5\n", b"1.5,2.5\r", b"1," * 99 + b"1\n"])
def test_an_oversized_file_is_refused_without_a_copy(row):
    data = row * (30_000_000 // len(row))
    tracemalloc.start()
    with pytest.raises(InputError, match="limits are"):
        read_table(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(data) / 3


def test_empty_rows_do_not_count_towards_the_limit():
    assert read(CLEAN + ",\n" * 2 * tables.MAX_ROWS).to_dict("list") == EXPECTED


def test_an_oversized_sheet_is_refused_before_loading_unless_an_earlier_one_is_read(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 100)
    long = [["x", "y"]] + [[1, 2]] * 500
    assert len(read_table(workbook(long[:4], long))) == 3
    monkeypatch.setattr(tables, "CalamineWorkbook", None)
    with pytest.raises(InputError, match="too large"):
        read_table(workbook(long))


PUPILS = np.random.default_rng(0).uniform([1, 30], [20, 90], (12, 2)).round(1)
ROWS = [["Name", "Hours", "Score"], *([f"S{k}", *row] for k, row in enumerate(PUPILS.tolist()))]
SUM, MEAN, MAX = (statistic(PUPILS, axis=0).tolist() for statistic in (np.sum, np.mean, np.max))


def as_text(rows):
    return as_csv(rows).encode()


@pytest.mark.parametrize("save", [workbook, as_text])
@pytest.mark.parametrize(
    ("below", "said"),
    [
        ([["Total", *SUM], ["Average", *MEAN], ["Max", *MAX]], ["sum", "mean", "maximum"]),
        ([["", *SUM]], ["sum"]),
        ([["Yhteensä", "", SUM[1]]], ["sum"]),
        ([["Ø", *np.round(MEAN, 2)]], ["mean"]),
        ([["Top", *MAX]], ["maximum"]),
        ([["n", 12, 12], ["Σ", SUM[0], MEAN[1]], ["Source: us"]], ["count", "sum", "note"]),
        ([["Summary"], ["s", *PUPILS.std(axis=0, ddof=1)]], ["note", "standard deviation"]),
    ],
)
def test_summary_rows_are_known_by_their_numbers_and_named(save, below, said):
    table = read_table(save(ROWS + below))
    np.testing.assert_array_equal(table[["Hours", "Score"]], PUPILS)
    assert re.findall(r"\((?:the|a) (.+?)(?: of the rows above)?\)", table.attrs["notes"][0]) == said


@pytest.mark.parametrize(
    "last", [["Max", 3.3, 50.2], ["Max", MAX[0], 50.2], ["Total", 500, 4000], ["", 4, 40], ["Ann", 0, 0]]
)
def test_an_observation_stays_whatever_it_is_called(last):
    table = read_table(as_text([*ROWS, last]))
    assert (len(table), table.attrs["notes"]) == (13, [])


def test_small_whole_numbers_are_not_taken_for_summaries_by_chance():
    rng = np.random.default_rng(0)
    for rows, columns, top in itertools.product([4, 8, 30], [1, 2, 5], [2, 5, 100]):
        for numbered in False, True:
            table = pd.DataFrame(rng.integers(0, top, (rows, columns))).add_prefix("x")
            assert len(read(table.to_csv(index=numbered))) == rows
    assert len(read("x,y\n1000,5000\n3000,1000\n5000,3000\n3000,3000\n")) == 4
    assert len(read("x,y\n0,0\n1,1\n2,2\n3,3\n")) == 4
    assert len(read("who,x,y\nA,1,4\nB,3,2\nC,5,7\nAll,9,13\n")) == 3


@pytest.mark.parametrize("save", [workbook, as_text])
def test_cells_beside_the_table_are_left_out(save):
    rows = [[*row[1:], None, None, None] for row in ROWS]
    rows[1][3:], rows[2][3:] = ("mean score", MEAN[1]), ("max score", MAX[1])
    table = read_table(save(rows))
    np.testing.assert_array_equal(table, PUPILS)
    assert "4 cells beside" in table.attrs["notes"][0]


def test_a_column_that_is_mostly_empty_is_fitted_only_when_chosen():
    def chosen(**link):
        controls = Controls(link)
        controls.memory.files["table"] = Upload("a.csv", b"x,y,best\n1,2,9\n2,5,\n3,6,\n4,9,\n")
        return own_table(controls)

    assert (chosen().predictors, chosen().response, len(chosen().y)) == (("x",), "y", 4)
    with pytest.raises(InputError, match="“best” has the most gaps"):
        chosen(all_columns="1")


def test_a_quoted_cell_may_hold_lines_and_commas():
    table = read('id,score,comment\n1,7.5,fine\n2,6,"One\ntwo, with, commas\nthree"\n3,8.5,good\n')
    assert table["score"].tolist() == [7.5, 6, 8.5] and table["comment"][1].count("\n") == 2


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 3), min_size=1, max_size=8),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
)
def test_what_pandas_writes_comes_back_exactly(rows, locale):
    rows = [*rows, (0.1372, -45.61, 789.13)]  # A generated last row may really be the sum of the others.
    text = pd.DataFrame(rows, columns=list("abc")).to_csv(index=False, sep=locale[0], decimal=locale[1])
    np.testing.assert_array_equal(read(text, decimal=locale[1]), rows)


def test_a_repeated_row_is_no_summary():
    assert len(read("a,b,c\n0,0,0\n0,0,0\n0,0,0\n1,1,1\n62,117,118\n1,1,1\n")) == 6


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*',;\t\n\n"x1 .-%', "2024-01-05", "1/2/3", "Total", "\n1,2\n"]), max_size=25)
)
def test_any_text_gives_a_table_or_an_input_error(parts):
    try:
        table = read("".join(parts))
    except InputError:
        return
    assert len(table) and table.columns.is_unique
