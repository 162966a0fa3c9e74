"""Proofs about quantifiers, expectations, sums and samples."""
