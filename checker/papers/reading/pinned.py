"""The entries that pins make. They come before anything that the text says."""

from __future__ import annotations

from checker.errors import InputError
from checker.papers.context.table import (
    FunctionRange,
    Grounds,
    Hypothesis,
    Kind,
    Origin,
    Quantity,
    Role,
    StatedStability,
    TreeDefinition,
)
from checker.papers.formulas.parser import parse
from checker.papers.formulas.trees import Node, symbol
from checker.papers.meaning import setting
from checker.papers.meaning.elaborator import NoReading
from checker.papers.pins import Pinned
from checker.papers.reading.passage import Passage
from checker.syntax.latex import signs
from checker.trusted.terms import ZERO, conjuncts, variable

_QUANTITIES = {"R": "risk", "Rhat": "training risk", "G": "gap"}
_MARKS = {*signs.ACCENTS.values(), *signs.FONTS.values()}


def apply_pins(here: Passage, pinned: Pinned) -> list[tuple[int, InputError]]:
    """It replaces what earlier pins made, and gives each pin that was not understood."""
    context = here.context
    context.unpin()
    for name in pinned.integers:
        context.declare(name, Kind.INTEGER, Origin(context.offset, Grounds.PIN), True)
    for role, (offset, name) in pinned.symbols.items():
        _give_role(here, role, name, Origin(offset, Grounds.PIN))
    if pinned.stability:
        origin = Origin(pinned.stability.offset, Grounds.PIN)
        context.cast(Role.CONVENTION, pinned.stability.value, origin)
        if not context.value(Role.STABILITY):
            context.cast(Role.STABILITY, StatedStability(variable("beta")), origin)
    if pinned.loss:
        context.cast(
            Role.RANGE, FunctionRange(*pinned.loss[1:]), Origin(pinned.loss[0], Grounds.PIN)
        )
    for offset, link in pinned.definitions:
        here.define(
            TreeDefinition(parse(link.left), parse(link.right)), Origin(offset, Grounds.PIN)
        )
    for offset, term in pinned.assumptions:
        context.add(Hypothesis(term, Origin(offset, Grounds.PIN)))
    errors = []
    for offset, link in pinned.suppositions:
        reader = here.reader()
        try:
            term = reader.statement(parse(link.tokens))
        except NoReading as error:
            errors.append((offset, InputError(str(error), "write it in the document's notation")))
            continue
        term = setting.closed(term, setting.guards(term, reader.size, reader.class_size).items())
        for part in (*reader.known, *conjuncts(term)):
            context.add(Hypothesis(part, Origin(offset, Grounds.PIN)))
    return errors


def _give_role(here: Passage, role: str, name: str, origin: Origin) -> None:
    context = here.context
    if role in _QUANTITIES:
        pattern = _symbol_named(name)
        context.declare(pattern.text, Kind.QUANTITY, origin, Quantity(pattern, _QUANTITIES[role]))
    elif role == "n":
        context.cast(Role.SIZE, name, origin)
        context.declare(name, Kind.INTEGER, origin, False)
    elif role == "beta":
        context.cast(Role.STABILITY, StatedStability(variable(name)), origin)
    elif role == "delta":
        context.cast(Role.CHANCE, name, origin)
    else:
        context.cast(Role.RANGE, FunctionRange(ZERO, variable(name)), origin)


def _symbol_named(name: str) -> Node:
    """The symbol that a name such as `L_hat_S` stands for."""
    letter, *parts = ("R_hat" if name == "Rhat" else name).split("_")
    lowered = "".join(part for part in parts if part not in _MARKS)
    text = ".".join([letter, *(part for part in parts if part in _MARKS)])
    return symbol(text, symbol(lowered) if lowered else None)
