"""What a Python caller passes, checked. `None` is a keyword left out, and nothing is raised."""

from __future__ import annotations

import functools
import inspect
import numbers
import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from checker import limits
from checker.errors import InputError
from checker.results import Result, invalid

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _wrong(name: str, value: object, wanted: str) -> InputError:
    found = "None" if value is None else f"of type {type(value).__name__}"
    return InputError(f"{name} is {found}", f"give {wanted}")


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong(name, value, "a string")
    return str(value)


def _number(name: str, value: object) -> str:
    """A float stands for the decimal that it prints as."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise _wrong(name, value, 'a number, or a formula such as "1/n"')
    if isinstance(value, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
        if max(abs(exact.numerator), exact.denominator) >= 10**limits.DIGITS:
            cause = f"{name} has more than {limits.DIGITS} digits"
            raise InputError(cause, 'give it as a formula, such as "10^5000"')
        return str(exact)
    if not any(character.isdigit() for character in str(value)):
        raise InputError(f"{name} is {value}", "give a finite number")
    return str(value)


def loss_range(name: str, value: object) -> str:
    if isinstance(value, str):
        return str(value)
    ends = [] if isinstance(value, set | frozenset) else _several(name, value, "(LO, HI)")
    if len(ends) != 2:
        raise InputError(f"{name} is not a pair", 'give its two ends in order, such as "0,1"')
    return ", ".join(_number(f"an end of {name}", end) for end in ends)


def _whole(name: str, value: object) -> int:
    if not isinstance(value, numbers.Integral):
        raise _wrong(name, value, "a whole number")
    if abs(int(value)) > 10**9:
        raise InputError(f"{name} is too large", "give a smaller whole number")
    return int(value)


def _seconds(name: str, value: object) -> float:
    if not isinstance(value, numbers.Real | Decimal):
        raise _wrong(name, value, "a number of seconds")
    try:
        return float(value)
    except (OverflowError, ValueError):
        raise InputError(f"{name} is not a time limit", "give a number of seconds") from None


def _flag(name: str, value: Any) -> bool:
    plain = value.item() if getattr(value, "shape", None) == () else value  # numpy's own
    if not isinstance(plain, int):
        raise _wrong(name, value, "True or False")
    return bool(plain)


def _path(name: str, value: Any) -> Path:
    try:
        path = os.fsdecode(value)
        usable = b"\0" not in os.fsencode(path)
    except TypeError:
        raise _wrong(name, value, "a path") from None
    except UnicodeError:
        usable = False
    if not usable:
        raise InputError(f"{name} has a character that no path may have", "check the path")
    return Path(path)


def _several(name: str, value: Any, wanted: str) -> list[object]:
    is_collection = isinstance(value, Iterable) and getattr(value, "shape", None) != ()
    if not is_collection or isinstance(value, bytes | Mapping) or hasattr(value, "read"):
        raise _wrong(name, value, wanted)
    return list(value)


def _texts(name: str, value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else _several(name, value, "a string, or several")
    return tuple(_text(f"an item of {name}", item) for item in items)


def _paths(name: str, value: object) -> list[Path]:
    single = isinstance(value, str | bytes | os.PathLike)
    items = [value] if single else _several(name, value, "a path, or several")
    return [_path(name if single else f"an item of {name}", item) for item in items]


def _executor(name: str, value: Any) -> Executor:
    if isinstance(value, type) or not callable(getattr(value, "submit", None)):
        raise _wrong(name, value, "an executor of concurrent.futures")
    executor: Executor = value
    return executor


# How an argument is checked, by its annotation.
_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "str": _text,
    "Texts": _texts,
    "Number": _number,
    "Range": loss_range,
    "int": _whole,
    "float": _seconds,
    "bool": _flag,
    "FilePath": _path,
    "Paths": _paths,
    "Executor": _executor,
}


def checked(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """A public function that answers an argument of the wrong type with an `invalid` result."""
    signature = inspect.signature(function)
    checks = {
        name: _CHECKS[parameter.annotation.removesuffix(" | None")]
        for name, parameter in signature.parameters.items()
    }

    @functools.wraps(function)
    def wrapper(*args: _P.args, **keywords: _P.kwargs) -> Any:
        given = signature.bind(*args, **keywords).arguments
        call: Callable[..., _R] = function
        try:
            values = {
                name: checks[name](name, value)
                for name, value in given.items()
                if value is not None or signature.parameters[name].default is signature.empty
            }
            return call(**values)
        except InputError as error:
            refusal = invalid(error)
        except OSError as error:
            cause = f"{str(error.filename)[:80]} cannot be used ({error.strerror})"
            refusal = invalid(InputError(cause, "check the path"))
        return refusal if signature.return_annotation == Result.__name__ else [refusal]

    return wrapper
