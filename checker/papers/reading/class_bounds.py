"""Bounds for a whole class, in terms of its Rademacher complexity or of a relative entropy.

Such a bound is read as a claim in a setting of the library. Papers scale these quantities in
several ways, so the bound may be proved, but it raises no alarm.
"""

from __future__ import annotations

from checker.papers.context.phrases import SETTINGS, SPELLINGS
from checker.papers.context.sentences import Mention
from checker.papers.context.table import Role
from checker.papers.formulas.trees import Node, name_of, symbol, unbracketed, walk
from checker.papers.layout import Link
from checker.papers.meaning import setting
from checker.papers.reading.passage import Passage
from checker.papers.reading.premises import Premises, is_scalar
from checker.papers.steps.lines import Line
from checker.trusted.statements.statement import Statement
from checker.trusted.terms import BOOL, ONE, REAL, show, variable


def _posterior(node: Node) -> str | None:
    """The rho of `KL(rho || pi)`."""
    if node.kind != "apply" or name_of(node.head) not in SPELLINGS["divergence"]:
        return None
    laws = node.arguments if node.arguments[0].kind != "opaque" else node.arguments[0].args
    return laws[0].text if len(laws) == 2 and all(law.is_letter for law in laws) else None


def _complexity(here: Passage, node: Node) -> str | None:
    """It must be that of the class whose values are the losses."""
    rules, text = here.context.value(Role.CLASS), node.head.text
    if node.kind != "apply" or text.replace(".hat", "") not in SPELLINGS["complexity"]:
        return None
    of_losses = here.context.value(Role.LOSS_CLASS) == node.arguments[0].text
    if not (rules and of_losses) or here.context.has_definition(text):
        return None
    return "Radhat" if text.endswith(".hat") else "Rad"


def _risk(here: Passage, node: Node, posterior: str | None) -> str | None:
    """`R` or `Rhat`, for a risk of any one rule, or for its mean under the posterior."""
    if posterior is not None and node.kind == "big":
        if node.text != "E" or node.sub is None or node.sub.text != "\\sim":
            return None
        (rule, law), node = node.sub.args, unbracketed(node.args[0])
        if law != symbol(posterior) or node.arguments != (rule,):
            return None
    elif posterior is not None and node.arguments != (symbol(posterior),):
        return None
    reader = here.reader()
    term = reader.attempt(node, REAL) if node.kind == "apply" else None
    if term is None or reader.doubts:
        return None
    is_training = term.op == "div" and term.args[0].op == "sum" and term.args[1] is reader.size
    loss = term.args[0].args[-1] if is_training else term.args[-1] if term.op == "E" else term
    if loss is term or loss.op != "app" or not setting.is_loss(loss.data) or loss.args[0].args:
        return None
    return "Rhat" if is_training else "R"


def read_class_bound(here: Passage, mention: Mention, link: Link, node: Node) -> Line | None:
    context, names = here.context, dict[str, Node]()
    level, ends = context.value(Role.CONFIDENCE), context.value(Role.RANGE)
    chance = variable(context.value(Role.CHANCE, "delta"))
    if level is not ONE - chance or ends is None or context.value(Role.DEPENDENCE):
        return None
    posterior = next(filter(None, map(_posterior, walk(node))), None)

    def folded(part: Node) -> Node:
        name = "KL" if posterior and _posterior(part) == posterior else _complexity(here, part)
        name = name or _risk(here, part, posterior)
        if name is not None and names.setdefault(name, part) == part:
            return symbol(f"the{name}")
        return part._replace(args=tuple(map(folded, part.args)))

    if posterior is None and not any(_complexity(here, part) for part in walk(node)):
        return None
    tree, reader = folded(node), here.reader()
    with reader.binding({f"the{name}": variable(name) for name in names}):
        formula = reader.attempt(tree, BOOL)
    chosen = {SETTINGS[name] for name in names if name in SETTINGS}
    if formula is None or reader.opaque or not is_scalar(formula) or len(chosen) != 1:
        return None
    premises = Premises(reader, formula)
    return Line(
        site=here.document.site(link),
        offset=link.relation.start,
        statement=Statement(tuple(premises.terms), formula),
        problem=premises.problem._replace(range=(ends.lo, ends.hi), chance=chance),
        setting=(
            *(f"{name_of(part)} is {name}" for name, part in names.items()),
            f"loss in [{show(ends.lo)}, {show(ends.hi)}]",
        ),
        library_setting=chosen.pop(),
    )
