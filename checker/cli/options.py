"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print one JSON object a line, and nothing else.")]
Verbose = Annotated[bool, Option("--verbose", "-v", help="Show each step, and each skip's reason.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The limit for each statement or step.")]
Certificate = Annotated[
    list[Path] | None,
    Option(metavar="FILE", help="Write a certificate: .json, .v, .html, .md or .tex. Repeatable."),
]
SolverFree = Annotated[
    bool, Option("--solver-free", help="Put an explicit proof of each z3 step in the certificate.")
]
Library = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE", help="A .proof file whose settings and theorems to use too. Repeatable."
    ),
]
Assume = Annotated[list[str] | None, Option(metavar="FORMULA", help="An assumption. Repeatable.")]
Integer = Annotated[
    list[str] | None, Option(metavar="NAME", help="An integer variable. Repeatable.")
]
Stability = Annotated[
    str, Option(metavar="replace|remove", help="How one point changes the sample.")
]
Loss = Annotated[str | None, Option(metavar="LO,HI", help="The range of the loss.")]
Setting = Annotated[
    str | None, Option(metavar="NAME", help="A setting other than uniform stability.")
]
Algorithm = Annotated[
    str | None, Option(metavar="NAME", help="An algorithm, of those that `library` lists.")
]
