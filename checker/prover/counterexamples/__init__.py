"""The search for points and finite models that break a statement."""
