import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from robustlab import InputError
from robustlab.functions import Formula, values_of

X = np.array([-2, -0.5, 0.25, 3])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-x^2", -(X**2)),
        ("2^3^2", 512),
        ("2**-x * 3", 2**-X * 3),
        ("1 - x - 2 / 4 / x", 1 - X - 0.5 / X),
        ("x^2 + 1", X**2 + 1),
        ("||x| − 1| · 2", 2 * abs(abs(X) - 1)),
        (" Sin(π*X²) ", np.sin(np.pi * X**2)),
        ("if(x <= 0.25, -x, log(x))", [2, 0.5, -0.25, math.log(3)]),
        ("-(x > 0) + max(x, 1e-1) + erf(0)", np.maximum(X, 0.1) - (X > 0)),
        ("9^9^9^9", np.inf),
        ("-" * 198 + "x", X),
    ],
)
def test_a_formula_means_what_it_does_in_mathematics(text, expected):
    np.testing.assert_allclose(Formula(text, "x")(X), expected + 0 * X, strict=True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Type a formula in x"),
        ("2x", r"Write \* to multiply"),
        ("x(1 + x)", r"Write \* to multiply"),
        ("sinn(x)", "Did you mean sin"),
        ("t^2", "“t” is not known.*in x"),
        ("sin + 1", "brackets after sin"),
        ("(x + 1", "ends too early"),
        ("0,5 * x", "with a point"),
        ("max(x)", "takes 2 arguments"),
        ("f(x) = x", "right side"),
        ("x.real", "“.” cannot come after “x”"),
        ("[x]", "at the start"),
        ("x+" * 100 + "x", "200 characters"),
    ],
)
def test_a_typo_is_named(text, message):
    with pytest.raises(InputError, match=message):
        Formula(text, "x")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"x19.e+-*/^()|,<= _'", "sin", "if", "max", "π", "İ"]), max_size=12))
def test_any_text_gives_numbers_or_a_message(parts):
    try:
        values = Formula("".join(parts), "x")(X)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert (values.shape, values.dtype) == (X.shape, float)


def in_place(x):
    x *= x
    return x


@pytest.mark.parametrize(
    "f",
    [
        np.square,
        lambda x: math.pow(x, 2),
        lambda x: x * x if x else 0,
        torch.square,
        lambda x: np.sum(x**2),
        in_place,
    ],
)
def test_a_function_may_be_written_for_arrays_numbers_or_tensors(f):
    x = X.copy()
    assert values_of(f, "f", {"x": x}).tolist() == (X**2).tolist() and (x == X).all()


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda x: np.sqrt(2 - x), "At x = 3, f is not a number"),
        (lambda x: 1 / (x - 0.25), "At x = 0.25, f is infinite"),
        (lambda x: math.log(1 - x), "At x = 3, f fails with"),
        (lambda x: np.array([x, x]), r"At x = −2, f gives an array of shape \(2,\)"),
        (lambda x: None, "its result is None"),
    ],
)
def test_a_fault_names_its_input(f, message):
    with pytest.raises(InputError, match=message):
        values_of(f, "f", {"x": X})
