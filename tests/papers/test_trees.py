"""Every formula has a tree, and the tree keeps to what is written."""

import pytest

from checker.papers.formulas.parser import parse
from checker.papers.formulas.trees import AMBIGUOUS, walk
from checker.syntax.latex.scanner import tokenise


def tree(text):
    return parse(tokenise(text))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"z_i'", r"z'_i"),
        (r"z_i'", r"z_{i}^{\prime}"),
        (r"\mathbb{E}_S[X]", r"E_S\left[X\right]"),
        (r"||u - v||", r"\|u - v\|"),
        (r"\lvert x \rvert", r"|x|"),
        (r"\ell(w; z)", r"\ell(w, z)"),
        (r"\ln 1/\delta", r"\log\frac{1}{\delta}"),
    ],
)
def test_two_spellings_have_one_tree(one, other):
    assert tree(one) == tree(other)
    assert tree(one).kind != "opaque"


def test_a_sum_ends_with_its_term():
    assert tree(r"\sum_i a_i b_i + c").kind == "add"


def test_bars_side_by_side_are_no_norm():
    assert [factor.kind for factor in tree("|a||b|").args] == ["abs", "abs"]


@pytest.mark.parametrize("text", ["1/2x", r"\sup_h a(h) - b(h)", r"\log x y"])
def test_a_guess_at_the_brackets_is_marked(text):
    assert any(node.text == AMBIGUOUS for node in walk(tree(text)))


def test_what_cannot_be_parsed_stays_in_its_place():
    assert tree(r"1 + (a \otimes b)").args[1].args[0].kind == "opaque"
