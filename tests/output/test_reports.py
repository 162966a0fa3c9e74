"""Certificates for people: what they say, and that a browser and TeX show it."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import matplotlib.image
import pytest
from markdown_it import MarkdownIt

import checker
from checker import Result, Step, Verdict
from checker.output.reports import latex, notebook_html, render
from checker.output.reports.obligations import presented
from checker.results import Obligation
from checker.trusted.terms import variable

TEXTBOOK = Path(__file__).parents[1] / "cases" / "textbook.proof"
SUFFIXES = (".html", ".md", ".tex")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is missing")

MARKUP = (
    r"""<script>document.title='ran'</script> <img src="a.png"> **b** _c_ `d` ``e [f](g) ![h](i) """
    r"""$j$ | &amp; \undefined \end{document} \fi } { % # ~ ^^5c -- << 1 >> <% raw %> é β ≤ 中"""
)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def from_markdown(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def filled_with(text):
    """Results in which every field that a user can influence holds the text."""
    fields = {"read_as": text, "reason": text, "title": text, "name": text, "witness": {text: text}}
    step = Step(verdict=Verdict.REFUTED, uses=(text,), rules=(text,), **fields)
    lists = dict.fromkeys(("cited", "setting", "diagnosis", "repairs", "notes"), (text,))
    texts = dict.fromkeys(("id", "theorem", "source", "n", "beta", "delta", "gap"), text)
    result = Result(verdict=Verdict.REFUTED, steps=(step,), **fields, **lists, **texts)
    result = replace(result, file=text.replace("/", ""), _formula=variable("a_b_c") < 1)
    return [result, replace(result, verdict=Verdict.SKIPPED)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("certificates")


@pytest.fixture(scope="module")
def textbook(folder):
    (result,) = checker.check(TEXTBOOK, certificate=[folder / f"proof{s}" for s in SUFFIXES])
    assert result.proved
    return result


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_certificate_reads_as_a_proof(textbook, folder, suffix):
    text = (folder / f"proof{suffix}").read_text(encoding="utf-8")
    order = [
        "Assume",
        "Let",
        "Then",
        "trade places",
        "Discharged by z3",
        "concentrates around its mean",
        "What is trusted",
        "every integrand of the derivation",
        "The parser",
    ]
    places = [text.index(words) for words in order]
    assert places == sorted(places)
    assert "step 6" in text[places[5] :]  # what the tail bound follows from


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_it_holds_nothing_of_the_run_or_the_machine(textbook, suffix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    elsewhere = replace(textbook, seconds=99.0, file="/home/someone/textbook.proof")
    assert render([elsewhere], suffix) == render([textbook], suffix)


def test_a_second_run_writes_the_same_bytes(textbook, folder):
    checker.check(TEXTBOOK, certificate=folder / "again.html")
    assert (folder / "again.html").read_bytes() == (folder / "proof.html").read_bytes()


def test_the_page_is_one_file_and_folds_every_obligation(textbook):
    page = Page(render([textbook], ".html"))
    folds = len(re.findall(r"\d obligations?\n", page.text))
    assert folds == sum(bool(s._obligations) for s in textbook.steps)
    telling = [presented(step._obligations, textbook._definitions) for step in textbook.steps]
    assert page.text.count(" shows") == sum(map(len, telling)) > len(textbook.steps)
    assert not {"script", "link", "img", "iframe"} & set(page.tags)
    targets = {f"#{value}" for name, value in page.attributes if name == "id"}
    assert {value for name, value in page.attributes if name in ("href", "src")} <= targets
    assert re.findall(r"url\((.{10})", page.text) == ["data:font/"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_report_puts_failures_first(suffix):
    verdicts = [Verdict.SKIPPED, Verdict.PROVED, Verdict.UNDECIDED, Verdict.REFUTED]
    results = [Result(verdict=v, read_as=f"statement{k}", file="a") for k, v in enumerate(verdicts)]
    text = render(results, suffix)
    assert re.findall(r"statement(\d)", text) == ["3", "2", "1", "0"]
    assert "1 proved, 1 refuted, 1 undecided, 1 skipped" in text
    assert "integrable" not in text
    assert "nothing was found to check" in render([], suffix)


def test_a_refuted_claim_shows_its_algorithm_and_numbers_show_their_parts(tmp_path):
    refuted = checker.claim("G <= beta", certificate=tmp_path / "claim.html")
    text = Page((tmp_path / "claim.html").read_text(encoding="utf-8")).text
    assert refuted.refuted
    assert all(said in text for said in (refuted.reason, *refuted.diagnosis, "integrable"))
    assert "β-stable under replace-one stability for a loss in [0, 1]" in text
    assert "Proof" not in text.partition("Theorems used")[0]
    bound = checker.bound(n=1000, beta=0.001, delta=0.05, certificate=tmp_path / "bound.md")
    text = (tmp_path / "bound.md").read_text(encoding="utf-8")
    assert f"| gap, at most | {bound.gap} |" in text
    assert f"| fluctuation term | {bound.fluctuation_term} |" in text


def test_each_citation_is_listed_with_its_source(tmp_path):
    source = tmp_path / "own.proof"
    source.write_text('theorem folklore\n given real x\n show x^2 >= 0\ncited "A letter"\n')
    resting = Result(verdict=Verdict.PROVED, read_as="1 < 2", cited=("moment_bound",))
    trusted = render([*checker.check(source), resting], ".html").partition("What is trusted")[2]
    assert "The citation folklore, taken from A letter without proof" in Page(trusted).text
    assert "The citation moment_bound, whose statement the library proves" in Page(trusted).text


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("text", [MARKUP, "# a", "- a", "1. a", "a\n\n# b\r```", "[a]: b", "==="])
def test_a_users_text_stays_text_in_html_and_markdown(text, count):
    marked, plain = filled_with(text)[:count], filled_with("word")[:count]
    for page in (
        lambda results: Page(render(results, ".html")),
        lambda results: from_markdown(render(results, ".md")),
        lambda results: Page(notebook_html(results[0])),
    ):
        assert page(marked).tags == page(plain).tags
        assert page(marked).text.count(" ".join(text.split())) >= 10


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_control_characters_are_spelt_out(suffix):
    text = render(filled_with("a\x1b[31m\x00\u202e\ud800"), suffix)
    assert all(c.isprintable() or c == "\n" for c in text)
    assert "u202e" in text


def test_latex_escapes():
    assert latex.text(r"\a{%}") == r"\textbackslash{}a\{\%\}"
    assert latex.text("--é β 中") == r"-{}-\'{e} \ensuremath{\beta} {[}U+4E2D{]}"


def enormous():
    x = variable("x")
    shared = deep = x
    for _ in range(400):
        shared, deep = shared * shared, deep + 1
    questions = [Obligation("z3", (x > k,), x >= k) for k in range(3000)]
    questions += [Obligation("z3", (), term > 0) for term in (shared, deep)]
    step = Step(name="s", verdict=Verdict.PROVED, read_as="deep", _obligations=tuple(questions))
    step = replace(step, _formula=deep > 0)
    return Result(verdict=Verdict.PROVED, read_as="x" * 10**6, _formula=shared > 0, steps=(step,))


@pytest.mark.parametrize(("suffix", "most"), [(".html", 3e6), (".md", 2e5), (".tex", 3e4)])
def test_what_does_not_fit_is_counted(suffix, most):
    text = render([enormous()], suffix)
    assert len(text) < most
    assert "3002" in text
    assert "did not fit here" in text


def test_a_notebook_shows_mathematics_and_the_verdict():
    page = Page(checker.prove("sqrt(x) <= (x + 1)/2", assume="x >= 0")._repr_html_())
    assert {"math", "msqrt", "mfrac"} <= set(page.tags)
    assert not {"html", "script"} & set(page.tags)
    assert [rule.rpartition("\n")[2] for rule in page.text.split(" { ")[:-1]] == [
        "@font-face",
        ".boundcheck math",
    ]
    assert page.text.split()[0] == "proved"
    undecided = Result(verdict=Verdict.UNDECIDED, read_as="x < 1")
    assert Page(undecided._repr_html_()).text.split()[0] == "undecided"


def compiled(source, folder):
    (folder / "page.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error"]
    done = subprocess.run([*command, "page.tex"], cwd=folder, capture_output=True, timeout=120)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log


@needs_pdflatex
def test_the_latex_compiles_within_its_margins_folded_or_not(textbook, tmp_path):
    source = render([textbook], ".tex")
    logs = [
        compiled(source.replace("\n\\obligationsfalse", f"\n\\obligations{shown}"), tmp_path)
        for shown in ("false", "true")
    ]
    folded, unfolded = (int(re.search(r"\((\d+) pages", log)[1]) for log in logs)
    assert folded < unfolded <= 8
    assert "Overfull" not in "".join(logs)


@needs_pdflatex
def test_the_whole_library_and_any_text_compile(tmp_path):
    everything = "".join(map(chr, [*range(0x250), *range(0x370, 0x400), *range(0x2200, 0x2270)]))
    results = [*checker.library(), *filled_with(MARKUP), *filled_with(everything), enormous()]
    source = render(results, ".tex").replace("\n\\obligationsfalse", "\n\\obligationstrue")
    assert source.count("\\end{document}") == 1
    assert "Output written" in compiled(source, tmp_path)


def in_chromium(page, folder, action="--dump-dom", env=None):
    (folder / "page.html").write_text(page, encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    flags += [f"--user-data-dir={folder / 'profile'}", "--window-size=900,900", action]
    command = [CHROMIUM, *flags, (folder / "page.html").as_uri()]
    done = subprocess.run(command, capture_output=True, timeout=120, check=True, env=env)
    return done.stdout.decode()


MEASURE = """<script>
const [over, under] = [...document.querySelector("mfrac").children]
  .map(part => part.getBoundingClientRect());
const hidden = () => !document.querySelector(".obligations").checkVisibility();
const facts = {stacked: over.bottom <= under.top, folded: hidden()};
document.querySelectorAll("details").forEach(fold => fold.open = true);
facts.unfolds = !hidden();
facts.fits = document.documentElement.scrollWidth <= innerWidth;
facts.inert = document.title != "ran";
document.body.textContent = "facts: " + Object.keys(facts).filter(key => facts[key]).join(" ");
</script>"""


@needs_chromium
def test_a_browser_typesets_the_page_and_runs_nothing_in_it(textbook, tmp_path):
    page = render([replace(textbook, verdict=Verdict.UNDECIDED), *filled_with(MARKUP)], ".html")
    # The page forbids all scripts, so its policy has to go before one can measure it.
    unguarded, policies = re.subn("<meta http-equiv.*default-src 'none'.*", "", page)
    assert policies == 1
    shown = in_chromium(unguarded.replace("</body>", f"{MEASURE}</body>"), tmp_path)
    assert "facts: stacked folded unfolds fits inert" in shown


def lowest_ink(page, folder):
    """How far down a root sign reaches, and what it stands over, with no mathematics font."""
    plain_font = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf")
    (folder / "fonts").mkdir(parents=True)
    shutil.copy(plain_font, folder / "fonts")
    places = f"<dir>{folder / 'fonts'}</dir><cachedir>{folder / 'cache'}</cachedir>"
    (folder / "fonts.conf").write_text(f"<fontconfig>{places}</fontconfig>")
    inks = "* { color: #fff !important; background: #fff !important } "
    inks += "msqrt { color: #f00 !important } msqrt * { color: #00f !important }"
    page = page.replace("</style>", f"{inks} .steps {{ display: none }}</style>")
    env = {**os.environ, "FONTCONFIG_FILE": str(folder / "fonts.conf")}
    in_chromium(page, folder, f"--screenshot={folder / 'page.png'}", env)
    red, _, blue = matplotlib.image.imread(folder / "page.png").transpose(2, 0, 1)[:3]
    return (red - blue > 0.5).nonzero()[0].max(), (blue - red > 0.5).nonzero()[0].max()


@needs_chromium
def test_a_root_covers_its_whole_fraction_on_a_machine_with_no_mathematics_font(tmp_path):
    result = checker.prove("sqrt(log(1/delta)/(2*n)) > 0", assume="0 < delta < 1, n >= 1")
    page = render([result], ".html")
    root, fraction = lowest_ink(page, tmp_path / "with")
    assert root >= fraction
    root, fraction = lowest_ink(re.sub("@font-face.*", "", page), tmp_path / "without")
    assert root < fraction
