"""JSON certificates: written the same each time, replayed, and refused once changed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import checker

TESTS = Path(__file__).parents[1]
AMPLE = {"timeout": 60}  # so that a loaded machine gives the same proofs
MEAN = """theorem mean
  given distribution P on Z
  given real f(z in Z)
  assume unit: for all z in Z: 0 <= f(z) <= 1
  show E[z ~ P](f(z)) <= {}
proof
  qed by unit
"""
SEVERAL = '{"id": "a", "goal": "exp(x) >= 1 + x"}\n{"id": "b", "goal": "1/x != 0"}\n'


def checking(name, text):
    def write(path):
        source = path.with_name(name)
        source.write_text(text, encoding="utf-8")
        return checker.check(source, certificate=path, **AMPLE)

    return write


def asking(function, *arguments, **options):
    return lambda path: [function(*arguments, certificate=path, **options, **AMPLE)]


# How each is written, and its verdicts. tests/formats holds what version 1 wrote for each.
KINDS = {
    "theorem": (checking("mean.proof", MEAN.format(1)), ["proved"]),
    "several": (checking("list.jsonl", SEVERAL), ["proved", "undefined"]),
    "point": (asking(checker.prove, "x^2 <= x"), ["refuted"]),
    "model": (checking("mean.proof", MEAN.format("1/2")), ["refuted"]),
    "claim": (asking(checker.claim, "abs(E[G]) <= beta"), ["proved"]),
    "memoriser": (asking(checker.claim, "G <= beta"), ["refuted"]),
    "linear-loss": (
        asking(checker.claim, "beta <= L^2/(mu*n)", algorithm="strongly-convex"),
        ["refuted"],
    ),
    # A capped bound needs few lemmas, which keeps the stored sample small.
    "bound": (asking(checker.bound, n=2, beta=1, delta=0.05), ["proved"]),
    "contradictory": (asking(checker.prove, "x = 0", assume="1 < x < 0"), ["contradictory"]),
}


def sample(kind, version=1):
    return TESTS / "formats" / f"certificate-{version}-{kind}.json"


def verdicts(results):
    return [result.verdict for result in results]


@pytest.fixture
def replayed(tmp_path):
    def replay(content):
        path = tmp_path / "changed.json"
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return checker.replay(path)

    return replay


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_written_the_same_twice_and_replays(tmp_path, kind):
    write, expected = KINDS[kind]
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    found = write(first)
    write(second)
    assert first.read_bytes() == second.read_bytes()
    again = checker.replay(first)
    assert verdicts(found) == verdicts(again) == expected
    if kind != "contradictory":  # that one derives `false`, whatever was asked
        assert [result.read_as for result in again] == [result.read_as for result in found]


@pytest.mark.parametrize("kind", KINDS)
def test_certificates_of_format_1_still_replay(kind):
    assert json.loads(sample(kind).read_text(encoding="utf-8"))["format"] == 1
    assert verdicts(checker.replay(sample(kind))) == KINDS[kind][1]


@pytest.mark.parametrize("kind", ["theorem", "claim", "memoriser", "bound"])
def test_certificates_of_format_2_still_replay(kind):
    assert json.loads(sample(kind, 2).read_text(encoding="utf-8"))["format"] == 2
    assert verdicts(checker.replay(sample(kind, 2))) == KINDS[kind][1]


def test_a_stored_refutation_of_a_rate_still_replays():
    assert verdicts(checker.replay(sample("rate", 2))) == ["refuted"]


def test_the_textbook_certificate_is_the_same_from_a_new_process_and_stands_alone(tmp_path):
    textbook = TESTS / "cases" / "textbook.proof"
    checker.claim("G <= beta")  # what a worker did before must leave no trace
    checker.check(textbook, certificate=tmp_path / "warm.json", **AMPLE)
    command = [sys.executable, "-m", "checker", "check", textbook, "--certificate=cold.json"]
    subprocess.run([*command, "--timeout=60"], cwd=tmp_path, check=True, timeout=600)
    text = (tmp_path / "cold.json").read_text(encoding="utf-8")
    assert text == (tmp_path / "warm.json").read_text(encoding="utf-8")
    assert "mcdiarmid" in [lemma["name"] for lemma in json.loads(text)["lemmas"]]
    assert tmp_path.name not in text
    (result,) = checker.replay(tmp_path / "cold.json")
    assert (result.verdict, result.cited) == ("proved", ())


def test_a_bound_at_extreme_values_replays_and_cites_nothing(tmp_path):
    path = tmp_path / "bound.json"
    found = checker.bound(n=10**16, beta="1e-8", delta="1e-20", certificate=path, **AMPLE)
    (again,) = checker.replay(path)
    assert (again.verdict, again.read_as, again.cited) == ("proved", found.read_as, ())


def test_a_users_citation_stays_conditional(tmp_path):
    path = tmp_path / "cited.json"
    checking("own.proof", 'theorem t given real x show exp(x) > x cited "a friend"')(path)
    (again,) = checker.replay(path)
    assert again.verdict == "conditional"
    assert "on citation" in again.notes[0]


@pytest.mark.parametrize(
    ("kind", "change", "place"),
    [
        ("theorem", lambda c: {"statement": c["statement"] + "/2"}, "statement"),
        ("theorem", lambda c: {"steps": c["steps"][:-1]}, "conclusion"),
        ("theorem", lambda c: {"steps": [["trust_me"], *c["steps"][1:]]}, "step 0"),
        ("theorem", lambda c: {"format": 3}, "newer"),
        ("theorem", lambda c: {"format": "1"}, "format"),
        ("point", lambda c: {"verdict": "proved"}, "conclusion"),
        ("claim", lambda c: {"lemmas": []}, "does not prove"),
        ("claim", lambda c: {"claim": {**c["claim"], "stability": "remove"}}, "rejected at"),
        ("memoriser", lambda c: {"memoriser": {**c["memoriser"], "penalty": "1"}}, "rejected at"),
    ],
)
def test_a_changed_certificate_is_refused_at_its_place(replayed, kind, change, place):
    certificate = json.loads(sample(kind).read_text(encoding="utf-8"))
    (result,) = replayed(certificate | change(certificate))
    assert result.verdict == "invalid"
    assert place in result.reason


def test_a_number_changed_throughout_is_refused_by_the_derivation(tmp_path, replayed):
    path = tmp_path / "number.json"
    assert checker.prove("exp(1) <= 2719/1000", certificate=path).proved
    text = path.read_text(encoding="utf-8")
    (result,) = replayed(text.replace("2719/1000", "2717/1000").replace("2.719", "2.717"))
    assert result.verdict == "invalid"
    assert "step" in result.reason


def test_a_changed_result_does_not_take_its_neighbour_with_it(replayed):
    certificate = json.loads(sample("several").read_text(encoding="utf-8"))
    certificate["results"][0]["statement"] = "exp(x) >= 2 + x"
    assert verdicts(replayed(certificate)) == ["invalid", "undefined"]


@pytest.mark.parametrize("share", [0, 0.5, 0.99])
def test_a_cut_certificate_is_refused(replayed, share):
    text = sample("claim").read_text(encoding="utf-8")
    (result,) = replayed(text[: int(share * len(text))])
    assert result.verdict == "invalid"
    assert "cut off" in result.reason


@pytest.mark.parametrize(
    "text", ["[]", "null", "{}", '{"format": 1}', '{"format": 1, "results": []}']
)
def test_other_json_is_refused(replayed, text):
    assert verdicts(replayed(text)) == ["invalid"]


def test_no_certificate_is_written_without_evidence(tmp_path):
    result = checker.prove("x^2 <= O(x)", assume="x >= 1", certificate=tmp_path / "none.json")
    assert any("no JSON certificate" in note for note in result.notes)
    assert list(tmp_path.iterdir()) == []


def test_a_certificate_never_overwrites_an_input(tmp_path):
    notes = tmp_path / "notes.md"
    notes.write_text("$1 < 2$")
    assert verdicts(checker.check(notes, certificate=notes)) == ["invalid"]
    assert notes.read_text() == "$1 < 2$"
