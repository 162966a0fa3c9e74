"""Has Coq check every theorem of the library, in one file.

Run:  python -m checker.output.coq.whole_library FILE.v
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from checker.certificates import bundles
from checker.certificates.explicit import store
from checker.output.coq.document import CoqEntry, coq_file
from checker.trusted.kernel import manifest


def library_file(names: Sequence[str]) -> str:
    lemmas = bundles.lemmas_for([{"steps": [["lemma", name] for name in names]}])
    for lemma in lemmas:
        shipped, steps = store.shipped(lemma["name"]), store.solver_steps(lemma)
        lemma["explicit"] = {str(s.number): shipped[s.digest] for s in steps if s.digest in shipped}
    chosen = [lemma for lemma in lemmas if lemma["name"] in names]
    entries = [CoqEntry(body["name"], body["verdict"], body["statement"], body) for body in chosen]
    return coq_file(entries, lemmas)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("theorems", nargs="*", help="only these")
    options = parser.parse_args()
    sys.setrecursionlimit(20_000)
    sys.set_int_max_str_digits(0)
    options.file.write_text(library_file(options.theorems or manifest.names()), encoding="utf-8")
    command = ["coqc", "-noglob", options.file.name]
    return subprocess.run(command, cwd=options.file.parent).returncode


if __name__ == "__main__":
    sys.exit(main())
