"""Reductions that an analyst would make by hand, each chosen by a look at sample points."""
