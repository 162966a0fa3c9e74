"""A folder gives its author's documents, each once, and nothing else."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest

import checker
from checker.api.folder_walk import files_in

PAPER = "\\documentclass{article}\\begin{document}%s\\end{document}"


@pytest.fixture
def walk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def names(files, *paths):
        for name, content in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [path.as_posix() for path in files_in(map(Path, paths or ["."]))]

    return names


def zipped(name):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as packed:
        packed.writestr(name, "$1 < 2$")
    return content.getvalue()


def test_environments_are_left_out_unless_they_are_named(walk):
    marks = ["venv/pyvenv.cfg", "conda/conda-meta/history", "node_modules/a.md"]
    files = dict.fromkeys([*marks, "venv/a.md", "conda/a.md", "env/a.md"], "")
    assert walk(files) == ["env/a.md"]
    assert walk(files, "venv") == ["venv/a.md"]


def test_of_lists_only_those_with_a_question_are_taken(walk):
    files = {
        "log.jsonl": '{"epoch": 1, "loss": 0.5, "goal": [1, 2]}',
        "facts.jsonl": '{"claim": "Paris is in Spain."}',
        "own.jsonl": '{"goal": \n{"goal": "1 \\\\le 2"}',
    }
    assert walk(files) == ["own.jsonl"]
    assert walk(files, "log.jsonl") == ["log.jsonl"]


def test_of_plain_texts_only_those_with_mathematics_are_taken(walk):
    files = {"notes.txt": "x^2 >= 0", "order.txt": "a.proof", "requirements.txt": "z3>=4.8"}
    assert walk(files) == ["notes.txt"]


def test_of_archives_only_those_with_a_paper_are_taken(walk):
    paper = gzip.compress((PAPER % "").encode())
    papers = {"2401.00001.gz": paper, "2401.00002v3": paper, "a.zip": zipped("a.tex")}
    damaged = {"cut.tar.gz": paper[:20]}
    data = {"data.zip": zipped("a.csv"), "a.synctex.gz": paper, "ubyte.gz": gzip.compress(b"\0")}
    assert walk(papers | damaged | data) == [*papers, *damaged]


@pytest.mark.parametrize(
    "inclusion",
    [
        "\\input{sec/one}",
        "\\input sec/one ",
        "\\import{sec/}{one}",
        "\\def\\chapterfile#1{\\include{sec/#1}}\\chapterfile{ONE}",
    ],
)
def test_an_included_file_is_no_document_of_its_own(walk, inclusion):
    files = {
        "MAIN.TEX": PAPER % (inclusion + "% \\input{draft}\n"),
        "draft.tex": "",
        "sec/one.tex": "\\input{sec/two}",
        "sec/two.tex": "",
    }
    assert walk(files) == ["MAIN.TEX", "draft.tex"]
    assert walk(files, "sec/two.tex", "MAIN.TEX", "sec/../MAIN.TEX") == ["MAIN.TEX"]


def test_a_part_of_two_documents_is_reported_once_for_each_way_to_read_it(walk):
    mains = {f"{c}.tex": PAPER % f"\\def\\c{{{c}}}\\input{{part}}" for c in (1, 3)}
    walk(mains | {"part.tex": "$1 + 1 = 4/2$\n\n$1 + \\c < 3$"})
    found = [(result.line, result.verdict) for result in checker.check(".")]
    assert found == [(1, "proved"), (3, "proved"), (3, "refuted")]


def test_files_that_include_each_other_are_still_checked(walk):
    assert walk({"a.tex": "\\input{b}", "b.tex": "\\input{a}"}) == ["a.tex"]
