"""The counterexample algorithms of certificate format 1, run for real on small samples."""

from fractions import Fraction

from reference_semantics import World

from checker.syntax import Vocabulary, read_terms
from checker.trusted.format1 import LAW, LOSS, SPACE, WITHOUT, Stability, StabilityClaim
from checker.trusted.statements.symbols import N
from checker.trusted.terms import number

CLAIM_WORDS = Vocabulary(integers=frozenset({"n", "T", "k"}), claim=True)


def terms(text):
    return tuple(read_terms(text, CLAIM_WORDS)) if text else ()


def claim(formula, assume="", stability="replace", loss="0, 1", algorithm=None):
    flags = Stability(stability), terms(loss), algorithm
    return StabilityClaim(*terms(formula), terms(assume), *flags)


def point(**values):
    return {terms(name)[0]: number(Fraction(value)) for name, value in values.items()}


def memoriser_world(claimed, values, rule):
    """The point 2*x + b of the set is x with the coin b."""
    numbers = {x: World(0)(value) for x, value in values.items()}
    lo, hi = map(World(0, numbers), claimed.loss)
    n, (p, m, count, mirrored) = int(numbers[N]), rule

    def pays(points, z):
        seen = z // 2 in {other // 2 for other in points}
        unseen_cost = m / 2 if len(points) < n else m * (not mirrored)
        return lo + (hi - lo - m) * (z % 2) + (m * mirrored if seen else unseen_cost)

    weights = ((z, (p if z % 2 else 1 - p) / count) for z in range(2 * count))
    given = {
        LAW: tuple((z, weight) for z, weight in weights if weight),
        LOSS: lambda S, z: pays(S[1], z),
        WITHOUT: lambda S, i, z: pays(S[1][: int(i) - 1] + S[1][int(i) :], z),
    }
    return World(0, numbers | given, {SPACE: 2 * count}, longest=n, strict=True)
