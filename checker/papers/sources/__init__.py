"""From files of any kind to one LaTeX text without macros, in which each offset knows its line."""
