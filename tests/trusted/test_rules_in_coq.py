"""Coq proves each rule and axiom of the kernel, and each fact of explicit proofs.

If a new one fails here, add its lemma to checker/output/coq/prelude, and for a rule its method to
checker/output/coq/rules.py.
"""

import re
import shutil
import subprocess

import pytest
from test_explicit_proofs import STEPS
from test_rule_tables import ACCEPTED, argument

from checker.certificates import bundles
from checker.certificates.explicit import store
from checker.certificates.explicit.search import explicit_proof
from checker.output.coq import arithmetic, library
from checker.output.coq.document import CoqEntry, coq_file
from checker.output.coq.rules import Translation
from checker.trusted import kernel
from checker.trusted.kernel import RULES, Theorem
from checker.trusted.kernel.axioms import AXIOMS
from checker.trusted.kernel.explicit.facts import FACTS
from checker.trusted.terms import (
    DEFINED,
    INTEGER,
    ONE,
    PI,
    REAL,
    ZERO,
    Function,
    Term,
    absolute,
    abstract_set,
    apply,
    between,
    bind,
    call,
    conjunction,
    equal,
    exists,
    exp,
    iid,
    infimum,
    law_on,
    log,
    number,
    range_guard,
    sample_of,
    sqrt,
    summation,
    unequal,
    variable,
)
from checker.trusted.terms.encoding import TermTable

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="coqc is not installed")
STANDARD = {"classic", "functional_extensionality_dep", "sig_forall_dec", "sig_not_dec"}

x, y, t = map(variable, "xyt")
i, k, n = (variable(name, INTEGER) for name in "ikn")
SPACE = abstract_set("Z")
u, v = (variable(name, sample_of(REAL)) for name in "uv")
HALF, TWO = number(1) / 2, number(2)


def test_each_rule_has_a_translation():
    assert [name for name in RULES if not hasattr(Translation, name)] == ["library"]


def test_each_axiom_and_fact_has_a_lemma():
    wanted = [f"axiom_{name}" for name in AXIOMS]
    wanted += [f"fact_{name}" for name in FACTS if name not in arithmetic.FACTS]
    assert [name for name in wanted if name not in library.declared()] == []


def test_the_prelude_admits_nothing():
    for file in library.FOLDER.glob("*.v"):
        assert file.stem in library.FILES
        forbidden = {"Admitted", "admit", "Axiom", "Parameter", "Hypothesis", "Variable", "Unset"}
        assert forbidden.isdisjoint(library.words_in(file.read_text()))


def body_of(theorem):
    """A certificate in which the theorem, with its hypotheses discharged, stands for both parts."""
    for p in sorted(theorem.hypotheses, key=lambda p: p.key):
        theorem = kernel.discharge(theorem, p)
    terms, steps = TermTable(), list(kernel.derivation(theorem))

    def written(value):
        if isinstance(value, tuple):
            return [*map(written, value)]
        if isinstance(value, Theorem):
            return steps.index(value)
        return terms.add(value) if isinstance(value, Term) else value

    body = {"steps": [[step.rule, *written(step.arguments)] for step in steps], "terms": terms.rows}
    body |= {"assumptions": [], "goal": terms.add(theorem.conclusion)}
    found = {s.number: explicit_proof(s.premises, s.goal) for s in store.solver_steps(body)}
    return body | {"proof": [len(steps) - 1] * 2, "explicit": found}


def accepted_by_coq(theorems, folder):
    """All the theorems are proved from their citations, and the axioms of Coq's reals."""
    bodies = [body_of(theorem) for theorem in theorems]
    entries = [CoqEntry(str(place), "proved", "", body) for place, body in enumerate(bodies)]
    text = coq_file(entries, bundles.lemmas_for(bodies))
    assert "It rests on" not in text
    (folder / "rules.v").write_text(text)
    done = subprocess.run(["coqc", "rules.v"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    listed = set(re.findall(r"^(?:\w+\.)*(\w+)(?: :|$)", done.stdout, re.M))
    return {name for name in listed if not name.startswith(("assumption_", "theorem_"))} <= STANDARD


def at_each_kind_of_set(theorem):
    for sort in (SPACE, REAL, INTEGER, sample_of(INTEGER)):
        yield kernel.instantiate_sets(theorem, ((variable("z", SPACE), variable("z", sort)),))


def table_of_rules():
    for name, uses in ACCEPTED.items():
        if name not in ("cite", "library"):
            yield from (RULES[name](*argument(arguments)) for arguments, *_ in uses)


def unfoldings():
    law = variable("P", law_on(SPACE))
    z, pick = variable("z", SPACE), Function("pick", (SPACE,), u.sort)
    terms = [apply(op, a) for op in ("cosh", "sinh", "tanh", "coin", "signs") for a in (x, HALF)]
    terms += [apply("kl", HALF, HALF / 2), apply("factorial", n), apply("binomial", n, k)]
    terms += [apply("delete", u, i), apply("uniform", 1, n), apply("zeros", n), apply("norm", u)]
    terms += [u + v, u - v, -u, x * u, u / x, apply("inner", u, v), infimum(i, x * i, i >= 1)]
    terms += [exists(i, conjunction([i >= 1, i <= n, i > x])), exists(x, x > y)]
    terms += [summation(i * u, i, ONE, n), bind("vector_mean", z, law, call(pick, z))]
    terms.append(bind("vector_mean", i, apply("coin", x), i * u))
    assert {term.op for term in terms} == DEFINED
    return map(kernel.unfold, terms)


def lifts():
    """Over each law whose range the kernel knows."""
    coin, signs = apply("coin", x), apply("signs", HALF)
    laws = [coin, signs, apply("uniform", 1, n), bind("weighted", k, ONE, n, x * k)]
    laws += [apply("if", x > 0, coin, signs), iid(signs, n), iid(iid(coin, k), n)]
    for law in laws:
        point = variable("p", law.sort.element)
        binder = bind("E", point, law, ZERO)
        guard = kernel.assume(range_guard(binder, point))
        indicator = apply("if", guard.conclusion, 1, 0)
        yield kernel.lift(kernel.arithmetic((guard,), indicator >= 1, "smt"), point, binder)


def folded_literals():
    p = -x / y <= apply("neg", -x)
    yield kernel.instantiate(kernel.assume(p), ((x, TWO), (y, number(4))), ())
    yield kernel.specialise(kernel.assume(bind("all", x, p)), ZERO)
    yield kernel.rewrite(kernel.assume(equal(HALF, TWO)), p, x, kernel.assume(-2 / y <= TWO))


def enclosures():
    third = number(1) / 3
    statements = [
        *(between(2, exp(1), 3), exp(-100) > 0, exp(-(10**6)) < HALF, equal(exp(0), 1)),
        *(between(number(693147) / 10**6, log(2), number(693148) / 10**6), equal(log(1), 0)),
        *(
            unequal(sqrt(2), PI),
            equal(sqrt(4), 2),
            apply("log2", 3) > 1,
            equal(apply("log2", 8), 3),
        ),
        *(equal(number(8) ** third, 2), TWO**PI < 9, equal(ZERO**HALF, 0), (-PI) ** -3 < 0),
        equal(apply("floor", PI) + apply("ceil", PI), 7),
        apply("min", 1, absolute(-exp(1))) < apply("max", 1, 2),
        summation(apply("if", i > 2, -(i / 4), 1 / i), i, ONE, number(5)) < 0,
        equal(apply("factorial", 4), 4 * apply("binomial", 4, 2)),
        apply("kl", HALF, third) < apply("cosh", HALF),
    ]
    return map(kernel.enclosure, statements)


def derivatives():
    functions = [t / 2 - 3 * t**2 + t**0, -exp(-t) * log(t) / t, sqrt(t) + t**-2, t**y + TWO**t]
    for f in functions:
        yield kernel.monotone(f, t, ONE, TWO, "lt")
        yield kernel.monotone(f, t, x, y, "le")


def explicit_steps():
    for premises, goal in STEPS.values():
        assumed, proof = tuple(map(kernel.assume, premises)), explicit_proof(premises, goal)
        yield kernel.arithmetic(assumed, goal, "smt", proof=proof)


@needs_coq
def test_coq_proves_every_axiom_at_each_kind_of_set(tmp_path):
    theorems = [t for name in AXIOMS for t in at_each_kind_of_set(kernel.axiom(name))]
    distinct = {theorem.conclusion: theorem for theorem in theorems}
    assert accepted_by_coq(distinct.values(), tmp_path)


@needs_coq
@pytest.mark.parametrize(
    "sources",
    [
        (table_of_rules, unfoldings, lifts, folded_literals),
        (enclosures, derivatives, explicit_steps),
    ],
    ids=["logic and averages", "numbers"],
)
def test_coq_proves_the_uses_of_every_rule(sources, tmp_path):
    assert accepted_by_coq([theorem for source in sources for theorem in source()], tmp_path)
