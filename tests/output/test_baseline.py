"""A baseline fails a build on a change for the worse, and on nothing else."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from checker import Result, Verdict
from checker.errors import InputError
from checker.output.regression import baseline
from checker.output.regression.comparison import compare

FORMATS = Path(__file__).parents[1] / "formats"
PLACE = Path("baseline.json")


def said(verdict, statement="x <= 1", **fields):
    return Result(verdict=Verdict(verdict), read_as=statement, **{"file": "a.tex", **fields})


def save(results, path):
    baseline.save(baseline.baseline_of(results, path), path)


def regressions(before, after, **changes):
    found = compare(baseline.baseline_of(before, PLACE)._replace(**changes), after, PLACE)
    return [outcome.headline.partition(":")[0] for outcome in found if outcome.breaks_build]


ORDERED = "given n in Integer, f(Z) in Real: n >= 1 and (a and b) and f(z) > 0 implies x <= 1"
BOUND = "(for all z in Z, w in Z: f(z) <= f(w)) implies E[z ~ P](f(z)) <= sum(g(i), i, 1, n)"
RENAMED = "(for all a in Z, b in Z: f(a) <= f(b)) implies E[y ~ P](f(y)) <= sum(g(t), t, 1, n)"
RATE, BETTER = "G <= 2*beta + 200*sqrt(1/n)", "G <= 2*beta + 5*sqrt(1/n)"
REORDERED = "given f(Z) in Real, n in Integer: f(z) > 0 and n >= 1 and (a and b) implies x <= 1"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        *[
            ([said("proved")], [said(verdict)], ["lost proof"])
            for verdict in ("undefined", "undecided", "conditional", "cited", "skipped")
        ],
        ([said("proved")], [said("refuted")], ["now false"]),
        ([said("conditional")], [said("undecided")], ["lost proof"]),
        ([said("proved", name="t")], [said("refuted", "x <= 0", name="t")], ["now false"]),
        ([said("proved", name="t")], [said("proved", "x <= 2", name="t")], ["edited"]),
        ([said("proved")], [said("refuted", "x <= 0")], ["now false"]),
        ([said("proved")], [said("proved", "x <= 2")], ["edited"]),
        ([said("proved")], [said("refuted", "log(y) > y^2")], ["new failure", "vanished"]),
        ([said("proved", BOUND)], [said("proved", BOUND.replace("w)", "z)"))], ["edited"]),
        ([said("proved", RATE)], [said("proved", BETTER)], ["edited"]),
        ([said("proved", RATE)], [said("proved", f"{BETTER} + 1", _constant="5")], ["edited"]),
        ([said("proved")], [], ["vanished"]),
        ([said("proved"), said("proved")], [said("proved")], ["vanished"]),
        ([], [said("unsupported")], ["new failure"]),
        ([said("undecided")], [said("refuted")], ["new failure"]),
        ([said("refuted")], [said("refuted"), said("refuted")], ["new failure"]),
        ([said("refuted", id=1)], [said("refuted", "y < 0", id=1)], ["new failure"]),
        ([said("proved")], [said("proved", cited=("moments",))], ["new citation"]),
        ([], [said("conditional", cited=("folklore",))], ["new citation"]),
        (
            [said("proved"), said("proved", "y > 0", cited=("moments",))],
            [said("proved", cited=("moments",)), said("proved", "y > 0")],
            ["new citation"],
        ),
        (
            [said("refuted", expected=Verdict.REFUTED)],
            [said("proved", expected=Verdict.REFUTED)],
            ["lost proof"],
        ),
        (
            [said("proved", "a and b implies c")],
            [said("proved", "a and c implies b")],
            ["edited"],
        ),
        ([said("proved", "f(a, b) > 0")], [said("proved", "f(b, a) > 0")], ["edited"]),
        # No worse:
        ([said("proved", RATE)], [said("proved", BETTER, _constant="5")], []),
        ([said("proved", BOUND)], [said("proved", RENAMED)], []),
        ([said("proved", line=3)], [said("proved", line=40)], []),
        ([said("proved", name="t")], [said("proved", name="u", file="b.tex")], []),
        ([said("proved", ORDERED)], [said("proved", REORDERED)], []),
        (
            [said("proved", "G <= 1, if n > 2, beta < 1")],
            [said("proved", "G <= 1, if beta < 1, n > 2")],
            [],
        ),
        ([said("refuted")], [said("refuted")], []),
        ([said("refuted")], [said("undecided")], []),
        ([said("refuted")], [said("proved")], []),
        ([said("refuted"), said("undecided", "y > 0")], [], []),
        ([said("conditional", cited=("own",))], [said("proved")], []),
        ([], [said("proved"), said("undecided", "y > 0"), said("skipped", "z")], []),
        ([], [said("refuted", expected=Verdict.REFUTED)], []),
        ([said("refuted"), said("proved")], [said("proved"), said("refuted")], []),
    ],
)
def test_what_is_a_regression(before, after, expected):
    assert regressions(before, after) == expected


def written(verdict, statement, source="same", **fields):
    return said(verdict, statement, _written=source, **fields)


OLD, REPRINTED = "x > 0 implies log(x) <= x", "0 < x implies ln x <= x"
MEAN = "E[z ~ P](f(z)) <= 0"


@pytest.mark.parametrize(
    ("before", "after", "without_upgrade"),
    [
        ([written("proved", OLD)], [written("proved", REPRINTED)], "edited"),
        ([written("refuted", OLD)], [written("refuted", REPRINTED)], "new failure"),
        ([written("skipped", "text")], [written("refuted", OLD)], "new failure"),
        ([written("undecided", OLD)], [written("refuted", OLD)], "new failure"),
        ([written("proved", OLD)], [written("proved", OLD, cited=("better",))], "new citation"),
        ([written("proved", OLD)] * 2, [written("proved", OLD)], "vanished"),
    ],
)
def test_an_upgrade_fails_no_text_that_is_unchanged(before, after, without_upgrade):
    assert regressions(before, after, program="earlier") == []
    assert regressions(before, after) == [without_upgrade]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([written("proved", OLD)], [written("refuted", REPRINTED)], "now false"),
        ([written("proved", OLD)], [written("skipped", "text")], "lost proof"),
        ([written("proved", OLD)], [written("proved", f"{OLD} + 1", "other")], "edited"),
        ([written("skipped", "text")], [written("refuted", MEAN, "other")], "new failure"),
        (
            [written("proved", OLD, file="a.proof")],
            [written("proved", OLD, file="a.proof", cited=("moments",))],
            "new citation",
        ),
    ],
)
def test_an_upgrade_hides_no_edit(before, after, expected):
    assert regressions(before, after, program="earlier") == [expected]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([said("proved", OLD)], [said("proved", "n >= 1 and t > 0 implies log(t) <= t")], []),
        ([said("proved", RATE)], [said("proved", BETTER, _constant="5", cited=("better",))], []),
        ([], [said("refuted", MEAN)], []),
        ([], [said("refuted", OLD)], ["new failure"]),
        ([], [said("refuted", MEAN, file="a.proof")], ["new failure"]),
        ([said("proved", OLD)], [said("refuted", "x < 0 implies log(x) <= x")], ["now false"]),
        (
            [said("proved", OLD, file="a.jsonl")],
            [said("proved", "x > 1 implies log(x) <= x", file="a.jsonl")],
            ["edited"],
        ),
    ],
)
def test_format_1_knows_no_source_text_and_still_outlives_an_upgrade(before, after, expected):
    assert regressions(before, after, program=None) == expected


def test_the_order_of_results_changes_neither_the_file_nor_the_comparison(tmp_path):
    rng, verdicts = random.Random(0), [v for v in Verdict if v != Verdict.INVALID]
    for _ in range(30):
        results = [
            said(rng.choice(verdicts), rng.choice("pq"), name=rng.choice([None, "t"]), line=k)
            for k in range(12)
        ]
        moved = [replace(r, line=rng.randrange(99), seconds=1.0) for r in rng.sample(results, 12)]
        save(results, tmp_path / "a.json")
        save(moved, tmp_path / "b.json")
        assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
        outcomes = compare(baseline.load(tmp_path / "a.json"), moved, tmp_path / "a.json")
        assert not any(outcome.breaks_build for outcome in outcomes)


def test_files_are_recorded_from_the_baselines_folder(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    for spelling in ("a.tex", "../paper/a.tex", str(tmp_path / "paper" / "a.tex")):
        record = baseline.record_of(said("proved", file=spelling), Path("../baseline.json"))
        assert record.file == "paper/a.tex"


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_opens(version):
    records = baseline.load(FORMATS / f"baseline-{version}.json").records
    assert [(r.file, r.name, r.verdict, r.cited, r.expected) for r in records] == [
        ("claims.jsonl", "too-small", "refuted", (), "refuted"),
        ("notes/own.proof", "folklore", "conditional", ("folklore",), ""),
        ("paper.tex", "", "proved", (), ""),
    ]


def test_the_newest_format_is_written_as_it_was_stored(tmp_path):
    sample = FORMATS / f"baseline-{baseline.FORMAT}.json"
    baseline.save(baseline.load(sample), tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == sample.read_text()


def stored(*rows, version=1):
    return json.dumps({"format": version, "baseline": rows}).encode()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (stored(version=3), "newer than this program"),
        (stored(version=2), "damaged"),
        (stored(version=True), "not a boundcheck baseline"),
        (b'{"format": 1, "statement": "a certificate"}', "not a boundcheck baseline"),
        (b"[]", "not a boundcheck baseline"),
        (stored({"verdict": "proved"})[:-5], "damaged"),
        (b"", "damaged"),
        (b"\xff\x00\x80", "damaged"),
        pytest.param(b"[" * 100_000, "damaged", id="nested"),
        (stored({"verdict": "proved"}, {"verdict": "true"}), "damaged at record 2"),
        (stored({"verdict": "proved", "cited": "a"}), "damaged at record 1"),
        (stored({"verdict": "proved", "file": 3}), "damaged at record 1"),
        (stored({"verdict": "proved", "statment": "x"}), "damaged at record 1"),
        (stored(None), "damaged at record 1"),
    ],
)
def test_a_file_that_is_not_understood_is_refused(tmp_path, content, complaint):
    (tmp_path / "baseline.json").write_bytes(content)
    with pytest.raises(InputError, match=complaint):
        baseline.load(tmp_path / "baseline.json")
