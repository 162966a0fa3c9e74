"""The settings that ship and a user's own, with the laws, inclusions and examples of each."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from checker.claims import released
from checker.language import records
from checker.language.own_library import OwnLibrary
from checker.language.records import Family, Inclusion, Law, Offer, Record
from checker.trusted import kernel
from checker.trusted.kernel import Theorem, manifest
from checker.trusted.statements import settings
from checker.trusted.statements.settings import Setting

_Record = TypeVar("_Record", Law, Inclusion, Family)


class Backed(NamedTuple, Generic[_Record]):
    """A record with the theorem behind it, which is decoded only if it is used."""

    record: _Record
    theorem: Callable[[], Theorem]
    is_cited: bool
    is_own: bool


@functools.cache
def _shipped_offers() -> dict[str, Offer]:
    return {key: records.from_json(row["offer"]) for key, row in manifest.setting_rows().items()}


@functools.cache
def _names(kind: str) -> dict[str, list[str]]:
    """For each setting, the shipped theorems that have a record of this kind."""
    names: dict[str, list[str]] = {}
    for name, row in manifest.rows().items():
        if kind in row:
            names.setdefault(row[kind]["of"], []).append(name)
    return names


@functools.cache
def _shipped(kind: str, name: str) -> Backed[Any]:
    row, theorem = manifest.rows()[name], functools.partial(kernel.library, name)
    return Backed(records.from_json(row[kind]), theorem, bool(row["cited"]), is_own=False)


class SettingsIndex:
    def __init__(self, own: OwnLibrary | None = None) -> None:
        self.own = own or OwnLibrary()
        self.offers = _shipped_offers() | {k: b.offer for k, b in self.own.settings.items()}
        adopted = filter(None, (released.adopted(*pair) for pair in self.own.outside_settings))
        self._own_records: list[tuple[Record, Theorem]] = [*self.own.records, *adopted]
        self.memory: dict[tuple[object, ...], Any] = {}  # what is worked out once for a setting

    def setting(self, key: str) -> Setting:
        block = self.own.settings.get(key)
        return block.setting if block else settings.shipped(key)

    def keys_of(self, setting: Setting) -> list[str]:
        """There are several if a user's file repeats a setting word for word."""
        own = [key for key, block in self.own.settings.items() if block.setting == setting]
        return own + ([setting.name] if setting.is_shipped else [])

    def offered(self, option: str, name: str | None = None) -> list[Offer]:
        """The variants of that name, or of every name. A user's own hide those that ship."""
        found = [o for o in self.offers.values() if o.option == option and name in (None, o.name)]
        own = [offer for offer in found if offer.key in self.own.settings]
        hidden = {o.name for o in own if o.key.partition("#")[0].replace("_", "-") == o.name}
        return own + [o for o in found if o not in own and o.name not in hidden]

    def is_of_algorithm(self, key: str) -> bool:
        return self.offers[key].option == "algorithm"

    def records(self, kind: type[_Record], key: str) -> Iterator[Backed[_Record]]:
        """Those of one setting. A user's own come first."""
        for record, theorem in self._own_records:
            if isinstance(record, kind) and record.setting == key:
                yield Backed(record, functools.partial(_itself, theorem), bool(theorem.cited), True)
        for name in _names(kind.__name__).get(key, ()):
            yield _shipped(kind.__name__, name)

    def next_to(self, key: str) -> list[str]:
        """The settings that it extends or is included in. No shipped record is decoded."""
        own = (
            r.target for r, _ in self._own_records if isinstance(r, Inclusion) and r.setting == key
        )
        rows = (manifest.rows()[name] for name in _names(Inclusion.__name__).get(key, ()))
        return [*self.offers[key].parents, *own, *(row[Inclusion.__name__]["to"] for row in rows)]


def _itself(theorem: Theorem) -> Theorem:
    return theorem


@functools.cache
def _shipped_index() -> SettingsIndex:
    return SettingsIndex()


def index_of(own: OwnLibrary | None) -> SettingsIndex:
    return SettingsIndex(own) if own and (own.settings or own.theorems) else _shipped_index()
