"""From the tokens of a formula to an untyped tree."""
