"""What the text says of the stability, the sample size and the range of the loss, and where."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.documents.chains import Chain
from checker.documents.conditions import interval
from checker.documents.layout import Formula, Layout
from checker.documents.steps import (
    LocalNotation,
    Step,
    Usage,
    applied_symbol,
    named,
    names_in,
    number_in,
)
from checker.syntax.latex.notation import Notation
from checker.syntax.latex.symbols import lone_symbol
from checker.syntax.latex.tokens import Tokens, flattened, outermost, spell, tokenise
from checker.terms import ONE, ZERO, Term

_BEFORE_STABILITY = re.compile(
    r"stab(?:le|ility)(?: (?:parameter|coefficient|constant|rate|level|of|at most|is|with|by|bounded))*$"
)
_AFTER_STABILITY = re.compile(
    r"[-\s]?(?:(?!and|or|is|the|for|of|in |by|to )[a-z-]+[ -]){0,3}\(?stab(?:le|ility)|-?\w{0,3}稳定"
    r"|(?:is|be|denotes?) (?:the|its) (?:[a-z-]+ ){0,3}stability"
)
_WEAKER = re.compile(
    r"(hypothesis|on[- ]average|average|point-?wise|argument|error|model|locally|elastic|loo|cv"
    r"|cross-validation|in expectation|expected|mean-square|almost-everywhere|tv|kl|假设)"
    r"(?:[ -](?:uniform(?:ly)?|replace-one|leave-one-out|\$))*[ -]*(?:stab|稳定)"
)
_REPLACED = re.compile(r"replac|\bdiffer(?:s|ing)? (?:only )?(?:in|by|at|on)\b|swap|substitut|替换")
_REMOVED = re.compile(r"remov|delet|leav(?:e|ing)[ -](?:one[ -])?out|omit|\bdropp?(?:ing|ed)|移除")
_PERTURBED = re.compile(
    r"\b[SDT](?:\.\w+)? (?:'|\^ \{ (?:\\prime|[(ij-]|\\setminus)|_ \{ [-\\]|\\setminus)"
)
_DIFFERENCE = re.compile(
    r"(?:\||\\lvert) (?:ell .* - .*|.* - .*(?:[,;] [zZxy(]|\( z\b).*) (?:\\?\||\\rvert)"
)
_OTHER_MEANING = re.compile(r"-(?:smooth|lipschitz|strongly|sub|mixing|dimensional|net|cover|exp)")
_BEFORE_OTHER = re.compile(
    r"(?:smoothness|step[ -]?size|learning rate|momentum|temperature)(?: \w+)?$"
)
_POINTS = r"(?:points|examples|samples|observations|instances|pairs|draws|data)"
_AFTER_SIZE = re.compile(
    rf"(?:(?:i\.?i\.?d\.?|independent|training|labell?ed|data|sample|random) )*{_POINTS}"
    rf"|(?:is|be|denotes?) (?:the )?(?:(?:sample|data ?set|training[ -]set) size|number of (?:\S+ )?{_POINTS})"
)
_BEFORE_SIZE = re.compile(
    rf"(?:sample size|(?:sample|set|dataset)s? (?:\$ )?of size|number of (?:\S+ )?{_POINTS})(?: is)?$|样本量$"
)
_SAMPLE = re.compile(
    r"\b[SD]\S* (?:= [(\\{]+ .*\\dots , .*?_ \{ (\w) \}|= .*_ \{ i = 1 \} \^ \{ (\w) \}|\\(?:sim|in) .*\^ \{ (\w) \}$)"
    r"|^[zZ] _ \{ 1 \} , \\dots , [zZ] _ \{ (\w) \}"
)
_LOSS = r"(?:loss(?:es)?|cost function|损失)"
_BEFORE_RANGE = re.compile(
    rf"(?:{_LOSS}(?: functions?)?(?: \$)?|{_LOSS}\b[^;]{{0,90}}\b(?:values?|lies?|lying|bounded|ranges?)"
    rf"|{_LOSS}(?: functions?)?(?: \$)? (?:is|are|be)) (?:in|within|of|is|over)(?: the)?(?: interval| range)?$"
)
_BEFORE_BOUND = re.compile(
    rf"{_LOSS}(?: function| \$| is| are| be| that| which| non-?negative| and| uniformly| upper|,| loss)* "
    r"(?P<how>bounded(?: above| in absolute value)? by|at most|bound)$"
)
_AFTER_BOUND = re.compile(
    rf"(?:is|be|denotes?) (?:the |an? )?(?:upper )?(?:loss bound|bound (?:on|of|for) the {_LOSS})"
    rf"|bounds the {_LOSS}|-bounded {_LOSS}"
)
_TYPED_RANGE = re.compile(r"\bloss(?:es)?\b[^.$\[]{0,50} in (\[[-\w. ]+,[\w. ]+\])")
_NONNEGATIVE = re.compile(
    r"(?:non-?negative|positive)\s+loss|loss[^.]{0,40}(?:is|and) non-?negative"
)


class Mention(NamedTuple):
    offset: int
    value: Term  # the symbol, or for stability an expression in it such as beta/n
    convention: str = ""  # replace, remove, or "" if this mention does not say
    notion: str = ""  # uniform, the name of a weaker notion, or ""
    defining: bool = False


class Range(NamedTuple):
    offset: int
    lo: Term
    hi: Term
    absolute: bool = False  # said as abs(loss) <= hi


def _head(tokens: Tokens) -> Tokens:
    """The tokens before the first relation: the n of `n \\ge 1`."""
    cuts = (
        k
        for k, t in outermost(tokens)
        if t.text in ("=", ":=", "\\ge", ">", "\\le", "\\in", ".", ",")
    )
    return tokens[: next(cuts, len(tokens))]


def _convention(words: str) -> str:
    replaced, removed = bool(_REPLACED.search(words)), bool(_REMOVED.search(words))
    return "" if replaced == removed else "replace" if replaced else "remove"


def _notion(words: str) -> str:
    weaker = _WEAKER.search(words)
    return weaker[1] if weaker else "uniform" if re.search("uniform|均匀|一致", words) else ""


class Evidence:
    def __init__(self, layout: Layout, usage: Usage, steps: Sequence[Step]) -> None:
        self._layout, self._usage = layout, usage
        self.stability: dict[str, list[Mention]] = defaultdict(list)
        self.sizes: dict[str, list[int]] = defaultdict(list)
        self.rivals: dict[str, list[int]] = defaultdict(list)  # where a symbol means something else
        self.ranges: list[Range] = []
        self.nonnegative = [match.start() for match in _NONNEGATIVE.finditer(layout.prose)]
        self.chains: set[Chain] = set()  # those that gave evidence of their own
        for formula in layout.formulas:
            self._read_prose(formula, LocalNotation(usage, formula.start))
        for step in steps:
            notation = LocalNotation(usage, step.offset)
            self._read_definition(step, notation)
            self._read_range(step, notation)
        for match in _TYPED_RANGE.finditer(layout.prose):
            self._add_interval(
                match.start(1), tokenise(match[1]), LocalNotation(usage, match.start())
            )
        self.ranges.sort(key=lambda found: found.offset)
        for mentions in self.stability.values():
            mentions.sort(key=lambda mention: mention.offset)

    def has_other_meaning(self, name: str, since: int, offset: int) -> bool:
        rivals = self.rivals.get(name, [])
        return bisect_right(rivals, offset) > bisect_right(rivals, since)

    def _read_prose(self, formula: Formula, notation: Notation) -> None:
        before, after = self._layout.before(formula)[-160:], self._layout.after(formula)
        head, offset = _head(formula.tokens), formula.start
        symbol = lone_symbol(head)
        if sample := _SAMPLE.search(formula.spelling[:300]):
            self.sizes[next(filter(None, sample.groups()))].append(offset)
        if symbol and (_AFTER_SIZE.match(after) or _BEFORE_SIZE.search(before)):
            self.sizes[symbol.name].append(offset)
        if symbol and (_OTHER_MEANING.match(after) or _BEFORE_OTHER.search(before)):
            self.rivals[symbol.name].append(offset)
            return
        leading, trailing = _BEFORE_STABILITY.search(before), _AFTER_STABILITY.match(after)
        if leading or trailing:
            phrase = after[: trailing.end() + 1] if trailing else " ".join(before.split()[-5:])
            self._add_stability(formula, head, phrase, notation)
        if _BEFORE_RANGE.search(before) or re.match(rf"-?(valued|bounded) {_LOSS}", after):
            self._add_interval(offset, [t for t in formula.tokens if t.text != "."], notation)
        bound = _BEFORE_BOUND.search(before)
        if (bound or _AFTER_BOUND.match(after)) and (hi := number_in(head, notation)):
            signed = bool(bound and "absolute" in bound["how"]) or after.startswith("in absolute")
            self.ranges.append(Range(offset, -hi if signed else ZERO, hi, signed))

    def _add_stability(
        self, formula: Formula, head: Tokens, phrase: str, notation: Notation
    ) -> None:
        applied = applied_symbol(head)
        value = (
            named(applied.symbol.name) if applied and applied.symbol.letter not in "AO" else None
        )
        value = value or number_in(head, notation)
        if value is None:
            return
        # A sentence may name both conventions, each beside its own symbol.
        close = self._layout.before(formula)[-12:] + phrase
        sentence = self._layout.words(*self._layout.sentence(formula.start))
        notion = _notion(phrase) or _notion(self._layout.before(formula)[-25:] + " stab")
        mention = Mention(formula.start, value, _convention(close) or _convention(sentence), notion)
        for name in self._parameters(value):
            self.stability[name].append(mention)

    def _parameters(self, value: Term) -> Iterator[str]:
        """The one symbol in beta, 2*beta or beta/n."""
        names = names_in(value) if value.op == "var" else names_in(value) - {"n", "m", "N"}
        if len(names) == 1:
            yield from names

    def _read_definition(self, step: Step, notation: Notation) -> None:
        """`|loss(S, z) - loss(S', z)| <= beta`, or `beta = sup |...|`, where stability is defined."""
        link, layout = step.link, self._layout
        bounded = link.relation.text in ("\\le", "<")
        difference, bound = (link.left, link.right) if bounded else (link.right, link.left)
        text = spell(difference)[:600]
        if not (_PERTURBED.search(text) and _DIFFERENCE.search(text)):
            return
        block, sentence = layout.block(step.offset), layout.sentence(step.offset)
        passage = layout.passage(step.offset)
        start = max(passage.start, layout.sentence(max(sentence.start - 1, 0)).start)
        words = layout.words(block.span.start if block else start, sentence.end)
        applied = applied_symbol(bound)
        value = named(applied.symbol.name) if applied else number_in(bound, notation)
        if (
            value is None
            or (block and block.name.startswith("proof"))
            or not re.search("stab|稳定", words)
        ):
            return
        if re.search(r"\\setminus|[_^] \{ (\( )?- [ij]", text) and "\\cup" not in text:
            convention = "remove"
        elif _REMOVED.search(layout.words(step.offset - 1500, sentence.end)):
            convention = _convention(words)
        else:
            convention = "replace"
        averaged = re.search(r"[EP]\.b[bf]|\\E\b|\\Pr|^E |\\sum", text)
        notion = _notion(words) if _WEAKER.search(words) or not averaged else "in expectation"
        for name in self._parameters(value):
            if value.op == "var" or any(
                m.offset >= passage.start for m in self.stability.get(name, ())
            ):
                self.stability[name].append(
                    Mention(step.offset, value, convention, notion or "uniform", True)
                )
                self.chains.add(step.chain)

    def _is_loss(self, tokens: Tokens, step: Step) -> bool:
        applied = applied_symbol(tokens)
        if applied is None or applied.symbol.letter == "ell":
            return applied is not None
        named = applied.symbol.letter in ("l", "L", "c", "V", "f")
        two_arguments = any(token.text in ",;" for token in applied.argument or ())
        words = self._layout.words(step.formula.start - 100, step.formula.start)
        return (
            named and bool(re.search(_LOSS, words)) and (two_arguments or applied.argument is None)
        )

    def _read_range(self, step: Step, notation: Notation) -> None:
        left, relation, right = step.link.left, step.link.relation.text, step.link.right
        count = len(self.ranges)
        while len(left) > 3 and left[0].text in ("\\sup", "\\max") and left[1].text == "_":
            left = left[3:]
        in_bars = (
            len(left) > 2 and left[0].text in ("|", "\\lvert") and left[-1].text in ("|", "\\rvert")
        )
        typed = len(left) > 1 and left[1].text == ":" and self._is_loss(left[:1], step)
        if (relation == "\\to" and typed) or (relation == "\\in" and self._is_loss(left, step)):
            self._add_interval(step.offset, right, notation)
            if re.fullmatch(
                r"R\.bb [_^] \{ (\+|\\ge 0) \}|\[ 0 , (\+ )?\\infty [)\]]", spell(right)
            ):
                self.nonnegative.append(step.offset)
        elif relation in ("\\le", "<") and self._is_loss(left[1:-1] if in_bars else left, step):
            hi, links = number_in(right, notation), step.chain.links()
            below = next((link.left for link in links if link.right == step.link.left), None)
            lo = number_in(below, notation) if below else ZERO
            simple = hi is not None and (
                hi.op in ("var", "num") or all(t.kind != "sign" for t in flattened(right))
            )
            if hi is not None and lo is not None and simple:
                self.ranges.append(Range(step.offset, -hi if in_bars else lo, hi, in_bars))
        if len(self.ranges) > count:
            self.chains.add(step.chain)

    def _add_interval(self, offset: int, tokens: Tokens, notation: Notation) -> None:
        tokens = tokens[:-1] if tokens and tokens[-1].text in ",;" else tokens
        (lo, _), (hi, _) = interval(tokens, notation) or [(None, False)] * 2
        if spell(tokens) == "\\{ 0 , 1 \\}":
            lo, hi = ZERO, ONE
        if lo is not None and hi is not None:
            self.ranges.append(Range(offset, lo, hi))
