"""What to say of `name(...)` when the name is no function. `erfc*(x)` would be bad advice."""

from __future__ import annotations

import re

from checker.errors import InputError
from checker.syntax.shorthand import FUNCTION_LETTERS, FUNCTIONS, RISKS
from checker.syntax.vocabulary import Vocabulary

_SPELLINGS = {
    "pow": "x^y",
    "power": "x^y",
    "square": "x^2",
    "cbrt": "x^(1/3), for x >= 0",
    "log10": "log(x)/log(10)",
    "lg": "log2(x) or log(x)/log(10), whichever is meant",
    "log1p": "log(1 + x)",
    "expm1": "(exp(x) - 1)",
    "sigmoid": "(1/(1 + exp(-x)))",
    "relu": "max(x, 0)",
    "sign": "(1 if x > 0 else -1 if x < 0 else 0)",
    "sgn": "(1 if x > 0 else -1 if x < 0 else 0)",
    "fabs": "abs(x)",
    "ceiling": "ceil(x)",
    "maximum": "max(x, y)",
    "minimum": "min(x, y)",
    "binom": "binomial(n, k)",
    "choose": "binomial(n, k)",
    "comb": "binomial(n, k)",
    "dot": "inner(u, v)",
    **{name: f"{name}(...)" for name in (*FUNCTIONS, "ln")},
}


def unknown_function(name: str, words: Vocabulary) -> InputError:
    is_number = name in words.mentioned or name in words.names
    if name.lower() in _SPELLINGS and not is_number:
        remedy = f"write {_SPELLINGS[name.lower()]}"
    elif base := re.fullmatch(r"log_?(\d+|[a-z])", name):
        remedy = f"write log(x)/log({base[1]})"
    elif words.claim and RISKS.fullmatch(name):
        remedy = f"{name} with no argument is that of the learned rule; no other rule has a symbol"
    elif is_number and (name in words.names or name not in FUNCTION_LETTERS):
        remedy = f"if this is a product write {name}*(...), and if it is one number, {name} alone"
    elif not words.open:
        remedy = "declare it with 'given' or 'let'"
    else:
        remedy = f"write out its value, with the functions {', '.join(sorted(FUNCTIONS))}"
        if words.has_sequences and len(name) == 1:
            remedy = f"for any sequence give --sequence {name}; otherwise {remedy}"
        if len(name) == 1:
            remedy += "; a product needs its *"
    return InputError(f"{name} is not a known function", remedy)
