"""One Coq file for a certificate: definitions, then statements, then all that proves them."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from checker.output.coq import library
from checker.output.coq.printer import call
from checker.output.coq.script import CoqScript, together
from checker.output.coq.statements import Readable
from checker.output.coq.steps import Derivations
from checker.trusted.statements.settings import decode_setting
from checker.trusted.terms import FALSE, Function, Term, equal, make
from checker.trusted.terms.encoding import decode_terms

_TRANSPARENT = re.compile(r"^(?:Definition|Fixpoint) (\w+)(?:(?!Proof).)*?:=", re.M | re.S)
_INTRODUCTION = """\
(* A boundcheck certificate for Coq. Check it by running coqc on this file.

   Read parts 1 and 2, and the last lines. Part 3 is for Coq alone. Coq's functions are total, so
   each statement comes with a second one: that no expression in it leaves its domain. *)"""


class CoqEntry(NamedTuple):
    """One result. `body` is its certificate, if it is a proof."""

    label: str  # its name, or else its place
    verdict: str
    read_as: str
    body: Mapping[str, Any] | None
    definitions: tuple[Term, ...] = ()  # the author's, each as an equation


def comment(text: str) -> str:
    """Coq reads brackets with stars, and quotation marks, even inside a comment."""
    plain = "".join(c if c.isprintable() else " " for c in text).replace('"', "'")
    plain = plain.replace("(*", "( *").replace("*)", "* )")
    return textwrap.fill(f"(* {plain}", 97, subsequent_indent="   ", break_long_words=False) + " *)"


def _heading(title: str) -> str:
    return f"(* {f' {title} ':=^94} *)"


def _symbols_of_setting(body: Mapping[str, Any], terms: Sequence[Term]) -> tuple[Term, ...]:
    """For a claim, what R and its other symbols stand for, as functions of the draws."""
    if "setting" not in body.get("claim", {}):
        return ()
    setting, equations = decode_setting(body["claim"]["setting"], terms.__getitem__), []
    for x, value in setting.symbols:
        draws = tuple(draw for draw, _ in setting.draws if draw in value.free)
        function = Function(x.name, tuple(draw.sort for draw in draws), x.sort)
        equations.append(equal(make("app", draws, function) if draws else x, value))
    return tuple(equations)


class _Document:
    def __init__(self, lemmas: Sequence[Mapping[str, Any]]) -> None:
        self.script = CoqScript()
        self._derivations = Derivations(self.script, {lemma["name"]: lemma for lemma in lemmas})
        self.statements: list[str] = []
        self.theorems: dict[str, str] = {}

    def add(self, entry: CoqEntry) -> None:
        said = f"{entry.label}: {entry.read_as}" if entry.label else entry.read_as
        if entry.body is None:
            self.statements.append(
                comment(f"NOT proved in this file, since it is {entry.verdict}. {said}")
            )
            return
        name = "theorem_" + (re.sub(r"\W+", "_", entry.label, flags=re.ASCII).strip("_") or "1")
        while name in self.theorems:
            name += "'"
        terms = decode_terms(entry.body["terms"])
        assumptions, goal = [terms[k] for k in entry.body["assumptions"]], terms[entry.body["goal"]]
        theorem, definedness = self._derivations.read(entry.body)
        definitions = _symbols_of_setting(entry.body, terms) or entry.definitions
        if goal is FALSE:
            said = f"The assumptions contradict each other, and only that is proved. {said}"
        self.statements.append(comment(said))
        scope, proofs = self.script.scope({}), []
        for kind, step in (("statement", theorem), ("definedness", definedness)):
            printer = Readable(self.script.operations, {}, [step.conclusion])
            given = assumptions if kind == "statement" else []
            goals = (
                [goal]
                if kind == "statement"
                else step.conclusion.args
                if step.conclusion.op == "and"
                else [step.conclusion]
            )
            text = printer.statement(given, goals, definitions)
            self.statements.append(f"Definition {kind}_of_{name} : Prop :=\n{text}.")
            stated, names = self._derivations.stated({}, step), [scope.local() for _ in given]
            proof = call(
                stated.name, *scope.arguments(stated.symbols), *([together(names)] if given else [])
            )
            binders = " ".join([scope.binders(printer.symbols), *names]).strip()
            proofs.append(f"  - exact ({f'fun {binders} => ' if binders else ''}{proof}).")
        claim = f"Theorem {name} : statement_of_{name} /\\ definedness_of_{name}."
        self.theorems[name] = "\n".join([claim, "Proof.\n  split.", *proofs, "Qed."])


def _unfolded_last(parts: Sequence[library.Paragraph]) -> str:
    """A statement and its last step differ only in the names that the steps give to terms.

    If Coq unfolds an operation before such a name, the comparison takes exponential time.
    """
    defined = (name for part in parts for name in _TRANSPARENT.findall(part.text))
    names = " ".join([*defined, "Rle Rminus Rdiv Rabs Rmax Rmin"])
    return textwrap.fill(f"Strategy 1 [{names}].", 100, subsequent_indent="  ")


def coq_file(entries: Sequence[CoqEntry], lemmas: Sequence[Mapping[str, Any]]) -> str:
    document = _Document(lemmas)
    for entry in entries:
        document.add(entry)
    script, statements = document.script, document.statements
    definitions = [*library.paragraphs("definitions"), *script.operations.paragraphs.values()]
    last = _unfolded_last(library.needed_for("\n".join(statements), definitions))
    proofs = ["\n".join(script.declarations), last, *document.theorems.values()]
    # One question for all the theorems, since each takes Coq a second or more to answer.
    subject, *others = document.theorems
    if others:
        named = "".join(f"  let _ := {name} in\n" for name in document.theorems)
        proofs.append(f"Definition every_theorem : True :=\n{named}  I.")
    checks = f"Print Assumptions {'every_theorem' if others else subject}."
    if script.hypotheses:
        statements.append(comment("The proofs take the following on trust, as hypotheses."))
        for text, (name, reason) in script.hypotheses.items():
            statements.append(f"{comment(reason)}\nDefinition {name} : Prop :=\n{text}.")
        opening = [f"Hypothesis {name}_holds : {name}." for name, _ in script.hypotheses.values()]
        closing = ["End Hypotheses.", *(f"Check {name}." for name in document.theorems)]
        proofs = ["\n".join(["Section Hypotheses.", *opening]), *proofs, checks, "\n".join(closing)]
    supporting = [part for file in library.FILES[1:] for part in library.paragraphs(file)]
    to_read = library.needed_for("\n".join(statements), definitions)
    rest = library.needed_for("\n".join(proofs), [*definitions, *supporting])
    parts = [
        _INTRODUCTION,
        _heading("1. The definitions that the statements use"),
        *(part.text for part in to_read),
        _heading("2. The statements"),
        *statements,
        _heading("3. The proofs"),
        *(part.text for part in rest if part not in to_read),
        *proofs,
        checks,
    ]
    return "\n\n".join(parts) + "\n"
