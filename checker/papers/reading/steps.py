"""Each link of a document, read as a statement about numbers if it is one."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.reading.chains import Chain, Link, chains_in
from checker.papers.reading.layout import NEARBY, Formula, Layout
from checker.syntax.latex import signs
from checker.syntax.latex.cursor import Unreadable
from checker.syntax.latex.notation import Notation
from checker.syntax.latex.readings import read_tokens
from checker.syntax.latex.symbols import Symbol, lone_symbol, take_symbol
from checker.syntax.latex.tokens import Token, Tokens, closing, flattened, spell, split
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.terms import BOOL, INTEGER, Term, exp, substitute, variable, variables
from checker.trusted.terms.sorts import RESERVED


def names_in(*terms: Term) -> frozenset[str]:
    return frozenset(x.name for term in terms for x in term.free if isinstance(x, Term))


def named(name: str) -> Term:
    """The variable for a symbol, even one such as a prior pi whose name is taken."""
    return variable(f"{name}_0" if name in RESERVED else name)


def with_integers(terms: Iterable[Term], names: Iterable[str]) -> list[Term]:
    """The terms, with these names and the limits of sums as integers throughout."""
    terms = list(terms)
    whole = {*names, *(x.name for x in variables(*terms) if x.sort == INTEGER)}
    sorted_as = {variable(name): variable(name, INTEGER) for name in whole - RESERVED}
    return [substitute(term, sorted_as) for term in terms]


class Applied(NamedTuple):
    symbol: Symbol
    argument: Tokens | None


def applied_symbol(tokens: Tokens) -> Applied | None:
    """A symbol and any argument, if that is all that the tokens are."""
    if not tokens or tokens[0].kind not in ("letter", "word"):
        return None
    symbol, exponent, end = take_symbol(tokens, 0)
    if exponent is None and end == len(tokens):
        return Applied(symbol, None)
    bracketed = end < len(tokens) and tokens[end].text in ("(", "[")
    if exponent is None and bracketed and closing(tokens, end) == len(tokens) - 1:
        return Applied(symbol, tokens[end + 1 : -1])
    return None


class Usage:
    """Where the document uses a symbol as a function, or as a vector or a matrix."""

    def __init__(self, layout: Layout) -> None:
        self._uses: dict[tuple[str, str], list[int]] = defaultdict(list)
        for formula in layout.formulas:
            groups = [formula.tokens, *(t.inner for t in flattened(formula.tokens) if t.inner)]
            for use in {use for tokens in groups for use in self._found(tokens)}:
                self._uses[use].append(formula.start)

    def near(self, use: str, name: str, offset: int) -> bool:
        offsets = self._uses.get((use, name), [])
        following = bisect_left(offsets, offset - NEARBY)
        return following < len(offsets) and offsets[following] < offset + NEARBY

    @staticmethod
    def _found(tokens: Tokens) -> Iterator[tuple[str, str]]:
        for k, token in enumerate(tokens):
            if token.kind != "letter":
                continue
            symbol, exponent, end = take_symbol(tokens, k)
            ahead = [t.text for t in tokens[end : end + 3]]
            if ahead[:1] == ["("] and exponent is None:
                inside = tokens[end + 1 : closing(tokens[: end + 40], end) or end]
                if lone_symbol(inside) or len(split(inside, ",")) > 1:
                    yield "function", symbol.name
            in_space = ahead in (["\\in", "R", "^"], ["\\in", "C", "^"])
            in_norm = k > 0 and tokens[k - 1].text in ("\\|", "\\langle") and ahead[:1] != ["("]
            transposed = exponent and spell(exponent.inner) in ("\\top", "\\intercal")
            if in_space or transposed or (in_norm and ahead[:1] in (["\\|"], [","], ["-"])):
                yield "vector", symbol.name


class LocalNotation(Notation):
    """The symbols as they are used around one place in a document."""

    def __init__(self, usage: Usage, offset: int, claim: bool = False) -> None:
        super().__init__(Vocabulary(claim=claim))
        self.usage, self.offset = usage, offset

    def variable(self, symbol: Symbol) -> Term:
        name = symbol.name
        if (
            symbol.font == "bf"
            or symbol.accent == "vec"
            or self.usage.near("vector", name, self.offset)
        ):
            raise InputError(f"{name} seems to be a vector or a matrix", "only numbers are checked")
        return exp(1) if name == "e" else super().variable(symbol)

    def limit(self, term: Term) -> Term:
        return with_integers([term], names_in(term))[0]

    def is_function(self, symbol: Symbol) -> bool:
        usual = super().is_function(symbol) or symbol.letter in ("P", "E")
        return usual or self.usage.near("function", symbol.name, self.offset)


@dataclass(eq=False)
class Step:
    formula: Formula
    chain: Chain
    link: Link
    term: Term | None = None
    error: Unreadable | None = None

    @property
    def offset(self) -> int:
        return self.link.relation.start

    @property
    def defined_symbol(self) -> Symbol | None:
        """The x of `x = ...`, `x := ...` or `... =: x`."""
        relation = self.link.relation.text
        if relation == "=:" or (relation == ":=" and not self.link.first):
            return lone_symbol(self.link.right) or lone_symbol(self.link.left)
        return lone_symbol(self.link.left) if relation in ("=", ":=") and self.link.first else None


def plain_relation(link: Link) -> list[Token]:
    """The link's tokens, with a definition as the equation that it makes true."""
    defines = link.relation.text in (":=", "=:")
    return [*link.left, link.relation._replace(text="=") if defines else link.relation, *link.right]


def number_in(tokens: Tokens, notation: Notation) -> Term | None:
    try:
        term = read_tokens(tokens, notation)
    except Unreadable:
        return None
    return term if term.sort.is_number else None


def steps_in(layout: Layout, usage: Usage) -> Iterator[Step]:
    for formula in layout.formulas:
        for chain in chains_in(formula.tokens):
            for link in chain.links():
                yield read_step(Step(formula, chain, link), LocalNotation(usage, formula.start))


def read_step(step: Step, notation: Notation) -> Step:
    link = step.link
    tokens = plain_relation(link)
    transposed = any(
        base.kind == "letter"
        and base.text != "e"
        and sign.text == "^"
        and spell(power.inner) == "T"
        and after.kind == "letter"
        for base, sign, power, after in zip(
            tokens, tokens[1:], tokens[2:], tokens[3:], strict=False
        )
    )
    try:
        if not link.left or not link.right:
            raise Unreadable("one side is outside this formula", "join the two", step.offset)
        if transposed:
            raise Unreadable(
                "^T may be a transpose", "for a power, put \\cdot after it", step.offset
            )
        if link.relation.text in (*signs.RELATIONS, ":=", "=:", "\\approx", "\\lesssim"):
            term = read_tokens(tokens, notation)
            if term.sort == BOOL and term.op in signs.RELATIONS.values():
                step.term = term
                return step
        raise Unreadable("this is no comparison of two numbers", "write one", step.offset)
    except Unreadable as error:
        step.error = error.with_traceback(None)
    return step
