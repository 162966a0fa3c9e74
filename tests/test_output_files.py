"""No output replaces a file that the run read, and none is left stale in silence."""

import os
import stat
from pathlib import Path

import pytest
from typer.testing import CliRunner

import checker
from checker.cli.commands import app
from checker.files import write_atomically

TRUE = "$1 + 1 = 4/2$\n"
THEOREM = "theorem square given real x show x^2 >= 0 proof qed\n"
BOUND = "bound --n=100 --beta=0.01 --delta=0.05"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper").mkdir()
    files = {
        "main.tex": "\\usepackage{own}\\input{proof}\\input{table.xml}\\input{rows.json}",
        "own.sty": "\\input{symbols}",
        "macros.tex": "\\input{more}",
        "paper/inner.tex": "\\input{../outside}",
        "rows.json": '{"format": 1, "baseline": []}',
        "own.svg": THEOREM,
        "own.md": THEOREM,
        "own.proof": THEOREM,
    }
    parts = ("proof.tex", "table.xml", "symbols.tex", "more.tex", "outside.tex")
    for name, text in (files | dict.fromkeys(parts, TRUE)).items():
        Path(name).write_text(text)
    Path("link.html").symlink_to("own.sty")
    os.link("proof.tex", "twin.md")


def run(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "check main.tex --certificate=new.json --certificate=proof.tex --junit=new.xml",
        "check . --certificate=paper/../proof.tex",
        "check main.tex --certificate=symbols.tex",
        "check main.tex --certificate=link.html",
        "check main.tex --certificate=twin.md",
        "check main.tex --junit=table.xml --certificate=new.html",
        "check main.tex --baseline=rows.json --update-baseline",
        "check proof.tex --macros=macros.tex --certificate=more.tex",
        "check own.proof --macros=macros.tex --certificate=macros.tex",
        "check paper/inner.tex --certificate=outside.tex",
        "claim G<=1 --library=own.md --certificate=own.md",
        f"{BOUND} --library=own.svg --plot=own.svg",
    ],
)
def test_an_output_that_is_an_input_is_refused_before_anything_is_written(command):
    before = contents()
    done = run(command)
    assert (done.exit_code, done.stdout.count("one of the files being checked")) == (2, 1)
    assert contents() == before


def test_obligations_do_not_replace_the_certificate():
    checker.prove("x^2 >= 0", certificate="c.json")
    Path("c.json").rename("00001.smt2")
    before = contents()
    assert run("replay 00001.smt2 --smtlib=.").exit_code == 2
    assert contents() == before


def test_a_pipe_is_not_replaced_by_a_file():
    os.mkfifo("pipe.html")
    assert run("prove 1<2 --certificate=pipe.html").exit_code == 2
    assert Path("pipe.html").is_fifo()


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_rewritten_file_keeps_its_mode_and_its_links(mode):
    Path("own.sty").chmod(mode)
    write_atomically(Path("link.html"), "new")
    assert Path("own.sty").read_text() == "new"
    assert stat.S_IMODE(Path("own.sty").stat().st_mode) == mode


@pytest.mark.parametrize("command", ["check words.tex", "check empty", "check no.tex", "prove x<"])
def test_a_run_with_nothing_to_certify_says_that_the_old_certificate_is_stale(command):
    Path("words.tex").write_text("Only words.")
    Path("empty").mkdir()
    assert "earlier run" not in run(f"{command} --certificate=c.json").output
    assert "earlier run" not in run("check proof.tex --certificate=c.json").output
    before = contents()
    output = run(f"{command} --certificate=c.json").output
    assert "no JSON certificate was written to c.json" in output
    assert "earlier run" in output
    assert contents() == before


def test_python_is_told_of_a_stale_certificate_and_plot():
    Path("words.tex").write_text("Only words.")
    assert "earlier run" in checker.check("words.tex", certificate="rows.json")[-1].notes[-1]
    assert "earlier run" in checker.bound(n=-1, beta=0, delta=0.1, plot="own.svg").notes[-1]
