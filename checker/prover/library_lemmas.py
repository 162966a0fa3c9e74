"""The library theorems that a search may use."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest

Shelf = Callable[[str], Theorem | None]


def shipped(name: str) -> Theorem | None:
    return kernel.library(name) if name in manifest.names() else None


def shipped_before(last: str) -> Shelf:
    """For proving a library theorem afresh: only what precedes it, so that there is no circle."""
    earlier = set(manifest.names()[: manifest.names().index(last)])
    return lambda name: kernel.library(name) if name in earlier else None


_SHELF: ContextVar[Shelf] = ContextVar("shelf", default=shipped)


@contextmanager
def using(shelf: Shelf) -> Iterator[None]:
    token = _SHELF.set(shelf)
    try:
        yield
    finally:
        _SHELF.reset(token)


def current() -> Shelf:
    return _SHELF.get()


def lemma(name: str) -> Theorem | None:
    return _SHELF.get()(name)
