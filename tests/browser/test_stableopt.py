from playwright.sync_api import expect

from tools import driving

SHAPES = """() => [...document.querySelectorAll(".scatterlayer path")]
    .map((path) => [path.getAttribute("d"), path.getAttribute("transform")])
    .filter(([outline]) => outline && outline !== "M0,0Z")"""


def test_stepping_through_a_round_and_revealing_the_function(visit):
    page = visit("stableopt?view=steps&truth=0&step=3.1")
    sentence, legend = page.locator(".stage .sentence"), page.locator("[data-panel=robust] .legend")
    for line, words in enumerate(["Optimism", "Pessimism", "StableOpt observes"], start=2):
        page.get_by_role("button", name="Step forward").click()
        expect(page.locator(".stage .step.current .words")).to_have_text(str(line))
        expect(sentence).to_contain_text(words)
    # Stepping moves traces through Plotly's internals, and hiding then revealing draws them afresh.
    stepped = page.evaluate(SHAPES)
    page.keyboard.press("h")
    assert page.evaluate(SHAPES) != stepped
    page.keyboard.press("h")
    assert page.evaluate(SHAPES) == stepped
    expect(legend).not_to_contain_text("true f")
    page.get_by_text("Show the true function", exact=True).click()
    expect(legend).to_contain_text("true f")
    expect(sentence).to_contain_text("regret")


def test_a_typed_x_is_queried_with_either_decimal_mark(visit):
    page = visit("stableopt?view=play")
    for typed, read in ("4.5", "4.50"), ("6,5", "6.50"):
        box = page.get_by_role("textbox", name="Or type x")
        box.fill(typed)
        box.press("Enter")
        expect(page.locator(".stage .sentence")).to_contain_text(f"At x = {read} you observed")
        expect(box).to_have_value("")


def test_a_student_plays_a_game_by_clicking(visit):
    page = visit("stableopt?view=play&budget=2")
    board, sentence = page.locator("[data-panel=you] .body"), page.locator(".stage .sentence")
    for x, words in (150, "Queries left: 1"), (300, "name your point"), (400, "You named"):
        board.click(position={"x": x, "y": 100})
        expect(sentence).to_contain_text(words)
        driving.ready(page)
    page.get_by_role("button", name="Clear").click()
    expect(sentence).to_contain_text("Queries left: 2")


def test_a_double_click_spends_one_query_and_does_not_end_the_game(visit):
    page = visit("stableopt?view=play&budget=1")
    page.locator("[data-panel=you] .body").dblclick(position={"x": 150, "y": 100}, delay=60)
    expect(page.locator(".stage .sentence")).to_contain_text("name your point")
    assert "clicks=" in page.url and "%7E" not in page.url and "~" not in page.url
