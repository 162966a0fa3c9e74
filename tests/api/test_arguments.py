"""The public functions take what Python programs pass, and raise nothing for bad input."""

import inspect
from decimal import Decimal
from fractions import Fraction

import numpy
import pytest

import checker

GOOD = {
    "prove": {"statement": "1 < 2"},
    "claim": {"statement": "E[G] <= beta"},
    "bound": {"n": 100, "beta": 0, "delta": 0.5},
    "check": {"paths": "a.jsonl"},
    "replay": {"certificate": "a.json"},
    "library": {"name": "replace_one"},
}
KEYWORDS = [
    (name, key) for name in GOOD for key in inspect.signature(getattr(checker, name)).parameters
]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.jsonl").write_text('{"goal": "1 < 2"}')


def verdicts(name, /, **keywords):
    found = getattr(checker, name)(**keywords)
    assert isinstance(found, list) == (name in ("check", "replay", "library"))
    return {result.verdict for result in (found if isinstance(found, list) else [found])}


@pytest.mark.parametrize("name", GOOD)
def test_none_is_a_keyword_left_out(name):
    checker.prove("1 < 2", certificate="a.json")
    unused = {key: None for function, key in KEYWORDS if function == name}
    assert verdicts(name, **unused | GOOD[name]) == {"proved"}


@pytest.mark.parametrize(("name", "key"), KEYWORDS)
def test_an_argument_of_the_wrong_type_is_invalid(name, key):
    for value in (object(), {"a": 1}, [object()], 1j, float("nan"), int, numpy.zeros((2, 2))):
        assert verdicts(name, **GOOD[name] | {key: value}) == {"invalid"}, value


@pytest.mark.parametrize(
    "path", [None, 3, "a\0b", "\ud800", "a" * 5000, b"missing.proof"], ids=range(6)
)
def test_a_path_that_cannot_be_one_is_invalid(path):
    assert verdicts("check", paths=path) == verdicts("replay", certificate=path) == {"invalid"}


@pytest.mark.parametrize(
    "numbers",
    [
        {"n": numpy.int64(1000), "beta": numpy.float64(0.001), "delta": numpy.float32(0.05)},
        {"n": 1e3, "beta": Fraction(1, 1000), "delta": Decimal("5E-2"), "loss": [0, "2"]},
        {"loss": numpy.array([0, 2]), "digits": numpy.int32(6), "two_sided": numpy.False_},
    ],
)
def test_numbers_of_any_type(numbers):
    plain = {"n": 1000, "beta": 0.001, "delta": 0.05, "loss": (0, 2)}
    expected = checker.bound(n="1000", beta="0.001", delta="0.05", loss="0,2")
    assert checker.bound(**plain | numbers).gap == expected.gap
    assert expected.proved


@pytest.mark.parametrize(
    "loss", [(1, 0), (0, 1, 2), {0, 1}, 1, (0, float("inf")), (0, 10**5000)], ids=range(6)
)
def test_a_loss_that_is_no_range_is_invalid(loss):
    assert checker.claim("E[G] <= beta", loss=loss).verdict == "invalid"
