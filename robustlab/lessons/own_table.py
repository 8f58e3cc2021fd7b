"""The controls for a table of one's own: the file, how to read it, and which columns to use."""

from typing import TYPE_CHECKING

from robustlab.errors import InputError
from robustlab.stage.controls import Controls

if TYPE_CHECKING:
    import pandas as pd

    from robustlab.files.columns import Selection

MARKS = {"auto": None, "point": ".", "comma": ","}
CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp936": "Chinese, simplified",
    "cp950": "Chinese, traditional",
    "cp949": "Korean",
    "mac_roman": "Western, old Mac",
}
MOST_NOTES = 5


def own_table(c: Controls) -> "Selection":
    """The chosen columns of an uploaded table."""
    from robustlab.files import tables

    megabytes = tables.MAX_BYTES // 10**6
    help = f"CSV, TSV or xlsx, up to {megabytes} MB, {tables.LIMITS}."
    file = c.upload("table", "Your table", help=help, megabytes=megabytes)
    with c.more("How to read it"):
        help = "Needed only when a number such as 1,234 could be read in two ways."
        mark = c.choice("decimal", "Decimal mark", {key: key.title() for key in MARKS}, help=help)
        help = "Change this if the column names look garbled. It does not affect Unicode or xlsx files."
        page = c.choice("alphabet", "Alphabet", CODE_PAGES, help=help)
    return chosen_columns(c, c.read(file, tables.read_table, decimal=MARKS[mark], code_page=page))


def chosen_columns(c: Controls, table: "pd.DataFrame") -> "Selection":
    from robustlab.files.columns import numeric_columns, select

    for note in table.attrs["notes"][:MOST_NOTES]:
        c.caption(note)
    if (unshown := len(table.attrs["notes"]) - MOST_NOTES) > 0:
        c.caption(f"There are {unshown} more such notes.")
    # Links carry positions, since a name may hold a comma or something private.
    names = {str(place): name for place, name in enumerate(numeric_columns(table), 1)}
    if len(names) < 2:
        raise InputError(
            f"A regression needs two columns of numbers, and this table has {len(names)}. "
            "Check the separator, and take any units out of the cells."
        )
    for key in "response", "predictors", "all_columns":
        c.scope(key, tuple(names.values()))
    # One column with many gaps would take most rows with it, so it is used only when it is asked for.
    counts = {place: table[name].count() for place, name in names.items()}
    full = [place for place in names if 2 * counts[place] >= sorted(counts.values())[-2]]
    response = c.choice("response", "Response y", names, default=full[-1], help="The column to predict.")
    others = {place: name for place, name in names.items() if place != response}
    chosen, usual = tuple(others), [place for place in full if place != response]
    label, help = f"Predict from all {len(others)} others", "Switch this off to choose the predictors."
    no_gaps = len(usual) == len(others)
    if len(others) > 1 and not c.toggle("all_columns", label, default=no_gaps, help=help):
        usual = usual[:1] if no_gaps else usual
        chosen = c.several("predictors", "Predictors", others, default=usual, help="The columns of X.")
    return select(table, [others[place] for place in chosen], names[response])
