"""The symbols that a claim speaks of."""

from checker.trusted.terms import BOOL, INTEGER, REAL, Function, variable

RISK, TRAINING_RISK, GAP = variable("R"), variable("Rhat"), variable("G")
RANDOM = frozenset({RISK, TRAINING_RISK, GAP})  # they depend on the sample
N, BETA, DELTA, M = variable("n", INTEGER), variable("beta"), variable("delta"), variable("M")
LOWEST_LOSS, HIGHEST_LOSS = variable("lo"), variable("hi")  # a claim's range gives their values

# Pr(...) and E[...] are over the sample. O(f) is C*f for some constant C.
PROBABILITY = Function("Pr", (BOOL,), REAL)
MEAN = Function("E", (REAL,), REAL)
BIG_O = Function("O", (REAL,), REAL)
# Shows the definition of a statement, as `=` shows that of a value. No theorem mentions it.
MEANS = Function("means", (BOOL, BOOL), BOOL)
