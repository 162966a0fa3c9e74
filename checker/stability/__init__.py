"""Deciding claimed bounds, choosing the tightest theorem, and seeking algorithms that break claims."""
