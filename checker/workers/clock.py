"""The deadline that searches watch. The worker's alarms enforce it if they do not.

It counts processor time, so that a busy machine changes when an answer comes, and not what it is.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_DEADLINE: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTime(BaseException):
    """Not an `Exception`, so that no library's handler can swallow it."""


def remaining() -> float:
    """The processor seconds left; raises `OutOfTime` if there are none."""
    left = _DEADLINE.get() - time.process_time()
    if left <= 0:
        raise OutOfTime("the time limit was reached")
    return left


@contextmanager
def limit(seconds: float) -> Iterator[None]:
    token = _DEADLINE.set(min(_DEADLINE.get(), time.process_time() + seconds))
    try:
        yield
    finally:
        _DEADLINE.reset(token)
