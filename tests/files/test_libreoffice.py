"""A workbook that LibreOffice 7.4 saved, with formulas, errors, dates, percentages and prices.

Its numbers are made up. To make it again, run this in libreoffice/; the filter's options detect formats and
evaluate formulas:

    soffice --headless --infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,0,true --convert-to xlsx plants.csv
"""

from pathlib import Path

import numpy as np
import pandas as pd

from robustlab.files.tables import read_table


def test_a_workbook_saved_by_libreoffice():
    table = read_table((Path(__file__).parent / "libreoffice" / "plants.xlsx").read_bytes())
    assert list(table) == ["Date", "Größe", "Share", "Price", "Height", "Ratio", "Note"]
    assert list(table["Date"]) == [pd.Timestamp(2024, 3, day) for day in (1, 2, 4, 8, 16)]
    expected = {
        "Größe": [1.5, -2.25, 0.125, 4, 8],
        "Share": [0.12, 0.075, 1, 0, 0.55],
        "Price": [1200, 30, 45000, 7, np.nan],
        "Height": [4, -3.5, 1.25, 9, 17],
        "Ratio": [4 / 1.5, np.nan, 10, np.nan, 2.125],
    }
    np.testing.assert_allclose(table[list(expected)], pd.DataFrame(expected))
    assert any("Mean" in note for note in table.attrs["notes"])
