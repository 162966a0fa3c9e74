"""Arithmetic without a solver: a proof that is written out, and checked in exact arithmetic."""
