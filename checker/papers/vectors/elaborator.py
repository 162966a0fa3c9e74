"""From the tree of a formula about vectors to a term. What is not understood is refused whole."""

from __future__ import annotations

import functools

from checker.papers.formulas.trees import Node, name_of, symbol, unbracketed
from checker.papers.meaning.elaborator import NoReading, literal, with_integers
from checker.papers.vectors import averages, symbols
from checker.papers.vectors.data import DataReader, applied
from checker.papers.vectors.declarations import Declaration, Says
from checker.papers.vectors.gradients import gradient
from checker.papers.vectors.symbols import LAW, POINT, RUN
from checker.syntax.latex import signs
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    ONE,
    REAL,
    VECTOR,
    Sort,
    Term,
    apply,
    equal,
    exp,
    expectation,
    number,
    substitute,
    summation,
    variable,
)

_HILBERT = ("2", "H.cal", "H", "K")  # the subscripts of a norm that has an inner product


class VectorElaborator(DataReader):
    def is_vector(self, node: Node) -> bool:
        own = self.local.get(name_of(node)) if node.kind == "symbol" else None
        return own.sort == VECTOR if own is not None else symbols.is_vector(self.scope, node)

    def statement(self, node: Node) -> Term:
        (whole,) = with_integers([self._relation(node)])  # the t of `1/t` is that of `w_t`
        return whole

    def _relation(self, node: Node) -> Term:
        """An equation between vectors says that their difference has no length."""
        op = signs.RELATIONS.get(node.text.strip(":"))
        left, right = node.args
        if node.text == "\\in" and right.is_letter:
            return self.member(self.vector(left), right)
        if op is None:
            raise NoReading("it is no comparison")
        if op == "le" and left.text in ("sup", "max") and self._is_over_points(left.sub):
            left = left.args[0]  # a bound on the supremum is a bound at each point
        if op == "eq" and (self.is_vector(left) or self.is_vector(right)):
            gap = self.vector(left) if right.text == "0" else self.vector(left) - self.vector(right)
            return equal(apply("inner", gap, gap), 0)
        return apply(op, self.number(left), self.number(right))

    def _is_over_points(self, script: Node | None) -> bool:
        script = script.args[0] if script and script.text == "\\in" else script
        point = script and symbols.as_point(script)
        return point is not None and point.is_letter and symbols.is_point(self.scope, point)

    def member(self, vector: Term, space: Node) -> Term:
        return applied(name_of(space), BOOL, vector)

    def number(self, node: Node) -> Term:
        node = self.seen(node)
        match node.kind:
            case "number":
                return number(literal(node.text))
            case "add" | "sub" | "neg" | "div" | "abs":
                return apply(node.kind, *map(self.number, node.args))
            case "times" | "dot":
                return self._product(node)
            case "pow":
                return self._power(*node.args)
            case "norm" if node.sub is None and self.scope.latest(Says.OTHER_NORM):
                raise NoReading("its norm may not be Euclidean")
            case "norm" | "inner" if node.sub is None or (
                node.sub.text in (*_HILBERT, "") and not node.sub.args
            ):
                return apply(node.kind, *map(self.vector, node.args))
            case "call" if node.sub is None:
                return apply(node.text, *map(self.number, node.args))
            case "big":
                return averages.large(self, node, REAL)
            case "symbol" | "apply":
                return self._named_number(node)
        raise NoReading(f"{name_of(node)} was not read as a number")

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
            left = self._factors(node.args[0])
            lone = next(factor for factor in left if self.is_vector(factor))
            scalars = (self.number(factor) for factor in left if factor is not lone)
            inner = apply("inner", self.vector(lone), self.vector(node.args[1]))
            return functools.reduce(Term.__mul__, [*scalars, inner])
        if first is None:
            return functools.reduce(Term.__mul__, map(self.number, factors))
        if first + 1 == len(factors):
            raise NoReading("a transpose ends a product")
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
        if node.kind == "apply" and node.head.letter in ("O", "o", "Omega", "Theta"):
            raise NoReading("it gives only an order of growth")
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
            raise NoReading(f"{name_of(node)} does not seem to be a number")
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
        known = (
            symbols.is_function(self.scope, head)
            or symbols.is_sample(head.sub)
            or self._is_risk(head)
            or self.is_vector(place)
        )
        if not known or len(rest) > 1 or not all(symbols.is_point(self.scope, z) for z in rest):
            raise NoReading(f"{name_of(node)} was not read as a function of a vector")
        if self._is_risk(head) and not rest and (loss := self.scope.latest(Says.LOSS)):
            self.guesses.append(f"{name_of(head)} is the expectation of {loss.key}")
            z = self.unused("z", POINT)
            return expectation(z, LAW, applied(loss.key, REAL, self.vector(place), z))
        if symbols.is_sample(head.sub) and head.sub:
            return self._training_risk(head, head.sub, place, rest)
        points = [self.entry(head)] if symbols.is_index(head.sub) else [*map(self.point, rest)]
        if rest and symbols.is_index(head.sub):
            raise NoReading(f"{name_of(head)} has both an index and a point")
        return applied(symbols.function_key(head), REAL, self.vector(place), *points)

    def _is_risk(self, head: Node) -> bool:
        """Whether it is as `L_D` is, with a distribution below it."""
        of_law = head.sub is not None and head.sub.is_letter and head.sub.letter in ("D", "P")
        return of_law and head.text in ("R", "L") and head.sup is None

    def _training_risk(self, head: Node, sample: Node, place: Node, rest: list[Node]) -> Term:
        """With no definition, `\\hat R_S(w)` is the mean loss. `F_S` may have a penalty too."""
        loss = self.scope.latest(Says.LOSS)
        if rest or loss is None or head.letter not in ("R", "L") or head.sup:
            raise NoReading(f"the text does not define {name_of(head)}")
        self.guesses.append(f"{name_of(head._replace(sub=symbol('S')))} is the mean of {loss.key}")
        j = self.unused("j", INTEGER)
        each = applied(loss.key, REAL, self.vector(place), apply("index", self.sample(sample), j))
        return 1 / self.size * summation(each, j, ONE, self.size)

    def vector(self, node: Node) -> Term:
        node = self.seen(node)
        match node.kind:
            case "add" | "sub" | "neg":
                return apply(f"vector_{node.kind}", *map(self.vector, node.args))
            case "div":
                return 1 / self.number(node.args[1]) * self.vector(node.args[0])
            case "times" | "dot":
                return self._multiple(self._factors(node))
            case "big":
                return averages.large(self, node, VECTOR)
            case "number" if node.text == "0":
                return apply("zeros", variable("d", INTEGER))
            case "gradient" if node.sup is None:
                return self._gradient(node.args[0])
            case "symbol" | "apply":
                return self._named_vector(node)
        raise NoReading(f"{name_of(node)} was not read as a vector")

    def _multiple(self, factors: list[Node]) -> Term:
        position = next((k for k, f in enumerate(factors) if self.is_vector(f)), len(factors) - 1)
        scalars = [*factors[:position], *factors[position + 1 :]]
        for factor in (f for f in scalars if f.kind == "symbol" and f.letter[0].isupper()):
            constants = (d.body for d in self.scope.all(Says.PROPERTY))
            if factor not in constants and not self.scope.latest(Says.COUNT, key=factor.text):
                raise NoReading(f"{name_of(factor)} may be a matrix")
        vector = self.vector(factors[position])
        return (
            functools.reduce(Term.__mul__, map(self.number, scalars)) * vector
            if scalars
            else vector
        )

    def _gradient(self, node: Node) -> Term:
        if not node.arguments:
            raise NoReading("a gradient is taken at no point")
        w = self.unused("w", VECTOR)
        with self.binding({name_of(place := Node("symbol", text=f"place{len(self.local)}")): w}):
            value = self.number(node._replace(args=(node.head, place, *node.arguments[1:])))
        return substitute(gradient(value, w), {w: self.vector(node.arguments[0])})

    def _named_vector(self, node: Node) -> Term:
        if node.kind == "symbol" and name_of(node) in self.local:
            return self._of_sort(self.local[name_of(node)], VECTOR)
        found = symbols.meaning_of(self.scope, node)
        if found and found.says in (Says.DEFINITION, Says.MINIMISER):
            try:
                return self._meant(found, node, VECTOR)
            except NoReading:
                if node.arguments or self.local or found.says == Says.MINIMISER:
                    raise
                self.guesses.append(f"{name_of(node)} is any vector")
        if node.kind == "apply":
            if (
                self.scope.latest(Says.PROJECTION, key=name_of(node.head))
                and len(node.arguments) == 1
            ):
                return applied(name_of(node.head), VECTOR, self.vector(node.arguments[0]))
            if len(factors := self._factors(node)) == 2:
                return self._multiple(factors)
        source = node.arguments[0] if len(node.arguments) == 1 else node.sub
        if source and symbols.is_sample(source) and node.head.sup is None:  # some rule's output
            name = name_of(node.head if node.arguments else node._replace(sub=None))
            return applied(name, VECTOR, self.sample(source))
        if (
            node.kind == "apply"
            or symbols.is_sample(node.sub)
            or symbols.transposed(self.scope, node)
        ):
            raise NoReading(f"the text does not say what {name_of(node)} is")
        is_member = node.letter == "h" or self.scope.latest(Says.IN_HILBERT_SPACE, key=node.letter)
        if symbols.is_function(self.scope, node) and not is_member:
            raise NoReading(f"{name_of(node)} may be a function, with a norm of its own")
        time = symbols.time_of(node, raised=True)
        if time is None:
            return variable(name_of(node), VECTOR)
        run = [RUN] if self.scope.latest(Says.DRAW) and not self._is_fixed(node.text) else []
        return applied(name_of(symbols.stem(node, raised=True)), VECTOR, *run, self.index(time))

    def _is_fixed(self, text: str) -> bool:
        return any(d.word == "fixed" for d in self.scope.all(Says.VECTOR, Says.ARBITRARY, key=text))

    @staticmethod
    def _of_sort(term: Term, sort: Sort) -> Term:
        if not sort.accepts(term.sort):
            raise NoReading(f"a symbol is used both as {sort.describe()} and as something else")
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
        if found.says == Says.MINIMISER and sort == VECTOR:
            name = name_of(pattern.head._replace(sub=None) if "S" in given else pattern)
            if given.keys() - {"S"}:
                raise NoReading(f"{name} is a minimiser that changes from step to step")
            return applied(name, VECTOR, *given.values())
        if found.says != Says.DEFINITION or found.body is None:
            raise NoReading(f"{name_of(node)} is no number")
        if sort == VECTOR and not node.arguments and not self.local:
            self.abbreviations.append(found)
        with self.binding(given, afresh=True):
            return self.vector(found.body) if sort == VECTOR else self.number(found.body)
