"""Saying how a goal was proved, or what is left open."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from checker.prover.tactics import Stuck
from checker.results import Obligation, Result, Step, Verdict, judged
from checker.trusted import kernel
from checker.trusted.intervals.rounding import round_down
from checker.trusted.judgements import Judgement
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.statements.statement import Proof
from checker.trusted.terms import Term, replace, show, variable, variables
from checker.trusted.terms.printing import BoundNames

SOLVERS = {"arithmetic": "z3", "identity": "sympy", "enclosure": "mpmath"}
_WORTH_NAMING = ("lift", "linearity", "exchange", "monotone")
_ROUTINE = ("sqrt", "floor", "ceil", "log2", "exp_of_log", "power", "empty_sum")


def readable(*terms: Term) -> list[Term]:
    """The terms with plain names for the variables that the search made up."""
    taken = {x.name for term in terms for x in term.free}
    names = {}
    for x in variables(*terms):
        if "#" in x.name:
            name = x.name.partition("#")[0]
            while name in taken:
                name += "'"
            taken.add(name)
            names[x] = variable(name, x.sort)
    return [replace(term, names) for term in terms] if names else list(terms)


def _called(fact: str) -> str:
    basic = fact in manifest.rows() and manifest.entry(fact).file.startswith("analysis/")
    return "facts of analysis" if basic or fact in _ROUTINE else fact


def _obligations(used: list[Theorem]) -> Iterator[Obligation]:
    """A question that the search asked about stand-ins is shown at the terms they stood for."""
    instances = [t for t in used if t.rule == "instantiate" and _is_template(t.premises[0])]
    templates = {t.premises[0] for t in instances}
    for t in used:
        if t.rule in SOLVERS and t not in templates:
            *premises, goal = readable(*(p.conclusion for p in t.premises), t.conclusion)
            yield Obligation(SOLVERS[t.rule], tuple(premises), goal)
        elif t.rule == "instantiate" and t.premises[0] in templates:
            yield Obligation(SOLVERS[t.premises[0].rule], (), readable(t.conclusion)[0])


def _is_template(theorem: Theorem) -> bool:
    return theorem.rule in SOLVERS and not theorem.premises


def as_step(
    name: str,
    theorem: Theorem,
    shown: Term,
    obligations: bool,
    known: Iterable[Theorem],
    judgement: Judgement,
) -> Step:
    """The step that the theorem is, beyond the theorems that were known before it."""
    used = list(kernel.derivation(theorem, known=frozenset(known)))
    solvers = [solver for rule, solver in SOLVERS.items() if any(t.rule == rule for t in used)]
    rules = [t.rule for t in used if t.rule in _WORTH_NAMING]
    rules += [_called(t.arguments[0]) for t in used if t.rule in ("axiom", "library")]
    step = Step(
        name=name,
        verdict=Verdict.UNDECIDED,
        read_as="",
        rules=(*solvers, *dict.fromkeys(rules)) or ("logic",),
        _formula=shown,
        _obligations=tuple(dict.fromkeys(_obligations(used))) if obligations else (),
    )
    return judged(step, judgement)


def left_open(failure: BaseException, goal: Term, names: BoundNames | None = None) -> str:
    """The part of the goal that was not shown, and where z3 last could not see that it holds."""
    stuck = failure if isinstance(failure, Stuck) else Stuck(goal)
    text = show(readable(stuck.goal)[0], names)
    cause = "the time limit was reached" if stuck.out_of_time else "no proof was found"
    named = [x for x in variables(stuck.goal) if x in stuck.hints and "#" not in x.name]
    near = ", ".join(f"{x.name} = {round_down(stuck.hints[x].near, 3)}" for x in named)
    return (
        f"{cause if stuck is failure else failure}; "
        f"left open: {text[:600]}{'...' * (len(text) > 600)}"
        + (f" (the search was last held up near {near})" if near else "")
    )


def undecided(read_as: str, failure: BaseException, goal: Term) -> Result:
    return Result(verdict=Verdict.UNDECIDED, read_as=read_as, reason=left_open(failure, goal))


def unshipped(proof: Proof) -> str | None:
    """Why the proof is only conditional, if it is."""
    own = sorted(f"{c.name} ({c.source})" for c in proof.citations if not manifest.shipped_name(c))
    return f"it rests on what the library does not ship: {', '.join(own)}" if own else None
