"""Names that a reader may take for something else than a variable of their own.

A proof stands whatever such a name means, since it holds for all its values. A counterexample that
gives `ab` another value than a times b does not.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from checker.errors import InputError
from checker.syntax import read_statements
from checker.syntax.lists import opens_range
from checker.syntax.shorthand import FUNCTIONS, factors_of
from checker.syntax.vocabulary import INFINITIES, Vocabulary
from checker.syntax.wording import Reading
from checker.trusted.terms import Term, functions_in, show, variables

_SPELLINGS = {"varepsilon": "epsilon", "eps": "epsilon", "lam": "lambda", "lmbda": "lambda"}
_SPELLINGS |= {"varphi": "phi", "vartheta": "theta", "varrho": "rho"}


def about_names(reading: Reading, symbols: Collection[str] = ()) -> Iterator[InputError]:
    """`symbols` are the names that have a meaning without being introduced."""
    names = [x.name for x in variables(*reading.terms)]
    sequences = {f.name for term in reading.terms for f in functions_in(term)}
    constrained = {x.name for p in reading.assumptions for x in p.free}
    known = {*names, *symbols, *sequences, *FUNCTIONS, "pi"}
    for name in names:
        if name in symbols:
            continue
        rename = "if it is one variable, give it another name"
        if name in INFINITIES:
            remedy = f"leave out a bound that is infinite; {rename}"
            yield InputError(f"{name} may be ∞, which is not a number", remedy, 1, 1)
        elif name in ("PI", "Pi") and name not in constrained:
            yield InputError(f"{name} may be π", f"write pi; {rename}", 1, 1)
        elif factors := factors_of(name, known):
            cause = f"{name} may be one name, or {' and '.join(factors)} run together"
            remedy = f"write * between factors, and brackets around an argument; {rename}"
            yield InputError(cause, remedy, 1, 1)
        elif applied := re.fullmatch(r"(log|ln|sqrt)(\d+[a-z]?)", name):
            cause = f"{name} may be one name, or {applied[1]} without its brackets"
            yield InputError(cause, f"put the argument in brackets; {rename}", 1, 1)
        elif (index := _index_of_a_recurrence(name, reading.goal)) and name in constrained:
            cause = f"the assumption about {name} does not say for which {index} it holds"
            remedy = f'begin it with the range that is meant, as in "for all {index} >= 1: ..."'
            yield InputError(cause, remedy, 1, 1)
        elif name in ("m", "N") and "n" in symbols and not _is_related(name, reading):
            cause = f"{name} may be the sample size, which is n elsewhere or in the setting"
            yield InputError(cause, f"if so, write n for it; {rename}", 1, 1)
        elif _is_stability(name, names, symbols) and not _is_related(name, reading):
            remedy = f"if so, write beta for it; {rename}"
            yield InputError(f"{name} may be the stability, which is called beta", remedy, 1, 1)
        elif _may_be_a_square(name, names) and name not in constrained:
            cause = f"{name} may be a name, or a power that was pasted without its ^"
            yield InputError(cause, f"write {name[:-1]}^2, or {name[:-1]}_2 for a name", 1, 1)
    for first, second in itertools.combinations(names[:200], 2):
        if _usual_spelling(first) != _usual_spelling(second):
            continue
        if not any({first, second} <= {x.name for x in t.free} for t in reading.terms):
            cause = f"{first} and {second} may be one symbol, and were read as two"
            yield InputError(cause, "spell them alike, or rename one", 1, 1)


def _is_related(name: str, reading: Reading) -> bool:
    """Whether an assumption ties the name to another, or puts it below 1 as no sample size is."""
    about = [p for p in reading.assumptions if name in {x.name for x in p.free}]
    in_range = name in {x.name for end in reading.loss for x in end.free}
    return in_range or any(len(p.free) > 1 or _is_upper_bound(p) for p in about)


def _is_upper_bound(p: Term) -> bool:
    if p.op not in ("lt", "le", "eq") or p.args[1].op != "num":
        return False
    return bool(p.args[1].data < 2)


def _is_stability(name: str, names: Collection[str], symbols: Collection[str]) -> bool:
    usual = re.fullmatch(r"gamma|beta_\w+|(eps|epsilon)_stab\w*", name)
    return usual is not None and "beta" in symbols and "beta" not in names


def _index_of_a_recurrence(name: str, goal: Term) -> str | None:
    """The t of `a_{t+1}`, if the goal is about other entries of a and has no t."""
    shifted = re.fullmatch(r"(\w+?)_([a-z])_(plus|minus)_\d+", name)
    parts = [x.name.split("_") for x in goal.free]
    if shifted is None or any(shifted[2] in part for part in parts):
        return None
    return shifted[2] if any(x.name.startswith(f"{shifted[1]}_") for x in goal.free) else None


def _may_be_a_square(name: str, names: Sequence[str]) -> bool:
    if not name.endswith("2") or name[:-1] not in names:
        return False
    return not any(name[:-1] + digit in names for digit in "013")


def _usual_spelling(name: str) -> str:
    head, _, rest = name.partition("_")
    return _SPELLINGS.get(head, head) + rest.replace("_", "")


def about_ranges(
    assume: Sequence[str], words: Vocabulary, symbols: Collection[str] = ()
) -> Iterator[InputError]:
    """`0 < x, y < 1` is read as two assumptions, and may put both names in one range."""
    for text in assume:
        with suppress(InputError):
            for first, second in itertools.pairwise(read_statements(text, words)):
                if not opens_range(first, second):
                    continue
                (lo, x), (y, hi) = first.args, second.args
                empty = lo.op == hi.op == "num" and lo.data >= hi.data
                if not empty and x.op == y.op == "var" and not {x.name, y.name} & {*symbols}:
                    cause = f"{show(first)}, {show(second)} may bound each name on both sides"
                    remedy = "give each name its own range, in an assumption of its own"
                    yield InputError(cause, remedy, 1, 1)
