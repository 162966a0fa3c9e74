"""Time and memory of checking a paper of the usual size, and one of ten times that size.

    python benchmarks/documents.py [PAPER...]

Each paper that is named is timed too, as a multiple of the import of sympy and z3.

The papers are copies of tests/papers/notes.tex, padded with prose. Each 25 kB keeps one false
link and one false bound; in the other copies they are corrected.
"""

import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from checker.papers import find

NOTES = Path(__file__).resolve().parents[1] / "tests" / "papers" / "notes.tex"
USUAL_BYTES = 25_000
PROSE = "The rule $h$ is evaluated at a fresh point $z$, and $\\|h - h'\\| \\le r$ there.\n\n" * 40


def paper(factor: int) -> str:
    preamble, _, body = NOTES.read_text(encoding="utf-8").partition("\\begin{document}")
    faulty = body.replace("\\end{document}", PROSE)
    head, _, corollary = faulty.replace("2\\gamma B", "4\\gamma B").rpartition("\\ln 1/")
    correct = f"{head}\\ln 2/{corollary}"
    return preamble + (faulty + correct * (round(USUAL_BYTES / len(faulty)) - 1)) * factor


def measure(path: Path) -> str:
    started = time.process_time()
    items = find(path)
    reading = time.process_time() - started
    tracemalloc.start()
    find(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    started = time.perf_counter()
    command = [sys.executable, "-m", "checker", "check", str(path), "--json"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    whole = time.perf_counter() - started
    statements = len(run.stdout.splitlines())
    if statements < len(items):
        raise SystemExit(f"the command gave too few results:\n{run.stderr}")
    decided = sum(
        f'"verdict": "{word}"' in line
        for line in run.stdout.splitlines()
        for word in ("proved", "refuted")
    )
    size = path.stat().st_size // 1000
    cells = (f"{size} kB", statements, decided, f"{reading:.2f} s", f"{peak / 1e6:.1f} MB")
    return f"| {' | '.join(map(str, cells))} | {whole:.1f} s |"


def seconds(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
    return time.perf_counter() - started


if __name__ == "__main__":
    for named in map(Path, sys.argv[1:]):
        own = seconds("-m", "checker", "check", str(named))
        imports = statistics.median(seconds("-c", "import sympy, z3") for _ in range(5))
        size = named.stat().st_size // 1000
        print(f"{named.name}, {size} kB: {own:.1f} s, {own / imports:.1f} times the imports")
    print("| Size | Statements | Decided | Reading | Memory for reading | Whole command |")
    with tempfile.TemporaryDirectory() as folder:
        find(NOTES)  # imports are not part of the reading
        for factor in (1, 10):
            path = Path(folder, f"paper{factor}.tex")
            path.write_text(paper(factor), encoding="utf-8")
            print(measure(path))
