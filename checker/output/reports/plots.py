"""The theorems' gaps, and the gap that a real algorithm attains, drawn against n."""

from __future__ import annotations

import importlib.util
import io
import math
from pathlib import Path
from typing import TYPE_CHECKING

from checker.errors import InputError
from checker.files import write_atomically
from checker.results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# The metadata that would make two runs differ.
_UNDATED: dict[str, dict[str, None]] = {
    ".png": {},
    ".svg": {"Date": None},
    ".pdf": {"CreationDate": None},
}
SUFFIXES = tuple(_UNDATED)
_ATTAINED = "attained"
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_DASHES = ("-", (0, (6, 6)), "-.", (0, (3, 3)))  # two theorems may nearly coincide


def require_matplotlib() -> None:
    if importlib.util.find_spec("matplotlib") is None:
        raise InputError(
            "a plot needs matplotlib, which is not installed",
            'in the project\'s folder, run pip install ".[plot]"',
        )


def draw(result: Result, path: Path) -> None:
    require_matplotlib()
    import matplotlib

    suffix, picture = path.suffix.lower(), io.BytesIO()
    # A user's own settings might hand the labels to TeX, and a label is never a formula.
    with matplotlib.rc_context({"text.usetex": False, "svg.hashsalt": "boundcheck"}):
        figure(result).savefig(picture, format=suffix[1:], dpi=160, metadata=_UNDATED[suffix])
    write_atomically(path, picture.getvalue())


def figure(result: Result) -> Figure:
    from matplotlib.figure import Figure

    curves = {
        label: shown
        for label, points in (result._curves or {}).items()
        if (shown := [point for point in points if all(map(_fits_log_scale, point))])
    }
    if not curves:
        raise InputError("there is no positive gap to draw", "leave out --plot")
    sheet = Figure(figsize=(7.5, 4.8), layout="constrained")
    axes = sheet.add_subplot(xscale="log", yscale="log")
    attained = curves.pop(_ATTAINED, None)
    for k, (label, points) in enumerate(curves.items()):
        axes.plot(
            *zip(*points, strict=True),
            label=label,
            color=_COLOURS[k % len(_COLOURS)],
            linestyle="-" if label == result.theorem else _DASHES[k % len(_DASHES)],
            linewidth=2.6 if label == result.theorem else 1.4,
        )
    if attained:
        label = "attained by a real algorithm"
        axes.plot(*zip(*attained, strict=True), "k:", label=label, linewidth=2)
    _mark(axes, result)
    _annotate(axes, result)
    return sheet


def _fits_log_scale(value: float) -> bool:
    return 0 < value < math.inf


def _mark(axes: Axes, result: Result) -> None:
    try:
        n, gap = float(result.n or 0), float(result.gap or 0)
    except ValueError:  # a fraction or a formula
        return
    if _fits_log_scale(n) and _fits_log_scale(gap):
        axes.plot(n, gap, "ko", markerfacecolor="white", label=f"certified: {gap:g} at n = {n:g}")


def _annotate(axes: Axes, result: Result) -> None:
    title = "Bounds on the generalization gap"
    if result.delta:
        title += f", with probability at least 1 − {result.delta[:24]}"
    axes.set_title(title, parse_math=False, fontsize="medium")
    axes.set(xlabel="sample size n", ylabel="gap")
    axes.grid(color="0.9")
    axes.spines[["top", "right"]].set_visible(False)
    # Given outright, since matplotlib would drop a label that begins with an underscore.
    lines = axes.get_lines()
    labels = [str(line.get_label()) for line in lines]
    legend = axes.legend(lines, labels, fontsize="small", edgecolor="none")
    for text in legend.get_texts():
        text.set_parse_math(False)
