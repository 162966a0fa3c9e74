"""What `bound` is asked: the setting, and a value for each of its numbers."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from checker import limits
from checker.claims.reader import claim_in, has_range, numbers_of, setting_for
from checker.claims.settings_index import SettingsIndex
from checker.errors import InputError
from checker.trusted.evaluation import Evaluator, refining
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.symbols import BETA, DELTA, GAP, PROBABILITY, TRAINING_RISK, N
from checker.trusted.terms import (
    INTEGER,
    ONE,
    ZERO,
    Term,
    absolute,
    apply,
    between,
    call,
    conjunction,
    conjuncts,
    equal,
    number,
    replace,
    show,
)


class Request(NamedTuple):
    values: dict[str, Term]  # some of n, beta, delta, gap and train_risk
    loss: tuple[Term, Term] | None
    stability: str
    two_sided: bool
    theorem: str | None
    digits: int
    assumptions: tuple[Term, ...] = ()  # each gives a name a value
    setting: str | None = None
    algorithm: str | None = None


def holds(p: Term) -> bool:
    try:
        return refining(lambda bits: Evaluator({}, bits).holds(p))
    except ArithmeticError:
        return False


def _flag(name: str) -> str:
    is_flag = name in ("n", "beta", "delta", "gap", "train_risk", "loss")
    return f"--{name.replace('_', '-')}" if is_flag else name


def all_values(request: Request) -> dict[str, Term]:
    """Those of the flags and those of --assume, by name."""
    values = dict(request.values)
    for p in (part for assumption in request.assumptions for part in conjuncts(assumption)):
        if p.op != "eq" or p.args[0].op != "var":
            remedy = 'write name = value, as in --assume "H = 100"'
            raise InputError(f"{show(p)} does not give a value", remedy)
        name = "train_risk" if p.args[0] is TRAINING_RISK else p.args[0].name
        if values.setdefault(name, p.args[1]) is not p.args[1]:
            raise InputError(f"{p.args[0].name} is given two values", "give it one")
    return values


def template(request: Request, index: SettingsIndex, gap: Term = GAP) -> Claim:
    """A claim in the right setting, whose formula is `side <= 0`."""
    side = absolute(gap) if request.two_sided else gap
    stated = conjunction([call(PROBABILITY, side <= 0) <= 0, *request.assumptions])
    setting = setting_for(
        index, request.setting, request.algorithm, request.stability, stated, request.loss
    )
    if GAP not in setting.random:
        cause = "a number is a bound on the gap G, which this setting does not define"
        raise InputError(cause, "use claim, or choose another setting")
    loss = request.loss or ((ZERO, ONE) if has_range(setting) else None)
    return claim_in(setting, side <= 0, (), loss)


def solvable(claim: Claim) -> list[str]:
    """The numbers of which one may be left out, to be found from the gap."""
    return [x.name for x in (N, BETA, DELTA) if x is DELTA or x in claim.case.parameters]


def check(request: Request, values: dict[str, Term], claim: Claim) -> None:
    flags = [*solvable(claim), "gap"]
    for name in {N.name, BETA.name} & values.keys() - {*flags}:
        raise InputError(f"this setting takes no value for {name}", f"leave out --{name}")
    if sum(name in values for name in flags) != len(flags) - 1:
        count = ("one", "two", "three")[len(flags) - 2]
        listed = f"{', '.join(map(_flag, flags[:-1]))} and --gap"
        remedy = f"give exactly {count}, and the other is found"
        raise InputError(f"{count} of {listed} are needed", remedy)
    if not 1 <= request.digits <= limits.DIGITS:
        cause = f"{request.digits} is not a number of digits"
        raise InputError(cause, f"give 1 to {limits.DIGITS}")
    for name, term in (*values.items(), *(("loss", end) for end in claim.loss or ())):
        may_vary = name not in ("n", "delta", "gap", "train_risk", "loss")
        if term.free - ({N} if may_vary else set()):
            remedy = "give a number; only --beta and --assume may mention n"
            raise InputError(f"{_flag(name)} is {show(term)}, which is not a number", remedy)
    sizes = [values["n"]] if "n" in values else [number(10**k) for k in (1, 3, 9, 30)]
    for name, (rule, wanted) in _rules(claim).items():
        if name in values and not any(holds(rule(replace(values[name], {N: n}))) for n in sizes):
            raise InputError(f"{_flag(name)} is {show(values[name])[:60]}", f"it must be {wanted}")


def _is_whole(x: Term) -> Term:
    return equal(apply("floor", x), x)


def _rules(claim: Claim) -> dict[str, tuple[Callable[[Term], Term], str]]:
    whole = (name for name, x in numbers_of(claim.setting).items() if x.sort == INTEGER)
    rules: dict[str, tuple[Callable[[Term], Term], str]] = {
        **dict.fromkeys(whole, (_is_whole, "a whole number")),
        "n": (lambda x: conjunction([x >= 1, _is_whole(x)]), "a whole number, at least 1"),
        "delta": (
            lambda x: conjunction([x > 0, x < 1]),
            "between 0 and 1, such as 0.05 for 95% confidence",
        ),
        "gap": (lambda x: x > 0, "above 0"),
    }
    if (BETA >= 0) in claim.case.hypotheses:
        rules["beta"] = (lambda x: x >= 0, "at least 0")
    if claim.loss:
        lo, hi = claim.loss
        below_range = "above 0, and below the range of the loss"
        rules["gap"] = (lambda x: conjunction([x > 0, x < hi - lo]), below_range)
        in_range = f"in the range of the loss, [{show(lo)}, {show(hi)}]"
        rules["train_risk"] = (lambda x: between(lo, x, hi), in_range)
    return rules
