"""From the parse tree of a plain-text formula to a term."""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from checker import limits
from checker.errors import InputError
from checker.syntax import sequences
from checker.syntax.grammar import exact_decimal
from checker.syntax.ranges import Range, read_range
from checker.syntax.shorthand import RISKS
from checker.syntax.unknown_functions import unknown_function
from checker.syntax.vocabulary import INFINITIES, Vocabulary, spelled
from checker.trusted.statements.symbols import BIG_O, MEAN, PROBABILITY
from checker.trusted.terms import (
    FALSE,
    INTEGER,
    ONE,
    PI,
    REAL,
    TRUE,
    ZERO,
    Function,
    SortError,
    Term,
    apply,
    bind,
    conjunction,
    exists,
    expectation,
    for_all,
    iid,
    indicator,
    infimum,
    number,
    size,
    summation,
    supremum,
    variable,
)
from checker.trusted.terms.printing import CALLED

Node = Any  # a Lark tree
_CONSTANTS = {"pi": PI, "true": TRUE, "false": FALSE}
_UNARY = {name: name for name in ("sqrt", "exp", "log", "log2", "abs", "floor", "ceil")}
_UNARY["ln"] = "log"
_OF_CLAIMS = {"Pr": PROBABILITY, "P": PROBABILITY, "E": MEAN, "O": BIG_O}
_RELATIONS = {"<": "lt", ">": "gt", "=": "eq", "==": "eq", "!=": "ne", "≠": "ne"}
_RELATIONS |= dict.fromkeys(("<=", "≤", "⩽"), "le") | dict.fromkeys((">=", "≥", "⩾"), "ge")
_DIRECT = {name: name for name in ("add", "sub", "mul", "div", "neg", "abs", "sqrt", "update")}
_DIRECT |= {"disjunction": "or", "conjunction": "and", "negated": "not", "implication": "implies"}


@contextmanager
def located(node: Node) -> Iterator[None]:
    """Give an error the place of this tree or token, unless it has a more exact one."""
    place: Any = getattr(node, "meta", node)
    try:
        yield
    except SortError as error:
        remedy = "check the arguments and the brackets here"
        if "expected an integer" in str(error):
            remedy = "declare its variables to be integers (--integer), or use floor"
        elif "as a name" in str(error):
            remedy = "choose another, or give a function its arguments in brackets"
        raise InputError(str(error), remedy, place.line, place.column) from None
    except InputError as error:
        if error.line is not None:
            raise
        raise InputError(error.cause, error.remedy, place.line, place.column) from None


def elaborate(node: Node, words: Vocabulary, depth: int = 0) -> Term:
    with located(node):
        term = _Reader(words, depth).read(node) if depth < limits.TERM_DEPTH else None
        if term is None or term.depth > limits.TERM_DEPTH:
            cause = f"operations are nested more than {limits.TERM_DEPTH} deep"
            raise InputError(cause, "split the formula, or group a long sum with brackets")
        return term


def range_of(where: Node, words: Vocabulary, name: str = "i") -> Range:
    with located(where):
        return read_range(where, words, lambda limit: elaborate(limit, words), name)


def ranged_variable(name: Node, where: Node, words: Vocabulary) -> tuple[Term, Term]:
    """The variable of `i in 1..n`, `S in Z^n` or `z in Z`, and the guard that it abbreviates."""
    values = range_of(where, words, spelled(name))
    with located(name):
        x = variable(spelled(name), values.sort)
        if any(x in limit.free for limit in values.limits):
            raise InputError(f"the range of {x.name} mentions {x.name}", "use another name")
        return x, values.contains(x)


def quantified(nodes: list[Node], words: Vocabulary) -> tuple[list[tuple[Term, Term]], Vocabulary]:
    """The variables and guards of a list of ranges, and the vocabulary inside them."""
    found = []
    for ranged in nodes:
        *names, where = ranged.children
        for name in names:
            found.append(ranged_variable(name, where, words))
            words = words.binding(found[-1][0])
    return found, words


def _compared(relation: str, left: Term, right: Term) -> Term:
    """Beside a vector, 0 is the zero vector of its size."""
    if left.sort.is_vector and right is ZERO:
        right = apply("zeros", size(left))
    elif right.sort.is_vector and left is ZERO:
        left = apply("zeros", size(right))
    return apply(relation, left, right)


class _Reader:
    def __init__(self, words: Vocabulary, depth: int) -> None:
        self.words, self.depth = words, depth

    def term(self, node: Node, *bound: Term) -> Term:
        return elaborate(node, self.words.binding(*bound) if bound else self.words, self.depth + 1)

    def read(self, node: Node) -> Term:
        if node.data in _DIRECT:
            return apply(_DIRECT[node.data], *map(self.term, node.children))
        term: Term = getattr(self, f"_{node.data}")(*node.children)
        return term

    def _number(self, text: str) -> Term:
        return number(exact_decimal(text))

    def _name(self, text: str) -> Term:
        name = spelled(text)
        found = _CONSTANTS.get(name) or sequences.subscripted(name, self.words)
        return found or self.words.variable(name)

    def _pow(self, base: Node, exponent: Node) -> Term:
        if base.data == "name" and self.words.is_euler(base.children[0]):
            return apply("exp", self.term(exponent))
        left, right = self.term(base), self.term(exponent)
        is_risk = self.words.claim and left.op == "var" and left.name != "G"
        if is_risk and RISKS.fullmatch(left.name) and right.op != "num":
            cause = f"the superscript of {left.name} may be a label, or a power"
            remedy = "for another loss, leave it off and give that loss's own beta and range"
            raise InputError(cause, f"{remedy}; for a power write |R|^p")
        return iid(left, right) if left.sort.kind == "law" else left**right

    def _superscript(self, base: Node, text: str) -> Term:
        digits = unicodedata.normalize("NFKC", text).replace("−", "-")
        return self.term(base) ** exact_decimal(digits)

    def _comparison(self, *parts: Node) -> Term:
        sides = [self.term(side) for side in parts[::2]]
        links = zip(sides, parts[1::2], sides[1:], strict=False)
        return conjunction(_compared(_RELATIONS[symbol], a, b) for a, symbol, b in links)

    def _membership(self, value: Node, where: Node) -> Term:
        values, member = read_range(where, self.words, self.term), self.term(value)
        if values.sort == INTEGER and member.sort == REAL:
            remedy = "for real numbers write inequalities; otherwise declare it to be an integer"
            raise InputError(".. means integers, and this is a real number", remedy)
        return values.contains(member)

    def _interval(self, *_: Node) -> Term:
        raise InputError("a range is not a value", "write it after 'in'")

    _samples = _interval

    def _conditional(self, yes: Node, test: Node, no: Node) -> Term:
        return apply("if", self.term(test), self.term(yes), self.term(no))

    def _for_all(self, *parts: Node) -> Term:
        return self._quantified(for_all, parts)

    def _exists(self, *parts: Node) -> Term:
        return self._quantified(exists, parts)

    def _quantified(self, quantifier: Callable[..., Term], parts: tuple[Node, ...]) -> Term:
        ranges, _ = quantified(list(parts[:-1]), self.words)
        body = self.term(parts[-1], *(x for x, _ in ranges))
        for x, guard in reversed(ranges):
            body = self.words.noted(quantifier(x, body, guard), x)
        return body

    def _index(self, sample: Node, position: Node) -> Term:
        if self.words.claim and sample.data == "name" and sample.children[0] in _OF_CLAIMS:
            return self._call(sample.children[0], position)
        if sample.data == "name" and self._is_over_draws(sample.children[0]):
            return self._call(sample.children[0], position)
        if sample.data == "name":
            name = spelled(sample.children[0])
            declared = self.words.names.get(name)
            if declared is None and self.words.has_sequences and name not in _OF_CLAIMS:
                declared = sequences.sequence(name)
            if isinstance(declared, Function) and self.words.has_sequences:
                return sequences.entry(declared, [self.term(position)], self.words)
        return apply("index", self.term(sample), self.term(position))

    def _average(self, head: Node, *parts: Node) -> Term:
        word = head.children[0] if head.data == "name" else None
        if word not in ("E", "Pr"):
            raise InputError("only E and Pr draw with ~", "write E[z ~ P](...) or Pr[z ~ P](...)")
        draws: list[tuple[Term, Term]] = []
        for draw in parts[:-1]:
            law = self.term(draw.children[1], *(x for x, _ in draws))
            if law.sort.kind != "law":
                raise SortError(f"expected a distribution, found {law.sort.describe()}")
            draws.append((variable(spelled(draw.children[0]), law.sort.element), law))
        body = self.term(parts[-1], *(x for x, _ in draws))
        body = indicator(body) if word == "Pr" else body
        for x, law in reversed(draws):
            body = self.words.noted(expectation(x, law, body), x)
        return body

    def _extremum(self, head: Node, name: str, where: Node, condition: Node, body: Node) -> Term:
        if head.children not in (["sup"], ["inf"]):
            raise InputError("only sup and inf range over a set", "write sup[z in Z](...)")
        x, guard = ranged_variable(name, where, self.words)
        if condition is not None:
            further = self.term(condition, x)
            guard = further if guard is TRUE else conjunction([guard, further])
        extremum = supremum if head.children == ["sup"] else infimum
        return self.words.noted(extremum(x, self.term(body, x), guard), x)

    def _comprehension(self, entry: Node, name: str, where: Node) -> Term:
        if where.data != "interval" or self.term(where.children[0]) is not ONE:
            raise InputError("a sample is numbered from 1", "write [... for j in 1..n]")
        j = variable(spelled(name), INTEGER)
        listed = bind("sample", j, self.term(where.children[1]), self.term(entry, j))
        return self.words.noted(listed, j)

    def _is_over_draws(self, name: str) -> bool:
        """In a setting, Pr(...) and E[...] are over all that it draws."""
        return bool(self.words.draws) and name in ("Pr", "E") and name not in self.words.names

    def _over_draws(self, word: str, node: Node) -> Term:
        body = self.term(node, *(x for x, _ in self.words.draws))
        body = indicator(body) if word == "Pr" else body
        for x, law in reversed(self.words.draws):
            body = self.words.noted(expectation(x, law, body), x)
        return body

    def _call(self, text: str, *nodes: Node) -> Term:
        name = spelled(text)
        if self._is_over_draws(name) and len(nodes) == 1:
            return self._over_draws(name, nodes[0])
        declared = self.words.names.get(name)
        if declared is None and self.words.claim:
            declared = _OF_CLAIMS.get(name)
        elif declared is None and self.words.has_rates and name == "O":
            declared = BIG_O
        if isinstance(declared, Function):
            return sequences.entry(declared, list(map(self.term, nodes)), self.words)
        if name in ("sum", "prod", "product", "weighted"):
            return self._indexed(name, nodes)
        args = [self.term(node) for node in nodes]
        if name in ("min", "max") and len(args) >= 2:
            return functools.reduce(lambda a, b: apply(name, a, b), args)
        if name in ("log", "ln") and len(args) == 2:
            remedy = "for the logarithm of x to the base b, write log(x)/log(b)"
            raise InputError(f"{name} takes one argument", remedy)
        if name in (*_UNARY, "min", "max", "size", *CALLED):
            return apply(_UNARY.get(name, name), *args)
        raise unknown_function(name, self.words)

    def _indexed(self, op: str, nodes: tuple[Node, ...]) -> Term:
        if len(nodes) != 4 or nodes[1].data != "name":
            raise InputError(f"{op} takes four arguments", f"write {op}(term, i, lo, hi)")
        i = variable(spelled(nodes[1].children[0]), INTEGER)
        body, lo, hi = self.term(nodes[0], i), self.term(nodes[2]), self.term(nodes[3])
        if hi.op == "var" and hi.name in INFINITIES and hi.sort != INTEGER:
            remedy = "an upper bound on a series follows from that bound with any finite limit n"
            raise InputError(f"the limit {hi.name} is not a number", remedy)
        if op == "sum":
            return self.words.noted(summation(body, i, lo, hi), i)
        if op != "product":
            return self.words.noted(bind(op, i, lo, hi, body), i)
        if body.sort.is_number:
            raise InputError("product makes a law on samples", "for numbers, write prod(...)")
        if lo is not ONE:
            raise InputError("a sample is numbered from 1", "write product(P(i), i, 1, n)")
        return self.words.noted(bind(op, i, hi, body), i)
