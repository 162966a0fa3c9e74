"""What the search asks of z3: which statements matter, and the weights of a linear program."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from checker.certificates.explicit.trees import NoProof
from checker.trusted.kernel.explicit.polynomials import Monomial, Polynomial

# Work is counted and not timed, so that load does not change which proof is found.
_QUESTIONS = 4000
_LINEAR_WORK, _NONLINEAR_WORK = 20_000_000, 300_000
_MILLISECONDS = 20_000


def numeral(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator > 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size


class Oracle:
    """One is made for each step, so that its answers do not depend on earlier steps."""

    def __init__(self) -> None:
        self._asked = 0
        self._declared: dict[str, str] = {}
        self._answers: dict[tuple[str, ...], bool | None] = {}

    @functools.cached_property
    def _context(self) -> Any:
        import z3

        return z3.Context()

    def symbol(self, name: str, sort: str) -> str:
        self._declared[name] = f"(declare-const {name} {sort})"
        return name

    def _monomial(self, monomial: Monomial, linear: bool) -> str:
        if linear and monomial:
            return self.symbol("x" + "_".join(map(str, monomial)), "Real")
        return " ".join(self.symbol(f"x{x}", "Real") for x in monomial) or "1.0"

    def comparison(self, p: Polynomial, relation: str, linear: bool) -> str:
        """If `linear`, each monomial is an unknown of its own."""
        terms = " ".join(f"(* {numeral(c)} {self._monomial(m, linear)})" for m, c in p.items())
        return f"({'distinct' if relation == '!=' else relation} (+ 0.0 {terms}) 0.0)"

    def _solver(self, declarations: str, statements: Sequence[str], linear: bool) -> Any:
        import z3

        self._asked += 1
        if self._asked > _QUESTIONS:
            raise NoProof
        if linear:
            solver = z3.SimpleSolver(self._context)
        else:
            solver = z3.Tactic("qfnra-nlsat", self._context).solver()
        solver.set("rlimit", _LINEAR_WORK if linear else _NONLINEAR_WORK, "timeout", _MILLISECONDS)
        solver.from_string(declarations + "".join(f"(assert {p})" for p in statements))
        return solver

    def solver(self, statements: Sequence[str], linear: bool) -> Any:
        return self._solver("".join(self._declared.values()), statements, linear)

    def clash(self, statements: Sequence[str]) -> bool | None:
        """Whether the statements cannot all hold of real numbers; None if z3 cannot tell."""
        key = tuple(statements)
        if key not in self._answers:
            status = str(self.solver(statements, linear=False).check())
            self._answers[key] = {"unsat": True, "sat": False}.get(status)
        return self._answers[key]

    def core(self, statements: Sequence[str]) -> list[int] | None:
        """The places of a few statements that clash, by linear reasoning or with light products."""
        import z3

        switches = [f"(=> {self.symbol(f's{k}', 'Bool')} {p})" for k, p in enumerate(statements)]
        solver = self.solver(switches, linear=True)
        solver.set("core.minimize", True, "arith.nl.grobner", False)
        names = [z3.Bool(f"s{k}", self._context) for k in range(len(statements))]
        if str(solver.check(*names)) != "unsat":
            return None
        return sorted(int(switch.decl().name()[1:]) for switch in solver.unsat_core())

    def weights(
        self, columns: Mapping[int, Polynomial], free: set[int], strict: set[int]
    ) -> dict[int, Fraction] | None:
        """Weights that make the columns add up to zero, with some on those that are `strict`.

        Only a `free` column may have a negative weight.
        """
        rows: dict[Monomial, list[str]] = {}
        for k, column in columns.items():
            for monomial, c in column.items():
                rows.setdefault(monomial, []).append(f"(* {numeral(c)} w{k})")
        statements = [f"(>= w{k} 0.0)" for k in columns if k not in free]
        statements += [f"(= (+ 0.0 {' '.join(row)}) 0.0)" for row in rows.values()]
        statements.append(f"(>= (+ 0.0 {' '.join(f'w{k}' for k in columns if k in strict)}) 1.0)")
        declarations = "".join(f"(declare-const w{k} Real)" for k in columns)
        solver = self._solver(declarations, statements, linear=True)
        if str(solver.check()) != "sat":
            return None
        found = {int(name[1:]): value for name, value in values_in(solver).items()}
        return {k: found[k] for k in columns if found.get(k)}


def values_in(solver: Any) -> dict[str, Fraction]:
    """The rational values of the solver's model."""
    import z3

    model = solver.model()
    values = {symbol.name(): model[symbol] for symbol in model.decls()}
    return {name: Fraction(v.as_string()) for name, v in values.items() if z3.is_rational_value(v)}
