"""One document: its text, its formulas, its blocks, and the place of each in its files."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from checker.errors import UNDECODED, undecoded
from checker.papers.layout.blocks import REFERENCE, Block, build_tree
from checker.papers.layout.braces import argument, blanked
from checker.papers.layout.chains import Link
from checker.papers.layout.formulas import Formula, find_formulas
from checker.papers.layout.headings import BlockKind, Ending, Heading, landmarks
from checker.papers.layout.numbering import Counters
from checker.papers.layout.places import Site, Span
from checker.papers.sources.expansion import Expanded, SourcePlace, SourceProblem
from checker.results import PaperTheorem, TheoremPart
from checker.syntax.latex.tokens import Tokens, flattened

_SHOWN = 200  # characters of a formula that a result quotes
_REACH = 1_500  # the most of a sentence or a paragraph, on each side of a place in it

_NO_MATHEMATICS = re.compile(
    r"\\begin\{(?P<name>(?:algorithm(?:ic|icx|2e)?|pseudo(?:code)?|codebox|procedure|function|alltt"
    r"|tikzpicture|tikzcd|pspicture|picture|thebibliography|CCSXML)\*?)\}"
    r"|\\(?:sout|todo|tikzset|pgfplotsset|lstset|hypersetup)(?![A-Za-z])"
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n\s*")
_FULL_STOP = re.compile(
    r"(?<!\.[a-zA-Z])(?<!\bal)(?<!\b[eE]q)(?<!\bresp)(?<!\bvs)(?<!\bcf)[.!?](?=[\s*_}]|$)|。|\\item\b"
)
# Authors leave out the full stop of a display. A capital then begins the next sentence.
_AFTER_DISPLAY = re.compile(
    r"\s*(?!(?:For|If|Where|With|When(?:ever)?|Provided|And|As|Given|Under|Since|Because|By"
    r"|Here|Assuming|Supposing|Unless)\b)"
    r"[A-Z][A-Za-z]"
)
_MARKUP = re.compile(
    rf"\\(?:label|begin|end|heading|(?:text)?color|cite[a-z]*(?:\[[^\]]*\])*)\{{[^{{}}]*\}}"
    rf"|(?P<ref>{REFERENCE.pattern})"
    r"|\\[A-Za-z]+|[{}*_\0]"
)
_TITLE_MARKUP = re.compile(
    r"\\(?:label|cite\w*|(?:text)?color|\w*ref)(?:\[[^\]]*\])*\{[^{}]*\}"
    r"|\\(?:text\w+|emph|bf|it|em|sc)\b|[{}~$]"
)
_LIST = re.compile(r"[-*+] |\(?(?:\d+|[a-z]|[ivx]+)[.)] |\\item\b|\\begin\{(?:itemize|enumerate)")
_QED = re.compile(r"\\(?:square|blacksquare|Box|qed|qedsymbol)\b|[∎□■]")


class Document:
    def __init__(self, expanded: Expanded, is_latex: bool = True) -> None:
        self.expanded = expanded
        self.text = _without_code(expanded.text)
        self.formulas, self.strays = find_formulas(self.text, is_latex)
        self.problems = [*expanded.problems, *self._undecoded()]
        self._displays = {formula.start for formula in self.formulas if formula.display}
        self.prose = self._masked()  # each formula is a `$`, and every offset is as it was
        styles = expanded.theorem_styles
        marks = [*landmarks(self.text, self.prose, styles.environments), *self._closing_formulas()]
        marks.sort(key=lambda mark: mark.start)
        blanks = (m.end() for m in _BLANK_LINE.finditer(self.prose) if not self._runs_on(m))
        breaks = sorted(blanks)
        self.root = build_tree(self.prose, marks, breaks, Counters(self.prose, styles))
        edges = (offset for block in self.root.walk() for offset in block.span)
        self._paragraphs = sorted({*breaks, *edges})
        stops = (match.end() for match in _FULL_STOP.finditer(self.prose))
        ends = (
            f.end for f in self.formulas if f.display and _AFTER_DISPLAY.match(self.prose, f.end)
        )
        self._sentences = sorted({*stops, *ends, *self._paragraphs})
        # Where each section, subsection and Markdown heading begins.
        self.headings = [m.start for m in marks if isinstance(m, Heading) and _parts_sections(m)]
        # What `\ref{...}`, or a number in brackets, points to.
        self.labels = {label: b.span.start for b in self.root.walk() for label in b.labels}
        for formula in self.formulas:
            self.labels |= {mark.text.strip("$() "): mark.offset for mark in formula.marks}

    def block(self, offset: int) -> Block:
        return self.root.innermost(offset)

    def within(self, span: Span) -> list[Formula]:
        first, last = (bisect_left(self.formulas, end, key=lambda f: f.start) for end in span)
        return self.formulas[first:last]

    def formula_at(self, offset: int) -> Formula | None:
        position = bisect_right(self.formulas, offset, key=lambda f: f.start)
        found = self.formulas[position - 1] if position else None
        return found if found and found.span.holds(offset) else None

    def sentence(self, offset: int) -> Span:
        return self._between(self._sentences, offset)

    def paragraph(self, offset: int) -> Span:
        return self._between(self._paragraphs, offset)

    def words(self, start: int, end: int) -> str:
        """The prose in lower case and without markup. A formula is `$`, and a reference `ref`."""
        prose = re.sub(r"\\?[\s~]|\\[,;]", " ", self.prose[max(start, 0) : end])
        prose = _MARKUP.sub(lambda match: " ref " if match["ref"] else "", prose)
        return re.sub(" +", " ", prose).lower()

    def place(self, offset: int) -> SourcePlace:
        return self.expanded.place(offset)

    def where(self, offset: int, seen_from: int) -> str:
        """`line 12`, with the file if it is another."""
        file, line = self.place(offset)
        return f"line {line}" if file == self.place(seen_from).file else f"{file}:{line}"

    def site(self, part: Link | Span | Tokens) -> Site:
        """A later link of a chain is at its own relation, and not at the side that it shares."""
        if isinstance(part, Span):
            file, line = self.place((part.start + part.end) // 2)
            return Site(file, line, line, self._quoted(part), self._passage(part.start))
        if isinstance(part, Link):
            own = part.tokens if part.first else [part.relation, *part.right]
            file, sides = (
                self.place(part.relation.start).file,
                [part.left, own[-1 - len(part.right) :]],
            )
        else:
            own, file, sides = list(part), self.place(part[0].start).file, [part]
        places = [self.place(token.start) for token in flattened(own)]
        lines = [place.line for place in places if place.file == file]
        spans = [Span(side[0].start, side[-1].end) for side in sides if side]
        return Site(
            file, min(lines), max(lines), self._quoted(*spans), self._passage(own[-1].start)
        )

    def _passage(self, offset: int) -> TheoremPart | None:
        around = (
            b
            for b in self.block(offset).lineage()
            if b.kind in (BlockKind.THEOREM, BlockKind.PROOF)
        )
        block = next(around, None)
        if block is None:
            return None
        named = block.proves or block
        title = named.title and " ".join(_TITLE_MARKUP.sub(" ", named.title).split()).replace(
            "\\&", "&"
        )
        place = self.place(named.span.start)
        theorem = PaperTheorem(
            named.caption, title or None, *place, named.kind == BlockKind.THEOREM
        )
        return TheoremPart(theorem, block.kind == BlockKind.PROOF)

    def _quoted(self, *spans: Span) -> str:
        parts = (self.text[start : min(end, start + 4 * _SHOWN)] for start, end in spans)
        text = " ".join(" ".join(parts).split()).replace("\\ensuremath", "")
        text = "{" * (text.count("}") - text.count("{")) + text  # it began inside a macro
        return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}..."

    def _undecoded(self) -> list[SourceProblem]:
        """The lost character may be any sign, so no link of its formula can be read."""
        problems = []
        for formula in self.formulas:
            if (offset := self.text.find(UNDECODED, *formula.span)) >= 0:
                formula.chains = []
                text = self._quoted(formula.span)
                problems.append(SourceProblem(offset, self.place(offset), text, undecoded(), True))
        return problems

    def _between(self, cuts: list[int], offset: int) -> Span:
        following = bisect_right(cuts, offset)
        end = cuts[following] if following < len(cuts) else len(self.text)
        end = min(end, offset + _REACH, len(self.text))
        return Span(max(cuts[following - 1], offset - _REACH), end)

    def _runs_on(self, blank: re.Match[str]) -> bool:
        """A display or a list belongs to its sentence, even with blank lines around it."""
        ahead = self.prose[blank.end() : blank.end() + 20]
        behind = self.prose[max(blank.start() - 5, 0) : blank.start()].rstrip()
        if blank.end() in self._displays or _LIST.match(ahead):
            return True
        return ahead.lstrip("_*")[:1].islower() or behind.rstrip("_*").endswith((":", ",", "："))

    def _closing_formulas(self) -> list[Ending]:
        """`$\\square$` ends a proof."""
        ends = (f for f in self.formulas if f.end - f.start < 40 or not f.chains)
        return [Ending(*f.span, None) for f in ends if _QED.search(self.text, *f.span)]

    def _masked(self) -> str:
        parts, position = [], 0
        for formula in self.formulas:
            size = formula.end - formula.start
            last = [token.text for token in formula.tokens[-4:] if token.text not in ("&", "\\\\")]
            stop = "." if last[-1:] == ["."] and size > 1 else ""
            mask = "$"[:size].ljust(size - len(stop), "\0") + stop
            parts += [self.text[position : formula.start], mask]
            position = formula.end
        return "".join([*parts, self.text[position:]])


def _parts_sections(heading: Heading) -> bool:
    """A heading that only says "Proof" does not part a proof from its theorem."""
    bare_proof = heading.kind == BlockKind.PROOF and len((heading.title or "").split()) < 2
    return heading.level is not None and heading.level < 7 and not bare_proof


def _without_code(text: str) -> str:
    """Pseudocode assigns and tests, and a drawing computes: neither asserts anything."""
    spans, position = [], 0
    unclosed: set[str] = set()
    while match := _NO_MATHEMATICS.search(text, position):
        position, name = match.end(), match["name"]
        if name is None:
            position = argument(text, argument(text, position, "[")[1])[1]
        elif name not in unclosed and (end := text.find(f"\\end{{{name}}}", position)) >= 0:
            position = end + len(f"\\end{{{name}}}")
        else:
            unclosed.add(name)
        spans.append((match.start(), position))
    return blanked(text, spans)
