from hypothesis import given, settings
from hypothesis import strategies as st

from robustlab.stage import Click, Controls, numerals

ASK = {"label": "", "help": ""}


def read(values):
    c = Controls(values)
    return c, (
        c.choice("choice", options={"a": "A", "b": "B"}, **ASK),
        c.several("several", options={"a": "A", "b": "B"}, default=["b"], **ASK),
        c.toggle("toggle", **ASK),
        round(c.slider("slider", low=0, high=1, step=0.1, default=0.5, **ASK), 9),
        c.integer("integer", low=1, high=9, default=3, **ASK),
        c.scale("scale", stops=[1 / 255, 2 / 255, 1], default=1, **ASK),
        c.clicks("clicks", **ASK),
        c.sketch("sketch", default=(((0, 1),),), **ASK),
    )


@settings(derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from(list(read({})[0].link)), st.text("ab01,./_~-e", max_size=7) | st.text())
)
def test_any_address_gives_settings_whose_link_gives_them_again(values):
    controls, chosen = read(values)
    assert read({key: text for key, text in controls.link.items() if text is not None})[1] == chosen


def test_a_link_sets_each_kind_of_control():
    values = {
        "choice": "b",
        "several": "b,a",
        "toggle": "1",
        "slider": "0,25",
        "integer": "9",
        "scale": "2/255",
    }
    chosen = read(values | {"clicks": "1_-2.5~x~3_4_m7", "sketch": "AA__"})[1]
    assert chosen == (
        "b",
        ("a", "b"),
        True,
        0.25,
        9,
        2 / 255,
        (Click(1, -2.5), Click(3, 4, "move", 7)),
        (((0, 0), (1, 1)),),
    )


def test_typed_numbers():
    typed = "0.03", " 0,03 ", "3e-2", "3/100", "−3", "1/0", "nan", "1e999", "", "1/2/3"
    assert [numerals.parse(text) for text in typed] == [0.03] * 4 + [-3] + [None] * 5
