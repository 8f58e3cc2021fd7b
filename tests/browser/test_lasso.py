"""The Lasso lesson, in a real browser."""

import numpy as np
from playwright.sync_api import expect


def test_a_student_breaks_the_proof_and_tries_a_w_of_their_own(visit):
    page = visit("lasso?view=break&w=own")
    sentence = page.locator(".stage .sentence")
    expect(sentence).to_contain_text("Line 7 fails")
    page.get_by_role("combobox", name="What to change").click()
    page.get_by_role("option", name="The wrong sign").click()
    expect(sentence).to_contain_text("Line 8 fails")
    expect(page.locator(".stage .step.fail")).to_have_text("8. It attains the bound")
    page.locator(".stage input[type=range]").press("ArrowLeft")
    expect(sentence).to_contain_text("Line 7 holds")
    page.get_by_role("combobox", name="What to change").click()
    page.get_by_role("option", name="The squared norm").click()
    expect(sentence).to_contain_text("Line 2 fails")
    box = page.get_by_role("textbox", name="Your w")
    box.fill("1 two")
    box.press("Enter")
    expect(page.locator(".stage .message")).to_contain_text("Cannot use “two”")


def test_an_uploaded_table_gets_its_own_path(visit):
    rng = np.random.default_rng(0)
    rows = [f"{1990 + i};{x:.4f};{3 * x + i / 10:.4f}" for i, x in enumerate(rng.standard_normal(30))]
    text = "\n".join(["year;<b>dose;yield", *rows, "2020;;1"]).replace(".", ",")
    page = visit("lasso?view=path&data=upload")
    file = {"name": "trial.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".stage .small")).to_contain_text("30 rows used, 1 left out")
    expect(page.locator(".stage .sentence")).to_contain_text("of 2 weights")
    expect(page.locator(".stage .figure").first).to_contain_text("<b>dose")
