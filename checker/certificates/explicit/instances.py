"""The instances of the fixed facts that a step might need."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from checker.certificates.explicit.trees import CONNECTIVES, UsableStatement, atoms_of, fact
from checker.trusted.kernel.explicit.facts import DIFFERENCE
from checker.trusted.kernel.explicit.polynomials import natural_exponent
from checker.trusted.terms import BOOL, COMPARISONS, INTEGER, Term, integer_literal

_POLYNOMIAL = ("num", "add", "sub", "neg", "mul")
_MOST_PAIRS = 6000


def _parts(term: Term) -> Iterator[Term]:
    """Its largest parts that mention no variable which it binds."""
    for arg in term.args:
        yield from _parts(arg) if arg.loose else (arg,)


def _form(term: Term) -> object:
    """Terms of one form differ only in parts that can be equal."""
    args = (
        _form(arg) if arg.loose or arg.sort == BOOL else arg.sort.is_number or arg.sort
        for arg in term.args
    )
    return term.op, term.data, tuple(args)


def _meaning(term: Term) -> Iterator[UsableStatement]:
    op, args = term.op, term.args
    if op in ("if", "abs", "min", "max"):
        yield fact("branches", term)
    elif op == "div" and (1 / args[1]).op != "num":
        yield fact("inverse", args[1])
    elif op == "pow" and (integer_literal(args[1]) or 0) < 0:
        yield fact("negative_power", term)
    elif op in ("update", "sample"):
        yield fact("size", term)
    elif op == "index" and args[0].op == "update":
        yield fact("read", *args)
    elif op in COMPARISONS and args[0].sort == args[1].sort == INTEGER:
        if op not in ("lt", "ge"):
            yield fact("gap", *args)
        if op not in ("le", "gt"):
            yield fact("gap", *reversed(args))


class Instances:
    """Grows in stages, since most steps need only the first."""

    def __init__(self, given: Sequence[Term]) -> None:
        self.known = dict.fromkeys(map(UsableStatement, given))
        self._terms: dict[Term, None] = {}
        self._deep = False
        for p in given:
            self._visit(p, own=True)

    def add(self, known: UsableStatement) -> None:
        if known not in self.known:
            self.known[known] = None
            self._visit(known.statement, own=known.fact in ("branches", "read"))

    def _visit(self, term: Term, own: bool) -> None:
        """The gaps of a comparison are wanted only if it is the step's `own`."""
        if term in self._terms:
            return
        self._terms[term] = None
        interpreted = (*CONNECTIVES, *COMPARISONS, *_POLYNOMIAL, "if", "abs", "min", "max", "div")
        if self._deep or term.op in interpreted or term.op in ("pow", "size", "index", "update"):
            for part in _parts(term) if term.op != "all" else ():
                self._visit(part, own)
        if own or term.op not in COMPARISONS:
            for known in _meaning(term):
                self.add(known)

    def add_congruences(self) -> None:
        if not self._deep:
            self._deep, terms, self._terms = True, self._terms, {}
            for term in terms:
                self._visit(term, own=False)
        groups: dict[object, list[Term]] = {}
        for term in self._terms:
            expanded = term.op in _POLYNOMIAL or natural_exponent(term) is not None
            skipped = (*CONNECTIVES, *COMPARISONS, "all", "if", "abs", "min", "max")
            if term.args and not expanded and term.op not in skipped and not _is_difference(term):
                unknown = 1 / term.args[1] if term.op == "div" else term
                if unknown.args and unknown not in groups.setdefault(_form(unknown), []):
                    groups[_form(unknown)].append(unknown)
        pairs = (pair for group in groups.values() for pair in itertools.combinations(group, 2))
        for s, t in itertools.islice(filter(_comparable, pairs), _MOST_PAIRS):
            self.known[fact("congruence", s, t)] = None

    def add_extensionality(self) -> None:
        """Samples may be equal though they are written differently, as S[i := S[i]] and S are."""
        atoms = dict.fromkeys(atom for known in self.known for atom in atoms_of(known.statement))
        for atom in atoms:
            if atom.op == "eq" and atom.args[0].sort.kind == "sample":
                # A sample of integers may be compared with a vector, whose sort accepts both.
                first, second = atom.args
                if not first.sort.accepts(second.sort):
                    first, second = second, first
                self.add(fact("extensionality", first, second))
        self.add_congruences()

    def add_readings(self) -> None:
        """Read each changed sample wherever any sample is read, in case the two are equal."""
        readings = [term for term in self._terms if term.op == "index"]
        for updated in [term for term in self._terms if term.op == "update"]:
            for sample, j in (reading.args for reading in readings):
                if sample.sort == updated.sort:
                    self.add(fact("read", updated, j))
        self.add_congruences()


def _is_difference(term: Term) -> bool:
    return term.op == "app" and term.name == DIFFERENCE


def _comparable(pair: tuple[Term, Term]) -> bool:
    """Readings at the differences of two other pairs of samples have nothing to say together."""
    a, b = (term.args[-1] for term in pair)
    return a is b or not (_is_difference(a) and _is_difference(b))
