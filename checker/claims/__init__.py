"""Deciding claims, choosing the tightest theorem, and seeking algorithms that break claims."""
