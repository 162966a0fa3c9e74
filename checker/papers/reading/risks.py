"""Which symbols are the population risk, the training risk and the gap between them."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from checker.papers.reading.layout import NEARBY, Formula, Layout
from checker.papers.reading.steps import LocalNotation, Step, Usage, applied_symbol, number_in
from checker.syntax.latex.notation import usual_risk
from checker.syntax.latex.symbols import Symbol, lone_symbol
from checker.syntax.latex.tokens import Tokens, outermost, spell, split
from checker.trusted.statements.symbols import BIG_O, GAP, MEAN, RANDOM, RISK, TRAINING_RISK
from checker.trusted.terms import Function, Term, variable

_NAMES = {
    TRAINING_RISK: r"(?:empirical|training|train|sample) (?:risk|error|loss)",
    RISK: r"(?:true|population|expected|test|statistical) (?:risk|error|loss)"
    r"|generali[sz]ation error",
    GAP: r"generali[sz]ation gap|the gap",
}
_OTHER_NAMES = (
    r"(?:leave-one-out|loo|cross-validat\w+|validation|hold-?out|held-out|excess|regulari[sz]ed"
    r"|penali[sz]ed|margin|adversarial|robust)(?: empirical| training)?"
    r" (?:risk|error|loss|estimate)|radius|regret|rademacher complexity"
)
_IS = r"(?:is|be|denotes?|for|as) (?:the |its )?"
_BEFORE_OTHER = re.compile(rf"(?:{_OTHER_NAMES})(?: is| by| as|,)?$")
_AFTER_OTHER = re.compile(rf"(?:{_IS}|the )(?:empirical )?(?:{_OTHER_NAMES})")
_BEFORE = {term: re.compile(rf"(?:{name})(?: is| by| as|,)?$") for term, name in _NAMES.items()}
_AFTER = {term: re.compile(rf"(?:{_IS}|the |its )(?:{name})") for term, name in _NAMES.items()}
_MEAN_OF_SAMPLE = re.compile(r"(?:\\frac \{ 1 \} \{ [^{}]+ \}|1 / \w|\w \^ \{ - 1 \}) \\sum ")
_MEAN_OF_POINT = re.compile(r"(?:E(?:\.b[bf])?|\\E|\\int) (?!_ \{ S\b)")
_NOT_A_RISK = re.compile(r"\\sup|\\max|\\min|\\inf|sigma|\\setminus|\^ \{ [(-] ?i|\\\|")
_LOSS = re.compile(r"\bell\b|[,;] [zZ]\b|\( [zZ]\b")
_AT_NEW_POINT = re.compile(
    r"(?:E(?:\.b[bf])?|\\E) _ \{ [zZ](?: \\sim [^{}]+)? \} "
    r"(?:\[ )?(?P<loss>.+ [,;]) [zZ] \)(?: \])?"
)
_AT_SAMPLE = re.compile(
    rf"{_MEAN_OF_SAMPLE.pattern}_ \{{ i [^{{}}]+ \}} (?:\^ \{{ \w \}} )?"
    r"(?P<loss>.+ [,;]) [zZS] _ \{ i \} \)"
)


def speaks_of_gap(*terms: Term) -> bool:
    free = frozenset().union(*(term.free for term in terms))
    return GAP in free or {RISK, TRAINING_RISK} <= free


def is_bare(term: Term) -> bool:
    """Whether a risk stands outside every Pr and E."""
    if term.op == "app" and term.data != BIG_O:
        return False
    return term in RANDOM or any(map(is_bare, term.args))


class Meaning(NamedTuple):
    offset: int
    term: Term | None  # in R, Rhat and G; None if the symbol is defined as something else


class Risks:
    def __init__(self, layout: Layout, usage: Usage, steps: Sequence[Step]) -> None:
        self._layout, self.usage = layout, usage
        self._meanings: dict[str, list[Meaning]] = defaultdict(list)
        self.definitions: set[Step] = set()
        steps_of = defaultdict(list)
        for step in steps:
            steps_of[step.formula].append(step)
        for formula in layout.formulas:
            self._read_name(formula)
            for step in steps_of.get(formula, ()):
                self._read_definition(step)

    def meaning(self, name: str, offset: int) -> Meaning | None:
        """The last one before this place, or else one that follows at once, as in "where R is"."""
        meanings = self._meanings.get(name, [])
        following = bisect_right(meanings, offset, key=lambda meaning: meaning.offset)
        if following and (
            meanings[following - 1].term or offset - meanings[following - 1].offset < NEARBY
        ):
            return meanings[following - 1]
        soon = following < len(meanings) and meanings[following].offset < offset + 600
        return meanings[following] if soon else None

    def _read_name(self, formula: Formula) -> None:
        applied = applied_symbol([token for token in formula.tokens if token.text != "."])
        if applied is None or (applied.argument is None and applied.symbol.letter.islower()):
            return
        before, after = self._layout.before(formula)[-40:], self._layout.after(formula)
        if _BEFORE_OTHER.search(before) or _AFTER_OTHER.match(after):
            known = self.meaning(applied.symbol.name, formula.start)
            # "The excess risk R(h)" may be the start of a longer expression.
            if _AFTER_OTHER.match(after) or not (known and known.term):
                self._meanings[applied.symbol.name].append(Meaning(formula.start, None))
            return
        # Without a verb, as in "let R be the risk and Q the training risk".
        after = after if before.endswith(("and", ",")) or re.match(_IS, after) else ""
        for term in _NAMES:
            known = self.meaning(applied.symbol.name, formula.start)
            said = _BEFORE[term].search(before) or _AFTER[term].match(after)
            # "Generalization error" names the gap as often as the risk.
            if said and "ation error" in said[0] and usual_risk(applied.symbol, True):
                continue
            if said and not (known and known.term):
                self._meanings[applied.symbol.name].append(Meaning(formula.start, term))

    def _read_definition(self, step: Step) -> None:
        link = step.link
        applied = applied_symbol(link.left)
        if applied is None or link.relation.text not in ("=", ":=") or not link.first:
            return
        symbol, text = applied.symbol, spell(link.right)
        usual = usual_risk(symbol, applied.argument is not None)
        beside = self._layout.before(step.formula) + self._layout.after(step.formula)[:30]
        of_loss = _LOSS.search(text) and re.search("risk|error|loss", beside)
        single = not any(token.text in ("+", "-") for _, token in outermost(link.right))
        term = None
        if (usual or of_loss) and single and not _NOT_A_RISK.search(text) and usual is not GAP:
            term = TRAINING_RISK if _MEAN_OF_SAMPLE.match(text) else None
            term = term or (RISK if _MEAN_OF_POINT.match(text) and "\\sum" not in text else None)
        if " - " in text:
            found = number_in(link.right, RiskNotation(self, step.offset, {}))
            if found is not None and {RISK, TRAINING_RISK} <= found.free <= {*RANDOM, MEAN}:
                term = found
            term = term or _written_gap(link.right)
        elif usual is GAP and _MEAN_OF_POINT.match(text) and _LOSS.search(text):
            term = RISK  # "generalization error" is also a name for the risk itself
        known = self.meaning(symbol.name, step.offset)
        if term is not None:
            self._meanings[symbol.name].append(Meaning(step.offset, term))
            self.definitions.add(step)
        elif usual and not (known and known.term):
            # A total, or a mean with a penalty, is not the training risk.
            altered = text.startswith("\\sum") and not re.search(r"/|\\frac", text)
            altered = altered or bool(_MEAN_OF_SAMPLE.match(text) and not single)
            if _NOT_A_RISK.search(text) or usual is GAP or (altered and usual is TRAINING_RISK):
                self._meanings[symbol.name].append(Meaning(step.offset, None))


def _written_gap(tokens: Tokens) -> Term | None:
    """The difference of the mean loss at a new point and over the sample, both written out."""
    parts = [spell(part) for part in split(tokens, "-")]
    added = any(token.text == "+" for _, token in outermost(tokens))
    if len(parts) != 2 or added or any(map(_NOT_A_RISK.search, parts)):
        return None
    for sign, (new, seen) in enumerate((parts, parts[::-1])):
        point, sample = _AT_NEW_POINT.fullmatch(new), _AT_SAMPLE.fullmatch(seen)
        if point and sample and point["loss"] == sample["loss"]:
            return TRAINING_RISK - RISK if sign else RISK - TRAINING_RISK
    return None


class RiskNotation(LocalNotation):
    """The symbols as a claim about the gap uses them. It notes the risks that it meets."""

    def __init__(
        self, risks: Risks, offset: int, pinned: Mapping[str, Term], parameters: Container[str] = ()
    ) -> None:
        """`parameters` may be written as functions of the sample size, as in beta(n)."""
        super().__init__(risks.usage, offset, claim=True)
        self._risks, self._pinned = risks, pinned
        self.met: dict[str, tuple[Term, int | None]] = {}  # with the place of the evidence
        self._parameters = parameters

    def risk(self, symbol: Symbol, applied: bool) -> Term | None:
        meaning = self._risks.meaning(symbol.name, self.offset)
        term: Term | None
        if symbol.name in self._pinned:
            term, meaning = self._pinned[symbol.name], None
        elif meaning is not None:
            term = meaning.term if applied or symbol.name not in ("L", "F") else None
        else:  # G is a Lipschitz constant as often as it is the gap
            term = usual_risk(symbol, applied) if symbol.letter != "G" else None
        if term is not None:
            self.met[symbol.name] = term, meaning.offset if meaning else None
        return term

    def function(self, symbol: Symbol, bracketed: bool) -> Function | None:
        """A plain E that the text calls a risk is no expectation."""
        meaning = self._risks.meaning(symbol.name, self.offset)
        if meaning and meaning.term and not symbol.font:
            return None
        return super().function(symbol, bracketed)

    def variable(self, symbol: Symbol) -> Term:
        """A symbol that is no risk must not be taken for one by its name."""
        term = super().variable(symbol)
        return variable(f"{symbol.name}_0") if term in RANDOM else term

    def quantity(self, symbol: Symbol, argument: Tokens | None) -> Term | None:
        inside = lone_symbol(argument or ())
        if symbol.name in self._parameters and inside and inside.name in ("n", "m", "N", "A"):
            return self.variable(symbol)
        return super().quantity(symbol, argument)
