"""What that text says: its formulas, the conditions on their symbols, and the setting."""
