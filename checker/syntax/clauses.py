"""What may surround a formula, in plain text or LaTeX: `for all t >= 1:` and `x in [0, 1]`."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from checker.errors import InputError
from checker.syntax.characters import is_latex
from checker.syntax.ranges import unfit_for_integers
from checker.syntax.vocabulary import INFINITIES, Vocabulary
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    REAL,
    TRUE,
    ZERO,
    Term,
    conjunction,
    conjuncts,
    for_all,
    subterms,
    variable,
)
from checker.trusted.terms import replace as replace_terms

Reader: TypeAlias = Callable[[str, Vocabulary], list[Term]]

_GAP = r"(?:[\s$~]|\\[,;: ]|\\q?quad\b)"
_WORDS = r"[Ff]or (?:all|every|each|any)"
_FOR_ALL = re.compile(
    rf"\b{_WORDS}\b|\bforall\b|∀|\\forall\b|\\text\{{\s*(?:{_WORDS}|for)\s*\}}"
    r"|\bfor(?= \$?\w+ ?(?:in\b|\\in\b|\\[gl]e|[=∈<>≤≥]))"
)
_IN = re.compile(r"(?<![\w\\])in\b|∈|\\in\b")
_INTERVAL = re.compile(r"∈|\\in\b|(?<![\w\\])in\s*[(\[][^:]*,")
_NAME = r"\\?[^\W\d]\w*"
_NAMES = re.compile(rf"{_GAP}*{_NAME}(?:{_GAP}*,{_GAP}*{_NAME})*{_GAP}*")
_DOTS = r"(?:\.\.\.?|…|\\[lc]?dots)"
_LISTED = re.compile(rf"(?:\\?\{{)?([^,]+?)\s*(?:,\s*2\s*)?,?\s*{_DOTS}\s*,?([^,]+?)(?:\\?\}})?")
_INTEGERS = re.compile(r"Integer|ℤ|\\mathbb\s*\{?Z\}?")
_REALS = re.compile(r"Real|R|ℝ|\\mathbb\s*\{?R\}?")
_INFINITY = re.compile(rf"\s*[-+−]?\s*(∞|\\infty|{'|'.join(INFINITIES)})\s*")
_WHOLE_NUMBERS = "write for all i in 1..n, or for all i in Integer, with a condition such as i >= 1"


class Quantified(NamedTuple):
    variables: list[Term]
    guard: Term
    body: Term
    others: tuple[Term, ...] = ()  # later statements that do not mention the variables

    @property
    def term(self) -> Term:
        closed, guards = self.body, conjuncts(self.guard)
        for x in reversed(self.variables):
            own = [p for p in guards if x in p.free or x is self.variables[0]]
            guards = [p for p in guards if p not in own]
            closed = for_all(x, closed, conjunction(own))
        return closed


def outside_brackets(text: str, signs: str) -> list[int]:
    """Where one of the signs stands in no bracket."""
    found, depth = [], 0
    for match in re.finditer(r"\\[,;:]|.", text, re.DOTALL):
        depth += (match[0] in "([{") - (match[0] in ")]}")
        if not depth and match[0] in signs:
            found.append(match.start())
    return found


def _bare(text: str) -> str:
    """Without the spacing, the dollars or the punctuation at its ends."""
    return re.sub(rf"^(?:{_GAP}|,)+|(?:{_GAP}|[,.])+$", "", text)


def _in_syntax_of(whole: str, read: Reader) -> Reader:
    """A reader for the pieces of a text: `2nx` is LaTeX if the whole text is."""

    def read_piece(piece: str, words: Vocabulary) -> list[Term]:
        bare = _bare(piece).replace("$", " ")
        return read(f"${bare}$" if is_latex(whole) else bare, words)

    return read_piece


def _head_and_body(text: str) -> tuple[str, str] | None:
    text = text.replace("\\colon", ":")
    found = list(_FOR_ALL.finditer(text))
    if len(found) != 1 or text.count("[", 0, found[0].start()) > text.count(
        "]", 0, found[0].start()
    ):
        return None
    before, after = _bare(text[: found[0].start()]), text[found[0].end() :]
    colons = outside_brackets(after, ":")
    if before:
        if before.count("(") - before.count(")") > before.endswith("("):
            return None
        in_brackets = before.endswith("(") and _bare(after).endswith(")")
        return (
            None if colons else (_bare(after)[:-1], before[:-1]) if in_brackets else (after, before)
        )
    cuts = colons[:1] or outside_brackets(after, ",")
    if not colons and len(cuts) > 1 and re.search(_DOTS, after):
        cuts = cuts[-1:]  # for all i = 1, ..., n, p
    return (after[: cuts[0]], after[cuts[0] + 1 :]) if len(cuts) == 1 else None


def quantified(text: str, words: Vocabulary, read: Reader) -> Quantified | None:
    """`for all t >= 1: p`, or `p for all t in [n]`. None if the text has neither form."""
    parts = _head_and_body(text)
    if parts is None:
        return None
    head, body = _bare(parts[0]), parts[1]
    read_head = _in_syntax_of(head, read)
    listed = _NAMES.match(head) or re.search(rf"(?<=[<≤=e])\s+{_NAME}|(?<=[<≤=]){_NAME}", head)
    if listed is None:
        return None
    names = [x.name for x in read_head(listed[0], Vocabulary()) if x.op == "var"]
    rest = head[listed.end() :] if listed.start() == 0 else head
    within = _IN.match(rest) or (re.match("=", rest) if re.search(_DOTS, rest) else None)
    where = _bare(rest[within.end() :]) if within else ""
    whole = bool(_INTEGERS.fullmatch(where) or _limits(where))
    if not names or (where and len(_IN.findall(rest)) > 1):
        return None

    def reading(integers: set[str]) -> Quantified:
        xs = [variable(name, INTEGER if name in integers else REAL) for name in names]
        typed = [x for x in xs if x.sort == INTEGER or within]
        outer = {name: entry for name, entry in words.names.items() if name not in names}
        inside = replace(words, names=outer, integers=words.integers - set(names))
        inside = replace(inside.binding(*typed), indices=inside.indices | set(names))
        if within:
            guards = [_membership(x, where, inside, read_head) for x in xs]
        else:
            guards = read_head(head, inside) if rest else []
        statements = (read if "$" not in text else _in_syntax_of(text, read))(_bare(body), inside)
        if any(p.sort != BOOL for p in (*guards, *statements)):
            raise InputError("for all needs a range and a statement", _WHOLE_NUMBERS, 1, 1)
        others = [p for p in statements[1:] if {x.name for x in p.free}.isdisjoint(names)]
        whole_body = conjunction(p for p in statements if p not in others)
        return Quantified(xs, conjunction(conjuncts(conjunction(guards))), whole_body, (*others,))

    integers = {name for name in names if whole or (name in words.integers and not within)}
    first = reading(integers)
    # A variable that is the index of a sequence is an integer.
    used = {name for name in names if variable(name, INTEGER) in first.body.free}
    if used <= integers:
        return first
    second = reading(integers | used)
    if not rest and not _only_as_indices(second):
        cause = f"it is not said where {', '.join(names)} begins, and here that matters"
        raise InputError(cause, _WHOLE_NUMBERS, 1, 1)
    return second


def _only_as_indices(general: Quantified) -> bool:
    """`a_t >= 0` may be assumed for negative t too at no cost, but `a_t <= 1/t` may not."""
    xs = set(general.variables)
    entries = {t: ZERO for t in subterms(general.body) if t.op == "app" and set(t.args) <= xs}
    return xs.isdisjoint(replace_terms(general.body, entries).free)


def _limits(where: str) -> tuple[str, str] | None:
    """The ends of `1..n`, `{1, ..., n}` or `[n]`."""
    if listed := _LISTED.fullmatch(where):
        return listed[1], listed[2]
    short = re.fullmatch(r"\[([^,]+)\]", where)
    return ("1", short[1]) if short else None


def _end(text: str, words: Vocabulary, read: Reader) -> Term:
    first, *rest = read(text, words)
    if rest or not first.sort.is_number:
        raise InputError(f"{text[:40]} is not one number", "give the range its two ends", 1, 1)
    return first


def _membership(x: Term, where: str, words: Vocabulary, read: Reader) -> Term:
    if _REALS.fullmatch(where) or (x.sort == INTEGER and _INTEGERS.fullmatch(where)):
        return TRUE
    if x.sort == INTEGER and (limits := _limits(where)):
        lo, hi = (_end(limit, words, read) for limit in limits)
        if error := unfit_for_integers(x.name if x.op == "var" else "i", lo, hi, where):
            raise InputError(error.cause, error.remedy, 1, 1)
        return conjunction([lo <= x, x <= hi])
    interval = re.sub(r"\\(left|right|[bB]igg?[lr]?)\b\s*", "", where)
    inner = interval[1:-1]
    commas = outside_brackets(inner, ",")
    if len(commas) != 1 or interval[0] not in "([" or interval[-1] not in ")]":
        remedy = "write an interval such as [0, 1) or inequalities; declare integers with --integer"
        raise InputError(f"{where[:40]} is not a set that is understood", remedy, 1, 1)
    low, high = inner[: commas[0]], inner[commas[0] + 1 :]
    bounds = []
    if not _INFINITY.fullmatch(low):
        lo = _end(low, words, read)
        bounds.append(lo <= x if interval[0] == "[" else lo < x)
    if not _INFINITY.fullmatch(high):
        hi = _end(high, words, read)
        bounds.append(x <= hi if interval[-1] == "]" else x < hi)
    return conjunction(bounds)


def with_intervals(text: str, words: Vocabulary, read: Reader) -> list[Term] | None:
    """A list of formulas of which some are like `x, y in [0, 1]`. None if it has no such one."""
    if not _INTERVAL.search(text) or _FOR_ALL.search(text):
        return None
    if not re.search(r"\b(or|not|implies|if|lor|lnot|vee|neg|Rightarrow)\b|[∨¬⇒]", text):
        text = re.sub(r"\\text\{\s*and\s*\}|\band\b|\\land\b|∧", ",", text)
    read_piece = _in_syntax_of(text, read)
    cuts = [-1, *outside_brackets(text, ","), len(text)]
    terms: list[Term] = []
    found = False
    for start, end in itertools.pairwise(cuts):
        piece = text[start + 1 : end]
        level = {*outside_brackets(piece, "i∈\\")}
        sign = next((match for match in _IN.finditer(piece) if match.start() in level), None)
        if sign is None:
            terms += read_piece(piece, words)
            continue
        found, members = True, read_piece(piece[: sign.start()], words)
        while terms and terms[-1].sort.is_number:
            members.insert(0, terms.pop())
        if not all(x.sort.is_number for x in members):
            raise InputError("it is not clear what lies in the set", "use inequalities", 1, 1)
        terms += [_membership(x, _bare(piece[sign.end() :]), words, read_piece) for x in members]
    return terms if found else None
