"""Trusted: exact and outward-rounded arithmetic, with the precision passed in."""
