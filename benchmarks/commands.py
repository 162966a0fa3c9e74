"""Whole commands, the slowest claim and the tightness of `bound`, as docs/figures.md gives them."""

import json
import statistics
import subprocess
import sys
import time
from decimal import Decimal
from pathlib import Path

import checker

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases"
COMMANDS = {
    "`check` of the textbook proof": ["check", str(CASES / "textbook.proof")],
    "`claim` of a looser bound": ["claim", "G <= 2*beta + (4*n*beta + 1)*sqrt(log(2/delta)/(2*n))"],
    "`bound`": ["bound", "--n=1000", "--beta=0.001", "--delta=0.05"],
}
RUNS = 5


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    return time.perf_counter() - start


def print_commands():
    print("| Command | Seconds | Multiple of `import sympy, z3` |\n|---|---|---|")
    for name, arguments in COMMANDS.items():
        runs = [
            (seconds("-m", "checker", *arguments), seconds("-c", "import sympy, z3"))
            for _ in range(RUNS)
        ]
        own = statistics.median(own for own, _ in runs)
        ratio = statistics.median(own / imports for own, imports in runs)
        print(f"| {name} | {own:.2f} | {ratio:.1f} |")
    library = seconds("-m", "checker", "check", str(ROOT / "proofs"), "--jobs=2")
    print(f"\n`check proofs` with two workers: {library:.0f} s")


def print_claims():
    results = checker.check(CASES / "claims.jsonl")
    right = sum(result.verdict == result.expected for result in results)
    times = [result.seconds for result in results]
    print(f"claims: {right} of {len(results)} as expected", end="; ")
    print(f"median {statistics.median(times):.2f} s, slowest {max(times):.1f} s")


def print_tightness():
    cases = [json.loads(line) for line in (CASES / "tightness.jsonl").read_text().splitlines()]
    for theorem in (None, "replace_one"):
        ratios = []
        for case in cases:
            numbers = {name: case[name] for name in ("n", "beta", "delta")}
            gap = checker.bound(**numbers, theorem=theorem).gap
            ratios.append(float(Decimal(gap) / Decimal(case["attained"])))
        mean = statistics.geometric_mean(ratios)
        print(f"certified over attained, {theorem or 'tightest theorem'}: {mean:.2f}")


if __name__ == "__main__":
    print_commands()
    print_claims()
    print_tightness()
