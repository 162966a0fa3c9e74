"""Running jobs in worker processes that can be killed.

A pool library gives a task one deadline. A derivation needs one for each step, so the worker
reports each stage as it begins. A plain subprocess also starts from a notebook, from a script with
no main guard, and from another pool's daemon.
"""
