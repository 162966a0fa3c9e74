"""The proof language, and the library that is written in it."""
