from urllib.parse import parse_qsl

import pytest

from robustlab.lessons import catalogue
from robustlab.stage import links


def faults(query):
    return " ".join(links.faults(catalogue.lesson("attacks"), dict(parse_qsl(query))))


@pytest.mark.parametrize(
    "query", ["", "view=drag&eps=0.1&hide=1", "view=steps&eps=1/5&t=3&attack=pgd&steps=7"]
)
def test_a_link_that_gives_what_it_says_has_no_fault(query):
    assert faults(query) == ""


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("view=dragg", "no view “dragg”"),
        ("view=drag&atack=pgd", "“atack” is no setting"),
        ("view=drag&attack=PGD", "attack cannot be “PGD”"),
        ("view=drag&eps=8", "eps must lie between 0 and 0.4"),
        ("view=steps&eps=0.123", "eps cannot be “0.123”"),
        ("view=steps&steps=2.5", "steps cannot be “2.5”"),
        ("view=drag&digit=10000", "digit cannot be"),
        ("view=drag&hide=yes", "hide must be 0 or 1"),
        ("view=drag&image=upload", "Choose a file"),
    ],
)
def test_each_kind_of_fault_is_named(query, named):
    assert named in faults(query)
