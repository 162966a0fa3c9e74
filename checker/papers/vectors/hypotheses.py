"""The declarations in force, as statements of the logic. docs/vectors.md lists what each means."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from checker.papers.formulas.trees import Node, items, name_of, symbol, unbracketed, walk
from checker.papers.meaning.elaborator import NoReading, with_integers
from checker.papers.vectors import symbols
from checker.papers.vectors.chance import of_chance
from checker.papers.vectors.data import MAIN_SAMPLE, applied
from checker.papers.vectors.declarations import THE_LOSS, Declaration, Says, VectorScope
from checker.papers.vectors.elaborator import VectorElaborator
from checker.papers.vectors.gradients import gradient, slope_of
from checker.papers.vectors.problems import Subgradient, VectorHypothesis, VectorProblem
from checker.papers.vectors.symbols import POINT, RUN, SAMPLE, TIME
from checker.prover.convexity.derived_facts import Minimiser, Objective, closed
from checker.prover.convexity.facts import GRADIENT
from checker.prover.convexity.normal_form import canonical, offset_of
from checker.trusted.terms import (
    INTEGER,
    REAL,
    TRUE,
    VECTOR,
    Function,
    Lambda,
    SortError,
    Term,
    absolute,
    apply,
    call,
    conjunction,
    equal,
    functions_in,
    given,
    implies,
    number,
    substitute,
    subterms,
    variable,
    variables,
)

_U, _V = variable("u#0", VECTOR), variable("v#0", VECTOR)
_RATES = ("eta", "alpha", "gamma", "lambda", "mu", "c")
_Z, _S = variable("z#0", POINT), variable("S#0", SAMPLE)


def _norm(vector: Term) -> Term:
    return apply("norm", vector)


def _inner(u: Term, v: Term) -> Term:
    return apply("inner", u, v)


def _meanings(objective: Objective, word: str, c: Term | None) -> list[Term]:
    """A convex function on a whole space has a subgradient everywhere, which `slope` picks."""
    f, slope = objective.value, objective.slope
    excess, distance = f(_V) - f(_U) - _inner(slope(_U), _V - _U), _norm(_V - _U)
    if word == "nonnegative":
        return [f(_U) >= 0]
    if word == "convex" or c is None:
        return [excess >= 0] if word == "convex" else []
    if word == "strongly_convex":
        return [excess >= c / 2 * distance**2]
    if word == "lipschitz":
        return [absolute(f(_V) - f(_U)) <= c * distance, _norm(slope(_U)) <= c]
    curved = c / 2 * distance**2
    return [_norm(slope(_V) - slope(_U)) <= c * distance, excess <= curved, -curved <= excess]


class ProblemBuilder:
    """It gathers what bears on one goal."""

    def __init__(self, scope: VectorScope, reader: VectorElaborator, goal: Term) -> None:
        self.scope, self.reader, self.goal, self.problem = scope, reader, goal, VectorProblem()
        readers = {
            Says.RECURRENCE: self._recurrence,
            Says.MINIMISER: self._minimiser,
            Says.PROJECTION: self._projection,
            Says.SUBGRADIENT: self._subgradient,
            Says.CONVEX_SET: self._convex_set,
            Says.SUPPOSITION: self._supposition,
            Says.CASE: self._case,
        }
        unread: list[tuple[Declaration, str]] = []
        for said in scope.declarations:
            try:
                if said.says == Says.UNREAD:
                    raise NoReading(said.word)
                superseded = said.key and scope.latest(said.says, key=said.key) is not said
                if said.says in readers and not (superseded and said.says != Says.MINIMISER):
                    readers[said.says](said)
            except (NoReading, SortError) as error:
                unread.append((said, str(error)))
        self._properties()
        self.problem.unread += [reason for said, reason in unread if self._bears_on_goal(said)]
        first = scope.latest(Says.FIRST_STEP)
        self.problem.first_step = int(first.body.text) if first and first.body else 0
        self.problem.guesses = reader.guesses
        self.problem.hypotheses += of_chance(reader, goal, self.problem.recurrences)

    def _bears_on_goal(self, said: Declaration) -> bool:
        """Whether it names no symbol, or one that is in play."""
        parts = (part for node in (said.subject, said.body) if node for part in walk(node))
        named = {part.letter for part in parts if part.kind == "symbol"}
        in_play = {x.name.removeprefix(GRADIENT) for term in self._terms() for x in term.free}
        in_play = {re.split("[_'#]", name)[0] for name in in_play}
        if "S" in in_play or "z" in in_play:
            in_play |= {"S", "z", "x", "y"}
        return not named or not named.isdisjoint(in_play)

    def _add(self, term: Term, words: str, offset: int | None, *, built: bool = True) -> None:
        self.problem.hypotheses.append(VectorHypothesis(term, words, offset, built))

    def _terms(self) -> list[Term]:
        return [self.goal, *(hypothesis.term for hypothesis in self.problem.hypotheses)]

    def _over_steps(self, p: Term) -> tuple[tuple[Term, ...], Term]:
        """A statement about step t, or about point i, is about each."""
        counts = {d.key for d in self.scope.all(Says.COUNT)}
        counts |= {
            name_of(d.extra) for d in self.scope.all(Says.REPLACED) if d.extra and d.key != "S"
        }
        indexing = variables(*(t.args[-1] for t in subterms(p) if t.op == "app"))
        steps = [x for x in indexing if x.sort == INTEGER and x.name not in counts]
        return (*([RUN] if RUN in p.free else []), *steps), p

    def _recurrence(self, said: Declaration) -> None:
        left, right = with_integers(
            [self.reader.vector(side) for side in (said.subject, said.body) if side]
        )
        (step,) = variables(left.args[-1]) or (TIME,)
        shift = number(offset_of(left.args[-1]) or 0)
        right = substitute(right, {step: canonical(TIME - shift)})
        left = call(left.data, *left.args[:-1], TIME)
        self.problem.recurrences[left.data] = Lambda(left.args, right)
        self._add(closed(left.args, equal(left, right)), f"the update of {left.name}", said.offset)
        self._assume_positive(right)

    def _assume_positive(self, term: Term) -> None:
        """A step size or a penalty, of which the text need not say that it is positive."""
        for t in subterms(term):
            counted = t.op == "var" or (t.op == "app" and t.args[0].sort == INTEGER)
            is_rate = counted and t.sort == REAL and not t.loose and t.name in _RATES
            if is_rate and not self.scope.latest(Says.ANY_SIGN, key=t.name):
                general = call(t.data, TIME) if t.op == "app" else t
                positive = closed(general.args, general > 0)
                if not any(h.term is positive for h in self.problem.hypotheses):
                    self._add(positive, f"{t.name} > 0", None, built=False)

    def _minimiser(self, said: Declaration) -> None:
        if said.subject is None or said.body is None:
            return
        if symbols.meaning_of(self.scope, said.subject) is not said:
            return
        point, place = self.reader.vector(said.subject), symbol("place")
        if said.body.text == "argmin" and said.body.sub:
            place = said.body.sub.args[0] if said.body.sub.kind == "relation" else said.body.sub
            body = said.body.args[0]
        else:
            body = Node("apply", (said.body.head, place, *said.body.arguments[1:]))
        with self.reader.binding({name_of(place): _V}):
            value = self.reader.number(body)
        others = {MAIN_SAMPLE: _S} if point.op == "app" and point.args[0] is MAIN_SAMPLE else {}
        point, value = substitute(point, others), substitute(value, others)
        inside = self.reader.member(_V, said.extra) if said.extra else TRUE
        self._least(
            Minimiser((*others.values(),), point, Lambda((_V,), value), Lambda((_V,), inside)), said
        )
        self._assume_positive(value)
        self._assume_convex(said.extra)

    def _assume_convex(self, space: Node | None) -> None:
        if space is not None and not self.scope.latest(
            Says.CONVEX_SET, Says.OTHER_SET, key=name_of(space)
        ):
            self._convex_set(Declaration(Says.CONVEX_SET, name_of(space), -1, 0, space))

    def _least(self, minimiser: Minimiser, said: Declaration) -> None:
        others, point, objective, inside = minimiser
        self.problem.minimisers.append(minimiser)
        words = f"{point.name} is a {'projection' if said.says == Says.PROJECTION else 'minimiser'}"
        self._add(
            closed((*others, _V), given(inside(_V), objective(point) <= objective(_V))),
            words,
            said.offset,
        )
        if inside(point) is not TRUE:
            self._add(closed(others, inside(point)), words, said.offset)
        names = [
            f.name for f in functions_in(objective.body) if f.result == REAL and VECTOR in f.domain
        ]
        if names and all(self._is_differentiable(name) for name in names):
            with suppress(NoReading):
                slope = substitute(gradient(objective(_V), _V), {_V: point})
                rule = (
                    equal(_inner(slope, _V), 0)
                    if inside(_V) is TRUE
                    else _inner(slope, _V - point) >= 0
                )
                self._add(closed((*others, _V), given(inside(_V), rule)), words, said.offset)

    def _is_differentiable(self, name: str) -> bool:
        words = {said.word for said in self._properties_of(name)}
        written = any(f.name == GRADIENT + name for f in functions_in(self.goal))
        return written or bool(words & {"differentiable", "smooth"})

    def _projection(self, said: Declaration) -> None:
        if said.body is not None:
            inside, objective = self.reader.member(_V, said.body), _norm(_V - _U) ** 2
            point = applied(said.key, VECTOR, _U)
            self._assume_convex(said.body)
            self._least(
                Minimiser((_U,), point, Lambda((_V,), objective), Lambda((_V,), inside)), said
            )

    def _convex_set(self, said: Declaration) -> None:
        s, space = variable("s#0"), said.subject or symbol(said.key)
        ends = [self.reader.member(u, space) for u in (_U, _V)]
        rule = implies(
            conjunction([*ends, s > 0, s <= 1]), self.reader.member(_U + s * (_V - _U), space)
        )
        self._add(
            closed((_U, _V, s), rule),
            f"{said.key} is convex",
            said.offset if said.offset >= 0 else None,
        )

    def _subgradient(self, said: Declaration) -> None:
        if said.subject is None or said.body is None:
            return
        slope, value = self.reader.vector(said.subject), self.reader.number(said.body)
        if value.op != "app":
            raise NoReading("a subgradient of a sum was not read")
        above = call(value.data, _V, *value.args[1:]) >= value + _inner(slope, _V - value.args[0])
        others, _ = self._over_steps(above)
        self.problem.subgradients.append(Subgradient(others, slope, value))
        self._add(closed((*others, _V), above), f"{slope.name} is a subgradient", said.offset)

    def _supposition(self, said: Declaration) -> None:
        if said.body is None:
            return
        left, right = said.body.args
        if said.body.text == "=" and self.reader.is_vector(left):
            first, second = self.reader.vector(left), self.reader.vector(right)
            if first.op != "app" or first.args[-1].op != "num":
                raise NoReading("an equation between vectors was not read")
            self.problem.starts.append(equal(first, second))
            self._add(
                closed(*self._over_steps(equal(first, second))), "the starting point", said.offset
            )
            return
        others, p = self._over_steps(self.reader.statement(said.body))
        every = {name_of(node) for node in items(said.extra)}
        if (
            left.kind == "norm"
            and left.args[0].kind == "gradient"
            and variable("z", POINT) in p.free
        ):
            # A bound on the gradient of the loss, at no point in particular, is meant everywhere.
            fixed = (d.key for d in self.scope.all(Says.ARBITRARY) if d.word == "fixed")
            every |= {"z", "w", "w_bf", "theta"} - {name_of(symbol(key)) for key in fixed}
        others = (
            *others,
            *(x for x in variables(p) if x.name in every and x.sort in (VECTOR, POINT)),
        )
        self._add(closed(others, p), "", said.offset, built=False)
        if (
            p.op in ("le", "lt")
            and p.args[0].op in ("var", "app")
            and self.scope.latest(Says.PROPERTY)
        ):
            self._assume_positive(p.args[0])  # only the upper end of a step size was given
        if p.op == "le" and p.args[0].op == "norm" and p.args[1].op == "var":
            self._add(p.args[1] >= 0, "", said.offset, built=False)  # as it bounds a norm

    def _case(self, said: Declaration) -> None:
        if said.body is not None and RUN in self.goal.free:
            op = "eq" if said.body.text == "=" else "ne"
            self._add(
                apply(op, *map(self.reader.index, said.body.args)), "", said.offset, built=False
            )

    def _properties_of(self, name: str, *, is_loss: bool = True) -> Iterator[Declaration]:
        own = list(self.scope.all(Says.PROPERTY, key=name))
        yield from own
        loss = self.scope.latest(Says.LOSS)
        if is_loss and (name == "ell" or not own or (loss is not None and loss.key == name)):
            yield from self.scope.all(Says.PROPERTY, key=THE_LOSS)

    def _properties(self) -> None:
        used = [f for f in functions_in(*self._terms()) if f.domain[:1] == (VECTOR,)]
        names = {
            (f.name.removeprefix(GRADIENT), f.domain): None
            for f in used
            if f.result == REAL or GRADIENT in f.name
        }
        for name, domain in names:
            f, others = Function(name, domain, REAL), (_Z,) * (len(domain) - 1)
            value, slope = (Lambda((_U,), call(g, _U, *others)) for g in (f, slope_of(f)))
            said = {d.word: d for d in reversed([*self._properties_of(name, is_loss=bool(others))])}
            if "strongly_convex" in said:
                said.setdefault(
                    "convex", said["strongly_convex"]._replace(word="convex", body=None)
                )
            constants: dict[str, Term | None] = {}
            objective = Objective(others, value, slope, constants)
            for word, d in said.items():
                try:
                    c = constants[word] = self.reader.number(d.body) if d.body else None
                except (NoReading, SortError) as error:
                    self.problem.unread.append(str(error))
                    continue
                if self.scope.latest(Says.REDEFINED, key=word):
                    self.problem.unread.append(
                        f"the text's own definition of {word.replace('_', ' ')}"
                    )
                shown = f"{name_of(unbracketed(d.body))}-" if d.body else ""
                words = f"{name} is {shown}{word.replace('_', ' ').replace('lip', 'Lip')}"
                for p in _meanings(objective, word, c):
                    self._add(
                        closed([x for x in (*others, _U, _V) if x in p.free], p), words, d.offset
                    )
                if c is not None and c.op != "num":
                    self._add(c > 0, words, d.offset, built=False)
            least, most = constants.get("strongly_convex"), constants.get("smooth")
            if least is not None and most is not None:
                self._add(least <= most, "", said["smooth"].offset, built=False)
            self.problem.objectives.append(objective)
