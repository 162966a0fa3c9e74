"""The grammar of one side of a relation: sums, products, scripts, bars and large operators."""

from __future__ import annotations

from collections.abc import Callable

from checker.papers.formulas import abbreviations
from checker.papers.formulas.trees import AMBIGUOUS, Node, items, letters, unbracketed, walk
from checker.syntax.latex import signs
from checker.syntax.latex.tokens import Token, Tokens, closing

_FUNCTIONS = {f"\\{name}": name for name in ("log", "exp", "cosh", "sinh", "tanh", "abs")}
_FUNCTIONS |= {"\\ln": "log", "\\root": "sqrt"}
_EXTREMES = ("sup", "inf", "max", "min", "argmin", "argmax")
_LARGE = {f"\\{name}": name for name in ("sum", "prod", "Pr", *_EXTREMES)}
_AVERAGES = {"E.bb": "E", "E.bf": "E", "P.bb": "Pr", "V.bb": "Var", "Var": "Var", "var": "Var"}
_AVERAGES |= {"Prob": "Pr", "Pr": "Pr", **{name: name for name in _EXTREMES}}
_ENCLOSED = {"\\lvert": "abs", "\\langle": "inner"}
_ROUNDED = {"\\lfloor": "floor", "\\lceil": "ceil"}
_MARKS = ("\\dots", "\\infty", "\\star", "\\dagger", "\\top", "\\intercal", "\\circ")
_OPENERS = ("(", "[", "\\{")
_QUANTIFIERS = {"\\bigcup": "exists", "\\cup": "exists", "\\bigcap": "forall"}
_GETS = ("\\leftarrow", "\\gets")
_NAMES = ("letter", "word", "letters")
_END = Token("end", "", 0, 0)


class NoParse(Exception):
    """The tokens are not an expression."""


def _bound_by(node: Node) -> set[str]:
    """The variable of a large operator: the first symbol under it."""
    first = (
        next((part for part in walk(node.sub) if part.kind == "symbol"), None) if node.sub else None
    )
    return {first.text} if first else set()


def _free(node: Node) -> set[str]:
    if node.kind == "big":
        return letters(node) - _bound_by(node)
    own = {node.text} if node.kind == "symbol" else set()
    return own.union(*map(_free, node.children))


def _is_whole_space(space: Node) -> bool:
    return all(x.letter in ("Z", "X", "Y", "Xi") and x.is_letter for x in walk(space) if not x.args)


def _with_placeholders(arguments: Tokens) -> Tokens:
    """The full stop of `f(w, .)` is a centred dot."""
    texts = [",", *(token.text for token in arguments), ","]
    is_alone = [{texts[k], texts[k + 2]} <= {",", ";"} for k in range(len(arguments))]
    pairs = zip(arguments, is_alone, strict=True)
    return [t._replace(text="\\cdot") if alone and t.text == "." else t for t, alone in pairs]


def _joined(kind: str, left: Node, right: Node) -> Node:
    """In `\\sup_h a(h) - b(h)` the supremum reaches as far as its variable does."""
    last = left.args[-1] if left.kind in ("add", "sub", "times") else left
    if last.kind != "big" or last.text in ("E", "Pr", "Var") or not _bound_by(last) & _free(right):
        return Node(kind, (left, right))
    wider = last._replace(args=(Node(kind, (last.args[0], right)),))
    whole = wider if last is left else left._replace(args=(*left.args[:-1], wider))
    return Node("bracket", (whole,), AMBIGUOUS)


class Expressions:
    def __init__(self, tokens: Tokens, parse: Callable[[Tokens], Node]) -> None:
        self._tokens, self._parse, self._position = tokens, parse, 0
        self._open_bars: list[str] = []

    def whole(self) -> Node:
        if len(self._tokens) == 1 and self._next.text in (
            "*",
            "+",
            "-",
            "\\cdot",
            "\\max",
            "\\min",
        ):
            return Node("sign", text=self._next.text)
        if self._accept("\\setminus"):
            node = Node("sign", (self._product(),), "\\setminus")
        else:
            node = self._sum()
        if self._accept("\\setminus"):
            node = Node("sign", (node, self._product()), "\\setminus")
        if self._next is not _END:
            raise NoParse
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[self._position] if self._position < len(self._tokens) else _END

    def _take(self) -> Token:
        token = self._next
        if token is _END:
            raise NoParse
        self._position += 1
        return token

    def _accept(self, *texts: str) -> bool:
        found = self._next.kind == "sign" and self._next.text in texts
        self._position += found
        return found

    def _sum(self) -> Node:
        self._accept("+")
        node = self._signed()
        while (sign := self._next.text) in ("+", "-"):
            self._take()
            node = _joined("add" if sign == "+" else "sub", node, self._signed())
        return node

    def _signed(self) -> Node:
        return Node("neg", (self._signed(),)) if self._accept("-") else self._product()

    def _product(self) -> Node:
        node = self._side_by_side()
        while True:
            if self._accept("\\cdot", "*"):
                right = (
                    Node("neg", (self._factor(),)) if self._accept("-") else self._side_by_side()
                )
                node = Node("dot", (node, right))
            elif self._accept("/"):
                below = self._side_by_side()
                node = Node("div", (node, below), AMBIGUOUS if below.kind == "times" else "")
            else:
                return node

    def _starts_factor(self) -> bool:
        token = self._next
        if token.kind != "sign":
            return token.kind not in ("end", "prose")
        if token.text in ("|", "\\|"):
            return self._open_bars[-1:] != [token.text]
        known = ("\\frac", "\\sqrt", "\\binom", "\\nabla", "\\arg", "\\int", *_FUNCTIONS, *_LARGE)
        return token.text in signs.BRACKETS or token.text in known

    def _side_by_side(self) -> Node:
        factors = [self._factor()]
        while self._starts_factor():
            if self._next.kind == "number" and factors[-1].kind == "number":
                raise NoParse
            factors.append(self._factor())
        return factors[0] if len(factors) == 1 else Node("times", tuple(factors))

    def _factor(self) -> Node:
        node = self._atom()
        if node.kind == "bracket" and self._next.text in ("_", "^"):
            start = self._position
            sub, sup, _ = self._scripts()
            if sub and (listing := abbreviations.family(node, sub, sup)):
                return listing
            self._position = start
        while True:
            if self._accept("!"):
                node = Node("call", (node,), "factorial")
            elif self._accept("^"):
                node = _raised(node, self._parse(self._take().inner))
            elif self._accept("_"):
                script = self._take().inner
                node = _lowered(node, self._parse(script)) if script else node
            else:
                return node

    def _scripts(self) -> tuple[Node | None, Node | None, int]:
        """The subscript, the superscript and the number of primes, in whatever order."""
        found: dict[str, Node] = {}
        primes = 0
        while (sign := self._next.text) in ("_", "^", "'") and sign not in found:
            self._take()
            inner = self._take().inner if sign != "'" else ()
            marks = sum(token.text in ("'", "\\prime") for token in inner)
            if sign == "'" or (inner and marks == len(inner)):
                primes += marks or 1
            elif inner:  # S^{i <- z} is S^{i, z}
                listed = [t._replace(text=",") if t.text in _GETS else t for t in inner]
                found[sign] = self._parse(listed)
        return found.get("_"), found.get("^"), primes

    def _atom(self) -> Node:
        token = self._next
        if token.text in signs.BRACKETS and token.kind == "sign":
            return self._bracket()
        self._take()
        if token.kind == "number":
            return Node("number", text=token.text)
        if token.kind == "group":
            return Node("bracket", (self._parse(token.inner),), "()")
        if token.kind in _NAMES:
            return self._named(token)
        if token.text in ("|", "\\|"):
            self._open_bars.append(token.text)
            inside = self._sum()
            if not self._accept(self._open_bars.pop()):
                raise NoParse
            return Node("abs" if token.text == "|" else "norm", (inside,))
        return self._command(token)

    def _command(self, token: Token) -> Node:
        name = token.text
        if name in ("\\frac", "\\binom"):
            parts = (self._parse(self._take().inner), self._parse(self._take().inner))
            return Node("div", parts) if name == "\\frac" else Node("call", parts, "binomial")
        if name == "\\sqrt":
            radicand = self._parse(self._take().inner)
            if not token.inner:
                return Node("call", (radicand,), "sqrt")
            exponent = Node("div", (Node("number", text="1"), self._parse(token.inner)))
            return Node("pow", (Node("bracket", (radicand,), "()"), exponent))
        if name in _FUNCTIONS:
            return self._function(_FUNCTIONS[name])
        if name == "\\arg" and self._next.text in ("\\min", "\\max"):
            return self._large(f"arg{self._take().text[1:]}")
        if name in _LARGE:
            return self._large(_LARGE[name])
        if name == "\\nabla":
            start = self._position
            sub, sup, _ = self._scripts()
            is_turned = sup is not None and sup.text in ("\\top", "\\intercal", "T")
            if sub and (is_turned or not self._starts_factor()):  # it names the gradient at step t
                self._position = start
                return self._named(token._replace(text="nabla"))
            return Node("gradient", (self._atom(),), sub=sub, sup=sup)
        if name in _QUANTIFIERS:  # the union of some events is that one of them holds
            sub, sup, _ = self._scripts()
            event = unbracketed(self._atom())
            if sub and not sup and event.kind == "relation":
                return Node(_QUANTIFIERS[name], (event,), sub=sub)
        if name == "\\int":
            space, top, _ = self._scripts()
            is_whole = top is None and (space is None or _is_whole_space(space))
            if is_whole and (mean := abbreviations.integral(self._side_by_side())):
                return mean
        if name == "\\dots":
            while self._accept("\\dots", "."):
                pass
        if name in _MARKS:
            return Node("sign", text=name)
        raise NoParse

    def _bracket(self) -> Node:
        start, end = self._position, closing(self._tokens, self._position)
        if end is None:
            raise NoParse
        self._position = end + 1
        opener, closer = self._tokens[start].text, self._tokens[end].text
        inside = self._parse(_with_placeholders(self._tokens[start + 1 : end]))
        members = inside.args if inside.kind == "list" else (inside,)
        interval = opener in "([" and closer in ")]" and len(members) == 2
        if closer != signs.BRACKETS[opener] and not interval:
            raise NoParse
        if opener in _ENCLOSED:
            return Node(_ENCLOSED[opener], members)
        if opener in _ROUNDED:
            return Node("call", members, _ROUNDED[opener])
        return Node("bracket", members, opener[-1] + closer[-1])

    def _named(self, token: Token) -> Node:
        text = ".".join(filter(None, (token.text, token.font, token.accent)))
        if text in _AVERAGES or (text == "E" and self._is_operator_e()):
            return self._large(_AVERAGES.get(text, "E"))
        if text == "arg" and self._next.text in ("\\min", "\\max"):
            return self._large(f"arg{self._take().text[1:]}")
        sub, sup, primes = self._scripts()
        node = Node("symbol", (), text + "'" * primes, sub, sup)
        if sup is not None and sup.text in ("\\top", "\\intercal"):
            return Node("transpose", (node._replace(sup=None),))
        is_exponential = text == "e" and sup is not None and sub is None
        if self._next.text in _OPENERS and self._next.kind == "sign" and not is_exponential:
            return Node("apply", (node, *self._bracket().args))
        return node

    def _is_operator_e(self) -> bool:
        """A plain E averages in `E[X]`, `E_S X` and `EX`. What `E(h)` is depends on the context."""
        start = self._position
        self._scripts()
        found = self._starts_factor() and self._next.text != "("
        self._position = start
        return found

    def _function(self, name: str) -> Node:
        base, power, _ = self._scripts()
        guessed = False
        if self._next.text in _OPENERS or self._next.kind == "group":
            argument = self._atom()
            guessed = self._next.text == "^"
        else:
            argument, guessed = self._bare_argument()
        node = Node("call", (argument,), name, sub=base)
        node = Node("pow", (node, power)) if power else node
        return Node("bracket", (node,), AMBIGUOUS) if guessed else node

    def _bare_argument(self) -> tuple[Node, bool]:
        """That of `\\log 2n` or `\\ln 1/\\delta`, and whether its end is a guess."""
        factors = [self._factor()]
        while factors[0].kind == "number" and self._next.kind in ("letter", "word"):
            factors.append(self._factor())
        node = factors[0] if len(factors) == 1 else Node("times", tuple(factors))
        if node.kind == "apply" and self._next.text != "/":  # its own bracket ends it
            return node, False
        if self._next.text == "/" and node.kind in ("number", "times", "abs"):
            self._take()
            below = self._factor()  # nobody means log(1)/x, nor log(2)/delta
            return Node("div", (node, below)), node.text != "1" and below.text != "delta"
        return node, len(factors) > 1 or self._next.kind == "letter" or self._next.text == "/"

    def _large(self, name: str) -> Node:
        sub, sup, _ = self._scripts()
        if name == "sum" and self._accept("-"):
            return Node("big", (Node("neg", (self._product(),)),), name, sub, sup)
        if not self._starts_factor():
            raise NoParse
        bracketed = self._next.text in _OPENERS or self._next.kind == "group"
        if name in ("max", "min") and sub is None and bracketed:
            return Node("call", items(self._atom()), name)
        if name not in ("E", "Pr", "Var"):
            return Node("big", (self._product(),), name, sub, sup)
        if not bracketed:
            factors = [self._factor()]
            while self._starts_factor() and self._next.font != "bb":
                factors.append(self._factor())
            body = factors[0] if len(factors) == 1 else Node("times", tuple(factors))
            return Node("big", (body,), name, sub, sup)
        body = self._atom()
        compound = unbracketed(body).kind in ("add", "sub")
        if name == "E" and compound and self._accept("^"):  # E(X - m)^2 is the mean of a square
            inside = Node("big", (Node("pow", (body, self._parse(self._take().inner))),), name, sub)
            return Node("bracket", (inside,), AMBIGUOUS)
        return Node("big", (unbracketed(body),), name, sub, sup)


def _raised(base: Node, exponent: Node) -> Node:
    if exponent.text in ("\\top", "\\intercal"):
        return Node("transpose", (base,))
    return Node("pow", (base, exponent))


def _lowered(node: Node, script: Node) -> Node:
    """The subscript of a norm, which may follow its square, or the `+` of a positive part."""
    if node.kind == "pow" and node.args[0].kind == "norm":
        return node._replace(args=(_lowered(node.args[0], script), node.args[1]))
    if node.kind in ("norm", "inner") and node.sub is None:
        return node._replace(sub=script)
    if script.text == "+":
        return Node("call", (node, Node("number", text="0")), "max")
    raise NoParse
