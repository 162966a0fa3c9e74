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

SAMPLE = Path(__file__).parents[1] / "formats" / "baseline-1.json"
PLACE = Path("baseline.json")


def said(verdict, statement="x <= 1", **fields):
    return Result(verdict=Verdict(verdict), read_as=statement, **{"file": "a.tex", **fields})


def regressions(before, after):
    recorded = [baseline.record_of(result, PLACE) for result in before]
    found = compare(recorded, after, PLACE)
    return [outcome.headline.partition(":")[0] for outcome in found if outcome.breaks_build]


ORDERED = "given n in Integer, f(Z) in Real: n >= 1 and (a and b) and f(z) > 0 implies x <= 1"
REORDERED = "given f(Z) in Real, n in Integer: f(z) > 0 and n >= 1 and (a and b) implies x <= 1"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        *[
            ([said("proved")], [said(verdict)], ["lost proof"])
            for verdict in ("refuted", "undecided", "conditional", "cited", "skipped")
        ],
        ([said("conditional")], [said("undecided")], ["lost proof"]),
        ([said("proved", name="t")], [said("refuted", "x <= 0", name="t")], ["lost proof"]),
        ([said("proved", name="t")], [said("proved", "x <= 2", name="t")], ["changed statement"]),
        ([said("proved")], [said("refuted", "x <= 0")], ["new failure", "vanished"]),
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
            ["vanished"],
        ),
        ([said("proved", "f(a, b) > 0")], [said("proved", "f(b, a) > 0")], ["vanished"]),
        # No worse:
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


def test_the_order_of_results_changes_neither_the_file_nor_the_comparison(tmp_path):
    rng, verdicts = random.Random(0), [v for v in Verdict if v != Verdict.INVALID]
    for _ in range(30):
        results = [
            said(rng.choice(verdicts), rng.choice("pq"), name=rng.choice([None, "t"]), line=k)
            for k in range(12)
        ]
        moved = [replace(r, line=rng.randrange(99), seconds=1.0) for r in rng.sample(results, 12)]
        baseline.save(results, tmp_path / "a.json")
        baseline.save(moved, tmp_path / "b.json")
        assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
        outcomes = compare(baseline.load(tmp_path / "a.json"), moved, tmp_path / "a.json")
        assert not any(outcome.breaks_build for outcome in outcomes)


def test_files_are_recorded_from_the_baselines_folder(tmp_path, monkeypatch):
    (tmp_path / "paper").mkdir()
    monkeypatch.chdir(tmp_path / "paper")
    for spelling in ("a.tex", "../paper/a.tex", str(tmp_path / "paper" / "a.tex")):
        record = baseline.record_of(said("proved", file=spelling), Path("../baseline.json"))
        assert record.file == "paper/a.tex"


def test_format_1_opens_and_is_written_as_it_was_stored(tmp_path):
    records = baseline.load(SAMPLE)
    assert [(r.file, r.name, r.verdict, r.cited, r.expected) for r in records] == [
        ("claims.jsonl", "too-small", "refuted", (), "refuted"),
        ("notes/own.proof", "folklore", "conditional", ("folklore",), ""),
        ("paper.tex", "", "proved", (), ""),
    ]
    results = [
        said(
            verdict,
            statement,
            file=str(tmp_path / file),
            name=name,
            cited=cited,
            expected=e or None,
        )
        for file, name, statement, verdict, cited, e in records
    ]
    baseline.save(results, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text() == SAMPLE.read_text()


def stored(*rows, version=1):
    return json.dumps({"format": version, "baseline": rows}).encode()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (stored(version=2), "newer than this program"),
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
