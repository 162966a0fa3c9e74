"""Names with an index. Under a sum over i, `c_i` is an entry of a sequence, never a constant."""

from __future__ import annotations

import itertools
import re

from checker.errors import InputError
from checker.syntax.vocabulary import GREEK_NAMES, Vocabulary
from checker.trusted.terms import (
    INTEGER,
    REAL,
    Function,
    Term,
    apply,
    call,
    number,
    show,
    substitute,
    subterms,
    variable,
    variables,
)

_SIGNS = ("plus", "minus")  # as in x_t_plus_1, the plain name of x_{t+1}
_LABELS = ("lo", "hi", "min", "at", "hat")  # x_at_t is the plain name of x^{(t)}
_RING = ("var", "num", "add", "sub", "mul", "neg")


def sequence(name: str, arity: int = 1) -> Function:
    return Function(variable(name).name, (INTEGER,) * arity, REAL)


def entry(function: Function, arguments: list[Term], words: Vocabulary) -> Term:
    """A declared function at these arguments. An undeclared index is taken to be an integer."""
    if words.has_sequences and set(function.domain) == {INTEGER}:
        arguments = [_as_index(function.name, argument, words) for argument in arguments]
    return call(function, *arguments)


def _as_index(name: str, index: Term, words: Vocabulary) -> Term:
    if index.sort == REAL and all(part.op in _RING for part in subterms(index)):
        undeclared = (x for x in variables(index) if x.name not in words.names)
        index = substitute(index, {x: variable(x.name, INTEGER) for x in undeclared})
    if index.sort != INTEGER:
        cause = f"{name} is a sequence, and its index {show(index)[:60]} need not be an integer"
        raise InputError(cause, "round the index with floor or ceil, whichever is meant")
    return index


def subscripted(name: str, words: Vocabulary) -> Term | None:
    """The entry of a sequence that a name such as `c_i`, `a_ij` or `c_1` is, if it is one."""
    if name in words.bound:
        return None
    _check_underscore(name, words)
    head, parts = _head_and_subscript(name, words)
    if not parts:
        return None
    declared = words.names.get(head)
    pieces = {piece for part in parts for piece in _pieces(part, words)}
    varying = sorted(pieces & words.indices)
    known = isinstance(declared, Function) and set(declared.domain) == {INTEGER}
    if not varying and (not known or name in words.names):
        return None
    if isinstance(declared, Function) and known and name not in words.names:
        return entry(declared, _indices(name, parts, len(declared.domain), words), words)
    if isinstance(declared, Term) and declared.sort.kind == "sample" and name not in words.names:
        return apply("index", declared, *_indices(name, parts, 1, words))
    if not words.has_sequences:
        remedy = f"declare a sequence: given real {head}({varying[0]} in Integer)"
        if words.open:
            remedy = "write out its value, since only prove takes sequences"
        cause = f"{name} looks as if it varies with {varying[0]}, but it would be one number"
        raise InputError(cause, f"{remedy}; or rename it, if it is a constant")
    indices = _indices(name, parts, None, words)
    return entry(sequence(head, len(indices)), indices, words)


def _check_underscore(name: str, words: Vocabulary) -> None:
    """`ai` under a sum over i is a_i to a reader."""
    glued = len(name) == 2 and name[0].isalpha() and name[1] in words.indices
    usual_word = name in ("dt", "lo", "hi", "mu", "nu")
    if glued and words.has_sequences and not usual_word and name not in words.names:
        cause = f"{name} may be a constant, or vary with {name[1]}"
        remedy = f"write {name[0]}_{name[1]} for a sequence, or {name[0]}*{name[1]} for a product"
        raise InputError(cause, f"{remedy}, or give the constant another name")


def _pieces(part: str, words: Vocabulary) -> list[str]:
    """The numbers and the indices in `2i` or `ij`. A label such as `max` has none."""
    if part in _LABELS:
        return []
    if part in words.indices or part in words.integers or part in GREEK_NAMES:
        return [part]
    pieces: list[str] = re.findall(r"\d+|\D", part)
    letters = {piece for piece in pieces if not piece.isdigit()}
    pair = len(letters) == 2 and not letters.isdisjoint(words.indices)
    usual = letters <= {*"ijkl", *words.indices, *words.integers}
    return pieces if len(letters) <= 1 or pair or usual else []


def _head_and_subscript(name: str, words: Vocabulary) -> tuple[str, list[str]]:
    """`x_hat_t_plus_1_star'` is the sequence `x_hat_star'`, at t + 1."""
    stem = name.rstrip("'")
    first, *rest = stem.split("_")
    labels, parts = [first], list[str]()
    for part, following in itertools.pairwise([*rest, ""]):
        joins = part in _SIGNS and parts and _pieces(following, words)
        (parts if joins or _pieces(part, words) else labels).append(part)
    return "_".join(labels) + name[len(stem) :], parts if first else []


def _indices(name: str, parts: list[str], arity: int | None, words: Vocabulary) -> list[Term]:
    indices: list[Term] = []
    for before, part in itertools.pairwise(["", *parts]):
        if part in _SIGNS:
            continue
        pieces = _pieces(part, words)
        if before and len(_pieces(before, words)) > 1 and before not in _SIGNS and before.isalpha():
            cause = f"{name} may be one entry of a sequence, or a product of two"
            raise InputError(cause, "write * between factors, and a_{i,j,k} for three indices")
        if len(pieces) > 2 and not part.isalpha():
            cause = f"it is not clear what the subscript of {name} is"
            raise InputError(cause, "write it with its signs, as in c_{i+1} or c_{i,j,1}")
        all_indices = arity == len(part) and len(parts) == 1  # a_12 or a_2j, of a double sequence
        if all_indices:
            pieces = list(part)
        values = [number(int(p)) if p.isdigit() else words.variable(p) for p in pieces]
        if len(values) == 2 and pieces[0].isdigit() and not all_indices:
            values = [values[0] * values[1]]
        if before in _SIGNS:
            last = indices.pop()
            values[0] = last + values[0] if before == "plus" else last - values[0]
        indices += values
    if arity not in (None, len(indices)):
        cause = f"{name} has {len(indices)} as its number of indices, and elsewhere it has {arity}"
        raise InputError(cause, "give the two sequences different names")
    return indices
