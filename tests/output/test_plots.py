"""The picture of the bounds against n."""

import math
import sys
from dataclasses import replace

import pytest

import checker
from checker import Result, Verdict
from checker.errors import InputError
from checker.output.reports import plots

pytest.importorskip("matplotlib")

CURVES = {"first": ((10.0, 1.0), (1000.0, 0.1)), "attained": ((10.0, 0.3), (1000.0, 0.03))}
RESULT = Result(verdict=Verdict.PROVED, read_as="", n="100", gap="0.32", _curves=CURVES)


def drawn(result):
    (axes,) = plots.figure(result).axes
    labels = [text.get_text() for text in axes.get_legend().get_texts()]
    points = [tuple(map(tuple, line.get_xydata())) for line in axes.get_lines()]
    return dict(zip(labels, points, strict=True))


def test_it_draws_each_curve_and_marks_the_certified_point():
    assert drawn(RESULT) == {
        "first": CURVES["first"],
        "attained by a real algorithm": CURVES["attained"],
        "certified: 0.32 at n = 100": ((100, 0.32),),
    }


@pytest.mark.parametrize(
    ("suffix", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".PDF", b"%PDF")]
)
def test_each_format_is_the_same_twice(tmp_path, suffix, start):
    paths = [tmp_path / f"{name}{suffix}" for name in "ab"]
    for path in paths:
        plots.draw(RESULT, path)
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert b"Date" not in paths[0].read_bytes()


def test_a_label_is_text_and_points_off_the_scale_are_left_out(tmp_path):
    label = r"_own $\undefined$"
    curves = {label: ((1.0, 0.0), (2.0, math.inf), (3.0, math.nan), (4.0, 1.0)), "empty": ()}
    result = replace(RESULT, n="1e400", _curves=curves)
    plots.draw(result, tmp_path / "odd.png")
    assert drawn(result) == {label: ((4.0, 1.0),)}
    with pytest.raises(InputError, match="no positive gap"):
        plots.draw(replace(RESULT, _curves={"empty": ()}), tmp_path / "none.png")


def test_bound_draws_its_theorem_above_what_is_attained(tmp_path):
    result = checker.bound(n=1000, beta="1/n", delta=0.05, plot=tmp_path / "gap.svg")
    assert result.theorem in (tmp_path / "gap.svg").read_text(encoding="utf-8")
    curves = drawn(result)
    certified = dict(curves[result.theorem])
    assert all(gap <= certified[n] for n, gap in curves["attained by a real algorithm"])


def test_without_matplotlib_the_remedy_is_given(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = checker.bound(n=1000, beta=0, delta=0.05, plot=tmp_path / "gap.png")
    assert result.verdict == "invalid"
    assert 'pip install ".[plot]"' in result.reason
