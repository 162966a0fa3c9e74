"""The command: exit codes, output, and what it refuses."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import checker
from checker import limits

COMMAND = [sys.executable, "-m", "checker"]
TEXTBOOK = Path(__file__).parents[1] / "cases" / "textbook.proof"
BOUND = ["bound", "--n=100", "--beta=0.01"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        stdin=subprocess.DEVNULL,
        timeout=300,
        **options,
    )
    assert "Traceback" not in done.stdout + done.stderr
    return done


def records(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def listed(*lines, name="list.jsonl"):
    texts = (line if isinstance(line, str) else json.dumps(line) for line in lines)
    Path(name).write_text("\n".join(texts) + "\n", encoding="utf-8")
    return name


@pytest.mark.parametrize(
    ("arguments", "verdict", "code"),
    [
        (["prove", "k^2 >= k", "--integer", "k"], "proved", 0),
        (["prove", "k^2 >= k"], "refuted", 1),
        (["prove", "1/x != 0"], "undefined", 1),
        (["prove", "x = 0", "--assume", "x > 1", "--assume", "x < 1"], "contradictory", 1),
        (["prove", "x <"], "invalid", 2),
        (["prove", "x^2 <= O(x)", "--assume", "x >= 1"], "undecided", 3),
        (["claim", "E[G] <= 2*beta", "--stability", "remove", "--loss", "-1,1"], "proved", 0),
        (["claim", "beta <= L^2/(mu*n)", "--algorithm", "strongly-convex"], "refuted", 1),
        ([*BOUND, "--delta=0.05", "--two-sided"], "proved", 0),
        (["library", "moment_bound"], "proved", 0),
    ],
)
def test_each_verdict_has_its_exit_code_and_one_line_of_json(arguments, verdict, code):
    done = run(*arguments, "--json")
    (record,) = records(done)
    assert (record["verdict"], done.returncode, done.stderr) == (verdict, code, "")
    assert {"read_as", "seconds"} <= set(record)


def test_numbers_with_a_guarantee_are_strings():
    flags = "--theorem replace_one --n 1000 --beta 0.001 --delta 0.05 --digits 4 --train-risk 0.1"
    (record,) = records(run("bound", *flags.split(), "--json"))
    assert (record["gap"], record["risk"], record["informative"]) == ("0.1172", "0.2172", True)


def test_verbose_shows_each_step_and_what_discharged_it():
    done = run("check", TEXTBOOK, "-v", "--timeout=60")
    assert done.returncode == 0
    assert "step ghost (line 20)  proved" in done.stdout
    assert "step qed" in done.stdout
    assert re.search(r"by +z3", done.stdout)
    assert done.stdout.endswith("1 proved\n")


TRUE, FALSE, UNREADABLE = {"goal": "1 < 2"}, {"goal": "2 < 1"}, {"goal": "<"}
OPEN = {"goal": "x^2 <= O(x)", "assume": ["x >= 1"]}  # only a claim's rate can be refuted


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ([TRUE, OPEN, FALSE, UNREADABLE], 2),
        ([TRUE, OPEN, FALSE], 1),
        ([TRUE, OPEN], 3),
        ([], 3),
        ([{**FALSE, "expected": "refuted"}, {**UNREADABLE, "expected": "invalid"}, TRUE], 0),
        ([{**TRUE, "expected": "refuted"}], 1),
    ],
)
def test_the_gravest_result_sets_the_exit_code(lines, code):
    assert run("check", listed(*lines), "--jobs=1").returncode == code


def test_one_bad_line_or_file_does_not_stop_the_others():
    bad = ['{"goal": ', "[1]", {}, {"goal": 1}, {**TRUE, "assume": [1]}, {**TRUE, "expected": "ok"}]
    name = listed(*bad, "", {"id": 7, "claim": "G <= 1", "why": "other keys are ignored"})
    missing, *refused, last = records(run("check", "missing.proof", name, "--json"))
    assert (missing["verdict"], missing["file"]) == ("invalid", "missing.proof")
    assert [(r["verdict"], r["line"]) for r in refused] == [("invalid", k) for k in range(1, 7)]
    assert (last["verdict"], last["id"], last["file"], last["line"]) == ("proved", 7, name, 8)


def test_a_folder_is_checked_in_order_without_its_hidden_files():
    Path("work").mkdir()
    for name in ("b", "a", ".hidden"):
        listed(TRUE, name=f"work/{name}.jsonl")
    assert [Path(result.file).stem for result in checker.check("work")] == ["a", "b"]


FILES = {
    "empty.proof": b"",
    "binary.proof": bytes(range(256)) * 40,
    "cut.proof": TEXTBOOK.read_bytes()[:1200],
    "paper.pdf": b"%PDF-1.5\n\x80\x81\x82\n",
    "broken.jsonl": b'{"goal": "1 <= 2"\n',
}


def test_unreadable_files_are_refused_by_name():
    for name, content in FILES.items():
        Path(name).write_bytes(content)
    done = run("check", *FILES, "missing.proof")
    assert done.returncode == 2
    for name in (*FILES, "missing.proof"):
        assert re.search(rf"^{name}\S*  invalid\n(.*\n)?  reason .+; .+", done.stdout, re.M), name


REFUSALS = {
    "deep nesting": ["prove", "(" * 20000 + "1" + ")" * 20000 + " <= 2"],
    "huge literal": ["prove", "1e999999999 > 1"],
    "no relation": ["prove", "x + 1"],
    "delta of zero": [*BOUND, "--delta=0"],
    "delta of 95": [*BOUND, "--delta=95"],
    "half a sample": ["bound", "--n=2.5", "--beta=0", "--delta=0.05"],
    "negative beta": ["bound", "--n=10", "--beta=-1", "--delta=0.05"],
    "risk above the loss": [*BOUND, "--delta=0.05", "--train-risk=1.5"],
    "no time": ["prove", "1 < 2", "--timeout=0"],
    "endless time": ["prove", "1 < 2", "--timeout=nan"],
    "negative jobs": ["check", TEXTBOOK, "--jobs=-1"],
    "unknown option": ["prove", "1 < 2", "--fast"],
    "unknown certificate": ["prove", "1 < 2", "--certificate=proof.doc"],
}


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_input_exits_with_2_and_a_short_message(name):
    done = run(*REFUSALS[name])
    assert done.returncode == 2
    assert 20 < len(done.stdout + done.stderr) < 1000


def test_text_is_never_run_as_python():
    assert run("prove", "__import__('os').mkdir('made') > 1").returncode == 2
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("formula", "limit"),
    [
        (lambda k: "(" * k + "1" + ")" * k + " <= 2", limits.NESTING),
        (lambda k: "9" * k + " > 1", limits.DIGITS),
        (lambda k: f"1e-{k} > 0", limits.EXPONENT),
        (lambda k: "1 < 2".ljust(k), limits.FORMULA_CHARACTERS),
        (lambda k: " + ".join(["x^2"] * (k - 5)) + " >= 0", limits.TERM_DEPTH),
    ],
    ids=["nesting", "digits", "exponent", "characters", "depth"],
)
def test_a_limit_admits_what_is_within_it_and_no_more(formula, limit):
    assert checker.prove(formula(limit), timeout=60).proved
    refused = checker.prove(formula(limit + 10))
    assert refused.verdict == "invalid"
    assert str(limit) in refused.reason.replace(",", "")


def test_an_oversized_file_is_refused():
    Path("huge.proof").write_bytes(b" " * (limits.FILE_BYTES + 1))
    (result,) = checker.check("huge.proof")
    assert result.verdict == "invalid"
    assert f"{limits.FILE_BYTES >> 20} MB" in result.reason


def test_control_characters_are_shown_and_not_obeyed():
    name = listed({**FALSE, "id": "a\x1b[2J\rproved\u202e"}, {"goal": "1 <\x1b]0;title\x07 2"})
    output = run("check", name).stdout
    assert output.replace("\n", "").isprintable()
    assert r"a\x1b[2J proved\u202e" in output


def test_a_terminal_without_unicode_still_gets_the_verdict():
    done = run(
        "check", listed({**TRUE, "id": "β"}), env={**os.environ, "PYTHONIOENCODING": "ascii"}
    )
    assert done.returncode == 0
    assert "proved" in done.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["prove", "-x^2 <= 0"],
        ["prove", "-1<0"],
        ["prove", "x < 0", "--assume", "-x > 0"],
        ["claim", "-G <= 1"],
    ],
)
def test_a_formula_may_begin_with_a_minus_sign(arguments):
    assert run(*arguments).returncode == 0


def test_an_error_after_a_leading_minus_sign_has_its_true_column():
    (record,) = records(run("prove", "-x <= * 2", "--json"))
    assert record["column"] == 7


def test_help_names_every_command():
    output = run("--help").stdout
    for name in ("check", "claim", "prove", "bound", "replay", "library"):
        assert re.search(rf"^  {name} ", output, re.M)


def test_a_terminal_gets_a_progress_bar_and_the_json_stays_clean():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    command = [*COMMAND, "check", listed(TRUE, TRUE, FALSE), "--json", "--jobs=1"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    screen = b""
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=theirs, env=environment
    ) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):  # how Linux ends it
            while chunk := terminal.read(4096):
                screen += chunk
        lines = process.stdout.read().splitlines()
    assert [json.loads(line)["verdict"] for line in lines] == ["proved", "proved", "refuted"]
    assert b"3/3" in screen
    assert screen.rfind(b"\x1b[?25h") > screen.rfind(b"\x1b[?25l"), "the cursor is left hidden"
