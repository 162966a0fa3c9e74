"""The stability of regularised minimisation, as a claim about the library's `regularized`."""

from __future__ import annotations

from typing import NamedTuple

from checker.claims.tidying import tidied
from checker.papers.context.phrases import SPELLINGS
from checker.papers.formulas.penalties import regularised
from checker.papers.formulas.trees import (
    Node,
    letters,
    name_of,
    rewritten,
    symbol,
    unbracketed,
    walk,
)
from checker.papers.meaning.elaborator import NoReading
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import THE_LOSS, Declaration, Says, VectorScope
from checker.papers.vectors.elaborator import VectorElaborator
from checker.papers.vectors.stabilities import size_in
from checker.prover.goal_forms import is_evaluable
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BETA, GAP, MEAN, N
from checker.trusted.terms import SortError, Term, call, equal, substitute, variable, variables

ALGORITHM = "regularized"
_PENALTY, _LIPSCHITZ = variable("lam"), variable("L")
_TAKEN = ("B", "L", "R", "G", "M", "W", "beta", "delta", "dim", "lam", "n", "u")  # in that setting
_PROPERTIES = {"convex", "lipschitz", "differentiable", "nonnegative", "smooth"}


class RegularisedRule(NamedTuple):
    statement: Statement
    used: tuple[tuple[str, Declaration], ...]  # in words, with where the text says it
    is_stated: bool  # whether the text gives each hypothesis, and in one sense only


def _objective(scope: VectorScope, rule: Declaration) -> Node | None:
    body = rule.body.args[0] if rule.body and rule.body.text == "argmin" else rule.body
    body = body and unbracketed(body)
    if body is None or body.head.kind != "symbol":
        return body
    named = (d for d in scope.all(Says.DEFINITION, key=body.head.text) if d.subject)
    return next((d.body for d in named if d.subject and d.subject.head == body.head), None)


def _is_mean_loss(scope: VectorScope, risk: Node, size: str) -> bool:
    """A sum of losses that is not divided by n has another stability."""
    head = risk.head
    if risk.kind == "apply" and head.letter in SPELLINGS["risk"]:
        known = symbols.meaning_of(scope, risk)
        if known and known.body:
            return _is_mean_loss(scope, unbracketed(known.body), size)
        label = name_of(head.sub) if head.sub else ""
        return head.text.endswith(".hat") or label in ("S", *SPELLINGS["training"])
    share, total = Node("div", (Node("number", text="1"), symbol(size))), risk.args[-1:]
    is_mean = risk.kind == "times" and risk.args == (share, *total) and total[0].text == "sum"
    loss = unbracketed(total[0].args[0]) if is_mean else None
    return loss is not None and loss.kind == "apply" and not symbols.meaning_of(scope, loss)


def _bound_on_inputs(scope: VectorScope) -> tuple[Node, Declaration] | None:
    """The kappa of `\\|x\\| \\le \\kappa`, or of `k(x, x) \\le \\kappa^2`."""
    for said in (d for d in scope.all(Says.SUPPOSITION) if d.body and d.body.text == "\\le"):
        size, limit = said.body.args if said.body else ()
        is_input = size.kind == "norm" and any(part.letter == "x" for part in walk(size))
        is_kernel = size.head.letter in ("k", "K") and len(size.arguments) == 2
        if is_input and (size.sub is None or size.sub.text == "2"):
            return limit, said
        if is_kernel and limit.kind == "symbol" and limit.sup == Node("number", text="2"):
            return limit._replace(sup=None), said
    return None


def _loss_in(scope: VectorScope, risk: Node) -> Node | None:
    """The loss as the mean applies it, if the text writes the mean out."""
    known = symbols.meaning_of(scope, risk)
    sums = (
        part for part in walk(known.body if known and known.body else risk) if part.text == "sum"
    )
    return next((unbracketed(total.args[0]) for total in sums), None)


def _number(node: Node) -> Term:
    """Here `C_2` is a name, and not a member of a sequence."""

    def named(part: Node) -> Node:
        if part.kind != "symbol" or part.sub is None:
            return part
        return part._replace(text=name_of(part._replace(sup=None)), sub=None)

    term = VectorElaborator(VectorScope()).number(rewritten(node, named))
    if not is_evaluable(term):
        raise NoReading("it is no formula in numbers")
    return term


def is_mean_gap(scope: VectorScope, node: Node, bound: Node, law: str | None) -> bool:
    """Whether it is `E[L_D(A(S)) - L_S(A(S))]`, for the latest minimiser A and the sample's law."""
    rule, size = scope.latest(Says.MINIMISER), size_in(bound)
    if node.kind != "big" or node.text != "E" or node.sup or not (rule and size):
        return False
    gap = unbracketed(node.args[0])
    if gap.kind != "sub" or any(part.arguments != (rule.subject,) for part in gap.args):
        return False
    risk, training = gap.args
    law = node.sub.args[1].letter if node.sub and node.sub.text == "\\sim" else law
    labels = [law] if law else SPELLINGS["population"]
    is_risk = risk.head.text in SPELLINGS["risk"] and not risk.head.sup
    is_risk = is_risk and (risk.head.sub is None or risk.head.sub.letter in labels)
    over_all = node.sub is None or "S" in letters(node.sub)
    return is_risk and over_all and _is_mean_loss(scope, training, size)


def regularised_rule(scope: VectorScope, left: Node, bound: Node) -> RegularisedRule | None:
    """`left` is the stability, or else the mean gap."""
    rule, size = scope.latest(Says.MINIMISER), size_in(bound)
    objective = rule and _objective(scope, rule)
    parts = objective and regularised(objective)
    if not (rule and parts and size and _is_mean_loss(scope, parts.risk, size)):
        return None
    loss, applied = _loss_in(scope, parts.risk), scope.latest(Says.LOSS)
    own = (loss.head.text,) if loss else (applied.key,) if applied else ("ell", "l")
    said = {d.word: d for d in reversed([*scope.all(Says.PROPERTY)]) if d.key in (THE_LOSS, *own)}
    slope = said["lipschitz"].body if "lipschitz" in said else None
    if slope is None or not said.keys() <= _PROPERTIES:
        return None
    used = [("the rule is a regularised minimiser", rule)]
    used += [
        (f"the loss is {word}", said[word]) for word in ("lipschitz", "convex") if word in said
    ]
    # A loss of a prediction is Lipschitz in the weights only as far as the inputs are bounded.
    inputs = _bound_on_inputs(scope)
    of_prediction = loss is not None and any(arg.kind != "symbol" for arg in loss.arguments[:1])
    is_clear = loss is not None or inputs is None
    if inputs and (of_prediction or (not is_clear and letters(inputs[0]) <= letters(bound))):
        slope = Node("times", (slope, inputs[0]))
        used.append((f"the inputs have norm at most {name_of(inputs[0])}", inputs[1]))
    elif of_prediction:
        return None
    statement = _statement(left, bound, parts.penalty, slope, size)
    is_stated = is_clear and "convex" in said and not _is_over_other_set(scope, rule)
    return statement and RegularisedRule(statement, tuple(used), is_stated)


def _is_over_other_set(scope: VectorScope, rule: Declaration) -> bool:
    space = rule.extra and scope.latest(Says.CONVEX_SET, Says.OTHER_SET, key=name_of(rule.extra))
    return bool(space and space.says == Says.OTHER_SET)


def _statement(
    left: Node, bound: Node, factor: Node, constant: Node, size: str
) -> Statement | None:
    try:
        claimed, penalty, slope = (tidied(_number(node)) for node in (bound, factor, constant))
    except (NoReading, SortError):
        return None
    if (penalty * slope).free | {variable(size)} != claimed.free:
        return None
    renamed = {x: variable(f"{x.name}'") for x in variables(claimed) if x.name in _TAKEN}
    renamed |= {x: x for x, role in ((penalty, _PENALTY), (slope, _LIPSCHITZ)) if x is role}
    renamed[variable(size)] = N
    claimed, penalty, slope = (substitute(t, renamed) for t in (claimed, penalty, slope))
    facts = [x > 0 for x in variables(claimed) if x not in (N, _PENALTY, _LIPSCHITZ)]
    facts += [equal(x, v) for x, v in ((_PENALTY, penalty), (_LIPSCHITZ, slope)) if x is not v]
    return Statement(tuple(facts), (call(MEAN, GAP) if left.kind == "big" else BETA) <= claimed)
