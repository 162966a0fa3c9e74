"""The rules of logic."""

from __future__ import annotations

from checker.trusted.kernel.theorem import Citation, RuleError, Sequent, Theorem, rule
from checker.trusted.terms import (
    BOOL,
    Function,
    Lambda,
    Sort,
    Term,
    body_at,
    conjunction,
    equal,
    for_all,
    implies,
    meaning,
    retype,
    show,
    substitute,
)


@rule
def assume(p: Term) -> Sequent:
    """p ⊢ p"""
    return Sequent(p, frozenset({p}))


@rule
def discharge(theorem: Theorem, p: Term) -> Sequent:
    """From  Γ, p ⊢ q  conclude  Γ ⊢ p implies q."""
    return Sequent(implies(p, theorem.conclusion), theorem.hypotheses - {p})


@rule
def modus_ponens(implication: Theorem, antecedent: Theorem) -> Sequent:
    """From  p implies q  and  p  conclude  q."""
    p = implication.conclusion
    if p.op != "implies" or p.args[0] is not antecedent.conclusion:
        raise RuleError(f"{show(antecedent.conclusion)} is not what {show(p)} needs")
    return Sequent(p.args[1])


@rule
def conjoin(theorems: tuple[Theorem, ...]) -> Sequent:
    """From  p, q, ...  conclude  p and q and ..."""
    return Sequent(conjunction(theorem.conclusion for theorem in theorems))


@rule
def conjunct(theorem: Theorem, p: Term) -> Sequent:
    """From  ... and p and ...  conclude  p."""
    if theorem.conclusion.op != "and" or p not in theorem.conclusion.args:
        raise RuleError(f"{show(p)} is not a part of {show(theorem.conclusion)}")
    return Sequent(p)


@rule
def generalise(theorem: Theorem, x: Term) -> Sequent:
    """From  Γ ⊢ p  conclude  Γ ⊢ for all x: p,  if Γ does not mention x."""
    if x.op != "var":
        raise RuleError(f"cannot generalise {show(x)}: it is not a variable")
    if any(x in hypothesis.free for hypothesis in theorem.hypotheses):
        raise RuleError(f"cannot generalise {x.name}: a hypothesis constrains it")
    return Sequent(for_all(x, theorem.conclusion))


@rule
def specialise(theorem: Theorem, value: Term) -> Sequent:
    """From  for all x: p(x)  conclude  p(value)."""
    if theorem.conclusion.op != "all":
        raise RuleError(f"{show(theorem.conclusion)} does not begin with 'for all'")
    return Sequent(body_at(theorem.conclusion, value))


@rule
def rewrite(equation: Theorem, pattern: Term, hole: Term, theorem: Theorem) -> Sequent:
    """From  s = t  and  p(t)  conclude  p(s),  where p is `pattern` as a function of `hole`."""
    if equation.conclusion.op != "eq":
        raise RuleError(f"{show(equation.conclusion)} is not an equation")
    left, right = equation.conclusion.args
    if substitute(pattern, {hole: right}) is not theorem.conclusion:
        raise RuleError(f"{show(theorem.conclusion)} is not {show(pattern)} at {show(right)}")
    return Sequent(substitute(pattern, {hole: left}))


@rule
def unfold(term: Term) -> Sequent:
    """⊢ t = what t is defined to be.  A statement and its definition imply each other."""
    definition = meaning(term)
    if term.sort == BOOL:
        return Sequent(conjunction([implies(term, definition), implies(definition, term)]))
    return Sequent(equal(term, definition))


@rule
def instantiate(
    theorem: Theorem,
    values: tuple[tuple[Term, Term], ...],
    definitions: tuple[tuple[Term, Term], ...],
) -> Sequent:
    """From  Γ ⊢ p  conclude the same of other values and functions, in Γ too.

    A definition is a pair: a function applied to distinct variables, and what that is to mean.
    """
    functions: dict[Function, Lambda] = {}
    for head, body in definitions:
        distinct = len({arg for arg in head.args if arg.op == "var"}) == len(head.args)
        if head.op != "app" or not distinct:
            raise RuleError(f"{show(head)} is not a function applied to distinct variables")
        functions[head.data] = Lambda(head.args, body)
    mapping = dict(values)
    hypotheses = frozenset(substitute(p, mapping, functions) for p in theorem.hypotheses)
    return Sequent(substitute(theorem.conclusion, mapping, functions), hypotheses)


@rule
def instantiate_sets(theorem: Theorem, examples: tuple[tuple[Term, Term], ...]) -> Sequent:
    """From  Γ ⊢ p  conclude the same of other sets. Each pair of terms names two sorts."""
    sets: dict[Sort, Sort] = {old.sort: new.sort for old, new in examples}
    if any(old.kind != "set" or not new.is_space for old, new in sets.items()):
        raise RuleError("only an abstract set can be replaced, by points, numbers or samples")
    hypotheses = frozenset(retype(p, sets) for p in theorem.hypotheses)
    return Sequent(retype(theorem.conclusion, sets), hypotheses)


@rule
def cite(statement: Term, name: str, source: str) -> Sequent:
    """⊢ statement,  on trust. Every theorem that rests on it says so."""
    return Sequent(statement, cited=frozenset({Citation(statement, name, source)}))
