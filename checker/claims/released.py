"""The defaults of the released flags, and the released form of a user's theorem about the gap.

No other module of the product names a setting.
"""

from __future__ import annotations

from checker.language.laws import law_of
from checker.language.records import Law
from checker.prover.tactics import instance, over_set
from checker.trusted.kernel import RuleError, Theorem
from checker.trusted.statements import settings
from checker.trusted.statements.symbols import HIGHEST_LOSS, LOWEST_LOSS, M
from checker.trusted.terms import (
    Function,
    Lambda,
    SortError,
    Term,
    call,
    conjuncts,
    functions_in,
    variable,
    variables,
)

DEFAULT_SETTING = "uniform-stability"
_BY_FUNCTION_COUNT = {1: "uniform_stability", 2: "removal_stability"}


def adopted(name: str, theorem: Theorem) -> tuple[Law, Theorem] | None:
    """A theorem that names no setting, as a law of uniform stability, if it has that shape.

    It has one distribution and one loss, under any names, and may call the width of the range M.
    """
    statement = theorem.conclusion
    laws = [x for x in variables(statement) if x.sort.kind == "law"]
    key = _BY_FUNCTION_COUNT.get(len(functions_in(statement)))
    if statement.op != "implies" or len(laws) != 1 or key is None:
        return None
    setting = settings.shipped(key)
    (law,) = (x for x in setting.parameters if isinstance(x, Term) and x.sort.kind == "law")
    by_arity = {len(f.domain): f for f in setting.parameters if isinstance(f, Function)}
    meanings: dict[str, Term | Lambda] = {laws[0].name: law, M.name: HIGHEST_LOSS - LOWEST_LOSS}
    try:
        theorem = over_set(theorem, {laws[0].sort.element: law.sort.element})
        for function in functions_in(theorem.conclusion):
            ours = by_arity[len(function.domain)]
            parameters = tuple(variable(f"x#{k}", sort) for k, sort in enumerate(ours.domain))
            meanings[function.name] = Lambda(parameters, call(ours, *parameters))
        theorem = instance(theorem, **meanings)
    except (RuleError, SortError, KeyError):
        return None
    assumptions, goal = theorem.conclusion.args
    found = law_of(name, key, setting, tuple(conjuncts(assumptions)), goal)
    return (found, theorem) if found else None
