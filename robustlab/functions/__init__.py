"""A user's function of numbers: typed as a formula or written in Python, and then evaluated with checks."""

from robustlab.functions.calls import result_of
from robustlab.functions.formula import Formula
from robustlab.functions.values import values_of

__all__ = ["Formula", "result_of", "values_of"]
