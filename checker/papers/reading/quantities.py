"""The quantities of the library's settings, found in a document's own notation.

Each is recognised by what it means, so `L_D(h)` is R if it is defined as the mean loss.
"""

from __future__ import annotations

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.table import Kind, Role
from checker.papers.formulas.trees import Node, letters, name_of, symbol, unbracketed
from checker.papers.meaning import samples, setting
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.reading.passage import Passage
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import (
    INTEGER,
    REAL,
    Function,
    Sort,
    Term,
    call,
    expectation,
    subterms,
    variable,
)


def posterior_in(node: Node) -> str | None:
    """The rho of `KL(rho || pi)`."""
    if node.kind != "apply" or name_of(node.head) not in SPELLINGS["divergence"]:
        return None
    laws = node.arguments if node.arguments[0].kind != "opaque" else node.arguments[0].args
    is_plain = len(laws) == 2 and all(law.is_letter for law in laws)
    return laws[0].text if is_plain and laws[0] != laws[1] else None


def may_be_complexity(node: Node) -> bool:
    if node.kind != "apply" or not node.arguments:
        return False
    of_class = node.head.letter == "R" and node.arguments[0].letter in SPELLINGS["class"]
    return of_class or node.head.text.replace(".hat", "") in SPELLINGS["complexity"]


class Quantities:
    """A rule for the elaborator, which gives each quantity the library's name for it."""

    def __init__(self, here: Passage, posterior: str | None) -> None:
        self._here, self._posterior = here, posterior
        self.found: dict[str, Node] = {}
        self.rules: set[Term] = set()  # those whose risks were found
        self.losses: set[Function] = set()

    def __call__(self, reader: Elaborator, node: Node, want: Sort) -> Term | None:
        if want != REAL or reader.unfolding:
            return None
        if name := self._name(node):
            if self.found.setdefault(name, node) != node and name not in ("R", "Rhat", "G"):
                raise NoReading(f"two things in it would be {name}")
            return variable(name, INTEGER if name == "H" else REAL)
        over_all = node.sub is None or reader.main_sample.name in letters(node.sub)
        if node.kind == "big" and node.text == "E" and over_all and node.sup is None:
            return call(MEAN, reader.number(node.args[0]))
        if node.kind == "big" and node.text == "Pr" and over_all:
            return call(PROBABILITY, reader.statement(node.args[0]))
        return None

    def _name(self, node: Node) -> str | None:
        if self._posterior is not None:
            return "KL" if posterior_in(node) == self._posterior else self._under_posterior(node)
        if node.kind == "abs":
            size = self._here.reader().class_size
            return "H" if size and self._term(node) is size else None
        if node.kind == "big" and node.text in ("min", "inf"):
            return self._least_risk(node)
        if node.kind not in ("apply", "symbol", "big", "times"):
            return None
        return self._complexity(node) if may_be_complexity(node) else self._risk(node)

    def _term(self, node: Node) -> Term | None:
        reader = self._here.reader()
        term = reader.attempt(node, REAL)
        return None if reader.opaque else term

    def _risk(self, node: Node) -> str | None:
        term, reader = self._term(node), self._here.reader()
        losses = [t for t in subterms(term) if t.op == "app"] if term else []
        loss = next((t for t in losses if setting.is_loss(t.data)), None)
        if term is None or loss is None or loss.args[0].loose:
            return None
        rule, sample = loss.args[0], samples.main_sample(reader)
        risk = setting.risk(loss.data, rule)
        training = setting.training_risk(loss.data, rule, sample, reader.size)
        name = {risk: "R", training: "Rhat", risk - training: "G"}.get(term)
        if name:
            self.rules.add(rule)
            self.losses.add(loss.data)
        return name

    def _under_posterior(self, node: Node) -> str | None:
        """`E_{h ~ rho} R(h)`, or `R(rho)`."""
        law = symbol(self._posterior or "")
        if node.kind == "big" and node.text == "E" and node.sub and node.sub.text == "\\sim":
            (rule, drawn_from), inside = node.sub.args, unbracketed(node.args[0])
            fits = drawn_from == law and inside.arguments[:1] == (rule,)
        else:
            inside, fits = node, node.arguments[:1] == (law,)
        name = self._risk(inside) if fits else None
        self.rules.clear()  # the rule is drawn, so its letter does not matter
        return name

    def _least_risk(self, node: Node) -> str | None:
        """`min_{h in H} R(h)`."""
        rules, body = self._here.context.value(Role.CLASS), unbracketed(node.args[0])
        if not rules or node.sub is None or node.sub.args != (*body.arguments, symbol(rules.name)):
            return None
        return "Rstar" if Quantities(self._here, None)._risk(body) == "R" else None

    def _complexity(self, node: Node) -> str | None:
        """That of the class of losses. If the text defines it, the definition must be the usual."""
        context, reader = self._here.context, self._here.reader()
        if not context.has_definition(node.head.text):
            if context.value(Role.LOSS_CLASS) != node.arguments[0].text:
                return (
                    self._risk(node) if context.kind(node.arguments[0].text) != Kind.CLASS else None
                )
            return "Radhat" if node.head.text.endswith(".hat") else "Rad"
        term = self._term(node)
        calls = (t.data for t in subterms(term) if t.op == "app") if term else ()
        loss = next(filter(setting.is_loss, calls), None)
        if loss is None or loss.domain[0].kind != "set":
            return None
        sample, joint = samples.main_sample(reader), setting.joint_law(reader.size, True)
        self.losses.add(loss)
        empirical = setting.complexity(loss, sample, reader.size)
        names = {empirical: "Radhat", expectation(sample, joint, empirical): "Rad"}
        return names.get(term) or self._risk(node) if term else None
