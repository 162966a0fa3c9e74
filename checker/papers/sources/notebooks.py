"""The Markdown cells of a Jupyter notebook, at the lines that they have in its JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from checker.errors import InputError
from checker.papers.sources.files import Source
from checker.papers.sources.markup import from_markdown

# The repeats never give back, or the matcher would keep a record for each character of an image.
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"')
Keys = tuple[Any, ...]  # the way from the top of the JSON to a value


def from_notebook(source: Source) -> Source:
    """The format allows cells of types that a reader does not know, so those are passed over."""
    try:
        cells = _markdown_cells(source.text)
    except json.JSONDecodeError as error:
        cause = f"the notebook is not valid JSON ({error.msg})"
        raise InputError(cause, "save it again from Jupyter", error.lineno, error.colno) from None
    except (RecursionError, ValueError):
        raise InputError("the notebook's JSON is beyond reason", "save it from Jupyter") from None
    text = "".join(from_markdown(Source("", "".join(parts))).text + "\n\n" for parts, _ in cells)
    return Source(source.name, text, [line for _, lines in cells for line in (*lines, lines[-1])])


def _markdown_cells(text: str) -> list[tuple[list[str], list[int]]]:
    """For each cell, the parts of its text, and the file's line for each of its lines."""
    tree = json.loads(text, object_pairs_hook=tuple)
    if not isinstance(tree, tuple) or not {"cells", "worksheets"} & dict(tree).keys():
        raise InputError("this JSON has no cells", "save it as a Jupyter notebook")
    kinds = {keys[:-1]: value for keys, value in _strings(tree, ()) if keys[-1:] == ("cell_type",)}
    cells: dict[Keys, tuple[list[str], list[int]]] = {}
    line, position = 1, 0
    # The strings of the tree are those of the file, in the same order.
    for (keys, value), match in zip(_strings(tree, ()), _STRING.finditer(text), strict=True):
        line, position = line + text.count("\n", position, match.start()), match.start()
        cell = keys[: keys.index("source")] if "source" in keys else ()
        if cell[-2:-1] == ("cells",) and cell not in kinds:
            remedy = "make its cell_type markdown, code or raw"
            raise InputError("a cell of the notebook has no type", remedy, line)
        if kinds.get(cell, "").strip().lower() == "markdown":
            parts, lines = cells.setdefault(cell, ([], [line]))
            parts.append(value.replace("\r", ""))
            lines[-1:] = [line] * (value.count("\n") + 1)
    return list(cells.values())


def _strings(node: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(node, str):
        yield keys, node
    elif isinstance(node, tuple):
        for key, value in node:
            yield (), key
            yield from _strings(value, (*keys, key))
    elif isinstance(node, list):
        for number, value in enumerate(node):
            yield from _strings(value, (*keys, number))
