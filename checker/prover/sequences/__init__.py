"""Sums, products, factorials and arbitrary sequences, reduced to goals about numbers."""
