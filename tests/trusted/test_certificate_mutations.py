"""An edited certificate is rejected, or else what it now shows is true.

The editor is thorough: after each change it rewrites the printed statement to match the terms, so
that only the mathematics can stop it.
"""

import contextlib
import copy
import json
import random
from collections import Counter
from fractions import Fraction

import pytest
from random_terms import WORDS, Z, read
from real_algorithms import claim, memoriser_world, point
from reference_semantics import NoValue, World

from checker.certificates.writer import certificate
from checker.trusted import kernel
from checker.trusted.format1 import (
    LinearLossWitness,
    Memoriser,
    MemoriserWitness,
    Stability,
    StabilityClaim,
)
from checker.trusted.replay import Rejected, Unanswered, replay_lemmas, replay_one
from checker.trusted.statements.claims import ClaimProof
from checker.trusted.statements.definedness import defined
from checker.trusted.statements.statement import Proof, Statement
from checker.trusted.terms import variable
from checker.trusted.terms.encoding import TermTable, decode_terms
from checker.trusted.verdicts import proof_in, verdict_of
from checker.trusted.witnesses.models import FiniteLaw, Model, ModelWitness
from checker.trusted.witnesses.points import PointWitness, Root, at_point, failure

HALF = Fraction(1, 2)


def by_arithmetic(statement):
    parts = (kernel.arithmetic((), p, "nlsat") for p in (statement.term, defined(statement.term)))
    return Proof(statement, *parts)


def scalar_proof():
    return by_arithmetic(Statement((read("x > 0"), read("n > 0")), read("x + n/x >= 2")))


def averaging_proof():
    bounded, mean = read("for all z in Z: f(z) <= x"), read("E[z ~ P](x)")
    lifted = kernel.lift(kernel.specialise(kernel.assume(bounded), read("z")), read("z"), mean)
    goal = read("E[z ~ P](f(z)) <= x")
    theorem = kernel.arithmetic((lifted, kernel.linearity(mean)), goal, "smt")
    return Proof(
        Statement((bounded,), goal), kernel.discharge(theorem, bounded), kernel.conjoin(())
    )


def contradictory_claim():
    claimed = claim("G <= 0", "n < 1")
    return ClaimProof(claimed, by_arithmetic(Statement(claimed.region, read("false"))))


def false_point():
    statement = Statement((read("x > 0"), read("n >= 1")), read("x^2 >= x/n"))
    return PointWitness(statement, "refuted", {read("x"): read("1/2"), read("n"): read("1")})


def undefined_point():
    statement = Statement((read("x >= 0"),), read("1/x > 0"))
    return PointWitness(statement, "undefined", {read("x"): read("0")})


def root_by_proof():
    statement = Statement((read("x > 0"),), read("x^2 != 4"))
    where = {read("x"): Root((Fraction(-4), Fraction(0), Fraction(1)), Fraction(1), Fraction(3))}
    theorem = kernel.arithmetic((), at_point(where, failure(statement, "refuted")), "nlsat")
    return PointWitness(statement, "refuted", where, theorem)


def finite_model():
    statement = Statement((read("for all z in Z: 0 <= f(z) <= 1"),), read("E[z ~ P](f(z)) <= f(w)"))
    values = {read("P"): FiniteLaw(((0, HALF), (1, HALF))), read("w"): 0}
    tables = {WORDS.names["f"]: {(1,): Fraction(1)}}
    return ModelWitness(statement, "refuted", Model({Z: 2}, values, tables))


def memoriser():
    claimed = claim("G <= beta/2", "beta <= 1/2")
    values = point(n=1, beta="1/2", delta="1/4")
    return MemoriserWitness(claimed, "refuted", values, Memoriser(HALF, HALF, 2))


def linear_loss():
    claimed = claim("beta <= 1*L^2/(mu*n)", algorithm="strongly-convex")
    return LinearLossWitness(claimed, "refuted", point(L=2, mu=3, n=4))


EVIDENCE = [scalar_proof, averaging_proof, contradictory_claim, false_point, undefined_point]
EVIDENCE += [root_by_proof, finite_model, memoriser, linear_loss]
ALIKE = [
    ["lt", "le", "gt", "ge", "eq", "ne"],
    ["add", "sub", "mul", "div", "min", "max"],
    ["and", "or", "implies"],
    ["true", "false"],
    ["real", "integer"],
    ["refuted", "undefined", "proved", "contradictory"],
    ["replace", "remove"],
    ["x", "y", "n", "beta", "delta", "G", "R", "M"],
    ["-4", "-1", "0", "1/4", "1/2", "1", "2", "3", "4"],
    ["assume", "linearity", "exchange", "enclosure", "identity", "generalise", "specialise"],
]


def written(make):
    """The claims here are of format 1, which the product reads and no longer writes."""
    evidence = make()
    body = json.loads(json.dumps(certificate(evidence)))
    if not hasattr(evidence, "claim"):
        return body
    table, claimed = TermTable(), evidence.claim
    for term in decode_terms(body["terms"]):
        table.add(term)
    body["claim"] = {
        "reads": str(claimed),
        "formula": table.add(claimed.formula),
        "assumptions": list(map(table.add, claimed.assumptions)),
        "stability": str(claimed.stability),
        "loss": list(map(table.add, claimed.loss)),
        "algorithm": claimed.algorithm,
    }
    if hasattr(evidence, "point"):
        body["point"] = [list(map(table.add, pair)) for pair in evidence.point.items()]
    if hasattr(evidence, "rule"):
        numbers = {key: str(value) for key, value in evidence.rule._asdict().items()}
        body["memoriser"] = numbers | {"mirrored": evidence.rule.mirrored}
    return json.loads(json.dumps(body | {"format": 1, "terms": table.rows}))


def places(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(value, dict | list):
            yield from places(value)


def mutate(body, rng):
    parent, key = rng.choice(list(places(body)))
    value = parent[key]
    similar = next((group for group in ALIKE if value in group), None)
    if rng.random() < 0.05:
        parent[key] = rng.choice([None, [], {}, "", -1, 0.5, True])
    elif similar:
        parent[key] = rng.choice(similar)
    elif type(value) is bool:
        parent[key] = not value
    elif type(value) is int:
        parent[key] = rng.choice([value + 1, value - 1, rng.randint(0, abs(value))])
    elif isinstance(value, list) and value and rng.random() < 0.5:
        value.reverse()
    else:
        del parent[key]


def cover_up(body):
    """Make the redundant parts agree with the edited ones."""
    terms = decode_terms(body["terms"])
    statement = Statement(tuple(terms[k] for k in body["assumptions"]), terms[body["goal"]])
    if "claim" in body:
        data = body["claim"]
        assumptions, loss = (
            tuple(terms[k] for k in data[part]) for part in ("assumptions", "loss")
        )
        stability = Stability(data["stability"])
        claimed = StabilityClaim(
            terms[data["formula"]], assumptions, stability, loss, data["algorithm"]
        )
        data["reads"] = str(claimed)
        if "proof" not in body:
            statement, table = claimed.meaning(), TermTable()
            *numbers, goal = (len(terms) + table.add(p) for p in (*statement[0], statement.goal))
            rows = ([op, [len(terms) + k for k in args], *rest] for op, args, *rest in table.rows)
            body |= {"terms": [*body["terms"], *rows], "assumptions": numbers, "goal": goal}
    body["statement"] = str(statement)


def outcome(world, statement):
    try:
        if not all(map(world, statement.assumptions)):
            return "outside"
        return "holds" if world(statement.goal) else "refuted"
    except NoValue:
        return "undefined"


def exact_values(values):
    """The roots in these certificates are rational, or lie where the statement does not turn."""

    def exact(value):
        if not isinstance(value, Root):
            return World(0)(value)
        near = [value.lo + (value.hi - value.lo) * Fraction(k, 60) for k in range(61)]
        return min(near, key=lambda x: abs(sum(c * x**k for k, c in enumerate(value[0]))))

    return {x: exact(value) for x, value in values.items()}


def is_true(evidence):
    statement = evidence.statement
    if proof_in(evidence):
        worlds = (World(seed, strict=True) for seed in range(60))
        return all(outcome(world, statement) in ("holds", "outside") for world in worlds)
    if isinstance(evidence, MemoriserWitness):
        world = memoriser_world(evidence.claim, evidence.point, evidence.rule)
    elif isinstance(evidence, ModelWitness):
        sizes, values, tables = evidence.model
        given = {x: v.outcomes if isinstance(v, FiniteLaw) else v for x, v in values.items()}
        for function in statement.term.free - set(values):
            given[function] = lambda *key, f=function: tables.get(f, {}).get(key, Fraction(0))
        world = World(0, given, sizes, strict=True)
    else:
        world = World(0, exact_values(evidence.point), strict=True)
    if isinstance(evidence, LinearLossWitness):
        L, mu, n, claimed = variable("L"), variable("mu"), read("n"), evidence.claim
        region = (L > 0, mu > 0, n >= 1, *claimed.assumptions)
        statement = Statement(region, 2 * L * L / mu / n <= claimed.formula.args[1])
    return outcome(world, statement) == evidence.verdict


@pytest.mark.parametrize("make", EVIDENCE)
def test_a_certificate_replays_to_its_evidence(make):
    evidence, replayed = make(), replay_one(written(make), {})
    assert (replayed.statement, verdict_of(replayed)) == (evidence.statement, verdict_of(evidence))
    assert is_true(replayed)


@pytest.mark.parametrize("make", EVIDENCE)
def test_mutations(make):
    rng, original, seen = random.Random(make.__name__), written(make), Counter()
    for _ in range(500):
        body = copy.deepcopy(original)
        for _ in range(rng.choice([1, 1, 2])):
            mutate(body, rng)
        with contextlib.suppress(ValueError, LookupError, TypeError):
            cover_up(body)
        try:
            evidence = replay_one(body, {})
        except (Rejected, Unanswered):
            seen["rejected"] += 1
            continue
        seen["replayed"] += 1
        assert (str(evidence.statement), verdict_of(evidence)) == (
            body["statement"],
            body["verdict"],
        )
        assert is_true(evidence), body
    assert seen["rejected"] > 100 and seen["replayed"] > 5, seen


@pytest.mark.parametrize(
    ("make", "change", "place"),
    [
        (scalar_proof, {"statement": "x + n/x >= 3"}, "statement"),
        (scalar_proof, {"verdict": "contradictory"}, "verdict"),
        (scalar_proof, {"cited": ["mcdiarmid"]}, "cited"),
        (scalar_proof, {"format": 3}, "format"),
        (scalar_proof, {"steps": [["library", "exp_positive"]]}, "step 0"),
        (scalar_proof, {"steps": [["lemma", "exp_positive"]]}, "step 0"),
        (scalar_proof, {"steps": [["conjoin", [0]]]}, "step 0"),
        (scalar_proof, {"proof": [-2, -1]}, "conclusion"),
        (finite_model, {"claim": {"reads": "G <= 1"}}, "conclusion"),
        (memoriser, {"assumptions": []}, "conclusion"),
    ],
)
def test_an_edit_is_rejected_at_its_place(make, change, place):
    with pytest.raises(Rejected, match=f"^{place}:"):
        replay_one(written(make) | change, {})


def test_a_citation_cannot_be_hidden_in_a_lemma():
    false = read("1 < 0")
    cited = kernel.cite(false, "moment_bound", "a paper")
    lemma = certificate(Proof(Statement((), false), cited, kernel.conjoin(())))
    lemmas = replay_lemmas({"lemmas": [{"name": "exp_positive", **lemma}]})
    body = lemma | {"steps": [["lemma", "exp_positive"], ["conjoin", []]]}
    assert verdict_of(replay_one(body, lemmas)) == "conditional"
    for verdict in ("proved", "cited"):
        with pytest.raises(Rejected, match=r"^verdict"):
            replay_one(body | {"verdict": verdict}, lemmas)
