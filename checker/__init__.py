"""boundcheck: a checker for generalization bounds from algorithmic stability.

The names in `__all__` are the whole public interface. They load on first use, so that the command
starts quickly.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from checker.api.functions import bound, check, claim, library, prove, replay
    from checker.results import Result, Step, Verdict

__all__ = ["Result", "Step", "Verdict", "bound", "check", "claim", "library", "prove", "replay"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'checker' has no attribute {name!r}")
    module = "checker.results" if name[0].isupper() else "checker.api.functions"
    return getattr(importlib.import_module(module), name)


def __dir__() -> list[str]:
    return list(__all__)
