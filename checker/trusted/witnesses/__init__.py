"""Trusted: confirming the points, finite models and algorithms that refute a statement."""
