"""Proofs about numbers: exp, log, roots, powers and explicit sums."""
