"""The examples in the README and the manual are run, and must print what they show."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import checker
from checker.trusted.kernel import RULES
from checker.trusted.kernel.axioms import AXIOMS

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
PATIENCE = 120  # seconds, so that a busy machine does not change what is printed


def pages_with(kind):
    return [page for page in PAGES if f"```{kind}" in page.read_text(encoding="utf-8")]


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def output_of(command, folder):
    program, *arguments = shlex.split(command)
    assert program == "boundcheck"
    line = [sys.executable, "-m", "checker", *arguments, f"--timeout={PATIENCE}"]
    return subprocess.run(line, cwd=folder, capture_output=True, encoding="utf-8").stdout


@pytest.mark.parametrize("page", pages_with("console"), ids=lambda page: page.name)
def test_commands_print_what_is_shown(page, tmp_path):
    for kind, file, text in blocks(page):
        if file:
            (tmp_path / file).write_text(text, encoding="utf-8")
        if kind == "console":
            for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, shown = example.partition("\n")
                assert output_of(command, tmp_path) == shown, command


@pytest.mark.parametrize("page", pages_with("proof"), ids=lambda page: page.name)
def test_proofs_check(page, tmp_path):
    file = tmp_path / "example.proof"
    file.write_text("\n".join(text for kind, _, text in blocks(page) if kind == "proof"))
    assert {result.verdict for result in checker.check(file, timeout=PATIENCE)} == {"proved"}


@pytest.mark.parametrize("page", pages_with("pycon"), ids=lambda page: page.name)
def test_python_prints_what_is_shown(page):
    text = "\n".join(text for kind, _, text in blocks(page) if kind == "pycon")
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 0
    assert failed == 0


def test_each_form_of_claim_is_proved():
    forms = (ROOT / "docs/claims.md").read_text(encoding="utf-8").split("## Forms")[1]
    rows = re.findall(r"\| `([^`]+)`(?:, with `([^`]+)`)? \|$", forms.split("##")[0], re.MULTILINE)
    assert len(rows) == 8
    for claim, assumed in rows:
        assert checker.claim(claim, assume=assumed or (), timeout=PATIENCE).proved, claim


def test_every_rule_and_axiom_is_listed_as_trusted():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/certificates.md").read_text("utf-8")))
    assert {*RULES, *AXIOMS} <= listed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\(([\w./-]+\.\w+)(?:#([\w-]+))?\)", page.read_text("utf-8")
    ):
        linked = page.parent / target
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
