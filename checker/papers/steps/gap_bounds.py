"""A line that bounds the gap of a stable algorithm is a claim, which the library decides.

This is the only module here that knows how claims are made.
"""

from __future__ import annotations

from contextlib import suppress

from checker.claims.reader import make_claim
from checker.claims.verdicts import decide_claim
from checker.errors import InputError
from checker.papers.lines import Choice, Line
from checker.papers.meaning import setting
from checker.prover.goal_forms import ascending, is_evaluable
from checker.results import Result
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import (
    BETA,
    BIG_O,
    DELTA,
    GAP,
    MEAN,
    PROBABILITY,
    RISK,
    TRAINING_RISK,
    M,
    N,
)
from checker.trusted.terms import (
    ONE,
    ZERO,
    Term,
    body_at,
    call,
    equal,
    functions_in,
    iid,
    is_indicator,
    make,
    substitute,
    variable,
    variables,
)

_SAMPLE = variable("S#0", setting.SAMPLE)
_STANDING = {DELTA > 0, ZERO < DELTA, DELTA < 1, N >= 1, N > 0, BETA >= 0, ZERO <= BETA, M > 0}


def _in_risks(line: Line) -> Term | None:
    """The goal in terms of R, Rhat, Pr and E, if nothing else in it is random."""
    functions, size = functions_in(line.goal), line.problem.size
    losses, algorithms = (
        list(filter(kind, functions)) for kind in (setting.is_loss, setting.is_algorithm)
    )
    if len(losses) != 1 or len(algorithms) != 1:
        return None
    rule = call(algorithms[0], _SAMPLE)
    risk = setting.risk(losses[0], rule)
    training = setting.training_risk(losses[0], rule, _SAMPLE, size)
    names = {risk: variable("R#0"), training: variable("Rhat#0")}
    if line.names_gap:
        names[risk - training] = variable("G#0")

    def folded(term: Term) -> Term:
        if term in names or not term.args or is_evaluable(term) or term.loose:
            return names.get(term, term)
        if term.op == "E" and term.args[0] is iid(setting.LAW, size):
            body = body_at(term, _SAMPLE)
            return (
                call(PROBABILITY, folded(body.args[0]))
                if is_indicator(body)
                else call(MEAN, folded(body))
            )
        return make(term.op, tuple(map(folded, term.args)), term.data)

    formula = folded(line.goal)
    others = [x for x in formula.free if x not in (PROBABILITY, MEAN, BIG_O)]
    return formula if all(isinstance(x, Term) and x.sort.is_number for x in others) else None


def claim_in(line: Line) -> Claim | None:
    problem = line.problem
    formula = _in_risks(line) if problem.stability is not None else None
    others = [p for p in line.statement.facts if not is_evaluable(p)]
    expected = 1 + (problem.convention == "remove") + (problem.range is not None)
    if (
        formula is None
        or problem.stability is None
        or len(others) > expected
        or not ascending(formula)
    ):
        return None
    if problem.range is None:
        return None
    lo, hi = problem.range
    roles = {
        variable("R#0"): RISK,
        variable("Rhat#0"): TRAINING_RISK,
        variable("G#0"): GAP,
        problem.size: N,
    }
    for x, role in (
        (problem.stability, BETA),
        (problem.chance, DELTA),
        (hi if lo in (ZERO, -hi) else None, M),
    ):
        if x is not None and x.op == "var":
            roles.setdefault(x, role)
    # A symbol that has the library's name for a role, but not that role, gets another name.
    taken = {role.name for role in (RISK, TRAINING_RISK, GAP, N, BETA, DELTA, M)}
    scalars = [p for p in line.statement.facts if is_evaluable(p)]
    clashing = (x for x in variables(formula, *scalars) if x.name in taken)
    values = {x: variable(f"{x.name}_0", x.sort) for x in clashing} | roles
    formula, constant, lo, hi, *kept = (
        substitute(t, values) for t in (formula, problem.stability, lo, hi, *scalars)
    )
    if (
        formula.op == "ge"
        and formula.args[0].data == PROBABILITY
        and formula.args[1] is ONE - DELTA
    ):
        formula = formula.args[0].args[0]
    if constant is not BETA:
        kept.append(equal(BETA, constant))
    if BIG_O in formula.free:  # a rate is meant for a sample and a confidence that are not trivial
        kept += [N >= 3] if MEAN in formula.free else [N >= 3, DELTA <= ONE / 3]
    needed = [p for p in dict.fromkeys(kept) if p not in _STANDING]
    with suppress(InputError):
        return make_claim(formula, needed, problem.convention, (lo, hi))
    return None


def claim_in_setting(line: Line, choice: Choice) -> Claim:
    """For a line in the symbols of a setting, but for n, beta, delta and M. Raises `InputError`."""
    problem = line.problem
    roles = {problem.size: N, variable(problem.size.name): N, problem.chance or DELTA: DELTA}
    if problem.stability is not None and problem.stability.op == "var":
        roles[problem.stability] = BETA
    if problem.range and problem.range[0] is ZERO and problem.range[1].op == "var":
        roles[problem.range[1]] = M
    formula, *facts = (substitute(term, roles) for term in (line.goal, *line.statement.facts))
    if problem.stability is not None and problem.stability not in roles:
        facts.append(equal(BETA, substitute(problem.stability, roles)))
    lo, hi = (substitute(end, roles) for end in problem.range or (ZERO, ONE))
    needed = [p for p in facts if p not in _STANDING]
    convention = problem.convention if choice.is_pinned or choice.algorithm else "replace"
    loss = (lo, hi) if problem.range else None
    claim = make_claim(formula, needed, convention, loss, choice.algorithm, choice.setting)
    if claim.loss is not None and loss is None:
        raise InputError("its theorems need a range for the loss", "pin one with `loss 0, M`")
    return claim


def decided(claim: Claim, certify: bool, advise: bool) -> Result:
    return decide_claim(claim, certify, advise)
