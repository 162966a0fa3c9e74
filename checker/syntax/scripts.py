"""The formulas of a .proof file as they are typed or pasted."""

from __future__ import annotations

import re

from checker.syntax.characters import normalised
from checker.syntax.grammar import check_exponents
from checker.syntax.lists import check_commas
from checker.syntax.plain import Node

_PROSE = re.compile(r'("[^"\n]*"|#[^\n]*)')


def cleaned_script(text: str) -> str:
    """The file with one spelling for each character of a formula. Titles and comments are kept."""
    parts = _PROSE.split(text)
    parts[::2] = map(normalised, parts[::2])
    cleaned = "".join(parts)
    formulas = _PROSE.sub(lambda prose: " " * len(prose[0]), cleaned)
    check_commas(formulas)
    check_exponents(formulas)
    return cleaned


def notes_on_ranges(tree: Node) -> tuple[str, ...]:
    """`x in 0..1` looks like an interval, and has two members."""
    notes = []
    for ranged in tree.find_data("ranged"):
        *names, where = ranged.children
        looks_real = [name for name in names if name[0] not in "hijklmnHIJKLMN"]
        if where.data == "interval" and looks_real:
            is_usual = (
                all(name[0] in "st" for name in looks_real) and where.children[1].data != "number"
            )
            if not is_usual:
                name = looks_real[0]
                notes.append(
                    f"line {name.line}: .. means integers, so {name} takes no other values"
                )
    return tuple(notes)
