"""Clicks and uploads in the lesson on losses."""

from playwright.sync_api import expect

from tools import driving


def test_a_click_adds_a_point_that_survives_in_the_link_and_a_second_click_removes_it(visit):
    page = visit("losses?view=eta&data=stars")
    plot, stage = page.locator(".stage .clickable"), page.locator(driving.STAGE)
    expect(stage).to_contain_text("of the 47 points")
    plot.click(position={"x": 220, "y": 130})
    expect(stage).to_contain_text("of the 48 points")
    assert "points=" in page.url
    page.locator(".stage input[type=range]").press("ArrowLeft")
    # Both halves of the stacked figure keep all three losses when Huber's moves.
    expect(stage.locator(".subplot.xy2 path.js-line")).to_have_count(3)
    plot.click(position={"x": 221, "y": 131})
    expect(stage).to_contain_text("of the 47 points")


def test_a_table_is_uploaded_settled_and_fitted_on_the_chosen_columns(visit):
    page = visit("losses?view=contamination&data=upload")
    stage = page.locator(driving.STAGE)
    expect(stage).to_contain_text("Choose a file")
    rows = "".join(f"{k}.000;{k * k % 7};{3000 * k}\r\n" for k in range(1, 9))
    text = f"Messung;;\r\n\r\n<b>Größe</b>;Lärm;Preis\r\n{rows}9.000;1;\r\n"
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode("cp1252")}
    page.locator("input[type=file]").set_input_files(file)
    expect(stage).to_contain_text("could mean 1 or 1000")

    page.get_by_text("How to read it").click()
    page.get_by_text("Comma", exact=True).click()
    expect(stage).to_contain_text("8 rows used, 1 left out")
    expect(stage).to_contain_text("Fitted against observed")
    expect(stage).to_contain_text("The slopes on <b>Größe</b> are: squared 3, absolute 3, Huber 3.")

    page.get_by_text("Predict from all 2 others").click()
    expect(stage).to_contain_text("The data and the fits")
    expect(stage.locator(".xtitle").first).to_have_text("<b>Größe</b>")


def test_a_click_on_empty_space_adds_and_a_cross_can_be_dragged_and_removed(visit):
    page = visit("losses?view=contamination")
    stage, figure = page.locator(driving.STAGE), page.locator(".stage .js-plotly-plot").first

    def pixel(x, y):
        return figure.evaluate(
            """(plot, [x, y]) => {
                const box = plot.getBoundingClientRect(), { xaxis, yaxis } = plot._fullLayout;
                return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
            }""",
            [x, y],
        )

    page.mouse.click(*pixel(3, 14))
    expect(stage).to_contain_text("20 of the 101 points")
    cross = figure.evaluate(
        "plot => plot.data.filter(t => t.marker?.symbol == 'x').map(t => [t.x[0], t.y[0]])[0]"
    )
    page.mouse.move(*pixel(*cross))
    page.mouse.down()
    page.mouse.move(*pixel(1, 14), steps=4)
    page.mouse.up()
    expect(stage).to_contain_text("removed: 0; moved: 1")
    driving.ready(page)
    page.mouse.click(*pixel(1, 14))
    expect(stage).to_contain_text("19 of the 100 points")
