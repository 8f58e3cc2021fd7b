"""Arithmetic that a visitor types. It has a grammar of its own, and Python never sees the text as code.

Every value is a float, and each sign or name is one pass of NumPy, so the length bounds the cost.
"""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from robustlab.errors import InputError

if TYPE_CHECKING:
    from lark import Lark

LONGEST = 200
GRAMMAR = r"""
?start: sum | sum COMPARE sum -> binary
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | SIGN signed -> unary
?power: atom | atom POWER signed -> binary
?atom: NUMBER | NAME | NAME "(" start ("," start)* ")" -> call | "(" start ")" | "|" sum "|" -> absolute
COMPARE: "<=" | ">=" | "<" | ">"
SIGN: "+" | "-"
POWER.2: "^" | "**"
TIMES: "*" | "/"
NAME: /[a-z][a-z0-9]*/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?/
%ignore /\s+/
"""
SPELLINGS = str.maketrans({"−": "-", "–": "-", "·": "*", "×": "*", "²": "^2", "³": "^3", "π": "pi"})
OPERATORS: dict[str, Callable[..., Any]] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power, "**": np.power},
    **{"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal},
}
CONSTANTS = {"pi": np.pi, "e": np.e}


def _erf(x: ArrayLike) -> Any:
    from scipy.special import erf

    return erf(x)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{"abs": np.abs, "sign": np.sign, "sqrt": np.sqrt, "exp": np.exp, "log": np.log, "ln": np.log},
    **{"sin": np.sin, "cos": np.cos, "tan": np.tan, "atan": np.arctan, "erf": _erf},
    **{
        "sinh": np.sinh,
        "cosh": np.cosh,
        "tanh": np.tanh,
        "min": np.minimum,
        "max": np.maximum,
        "if": np.where,
    },
}
ARGUMENTS = {"min": 2, "max": 2, "if": 3}
HELP = (
    f"Use numbers, + − * / ^, |…|, pi, e and the functions {', '.join(FUNCTIONS)}. "
    "For cases, write if(condition, value, other value), with < or > in the condition."
)


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(GRAMMAR, parser="lalr")


class Formula:
    """A function of arrays, such as Formula("log(1 + t^2)", "t"). A typo raises an InputError at once."""

    def __init__(self, text: str, variables: Sequence[str]) -> None:
        from lark import UnexpectedInput

        if len(text) > LONGEST:
            raise InputError(f"A formula may have {LONGEST} characters, and this one has {len(text):,}.")
        self.text, self.variables = text.lower().translate(SPELLINGS).strip(), tuple(variables)
        if not self.text:
            raise InputError(f"Type a formula in {' and '.join(variables)}.")
        try:
            self.tree = _parser().parse(self.text)
        except UnexpectedInput as error:
            raise InputError(self._typo(error)) from None
        self(*np.ones(len(self.variables)))

    def __call__(self, *arguments: ArrayLike) -> NDArray[np.float64]:
        arrays = np.broadcast_arrays(*arguments)
        with np.errstate(all="ignore"):
            value = self._value(self.tree, CONSTANTS | dict(zip(self.variables, arrays, strict=True)))
        return value + np.zeros(arrays[0].shape)

    def _value(self, node: Any, names: Mapping[str, Any]) -> NDArray[np.float64]:
        if isinstance(node, str):
            if node[0].isalpha() and node not in names:
                raise InputError(self._unknown(node))
            return np.asarray(names[node] if node in names else float(node), float)
        match node.data, *node.children:
            case "binary", left, operator, right:
                function, operands = OPERATORS[operator], [left, right]
            case "unary", sign, operand:
                function, operands = OPERATORS[sign], ["0", operand]
            case "absolute", operand:
                function, operands = np.abs, [operand]
            case _, name, *operands:
                if name not in FUNCTIONS:
                    raise InputError(self._unknown(name))
                if len(operands) != (count := ARGUMENTS.get(name, 1)):
                    raise InputError(
                        f"{name} takes {count} argument{'s' * (count > 1)}, not {len(operands)}."
                    )
                function = FUNCTIONS[name]
        return np.asarray(function(*(self._value(operand, names) for operand in operands)), float)

    def _unknown(self, name: str) -> str:
        if name in FUNCTIONS:
            return f"Write brackets after {name}, as in {name}({self.variables[0]})."
        if name in (*self.variables, *CONSTANTS):
            return f"Write * to multiply, as in {name}*(…)."
        guess = "".join(f" Did you mean {word}?" for word in get_close_matches(name, FUNCTIONS, 1))
        return f"“{name}” is not known.{guess} Write the formula in {' and '.join(self.variables)}. {HELP}"

    def _typo(self, error: Any) -> str:
        kind = getattr(getattr(error, "token", None), "type", "")
        if kind == "$END":
            return "The formula ends too early. Check its brackets and its last sign."
        before, found = self.text[: error.pos_in_stream].strip(), self.text[error.pos_in_stream]
        hints = dict.fromkeys(["NAME", "NUMBER", "LPAR"], " Write * to multiply, and sin(x) with brackets.")
        hints["COMMA"] = " Write decimals with a point, as in 0.5."
        if found == "=":
            return "Leave out “=”. Type only the right side of the formula, and compare with < or >."
        where = f"after “{before}”" if before else "at the start of a formula"
        return f"“{found}” cannot come {where}.{hints.get(kind, '')}"
