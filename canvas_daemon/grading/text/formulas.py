"""Whether two formulas say the same, judged by working both out at a few fixed points."""

import cmath
import re
import zlib
from collections.abc import Callable

from canvas_daemon.grading.text.lexicon import FUNCTION_WORDS
from canvas_daemon.grading.text.markup import fold

_FUNCTIONS: dict[str, Callable[[complex], complex]] = {
    "sqrt": cmath.sqrt,
    "sin": cmath.sin,
    "cos": cmath.cos,
    "tan": cmath.tan,
    "sec": lambda x: 1 / cmath.cos(x),
    "exp": cmath.exp,
    "log": cmath.log10,
    "ln": cmath.log,
}
_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "theta": "θ",
    "lambda": "λ", "mu": "μ", "nu": "ν", "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ",
    "phi": "φ", "omega": "ω",
}  # fmt: skip
_NAMES = "|".join([*_FUNCTIONS, *_GREEK])
_TOKEN = re.compile(rf"{_NAMES}|[0-9]+(?:\.[0-9]+)?|\S")
_MATHS = re.compile(r"[a-zα-ω0-9+\-*/^=±().'! ]{1,200}")
_OPERATOR = re.compile(
    rf"[+*^=±π]|[a-z]\d|\b(?:{_NAMES})\b|\b[a-z] ?[-/]|[-/] ?[a-z]\b|\w\(|\)[-/]"
)
_QUANTITY = re.compile(r"[-+]?[\d. ]+(?:[*x] ?10 ?\^ ?-?\d+|e-?\d+)?(?: ?[a-z]+/| [a-z]|$).*")
_SPOKEN = {"squared": "^2", "cubed": "^3", "times": "*", "plus": "+", "minus": "-", "over": "/"}
_LEAD_IN = re.compile(r"^(?:(?:it'?s|it|is|the|answer|formula)\b[ :]*|[\u4e00-\u9fff]+[ :]*)+")


def formula_in(text: str) -> str | None:
    """The text as a formula, if it is nothing else."""
    text = _LEAD_IN.sub("", fold(text)).rstrip(".。 ").replace("·", "*").replace("**", "^")
    text = re.sub(r"[a-z]+", lambda word: (_SPOKEN | {"equals": "="}).get(word[0], word[0]), text)
    words = re.findall("[a-z]+", re.sub(_NAMES, " ", text))
    if any(len(word) > 4 or (len(word) > 2 and word in FUNCTION_WORDS) for word in words):
        return None
    prose = re.search("[a-z]{3} [a-z]{3}", re.sub(_NAMES, "#", text))
    return text if _MATHS.fullmatch(text) and not prose else None


def is_formula(text: str) -> bool:
    """More than a word, a number or a quantity, which are better compared as terms."""
    formula = formula_in(text)
    if not formula or not _OPERATOR.search(formula):
        return False
    return "=" in formula or not _QUANTITY.fullmatch(formula) or bool(re.search(_NAMES, formula))


def same_formula(back: str, answer: str) -> bool | None:
    """None when either cannot be worked out."""
    try:
        return all(_agree(back.split("="), answer.split("="), point) for point in range(3))
    except (ArithmeticError, ValueError):
        return None


def _agree(back: list[str], answer: list[str], point: int) -> bool:
    def values(sides: list[str], known: dict[str, complex]) -> list[complex]:
        return [_Reader(side, point, known).value() for side in sides]

    def close(one: complex, other: complex) -> bool:
        return cmath.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)

    wanted, given = values(back, {}), values(answer, {})
    if len(back) == 1 or len(answer) == 1:  # "F =" goes without saying
        return close(wanted[-1], given[-1])
    if any(close(wanted[0] - wanted[-1], sign * (given[0] - given[-1])) for sign in (1, -1)):
        return True
    subject = answer[0].strip()  # I = V/R for V = IR
    if len(subject) == 1 and subject.isalpha() and subject not in answer[-1]:
        solved = values(back, {subject: given[-1]})
        return close(solved[0], solved[-1])
    return False


class _Reader:
    """Recursive descent over arithmetic in which "2ab" is a product. Nothing is executed."""

    def __init__(self, formula: str, point: int, known: dict[str, complex]) -> None:
        # A digit straight after a letter is a power, as in mc2.
        formula = re.sub(r"(?<=[a-zα-ω])(?<!sqrt)(?<!sin|cos|tan|log)(?<!ln)(?=\d)", "^", formula)
        self._tokens = [_GREEK.get(token, token) for token in _TOKEN.findall(formula)][::-1]
        self._point = point
        self._known = {"π": complex(cmath.pi), "e": complex(cmath.e)} | known

    def value(self) -> complex:
        total = self._sum()
        if self._tokens:
            raise ValueError(self._tokens[-1])
        return total

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop() if self._tokens and self._tokens[-1] in wanted else None

    def _sum(self) -> complex:
        total = 0j if self._tokens[-1:] in (["+"], ["±"]) else self._product()
        while sign := self._take("+", "-", "±"):
            total += self._product() * {"+": 1, "-": -1, "±": self._symbol("±")}[sign]
        return total

    def _product(self) -> complex:
        product = self._power()
        while self._tokens and self._tokens[-1] not in ("+", "-", "±", ")"):
            if not self._take("/"):
                self._take("*")
                product *= self._power()
                continue
            # People mean (1/2)mv by 1/2mv, but x/(2a) by x/2a.
            numeric = product.imag == 0 and product.real.is_integer()
            product /= self._power()
            while not numeric and self._tokens and self._tokens[-1].isalpha():
                product /= self._power()
        return product

    def _power(self) -> complex:
        if self._take("-"):
            return -self._power()
        base = self._atom()
        while mark := self._take("'", "!"):
            base = (base + 1) ** self._symbol(mark)
        return base ** self._power() if self._take("^") else base

    def _atom(self) -> complex:
        token = self._tokens.pop() if self._tokens else "?"
        if token == "(":
            inner = self._sum()
            if self._take(")"):
                return inner
        elif token in _FUNCTIONS:
            power = self._atom() if self._take("^") else 1
            bracketed = self._tokens[-1:] == ["("]
            return _FUNCTIONS[token](self._atom() if bracketed else self._power()) ** power
        elif token[0].isdigit():
            return complex(token)
        elif token.isalpha():
            return self._symbol(token)
        raise ValueError(token)

    def _symbol(self, name: str) -> complex:
        arbitrary = 0.5 + zlib.crc32(f"{name}{self._point}".encode() * 3) ** 2 % 9973 / 9973
        return self._known.get(name, complex(arbitrary))
