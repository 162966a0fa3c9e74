"""From the tree of a formula about vectors to a term. What is not understood is refused whole."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from checker.papers.formulas.trees import Node, items, name_of, unbracketed
from checker.papers.meaning.elaborator import Unreadable, literal
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import Declaration, Says, Scope
from checker.papers.vectors.gradients import gradient
from checker.papers.vectors.symbols import LAW, POINT, RUN, RUNS, SAMPLE
from checker.syntax.latex import signs
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    ONE,
    REAL,
    VECTOR,
    Function,
    Sort,
    Term,
    apply,
    bind,
    call,
    equal,
    exp,
    expectation,
    iid,
    number,
    substitute,
    subterms,
    summation,
    supremum,
    variable,
    variables,
)

_MOST_WORK = 5_000
MAIN_SAMPLE = variable("S", SAMPLE)


def applied(name: str, result: Sort, *arguments: Term) -> Term:
    if not arguments:
        return variable(name, result)
    return call(Function(name, tuple(x.sort for x in arguments), result), *arguments)


class Elaborator:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.local: dict[str, Term] = {}
        self.used: dict[Declaration, None] = {}
        self._work = 0

    @property
    def size(self) -> Term:
        sample = self.scope.latest(Says.SAMPLE, Says.DRAW)
        return variable(name_of(sample.body) if sample and sample.body else "n", INTEGER)

    @contextmanager
    def binding(self, names: Mapping[str, Term], *, afresh: bool = False) -> Iterator[None]:
        outer, self.local = self.local, {**({} if afresh else self.local), **names}
        try:
            yield
        finally:
            self.local = outer

    def _seen(self, node: Node) -> Node:
        self._work += 1
        if self._work > _MOST_WORK or node.text == "ambiguous":
            raise Unreadable("it is too large, or its brackets are in doubt")
        if node.kind == "bracket" and node.text == "{}" and len(node.args) != 1:
            raise Unreadable("it holds a set")
        return self._seen(node.args[0]) if node.kind == "bracket" and len(node.args) == 1 else node

    def is_vector(self, node: Node) -> bool:
        own = self.local.get(name_of(node)) if node.kind == "symbol" else None
        return own.sort == VECTOR if own is not None else symbols.is_vector(self.scope, node)

    def statement(self, node: Node) -> Term:
        """An equation between vectors says that their difference has no length."""
        op = signs.RELATIONS.get(node.text.strip(":"))
        left, right = node.args
        if node.text == "\\in" and right.is_letter:
            return self.member(self.vector(left), right)
        if op is None:
            raise Unreadable("it is no comparison")
        if op == "eq" and (self.is_vector(left) or self.is_vector(right)):
            gap = self.vector(left) if right.text == "0" else self.vector(left) - self.vector(right)
            return equal(apply("inner", gap, gap), 0)
        return apply(op, self.number(left), self.number(right))

    def member(self, vector: Term, space: Node) -> Term:
        return applied(name_of(space), BOOL, vector)

    def index(self, node: Node) -> Term:
        node = self._seen(node)
        if node.kind in ("add", "sub"):
            return apply(node.kind, *map(self.index, node.args))
        if not symbols.is_index(node):
            raise Unreadable(f"{name_of(node)} was not read as an index")
        if node.kind == "number":
            return number(int(node.text))
        if node.sub is None:
            return self.local.get(node.text) or variable(node.text, INTEGER)
        run = [RUN] if self.scope.latest(Says.DRAW, key=node.text) else []
        return applied(node.text, INTEGER, *run, self.index(node.sub))

    def sample(self, node: Node) -> Term:
        main = self.local.get("S", MAIN_SAMPLE)
        if node == Node("symbol", text="S"):
            return main
        for found in self.scope.all(Says.REPLACED, key=node.text):
            if found.subject and found.body and found.extra:
                script, written = node.sup or node.sub, found.subject.sup or found.subject.sub
                if (script is None) == (written is None) and (
                    not script or symbols.is_index(script)
                ):
                    self.used[found] = None
                    position = self.index(script or found.extra)
                    return apply("update", main, position, variable(name_of(found.body), POINT))
        raise Unreadable(f"the text does not say what {name_of(node)} is")

    def point(self, node: Node) -> Term:
        if name_of(node) in self.local:
            return self.local[name_of(node)]
        if node.sub is None:
            return variable(name_of(node), POINT)
        new = [d.body for d in self.scope.all(Says.REPLACED) if d.body and d.body.sub]
        if any(z.text == node.text for z in new):
            return variable(name_of(next(z for z in new if z.text == node.text)), POINT)
        return self._entry(node)

    def _entry(self, node: Node) -> Term:
        """`z_i` is a point of S, and `z'_i` one of S'."""
        if node.sub is None:
            raise Unreadable("a point has no index")
        sample = self.sample(Node("symbol", text="S" + "'" * node.text.count("'")))
        return apply("index", sample, self.index(node.sub))

    def number(self, node: Node) -> Term:
        node = self._seen(node)
        match node.kind:
            case "number":
                return number(literal(node.text))
            case "add" | "sub" | "neg" | "div" | "abs":
                return apply(node.kind, *map(self.number, node.args))
            case "times" | "dot":
                return self._product(node)
            case "pow":
                return self._power(*node.args)
            case "norm" | "inner" if node.sub is None or node.sub.text == "2":
                return apply(node.kind, *map(self.vector, node.args))
            case "call" if node.sub is None:
                return apply(node.text, *map(self.number, node.args))
            case "big":
                return self._large(node, REAL)
            case "symbol" | "apply":
                return self._named_number(node)
        raise Unreadable(f"{name_of(node)} was not read as a number")

    def _factors(self, node: Node) -> list[Node]:
        """`c(u - v)` is two factors, unless c is a function."""
        if node.kind in ("times", "dot"):
            return [factor for arg in node.args for factor in self._factors(arg)]
        if node.kind != "apply" or len(node.arguments) != 1 or symbols.meaning_of(self.scope, node):
            return [node]
        head, inside = node.head, node.arguments[0]
        is_map = symbols.is_function(self.scope, head) or self.scope.latest(
            Says.PROJECTION, key=name_of(head)
        )
        compound = inside.kind in ("add", "sub", "div", "times")
        if symbols.transposed(self.scope, head) or (compound and not is_map):
            return [head, Node("bracket", (inside,), "()")]
        return [node]

    def _product(self, node: Node) -> Term:
        factors = self._factors(node)
        turned = [symbols.transposed(self.scope, factor) for factor in factors]
        first = next((k for k, vector in enumerate(turned) if vector), None)
        if first is None and node.kind == "dot" and all(map(self.is_vector, node.args)):
            return apply("inner", *map(self.vector, node.args))
        if first is None:
            return functools.reduce(Term.__mul__, map(self.number, factors))
        if first + 1 == len(factors):
            raise Unreadable("a transpose ends a product")
        row, column = (
            self.vector(turned[first] or node),
            self.vector(Node("times", tuple(factors[first + 1 :]))),
        )
        return functools.reduce(
            Term.__mul__, [*map(self.number, factors[:first]), apply("inner", row, column)]
        )

    def _power(self, base: Node, exponent: Node) -> Term:
        if base.kind == "apply" and len(factors := self._factors(base)) == 2:
            return self.number(factors[0]) * self._power(factors[1], exponent)
        if base == Node("symbol", text="e"):
            return exp(self.number(exponent))
        return self.number(base) ** self.number(exponent)

    def _named_number(self, node: Node) -> Term:
        if node.kind == "symbol" and name_of(node) in self.local:
            return self._of_sort(self.local[name_of(node)], REAL)
        if found := symbols.meaning_of(self.scope, node):
            return self._meant(found, node, REAL)
        if node.kind == "apply":
            return self._product(node) if len(self._factors(node)) == 2 else self._loss(node)
        if node.sup is not None and node.sup.kind not in ("sign", "bracket"):
            return self._power(node._replace(sup=None), node.sup)
        no_number = self.is_vector(node) or symbols.is_point(self.scope, node)
        if (
            no_number
            or symbols.is_sample(node.sub)
            or any(f in node.text for f in (".bf", ".cal", ".bb"))
        ):
            raise Unreadable(f"{name_of(node)} does not seem to be a number")
        if self.scope.latest(Says.DRAW, key=node.text) or self.scope.latest(
            Says.COUNT, key=name_of(node)
        ):
            return self.index(node)
        time = symbols.time_of(node)
        run = [RUN] if self.scope.latest(Says.SIGNS, key=node.text) else []
        if time is not None and (run or time.kind != "number" or node.letter.islower()):
            return applied(name_of(symbols.stem(node)), REAL, *run, self.index(time))
        return exp(1) if name_of(node) == "e" else variable(name_of(node))

    def _loss(self, node: Node) -> Term:
        head, (place, *rest) = node.head, symbols.with_one_point(node.arguments)
        known = symbols.is_function(self.scope, head) or self.is_vector(place)
        if not known or len(rest) > 1 or not all(symbols.is_point(self.scope, z) for z in rest):
            raise Unreadable(f"{name_of(node)} was not read as a function of a vector")
        if symbols.is_sample(head.sub) and not self.scope.latest(Says.PROPERTY, key=name_of(head)):
            raise Unreadable(f"the text does not define {name_of(head)}")
        points = [self._entry(head)] if symbols.is_index(head.sub) else [*map(self.point, rest)]
        if rest and symbols.is_index(head.sub):
            raise Unreadable(f"{name_of(head)} has both an index and a point")
        return applied(symbols.function_key(head), REAL, self.vector(place), *points)

    def vector(self, node: Node) -> Term:
        node = self._seen(node)
        match node.kind:
            case "add" | "sub" | "neg":
                return apply(f"vector_{node.kind}", *map(self.vector, node.args))
            case "div":
                return 1 / self.number(node.args[1]) * self.vector(node.args[0])
            case "times" | "dot":
                return self._multiple(self._factors(node))
            case "big":
                return self._large(node, VECTOR)
            case "gradient" if node.sup is None:
                return self._gradient(node.args[0])
            case "symbol" | "apply":
                return self._named_vector(node)
        raise Unreadable(f"{name_of(node)} was not read as a vector")

    def _multiple(self, factors: list[Node]) -> Term:
        position = next((k for k, f in enumerate(factors) if self.is_vector(f)), len(factors) - 1)
        scalars = [*factors[:position], *factors[position + 1 :]]
        for factor in (f for f in scalars if f.kind == "symbol" and f.letter[0].isupper()):
            constants = (d.body for d in self.scope.all(Says.PROPERTY))
            if factor not in constants and not self.scope.latest(Says.COUNT, key=factor.text):
                raise Unreadable(f"{name_of(factor)} may be a matrix")
        vector = self.vector(factors[position])
        return (
            functools.reduce(Term.__mul__, map(self.number, scalars)) * vector
            if scalars
            else vector
        )

    def _gradient(self, node: Node) -> Term:
        if not node.arguments:
            raise Unreadable("a gradient is taken at no point")
        w = variable(f"w#{len(self.local)}", VECTOR)
        with self.binding({name_of(place := Node("symbol", text=f"place{len(self.local)}")): w}):
            value = self.number(node._replace(args=(node.head, place, *node.arguments[1:])))
        return substitute(gradient(value, w), {w: self.vector(node.arguments[0])})

    def _named_vector(self, node: Node) -> Term:
        if node.kind == "symbol" and name_of(node) in self.local:
            return self._of_sort(self.local[name_of(node)], VECTOR)
        found = symbols.meaning_of(self.scope, node)
        if found and found.says in (Says.DEFINITION, Says.MINIMISER):
            return self._meant(found, node, VECTOR)
        if node.kind == "apply":
            if (
                self.scope.latest(Says.PROJECTION, key=name_of(node.head))
                and len(node.arguments) == 1
            ):
                return applied(name_of(node.head), VECTOR, self.vector(node.arguments[0]))
            if len(factors := self._factors(node)) == 2:
                return self._multiple(factors)
        if (
            node.kind == "apply"
            or symbols.is_sample(node.sub)
            or symbols.transposed(self.scope, node)
        ):
            raise Unreadable(f"the text does not say what {name_of(node)} is")
        if symbols.is_function(self.scope, node) and node.letter != "h":
            raise Unreadable(f"{name_of(node)} may be a function, with a norm of its own")
        time = symbols.time_of(node, raised=True)
        if time is None:
            return variable(name_of(node), VECTOR)
        run = [RUN] if self.scope.latest(Says.DRAW) and not self._is_fixed(node.text) else []
        return applied(name_of(symbols.stem(node, raised=True)), VECTOR, *run, self.index(time))

    def _is_fixed(self, text: str) -> bool:
        return any(d.word == "fixed" for d in self.scope.all(Says.VECTOR, key=text))

    @staticmethod
    def _of_sort(term: Term, sort: Sort) -> Term:
        if not sort.accepts(term.sort):
            raise Unreadable(f"a symbol is used both as {sort.describe()} and as something else")
        return term

    def _meant(self, found: Declaration, node: Node, sort: Sort) -> Term:
        pattern, given = found.subject or node, dict[str, Term]()
        scripts = [(pattern.head.sub, node.head.sub), (pattern.head.sup, node.head.sup)]
        for hole, use in (*scripts, *zip(pattern.arguments, node.arguments, strict=True)):
            hole = hole and unbracketed(hole)
            if hole is None or use is None or hole.kind != "symbol":
                continue
            if symbols.is_sample(hole):
                given |= {"S": self.sample(use)} if name_of(hole) == "S" else {}
            elif hole not in pattern.arguments:
                given |= {hole.text: self.index(use)} if symbols.is_index(hole) else {}
            elif symbols.is_point(self.scope, hole):
                given[name_of(hole)] = self.point(use)
            else:
                is_vector = self.is_vector(use) or self.is_vector(hole)
                given[name_of(hole)] = self.vector(use) if is_vector else self.number(use)
        self.used[found] = None
        if found.says == Says.MINIMISER and sort == VECTOR:
            name = name_of(pattern.head._replace(sub=None) if "S" in given else pattern)
            if given.keys() - {"S"}:
                raise Unreadable(f"{name} is a minimiser that changes from step to step")
            return applied(name, VECTOR, *given.values())
        if found.says != Says.DEFINITION or found.body is None:
            raise Unreadable(f"{name_of(node)} is no number")
        with self.binding(given, afresh=True):
            return self.vector(found.body) if sort == VECTOR else self.number(found.body)

    def _large(self, node: Node, sort: Sort) -> Term:
        read = self.vector if sort == VECTOR else self.number
        if node.text == "E" and sort == REAL and node.sup is None:
            return self._mean(node)
        if node.text in ("sup", "max") and node.sub and sort == REAL:
            return self._supremum(node.sub, node.args[0])
        if node.text not in ("sum", "prod") or node.sub is None:
            raise Unreadable(f"this {node.text} was not read")
        letter, other = node.sub.args if node.sub.kind == "relation" else (node.sub, None)
        if not letter.is_letter or node.sub.text not in (letter.text, "=", "\\ne"):
            raise Unreadable("the range of a sum was not read")
        if node.sup is None and not self.scope.latest(Says.SAMPLE):
            raise Unreadable("the limits of a sum were not read")
        lo = self.index(other) if other and node.sub.text == "=" else ONE
        hi, j = (
            self.index(node.sup) if node.sup else self.size,
            variable(f"j#{self._work}", INTEGER),
        )
        with self.binding({letter.text: j}):
            body = read(node.args[0])
        if node.text == "prod":
            return bind("prod", j, lo, hi, body)
        total = summation(body, j, lo, hi)
        if other and node.sub.text == "\\ne":
            return total - substitute(body, {j: self.index(other)})
        return total

    def _supremum(self, condition: Node, value: Node) -> Term:
        ball = condition.args[0] if condition.kind == "relation" else condition
        if ball.kind != "norm" or not ball.args[0].is_letter:
            raise Unreadable("the range of a supremum was not read")
        w = variable(f"w#{self._work}", VECTOR)
        with self.binding({name_of(ball.args[0]): w}):
            return supremum(w, self.number(value), self.statement(condition))

    def _mean(self, node: Node) -> Term:
        """A bare E is over the algorithm's draws if it has any, and else over the data."""
        named = [part.args[0] if part.text == "\\sim" else part for part in items(node.sub)]
        if len(named) == 1 and symbols.is_point(self.scope, named[0]) and named[0].sub is None:
            z = variable(f"z#{self._work}", POINT)
            with self.binding({name_of(named[0]): z}):
                return expectation(z, LAW, self.number(node.args[0]))
        body = self.number(node.args[0])
        own = all(
            part.letter == "A" or self.scope.latest(Says.SIGNS, key=part.text) for part in named
        )
        data = [x for x in variables(body) if x.sort in (POINT, SAMPLE) and "#" not in x.name]
        self._require_known(body, over_data=RUN not in body.free)
        if RUN in body.free and own:
            return expectation(RUN, RUNS, body)
        whole = all(symbols.is_sample(part) or symbols.is_point(self.scope, part) for part in named)
        if RUN in body.free or not (data and whole and self.scope.latest(Says.RANDOM_SAMPLE)):
            raise Unreadable("what is random in it was not read")
        if named and len(named) < len(data):
            raise Unreadable("an expectation in it leaves something random unaveraged")
        for x in sorted(data, key=lambda x: x.sort == SAMPLE):
            body = expectation(x, LAW if x.sort == POINT else iid(LAW, self.size), body)
        return body

    def _require_known(self, body: Term, *, over_data: bool) -> None:
        """A symbol that may be random in some way that was not read is no constant."""
        fixed = {
            name_of(d.subject)
            for d in self.scope.all(Says.VECTOR)
            if d.word == "fixed" and d.subject
        }
        if not over_data:
            fixed |= {name_of(d.subject) for d in self.scope.all(Says.MINIMISER) if d.subject}
        for term in subterms(body):
            leaf = term.op == "var" or (
                term.op == "app" and all(x.sort == INTEGER for x in term.args)
            )
            if leaf and term.sort == VECTOR and term.name not in fixed and "#" not in term.name:
                raise Unreadable(f"{term.name} may be random")
            if term.op == "var" and term.sort == REAL and term.name[0].isupper():
                stated = (d.body for d in self.scope.all(Says.PROPERTY, Says.SUPPOSITION) if d.body)
                if not any(term.name in name_of(body).split("_") for body in stated):
                    raise Unreadable(f"{term.name} may be random")
