"""Trusted: what a user's statement means, and what it takes to establish it."""
