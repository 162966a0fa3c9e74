"""Adding explicit proofs to the certificates of a job, once its results are in."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from checker.certificates import bundles
from checker.certificates.explicit import store
from checker.certificates.explicit.search import explicit_proof
from checker.results import Result
from checker.trusted.terms import show
from checker.workers import clock
from checker.workers.jobs import Job, Watch

_NAMED = 3  # of the steps that are left without a proof


@functools.cache
def _library_steps(name: str) -> list[store.SolverStep]:
    return store.solver_steps(bundles.lemma_body(name))


class _Finder:
    """Looks each step up among the proofs that ship, and searches for the others."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._found: dict[str, Any] = {}

    def _proof(self, step: store.SolverStep) -> Any:
        if step.digest not in self._found:
            self._found[step.digest] = None
            # However the search ends, the verdict stands, and the step is left resting on z3.
            with suppress(clock.OutOfTime, Exception), self._watch.stage(f"explicit {step.digest}"):
                self._found[step.digest] = explicit_proof(step.premises, step.goal)
        return self._found[step.digest]

    def _proofs(self, steps: list[store.SolverStep]) -> dict[str, Any]:
        return {str(step.number): proof for step in steps if (proof := self._proof(step))}

    def explained(self, result: Result, body: Mapping[str, Any]) -> Result:
        lemmas = {
            lemma["name"]: _library_steps(lemma["name"]) for lemma in bundles.lemmas_for([body])
        }
        for name in lemmas:
            self._found |= store.shipped(name)
        own = store.solver_steps(body)
        proofs = {
            "explicit": self._proofs(own),
            bundles.LEMMA_PROOFS: {name: self._proofs(steps) for name, steps in lemmas.items()},
        }
        places = {"": own, **{f" in {name}": steps for name, steps in lemmas.items()}}
        every = [(step, place) for place, steps in places.items() for step in steps]
        left = [(step, place) for step, place in every if not self._proof(step)]
        notes = [f"{len(left)} of its {len(every)} arithmetic steps rest on z3"]
        notes += [
            f"no explicit proof was found{place} of {show(step.goal)[:200]}; add a step before it"
            for step, place in left[:_NAMED]
        ]
        return replace(result, notes=(*result.notes, *notes), _certificate={**body, **proofs})


@dataclass(frozen=True)
class SolverFree:
    job: Job

    def run(self, watch: Watch) -> Iterator[Result]:
        finder = _Finder(watch)
        for result in self.job.run(watch):
            body = result._certificate
            yield finder.explained(result, body) if body and body["steps"] else result

    def unfinished(self, reason: str) -> Result:
        return self.job.unfinished(reason)
