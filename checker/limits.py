"""Limits on input, far above real use. docs/limits.md lists them."""

FORMULA_CHARACTERS = 50_000
SHORTHAND_CHARACTERS = 2_000  # a longer formula must be written in full, with each *
NESTING = 100  # brackets within brackets
TERM_DEPTH = 500  # operations within operations; a sum of k terms is k deep
TERM_SIZE = 200_000  # symbols in a formula once its definitions are written out
DIGITS = 1_000  # in one literal, and in --digits
EXPONENT = 10_000  # of a literal such as 1e-2913
FILE_BYTES = 20 << 20
NOTEBOOK_BYTES = 100 << 20  # its images are inside it
CERTIFICATE_BYTES = 200 << 20
WORKER_BYTES = 3 << 30
DEFAULT_SECONDS = 10.0  # for each statement or step
