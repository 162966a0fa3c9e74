"""How much work each part of the search may do.

An attempt that is made in passing gets a fixed amount, so that a larger time limit never slows an
easy statement. Only an attempt that the verdict waits for grows with the limit. All seconds are
processor seconds.
"""

from __future__ import annotations

import math
from contextlib import AbstractContextManager
from typing import NamedTuple

from checker.trusted.kernel.solvers import Effort
from checker.workers import clock


class Budget(NamedTuple):
    """So many seconds, but at most a share of what is left, so that later attempts get a turn."""

    seconds: float
    share: float

    def limit(self) -> AbstractContextManager[None]:
        """Raises `OutOfTime` in the block once the budget is spent."""
        return clock.limit(min(self.seconds, self.share * clock.remaining()))

    def holds_back(self) -> bool:
        """Whether the time limit would allow more, so that a second turn is worth taking."""
        return self.share * clock.remaining() > self.seconds


# One query to the solver: z3's count of its work, and seconds.
GLANCE = Effort(20_000, 0.1)
BRIEF = Effort(150_000, 0.12)
MODERATE = Effort(600_000, 0.25)
LONG = Effort(1_500_000, 0.6)
ROUTINE = Effort(2_000_000, 2.0)  # for a goal that is expected to be easy
FINITE_MODEL = Effort(3_000_000, 1.0)
LAST = Effort(50_000_000, 20)

# A statement about numbers, in the order of the search.
EASY_DEFINEDNESS = Budget(seconds=1, share=0.1)
DEFINEDNESS = Budget(seconds=5, share=0.5)  # before the search for an undefined point
CONTRADICTION = Budget(seconds=3, share=1 / 3)  # among the assumptions
USER_STEP = Budget(seconds=math.inf, share=0.5)  # the user asked for its verdict
PROOF = Budget(seconds=9, share=0.9)  # before the long search for a counterexample
PROOF_ABOUT_SEQUENCES = Budget(seconds=8, share=0.75)  # their counterexamples take longer

# One method, among those that are tried on a goal.
ANALYSIS = Budget(seconds=5, share=0.6)
EASY_SEQUENCES = Budget(seconds=0.7, share=0.2)  # by linearity and lifting alone
SEQUENCES = Budget(seconds=7, share=0.9)
SEQUENCE_METHOD = Budget(seconds=4, share=0.85)
ONE_CONSTANT = Budget(seconds=6, share=0.6)  # for an O(...)

# A point at which a statement seems to fail.
WITNESS_BY_PROOF = Budget(seconds=7, share=0.7)  # where intervals cannot tell
SHORT_SEQUENCES = Budget(seconds=1, share=0.15)  # before the search for a proof
CONSTANT_SEQUENCES = Budget(seconds=2, share=0.6)
SIMPLER_WITNESS = Budget(seconds=2.5, share=0.25)

# A derivation.
EASY_STEP = Budget(seconds=2, share=0.2)
STEP_ADVICE = Budget(seconds=1.5, share=0.5)  # trying further reasons for a step that failed
ONE_PIECE_OF_ADVICE = Budget(seconds=0.4, share=0.5)
STEP_COUNTERMODEL = Budget(seconds=4, share=0.5)
MODEL_OF_ASSUMPTIONS = Budget(seconds=0.1, share=0.1)
ABSURD_ASSUMPTIONS = Budget(seconds=0.5, share=0.5)  # where no such model was found
THEOREM_COUNTERMODEL = Budget(seconds=2.5, share=0.25)

# A line of a paper. There may be hundreds, so one that nobody pinned gets a part of the limit.
LINE = Budget(seconds=2.5, share=0.4)
PINNED_LINE = Budget(seconds=math.inf, share=0.7)
GIVEN_REASONS = Budget(seconds=2, share=0.4)  # those of a `by` pin, for a line about numbers
LINE_METHOD = Budget(seconds=4, share=0.7)  # one way to prove it
LINE_WITNESS = Budget(seconds=2, share=0.3)
CONDITIONAL_LINE = Budget(seconds=0.6, share=0.2)
LINE_REPAIR = Budget(seconds=2.5, share=0.5)
MENDED_LINE = Budget(seconds=0.8, share=0.9)  # one candidate for the repair
LINE_ADVICE = Budget(seconds=0.15, share=0.05)
LINE_CLAIM = Budget(seconds=math.inf, share=0.95)  # a bound on the gap
DOUBTFUL_CLAIM = Budget(seconds=2.5, share=0.25)  # one that can only be proved or skipped

# A claim.
EASY_CLAIM = Budget(seconds=1.5, share=0.2)  # about means, before the long search for an example
DEFINED_BY_RANGES = Budget(seconds=1, share=0.25)
CLAIM_PROOF = Budget(seconds=math.inf, share=0.8)
UNLIKELY_CLAIM = Budget(seconds=1, share=0.1)  # one that is below every theorem on its quantity
COVER = Budget(seconds=5, share=0.5)  # one choice of theorems for a tail
LAST_COVER = Budget(seconds=math.inf, share=1)
RATE = Budget(seconds=math.inf, share=0.7)  # before the search for a narrower region
FALSE_RATE = Budget(seconds=1.5, share=0.3)  # one way in which an example may break every constant
CONSTANT_OF_CLAIM = Budget(seconds=4, share=0.25)
ATTAINED = Budget(seconds=3, share=0.5)
ADVICE = Budget(seconds=5, share=0.25)  # once the verdict is in
REPAIR = Budget(seconds=2.5, share=0.5)
REGION_OF_REPAIR = Budget(seconds=1.2, share=0.4)  # one of three in which a claim may hold
OTHER_SETTING = Budget(seconds=1, share=0.5)

# A line about vectors.
VECTOR_STEP = Budget(seconds=3, share=0.4)  # each way to prove it but the last
VECTOR_INSTANCES = Budget(seconds=2, share=0.4)
