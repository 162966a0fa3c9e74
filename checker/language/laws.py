"""Writing a theorem of a setting in the setting's own symbols."""

from __future__ import annotations

from collections.abc import Iterator

from checker.language.records import Law
from checker.trusted.statements.settings import Setting, is_average
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import (
    BINDERS,
    Term,
    body_at,
    call,
    conjuncts,
    is_indicator,
    make,
    replace,
    substitute,
    subterms,
    unused_variable,
    variables,
)


class SymbolFolder:
    """The inverse of `Setting.spelled_out`. An abbreviation, such as G, stays written out."""

    def __init__(self, setting: Setting) -> None:
        self.setting, short = setting, setting.abbreviations
        self._symbols = {value: x for x, value in setting.symbols if x not in short}
        self._drawn = {x for x, _ in setting.draws}

    def folded(self, term: Term) -> Term | None:
        """None if the symbols cannot express it."""
        found = self._visit(term)
        for node in subterms(found):
            hidden = node.op == "var" and (node in self._drawn or not node.sort.is_number)
            unknown = node.op == "app" and not is_average(node)
            if hidden or unknown or node.op in ("all", "exists", "E", "sup", "inf"):
                return None
        return found if self.setting.spelled_out(found) is term else None

    def _visit(self, term: Term) -> Term:
        if term in self._symbols:
            return self._symbols[term]
        if (body := self._averaged(term)) is not None:
            body = self._visit(body)
            return call(PROBABILITY, body.args[0]) if is_indicator(body) else call(MEAN, body)
        if term.op in BINDERS:
            return replace(term, self._symbols)
        return make(term.op, tuple(map(self._visit, term.args)), term.data)

    def _averaged(self, term: Term) -> Term | None:
        for x, law in self.setting.draws:
            if term.op != "E" or term.args[0] is not law:
                return None
            term = body_at(term, x)
        return term if self.setting.draws else None

    def facts(self, p: Term) -> Iterator[Term]:
        """What the symbols can express of p. A fact about every draw loses its `for all`."""
        for part in conjuncts(p):
            if (fact := self._bound_on_supremum(part) or self.folded(part)) is not None:
                yield fact
            elif (inside := self._for_every_draw(part)) is not part:
                found = filter(None, map(self.folded, conjuncts(inside)))
                yield from filter(self.setting.depends_on_draws, found)

    def _for_every_draw(self, p: Term) -> Term:
        for x, _ in self.setting.draws:
            if p.op == "all" and p.data == x.sort:
                p = body_at(p, x)
                if p.op == "implies" and self.folded(p.args[0]) is None:
                    p = p.args[1]
        return p

    def _bound_on_supremum(self, p: Term) -> Term | None:
        if self.setting.supremum is None:
            return None
        (x, statement), inside = self.setting.supremum, p
        while inside.op in ("all", "implies"):
            is_quantifier = inside.op == "all"
            inside = (
                body_at(inside, unused_variable(inside.data, inside))
                if is_quantifier
                else inside.args[1]
            )
        if inside.op != "le" or substitute(statement, {x: inside.args[1]}) is not p:
            return None
        bound = self.folded(inside.args[1])
        return None if bound is None else x <= bound


def law_of(
    name: str, key: str, setting: Setting, assumptions: tuple[Term, ...], goal: Term
) -> Law | None:
    """None if the theorem shows nothing that a claim could say."""
    folder, known = SymbolFolder(setting), set(setting.parameters)
    own = [x for x in variables(*assumptions, goal) if x not in known]
    if not all(x in known for term in (*assumptions, goal) for x in term.free - {*own}):
        return None
    # A parameter that has the name of a symbol must be told apart from it.
    apart = {x: parameter(x) for x in own}
    extra = [substitute(p, apart) for p in assumptions if p not in setting.hypotheses]
    facts = [p for p in folder.facts(substitute(goal, apart)) if _is_about(p, setting)]
    if not facts or not all(x.sort.is_number for x in own):
        return None
    conditions = {p: folder.folded(p) for p in extra}
    return Law(
        name,
        key,
        tuple(own),
        tuple(filter(None, conditions.values())),
        tuple(p for p, condition in conditions.items() if condition is None),
        tuple(facts),
    )


def parameter(x: Term) -> Term:
    """The variable that stands in a law's facts and conditions for its own parameter x."""
    return make("var", (), (f"{x.name}#1", x.sort))


def _is_about(p: Term, setting: Setting) -> bool:
    return not p.free.isdisjoint(setting.own_variables)
