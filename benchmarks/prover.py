"""boundcheck beside plain z3, sympy and cvc5, on the same inequalities in one run.

    python benchmarks/prover.py tests/cases/steps.jsonl tests/cases/lemmas.jsonl

Only lines with a "goal" that is expected to be proved or refuted count. Each tool gets the same
time for each, in a process that is killed if it overruns; starting that process is not timed.
The others get the statement as boundcheck parsed it, with their own functions wherever they have
them, and need not show that it is defined. cvc5 has no log, so there it is the inverse of exp.
In both solvers sums and products are recursive, and `sat` counts as refuted. What a tool cannot
express counts as undecided.
"""

import argparse
import importlib
import json
import multiprocessing
import operator
import statistics
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import checker
from checker import limits
from checker.syntax import Vocabulary, read_statement
from checker.syntax.wording import with_sequences, with_vectors
from checker.trusted.terms import INTEGER, REAL, body_at, meaning, variable, variables

GRACE = 1.0  # seconds past the limit before a process is killed; a late answer does not count


def parsed(case):
    words = Vocabulary(integers=frozenset(case.get("integers", ())))
    words = with_vectors(with_sequences(words, case.get("sequences", ())), case.get("vectors", ()))
    assumptions = [read_statement(text, words) for text in case.get("assume", ())]
    return assumptions, read_statement(case["goal"], words)


def opened(total, name):
    """A sum's limits, a variable for its index, and its term."""
    index = variable(name, INTEGER)
    return *total.args[:2], index, body_at(total, index)


class Script:
    """SMT-LIB that is unsatisfiable if the statement is true."""

    FORMS = {  # noqa: RUF012
        **{"add": "(+ {} {})", "sub": "(- {} {})", "mul": "(* {} {})", "div": "(/ {} {})"},
        **{"lt": "(< {} {})", "le": "(<= {} {})", "gt": "(> {} {})", "ge": "(>= {} {})"},
        **{"eq": "(= {} {})", "ne": "(distinct {} {})", "neg": "(- {})", "not": "(not {})"},
        "exp": "(exp {})",
        "implies": "(=> {} {})",
        "if": "(ite {} {} {})",
        "abs": "(ite (< {0} 0.0) (- {0}) {0})",
        "min": "(ite (< {0} {1}) {0} {1})",
        "max": "(ite (< {0} {1}) {1} {0})",
        "floor": "(to_real (to_int {}))",
        "ceil": "(- (to_real (to_int (- {}))))",
    }

    def __init__(self, case, solver):
        self.z3, self.lines, self.known = solver == "z3", [], {}
        assumptions, goal = parsed(case)
        for x in variables(goal, *assumptions):
            self.known[x] = self.declare(x.sort)
        facts = [*map(self.term, assumptions), f"(not {self.term(goal)})"]
        self.text = "\n".join([*self.lines, *(f"(assert {fact})" for fact in facts)])

    def declare(self, sort):
        if not sort.is_number:
            raise NotImplementedError("a vector of any dimension")
        name, whole = f"v{len(self.lines)}", sort == INTEGER
        self.lines.append(f"(declare-const {name} {'Int' if whole else 'Real'})")
        return f"(to_real {name})" if whole else name

    def log(self, x):
        if self.z3:
            return f"(log {x})"
        if ("log", x) not in self.known:
            y = self.known["log", x] = self.declare(REAL)
            self.lines.append(f"(assert (=> (> {x} 0.0) (= (exp {y}) {x})))")
        return self.known["log", x]

    def power(self, base, exponent):
        x = self.term(base)
        if exponent.op == "num" and exponent.data.denominator == 1 and abs(exponent.data) <= 200:
            product = f"(let ((b {x})) (* 1.0 1.0{' b' * abs(int(exponent.data))}))"
            return product if exponent.data >= 0 else f"(/ 1.0 {product})"
        y = self.term(exponent)
        if self.z3:
            return f"(^ {x} {y})"
        # cvc5 has no general power. Where the base is negative the value is left open.
        unknown = self.declare(REAL)
        at_zero = f"(ite (= {y} 0.0) 1.0 (ite (= {x} 0.0) 0.0 {unknown}))"
        return f"(ite (> {x} 0.0) (exp (* {y} {self.log(x)})) {at_zero})"

    def sum(self, total):
        lo, hi, index, body = opened(total, f"index{len(self.known)}")
        lo, hi = (f"(to_int {self.term(limit)})" for limit in (lo, hi))
        self.known[index], size = "(to_real k)", len(self.lines)
        term, name = self.term(body), f"sum{len(self.lines)}"
        if any("(to_real k)" in line for line in self.lines[size:]):
            raise NotImplementedError("a logarithm or a sum that depends on an index")
        empty, combine = ("0.0", "+") if total.op == "sum" else ("1.0", "*")
        step = f"(ite (< k {lo}) {empty} ({combine} ({name} (- k 1)) {term}))"
        self.lines.append(f"(define-fun-rec {name} ((k Int)) Real {step})")
        return f"({name} {hi})"

    def for_all(self, p):
        index, size = variable(f"index{len(self.known)}", INTEGER), len(self.lines)
        self.known[index] = f"(to_real {index.name})"
        body = self.term(body_at(p, index))
        if p.data != INTEGER or any(index.name in line for line in self.lines[size:]):
            raise NotImplementedError("a logarithm or a sum under a quantifier")
        return f"(forall (({index.name} Int)) {body})"

    def term(self, t):
        if t not in self.known:
            self.known[t] = self.translated(t)
        return self.known[t]

    def translated(self, t):
        if t.op == "num":
            size = f"(/ {abs(t.data.numerator)}.0 {t.data.denominator}.0)"
            return f"(- {size})" if t.data < 0 else size
        if t.op in ("cosh", "sinh", "tanh", "kl", "factorial", "binomial"):
            return self.term(meaning(t))
        if t.op == "all":
            return self.for_all(t)
        if t.op == "app":
            declaration = f"(declare-fun sequence_{t.name} ({' Real' * len(t.args)}) Real)"
            if declaration not in self.lines:
                self.lines.insert(0, declaration)
            return f"(sequence_{t.name} {' '.join(map(self.term, t.args))})"
        if t.op in ("pow", "sum", "prod"):
            return self.power(*t.args) if t.op == "pow" else self.sum(t)
        args = [self.term(arg) for arg in t.args]
        if t.op in ("and", "or"):
            return f"({t.op} {'true' if t.op == 'and' else 'false'} {' '.join(args)})"
        native = {
            "pi": lambda: "pi" if self.z3 else "real.pi",
            "sqrt": lambda x: f"(^ {x} 0.5)" if self.z3 else f"(sqrt {x})",
            "log": self.log,
            "log2": lambda x: f"(/ {self.log(x)} {self.log('2.0')})",
        }
        return (native.get(t.op) or self.FORMS[t.op].format)(*args)


ANSWERS = {"unsat": "proved", "sat": "refuted"}


def ask_z3(case, seconds):
    import z3

    solver = z3.Solver(ctx=z3.Context())
    solver.set(timeout=round(1000 * seconds))
    solver.from_string(Script(case, "z3").text)
    return ANSWERS.get(str(solver.check()), "undecided")


def ask_cvc5(case, seconds):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("tlimit-per", str(round(1000 * seconds)))
    text = f"(set-logic ALL)\n{Script(case, 'cvc5').text}\n(check-sat)"
    parser, said = cvc5.InputParser(solver), ""
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "statement")
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, parser.getSymbolManager())
    return ANSWERS.get(said.strip(), "undecided")


def to_sympy(t, symbols):
    import sympy as s

    if t.op == "num":
        return s.Rational(t.data.numerator, t.data.denominator)
    if t.op == "var":
        return symbols[t]
    if t.op == "kl":
        return to_sympy(meaning(t), symbols)
    if t.op in ("sum", "prod"):
        lo, hi, index, body = opened(t, f"index{len(symbols)}")
        k = s.Dummy(integer=True)
        ends = (to_sympy(limit, symbols) for limit in (lo, hi))
        series = s.Sum if t.op == "sum" else s.Product
        return series(to_sympy(body, symbols | {index: k}), (k, *ends)).doit()
    functions = {
        **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "pow")},
        **{op: getattr(s, op) for op in ("sqrt", "exp", "log", "floor")},
        **{op: getattr(s, op) for op in ("cosh", "sinh", "tanh", "factorial", "binomial")},
        **{op: getattr(s, op.title()) for op in ("lt", "le", "gt", "ge", "eq", "ne", "abs")},
        **{op: getattr(s, op.title()) for op in ("min", "max", "and", "or", "not", "implies")},
        "div": operator.truediv,
        "ceil": s.ceiling,
        "log2": lambda x: s.log(x, 2),
        "pi": lambda: s.pi,
        "if": lambda test, yes, no: s.Piecewise((yes, test), (no, True)),
    }
    return functions[t.op](*(to_sympy(arg, symbols) for arg in t.args))


def ask_sympy(case, _seconds):
    """simplify, with each variable's sign declared; then ask; then, in one variable, solveset."""
    import sympy as s

    assumptions, goal = parsed(case)
    unknowns = variables(goal, *assumptions)
    plain = {x: s.Symbol(x.name, real=True) for x in unknowns}
    region = s.And(*(to_sympy(p, plain) for p in assumptions))
    signed = {}
    for x, symbol in plain.items():
        alone = [p for p in s.And.make_args(region) if p.free_symbols == {symbol}]
        kind = {"integer" if x.sort == INTEGER else "real": True}
        with suppress(Exception):
            least = s.And(*(p for p in alone if p.lhs.is_Atom and p.rhs.is_Atom)).as_set()
            if least.inf >= 0:
                kind["nonnegative" if least.contains(0) == s.true else "positive"] = True
        signed[x] = s.Symbol(x.name, **kind)
    claim = to_sympy(goal, signed)

    def by_difference():
        return claim.func(s.simplify(s.expand_log(claim.lhs - claim.rhs)), 0)

    def by_solving():
        ((x, symbol),) = plain.items()
        domain = s.Integers if x.sort == INTEGER else s.Reals
        allowed = domain.intersect(region.as_set())
        return s.solveset(~to_sympy(goal, plain), symbol, s.Reals).intersect(allowed).is_empty

    def by_asking():
        return s.ask(claim, s.And(*(to_sympy(p, signed) for p in assumptions)))

    for attempt in (lambda: claim, by_difference, lambda: s.simplify(claim), by_asking, by_solving):
        with suppress(Exception):  # sympy raises all kinds where it has no method
            answer = attempt()
            if answer in (True, False):
                return "proved" if answer else "refuted"
    return "undecided"


def ask_boundcheck(case, seconds):
    setting = {"assume": case.get("assume", ()), "integer": case.get("integers", ())}
    setting |= {"sequence": case.get("sequences", ()), "vector": case.get("vectors", ())}
    return str(checker.prove(case["goal"], timeout=seconds, **setting).verdict)


TOOLS = {"boundcheck": ask_boundcheck, "z3": ask_z3, "sympy": ask_sympy, "cvc5": ask_cvc5}


def serve(tool, seconds, connection):
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(20_000)
    with suppress(ImportError):
        resource = importlib.import_module("resource")
        resource.setrlimit(resource.RLIMIT_AS, (limits.WORKER_BYTES,) * 2)
    TOOLS[tool]({"goal": "x + 1 >= x"}, 60)  # loads the tool
    connection.send("ready")
    while True:
        case, start = connection.recv(), time.perf_counter()
        try:
            answer = TOOLS[tool](case, seconds)
        except Exception as error:
            answer = f"no answer ({type(error).__name__}: {str(error)[:80]})"
        connection.send((answer, time.perf_counter() - start))


def answers(tool, cases, seconds):
    """Each case's answer and time, from one process, which is replaced whenever it is killed."""
    context, waiting = multiprocessing.get_context("spawn"), list(cases)
    while waiting:
        ours, theirs = context.Pipe()
        process = context.Process(target=serve, args=(tool, seconds, theirs), daemon=True)
        process.start()
        theirs.close()
        try:
            ours.recv()
            while waiting:
                ours.send(waiting.pop(0))
                try:
                    if not ours.poll(seconds + GRACE):
                        raise EOFError
                    answer, taken = ours.recv()
                except (EOFError, ConnectionError):
                    yield "killed", seconds
                    break
                yield answer if taken <= seconds else "late", min(taken, seconds)
        finally:
            process.kill()
            process.join()


def row(tool, cases, seconds, verbose):
    right, wrong, times = Counter(), 0, []
    for case, (answer, taken) in zip(cases, answers(tool, cases, seconds), strict=True):
        times.append(taken)
        if answer == case["expected"]:
            right[answer] += 1
            continue
        wrong += answer in ("proved", "refuted", "undefined", "contradictory")
        if verbose:
            print(f"{tool}, {case.get('id')}: {answer}, not {case['expected']}", file=sys.stderr)
    total = Counter(case["expected"] for case in cases)
    counts = " | ".join(f"{right[kind]} of {total[kind]}" for kind in ("proved", "refuted"))
    return f"{tool} | {counts} | {wrong} | {statistics.median(times):.3f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE.jsonl")
    parser.add_argument("--seconds", type=float, default=3.0, help="for each statement")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="only these; repeatable")
    parser.add_argument("-v", "--verbose", action="store_true", help="list each miss")
    options = parser.parse_args()
    print("| Cases | Tool | True, proved | False, refuted | Wrong | Median time |")
    print("|---|---|---:|---:|---:|---:|")
    for file in options.files:
        lines = filter(str.strip, file.read_text(encoding="utf-8").splitlines())
        cases = [
            case
            for case in map(json.loads, lines)
            if "goal" in case and case.get("expected") in ("proved", "refuted")
        ]
        for tool in (options.tool or TOOLS) if cases else ():
            figures = row(tool, cases, options.seconds, options.verbose)
            print(f"| {file.stem} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
