"""The numbers that `bound` is given: 10,000 or 5% or 1/m."""

from __future__ import annotations

import re

from checker.errors import InputError
from checker.syntax import read_number
from checker.syntax.euler import as_euler
from checker.syntax.grammar import check_exponents
from checker.syntax.synonyms import synonyms
from checker.syntax.vocabulary import Vocabulary
from checker.syntax.wording import within
from checker.trusted.terms import Term, number, replace, show, variables


def read_quantity(option: str, text: str, words: Vocabulary) -> Term:
    with within(f"--{option.replace('_', '-')}", text):
        if option == "n" and re.fullmatch(r"\s*[1-9]\d{0,2}(\.\d{3})+\s*", text):
            cause = "the point may mark thousands, or decimals"
            raise InputError(cause, "write the sample size with digits alone", 1, 1)
        value = as_euler(read_number(text, words))
        check_exponents(text)
        if option == "delta" and "%" in text and value.op == "num" and 0.5 < value.data < 1:
            cause = "this looks like a confidence, and delta is the probability of failure"
            remedy = f"for that confidence write {show(number(1 - value.data))}"
            raise InputError(cause, f"{remedy}; if it is delta, write {show(value)}", 1, 1)
    named = {x.name: x for x in variables(value)}
    renamed = synonyms(named, (), words.mentioned)
    return replace(value, {named[x]: words.variable(y) for x, y in renamed.items() if y == "n"})
