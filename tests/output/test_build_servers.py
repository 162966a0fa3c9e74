"""`check` in a build: a baseline's life, JUnit, annotations, the hook and the pytest plugin."""

import gzip
import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from checker import Result, Verdict
from checker.cli.commands import app
from checker.output.regression.build import BuildOutputs
from checker.output.regression.github import commands
from checker.output.regression.junit import junit_xml
from checker.output.regression.outcomes import outcome_of
from checker.workers.supervisor import NET_FIRED

SQUARE = """theorem square
  given real x, y
  assume x >= 1
  assume y >= 2
  show x*y >= 2
proof
  step half: x*y >= y
  qed by half
"""
FALSE = "theorem cube\n  given real x\n  show x^3 >= 0\nproof\n  qed\n"
BROKEN = SQUARE.replace("x*y >= y", "x*y >= 2*y")
RECORD = ("--baseline", "base.json", "--update-baseline")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    Path("a.proof").write_text(SQUARE + FALSE)


def check(*arguments):
    return CliRunner().invoke(app, ["check", "--jobs=1", *arguments], catch_exceptions=False)


def cases(file="report.xml"):
    found = ElementTree.parse(file).iter("testcase")
    return {case.get("name"): [child.tag for child in case] for case in found}


def test_the_life_of_a_baseline():
    missing = check("a.proof", *RECORD[:2])
    assert (missing.exit_code, "--update-baseline" in missing.stdout) == (2, True)
    assert check("a.proof", *RECORD).exit_code == 0
    recorded = Path("base.json").read_bytes()

    swapped = SQUARE.replace("x >= 1\n  assume y >= 2", "y >= 2\n  assume x >= 1")
    Path("a.proof").write_text(f"# moved\n\n{FALSE}\n{swapped}")
    moved = check(".", *RECORD[:2], "--junit=report.xml", "--github")
    assert (moved.exit_code, "no regressions" in moved.stdout) == (0, True)
    assert cases() == {"cube": ["skipped"], "square": []}
    assert "::" not in moved.stdout

    Path("a.proof").write_text(BROKEN + FALSE)
    broken = check("a.proof", *RECORD[:2], "--junit=report.xml")
    assert broken.exit_code == 1
    assert "regression  a.proof:1  square  lost proof" in broken.stdout
    assert cases() == {"cube": ["skipped"], "square": ["failure"]}

    Path("a.proof").write_text(FALSE)
    gone = check("a.proof", *RECORD[:2], "--github")
    assert gone.exit_code == 1
    assert "::error file=a.proof,title=boundcheck%3A vanished::" in gone.stdout
    assert Path("base.json").read_bytes() == recorded

    assert check("a.proof", *RECORD).exit_code == 0
    assert check("a.proof", *RECORD[:2]).exit_code == 0


@pytest.mark.parametrize("content", ['{"format": 3, "baseline": []}', '{"format": 1, "base', "{}"])
def test_an_update_leaves_alone_a_file_that_it_cannot_read(content):
    Path("base.json").write_text(content)
    done = check("a.proof", *RECORD, "--json")
    assert (done.exit_code, json.loads(done.stdout)["verdict"]) == (2, "invalid")
    assert Path("base.json").read_text() == content


@pytest.mark.parametrize(("path", "code"), [("misspelt.proof", 2), ("empty", 3)])
def test_a_run_that_read_nothing_does_not_empty_the_baseline(path, code):
    Path("empty").mkdir()
    check("a.proof", *RECORD)
    recorded = Path("base.json").read_bytes()
    assert check(path, *RECORD).exit_code == code
    assert Path("base.json").read_bytes() == recorded
    assert check(path, *RECORD[:2]).exit_code in (1, 2)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--update-baseline"], "add --baseline"),
        (["--junit=a.proof"], "end it in one of .xml"),
        (["--junit=nowhere/report.xml"], "cannot be written"),
        (["--baseline=a.proof", "--update-baseline"], "one of the files being checked"),
        ([*RECORD, "--certificate=base.json"], "two purposes"),
    ],
)
def test_bad_requests_are_refused_before_any_work(options, complaint):
    done = check("a.proof", *options)
    assert (done.exit_code, complaint in done.stdout) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["a.proof"]
    assert Path("a.proof").read_text() == SQUARE + FALSE


def test_junit_has_a_case_for_each_statement():
    assert check("a.proof", "missing.proof", "--junit=report.xml").exit_code == 2
    assert cases() == {"square": [], "cube": ["failure"], "missing.proof": ["error"]}
    root = ElementTree.parse("report.xml").getroot()
    assert [root.get(key) for key in ("tests", "failures", "errors", "skipped")] == [*"3110"]
    assert "x = -1" in root.find(".//failure").text


def test_an_annotation_is_at_the_broken_step_and_never_among_json():
    Path("a.proof").write_text(BROKEN)
    assert "\n::error file=a.proof,line=7,title=" in check("a.proof", "--github").stdout
    Path("base.json").write_text('{"format": 1, "baseline": []}')
    done = check("a.proof", "--github", "--json", *RECORD[:2])
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["unsupported"]
    assert "::error file=a.proof,line=7," in done.stderr


def test_annotations_count_paths_from_the_top_of_the_repository(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    result = Result(verdict=Verdict.UNDECIDED, read_as="", file="a.tex", line=2, end_line=3)
    (line,) = commands([outcome_of(result)], repr)
    assert line.startswith(f"::warning file={tmp_path.name}/a.tex,line=2,endLine=3,")


def test_an_edit_shows_the_old_statement_beside_the_new():
    Path("a.tex").write_text("$1 + 1 < 3$")
    check("a.tex", *RECORD)
    for text, headline in (("1 + 1 < 4", "edited"), ("1 + 1 < 2", "now false")):
        Path("a.tex").write_text(f"${text}$")
        done = check("a.tex", *RECORD[:2], "--junit=report.xml", "--github")
        edit = f"\n  was        1 + 1 < 3\n  now        {text}\n"
        assert (done.exit_code, f"a.tex:1  {headline}" in done.stdout) == (1, True)
        assert edit in done.stdout
        assert edit.replace("\n", "%0A") in done.stdout
        body = ElementTree.parse("report.xml").find(".//failure").text
        assert body.startswith(headline)
        assert edit in body


def test_a_baseline_of_another_release_knows_each_statement_by_its_source():
    Path("a.proof").write_text(SQUARE)
    Path("a.tex.gz").write_bytes(gzip.compress(b"$1 + 1 < 3$\n\n$1 + 1 < 2$"))
    check(".", *RECORD)
    stored = json.loads(Path("base.json").read_text())
    [false] = [row for row in stored["baseline"] if row["verdict"] == "refuted"]
    rows = [row | {"statement": "as it was printed"} for row in stored["baseline"] if row != false]
    earlier = {"program": "0", "baseline": rows, "skipped": {false["file"]: [false["source"]]}}
    Path("base.json").write_text(json.dumps(stored | earlier))

    Path("a.proof").write_text("# moved\n" + SQUARE.replace("half", "part"))
    done = check(".", *RECORD[:2], "--github")
    assert (done.exit_code, "found by the upgrade" in done.stdout) == (0, True)
    assert "::warning " in done.stdout
    Path("a.proof").write_text(SQUARE.replace("show x*y >= 2", "show x*y >= 1"))
    assert check(".", *RECORD[:2]).exit_code == 1


def test_the_constant_found_for_a_rate_may_change():
    Path("a.jsonl").write_text('{"id": "rate", "claim": "E[G] <= O(beta)"}')
    check("a.jsonl", *RECORD)
    [row] = json.loads(Path("base.json").read_text())["baseline"]
    statement, count = re.subn(r"\d+\*beta", "200*beta", row.pop("statement"))
    assert (row.pop("source") != "", row["verdict"], count) == (True, "proved", 1)
    earlier = {"format": 1, "baseline": [row | {"statement": statement}]}
    Path("base.json").write_text(json.dumps(earlier))
    assert check("a.jsonl", *RECORD[:2]).exit_code == 0
    Path("a.jsonl").write_text('{"id": "rate", "claim": "E[G] <= 3*beta"}')
    assert check("a.jsonl", *RECORD[:2]).exit_code == 1


@pytest.mark.parametrize("update", [False, True])
def test_a_run_that_the_wall_clock_stopped_is_neither_compared_nor_recorded(update):
    stopped = Result(verdict=Verdict.UNDECIDED, read_as="1 < 2", notes=(NET_FIRED,))
    code, [line] = BuildOutputs(None, False, Path("base.json"), update, repr).conclude(
        [stopped], None
    )
    assert (code, "too busy" in line, Path("base.json").exists()) == (3, True, False)


def test_a_class_name_has_its_file_after_the_last_dot():
    files = ("paper.tex", "../notes/v1.2/own.proof", "paper_tex")
    outcomes = [outcome_of(Result(verdict=Verdict.REFUTED, read_as="p", file=f)) for f in files]
    found = ElementTree.fromstring(junit_xml(outcomes, repr).encode()).iter("testcase")
    assert [(case.get("classname"), case.get("name")) for case in found] == [
        ("paper_tex", "p"),
        ("notes.v1_2.own_proof", "p"),
        ("paper_tex", "p (2)"),
    ]


@pytest.mark.parametrize(("count", "last"), [(10, "line=10,"), (25, "16 more errors")])
def test_no_more_annotations_are_printed_than_github_shows(count, last):
    results = [
        Result(verdict=verdict, read_as="", file="a.tex", line=line)
        for line in range(1, count + 1)
        for verdict in (Verdict.REFUTED, Verdict.UNDECIDED)
    ]
    lines = list(commands(list(map(outcome_of, results)), repr))
    assert [line.split()[0] for line in lines] == ["::error"] * 10 + ["::warning"] * 10
    assert last in lines[9]
    assert count == 10 or "a.tex:25  refuted" in lines[9]


def test_a_users_text_stays_text():
    text = 'a,line=9::%0A\n::error::b <c d="e"> ]]> &amp;'
    result = Result(verdict=Verdict.REFUTED, read_as=text, file=text, line=1)
    (line,) = commands([outcome_of(result)], lambda r: r.read_as)
    properties, message = re.fullmatch("::error ([^:]*)::(.*)", line).groups()
    values = dict(pair.split("=", 1) for pair in properties.split(","))
    assert (unquote(values["file"]), values["line"], unquote(message)) == (text, "1", text)

    xml = junit_xml([outcome_of(result)] * 2, lambda r: f"{r.read_as}\x00\x1b\ud800")
    first, second = ElementTree.fromstring(xml.encode()).iter("testcase")
    assert (first.get("name"), second.get("name")) == (text, f"{text} (2)")
    assert first.find("failure").text == f"refuted\n{text}" + r"\x00\x1b\ud800"


def test_the_hook_fails_on_a_false_theorem_and_passes_a_true_one():
    yaml = pytest.importorskip("yaml")
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])
    assert program == "boundcheck"
    assert [f for f in ("a.proof", "a.proof.md") if re.search(hook["files"], f)] == ["a.proof"]
    Path("b.proof").write_text(SQUARE)
    codes = [CliRunner().invoke(app, [*arguments, f]).exit_code for f in ("a.proof", "b.proof")]
    assert codes == [1, 0]


def run_pytest(*options):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_the_plugin_is_opt_in_and_makes_a_test_of_each_theorem(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    Path("cut.proof").write_text(SQUARE[:40])
    assert run_pytest().returncode == pytest.ExitCode.NO_TESTS_COLLECTED
    done = run_pytest("-p", "checker.pytest_plugin", "--junitxml=report.xml")
    assert cases() == {"square": [], "cube": ["failure"], "unreadable": ["failure"]}
    assert "x = -1" in done.stdout
    assert "Traceback" not in done.stdout
    assert "1 passed" in run_pytest("-p", "checker.pytest_plugin", "a.proof::square").stdout
