"""Finding the explicit proofs that the library lacks, and writing them to proofs/explicit.

After the library is built, run:  python -m checker.certificates.explicit.build
"""

from __future__ import annotations

import argparse
import sys
from typing import Any

from checker.certificates import bundles
from checker.certificates.explicit import store
from checker.certificates.explicit.search import explicit_proof
from checker.trusted.kernel import manifest
from checker.trusted.terms import show


def _advice(theorem: str, step: store.SolverStep) -> str:
    lines = [f"{manifest.entry(theorem).file}: {theorem} has a step without an explicit proof."]
    lines += [f"  from  {show(premise)}" for premise in step.premises]
    lines.append(f"  show  {show(step.goal)}")
    lines.append(
        "Find the step of the theorem that says this, and put an intermediate step before it: "
        "state the square, the product or the identity that makes it true."
    )
    return "\n".join(lines)


def fill_in(theorem: str, known: dict[str, Any]) -> int:
    """Bring one theorem's file up to date. Returns how many of its steps are left without proof."""
    steps = {step.digest: step for step in store.solver_steps(bundles.lemma_body(theorem))}
    for digest, step in steps.items():
        if digest not in known:
            known[digest] = explicit_proof(step.premises, step.goal)
        if known[digest] is None:
            print(_advice(theorem, step), flush=True)
    proofs = {digest: known[digest] for digest in steps if known[digest]}
    if proofs != store.shipped(theorem):
        store.file_of(theorem).write_text(store.as_text(proofs), encoding="utf-8", newline="\n")
    return len(steps) - len(proofs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("theorems", nargs="*", help="only these")
    chosen = parser.parse_args().theorems
    if unknown := [name for name in chosen if name not in manifest.names()]:
        parser.error(f"the library has no theorem {unknown[0]}")
    sys.setrecursionlimit(20_000)
    sys.set_int_max_str_digits(0)
    store.FOLDER.mkdir(exist_ok=True)
    known: dict[str, Any] = {}
    for file in sorted(store.FOLDER.glob("*.txt")):
        known |= store.shipped(file.stem)
        if not bundles.derivation_of(file.stem).exists():
            file.unlink()
    before = len(known)
    left = sum(fill_in(theorem, known) for theorem in chosen or manifest.names())
    print(f"{len(known) - before} steps were searched now, and {left} have no explicit proof")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
