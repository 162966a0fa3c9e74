"""Notebooks, archives and encodings."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import tracemalloc
import zipfile
from pathlib import Path

import pytest

import checker
from checker import limits
from checker.errors import InputError
from checker.papers import find
from checker.papers.sources import archives
from checker.papers.text import read_text

TRUE, FALSE = "$1 + 1 = 4/2$", "$1 + 1 = 2 + 1$"
CLASS = "\\documentclass{article}"


def placed(results):
    return [(result.line, result.verdict) for result in results]


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_is_checked_at_the_lines_of_its_file(check, indent):
    cells = [
        {"cell_type": "code", "source": [FALSE], "outputs": [{"text": [FALSE]}]},
        {"source": ["$\\def\\two{2}$ words\n", "$1 + 1 = \\two$"], "cell_type": "markdown"},
        {"cell_type": "markdown", "source": 'say "this"\n$2 < 3$'},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    lines = [text.count("\n", 0, text.index(mark)) + 1 for mark in ("= \\\\two", "2 < 3")]
    assert placed(check(text, "a.ipynb")) == [(line, "proved") for line in lines]


@pytest.mark.parametrize(
    "text",
    ['{"cells": [', "[1]", "{}", "[" * 100_000, '{"cells": [{"source": "$1 < 2$"}]}'],
    ids=lambda text: text[:30],
)
def test_a_broken_notebook_is_refused(check, text):
    with pytest.raises(InputError):
        check(text, "a.ipynb")


def archive(path, members):
    with tarfile.open(path, "w:gz") as packed:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            packed.addfile(member, io.BytesIO(text.encode()))
    return path


def test_an_archive_is_read_from_its_main_file(tmp_path, results_of):
    members = {
        "./src/main.tex": "\\documentclass{a}\\usepackage{mine}\n\\input{part}\\input{../../x}",
        "./src/mine.sty": "\\def\\two{2}",
        "./src/part.tex": "\n$1 + 1 = \\two$",
        "./src/draft.tex": FALSE,
    }
    inside, outside = results_of(archive(tmp_path / "1234.tar.gz", members))
    assert (inside.file, inside.line) == (f"{tmp_path}/1234.tar.gz/src/part.tex", 2)
    assert inside.proved
    assert "outside" in outside.reason
    assert [path.name for path in tmp_path.iterdir()] == ["1234.tar.gz"]


def test_one_compressed_file(tmp_path, results_of):
    (tmp_path / "1234.gz").write_bytes(gzip.compress(TRUE.encode()))
    assert placed(results_of(tmp_path / "1234.gz")) == [(1, "proved")]


def test_a_compressed_file_keeps_its_kind(tmp_path, results_of):
    (tmp_path / "notes.md.gz").write_bytes(gzip.compress(f"95% sure: {TRUE}".encode()))
    assert placed(results_of(tmp_path / "notes.md.gz")) == [(1, "proved")]


def test_a_main_file_may_include_its_document_class(tmp_path, results_of):
    main = "\\input{preamble}\\begin{document}" + TRUE
    members = {"main.tex": main, "preamble.tex": CLASS, "draft.tex": FALSE}
    assert placed(results_of(archive(tmp_path / "a.tgz", members))) == [(1, "proved")]


def test_bad_archives_are_refused(tmp_path, monkeypatch):
    whole = archive(tmp_path / "a.tgz", {"a.tex": "x" * 50_000, "b.tex": "", "c.tex": ""})
    (tmp_path / "cut.tgz").write_bytes(whole.read_bytes()[:100])
    with pytest.raises(InputError, match="cannot be unpacked"):
        find(tmp_path / "cut.tgz")
    with pytest.raises(InputError, match=r"no \.tex file"):
        find(archive(tmp_path / "figures.tgz", {"a.png": ""}))
    monkeypatch.setattr(archives, "MEMBERS", 2)
    with pytest.raises(InputError, match="more than 2 files"):
        find(whole)
    monkeypatch.setattr(archives, "UNPACKED_BYTES", 10_000)
    with pytest.raises(InputError, match="MB"):
        find(whole)


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in members.items():
            packed.writestr(name, text)
    return content.getvalue()


PROJECT = {
    "MAIN.TEX": CLASS + "\\input{parts/one}\\input{table.pgf}",
    "Parts/One.tex": TRUE,
    "table.pgf": "$2 < 3$",
    "__MACOSX/._MAIN.TEX": "\0\5",
}


@pytest.mark.parametrize("name", ["2401.01234v2", "source.tar.gz", "project.ZIP"])
@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        bz2.compress,
        lzma.compress,
        lambda tar: lzma.compress(tar, lzma.FORMAT_ALONE),
        lambda tar: gzip.compress(gzip.compress(tar)),
        lambda tar: zipped(PROJECT),
    ],
)
def test_an_archive_is_known_by_its_content(tmp_path, results_of, name, pack):
    tar = gzip.decompress(archive(tmp_path / name, PROJECT).read_bytes())
    (tmp_path / name).write_bytes(pack(tar))
    found = [(Path(r.file).name, r.verdict) for r in results_of(tmp_path / name)]
    assert found == [("One.tex", "proved"), ("table.pgf", "proved")]


@pytest.mark.parametrize(
    ("name", "manifest", "checked"),
    [
        ("00README.json", '{"sources": [{"filename": "b.tex", "usage": "toplevel"}]}', "b"),
        ("00README.json", '{"sources": [{"filename": "a.tex", "usage": "ignore"}]}', "bc"),
        ("00README.json", '{"sources": [{"filename": "gone.tex", "usage": "toplevel"}]}', "abc"),
        ("00README.json", '{"sources": [', "abc"),
        ("00README.XXX", "c.tex toplevelfile\na.tex toplevelfile\nnostamp\n", "ac"),
    ],
)
def test_a_manifest_chooses_the_main_files(tmp_path, name, manifest, checked):
    members = {name: manifest} | {f"{stem}.tex": CLASS + TRUE for stem in "abc"}
    folder = tmp_path / "unpacked"
    folder.mkdir()
    for member, text in members.items():
        (folder / member).write_text(text)
    for path in (archive(tmp_path / "a.tgz", members), folder, folder / name):
        assert "".join(Path(result.file).stem for result in checker.check(path)) == checked


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.tex": TRUE})[:-30], "cannot be unpacked"),
        (zipped({"a.tex": TRUE * 99}).replace(b"a.tex", b"a.tex\7", 1), "cannot be unpacked"),
        (zipped({"a.tex": " " * (limits.FILE_BYTES + 1)}), "MB of text"),
        (b"\x28\xb5\x2f\xfd\0\0", "Zstandard"),
        (gzip.compress(b"%PDF-1.5"), "LaTeX source"),
    ],
    ids=["cut", "damaged", "large", "zstd", "pdf"],
)
def test_an_archive_that_cannot_be_read_says_why(tmp_path, content, message):
    (tmp_path / "download").write_bytes(content)
    with pytest.raises(InputError, match=message):
        find(tmp_path / "download")


def test_a_cell_of_an_unknown_type_is_passed_over(check):
    cells = [{"cell_type": "sql", "source": FALSE}, {"cell_type": "markdown", "source": TRUE}]
    assert placed(check(json.dumps({"cells": cells}), "a.ipynb")) == [(1, "proved")]


def test_the_images_of_a_notebook_cost_a_few_times_their_size(tmp_path):
    image = "A" * 2_000_000
    cells = [
        {"cell_type": "code", "source": [], "outputs": [{"data": {"image/png": image}}]},
        {"cell_type": "markdown", "source": f"![](data:image/png;base64,{image}) {TRUE}"},
    ]
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": cells}))
    find(tmp_path / "a.ipynb")  # so that no import is measured
    tracemalloc.start()
    items = find(tmp_path / "a.ipynb")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(items) == 1
    assert peak < 10 * len(image)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")],
)
def test_encodings_and_line_ends_give_the_same_text(tmp_path, mark, encoding, newline):
    text = "% Généralisation – é\\beta\n\n$2 × 3 = 6$\n"
    (tmp_path / "a.tex").write_bytes((mark + text.replace("\n", newline)).encode(encoding))
    assert read_text(tmp_path / "a.tex") == text


def test_a_stray_byte_spoils_no_other_character(tmp_path, results_of):
    text = "Caf@\\ au lait.\n\nFor all $x > 0$ we have $x^2 ≥ x$.\n% caf@\n"
    (tmp_path / "a.tex").write_bytes(text.encode().replace(b"@", b"\xe9"))
    assert (3, "refuted") in placed(results_of(tmp_path / "a.tex"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", "$1 < 2$\n$2 @ 3$"),
        ("a.tex", "\\def\\op{@}\n\\[ 2 \\op 3 = 7 \\]"),
        ("a.md", "\n$2 @ 3 = 7$"),
        ("a.jsonl", '\n{"goal": "$2 @ 3 = 7$"}'),
        ("a.proof", "theorem a\nshow 2 @ 3 = 7 proof qed"),
    ],
)
def test_a_formula_with_an_undecoded_character_is_reported(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode().replace(b"@", b"\xd7"))
    [result] = [r for r in checker.check(tmp_path / name) if r.verdict == "invalid"]
    assert (result.line, "UTF-8" in result.reason) == (2, True)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.5\n\x80", "LaTeX source"),
        (bytes(range(256)) * 9, "not a text file"),
        (TRUE.encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (None, "no file"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "paper.pdf").write_bytes(content)
    with pytest.raises(InputError, match=message):
        find(tmp_path / "paper.pdf")
