"""Pins say what the text leaves open: `% boundcheck: assume t > 0`. See docs/pins.md."""

from checker.papers.pins.commands import ROLES, Pinned, Said
from checker.papers.pins.pin_files import FilePin
from checker.papers.pins.scopes import Pin, Pins
from checker.papers.pins.targets import PinnedReasons, Targets

__all__ = ["ROLES", "FilePin", "Pin", "Pinned", "PinnedReasons", "Pins", "Said", "Targets"]
