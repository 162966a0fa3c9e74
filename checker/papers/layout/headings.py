"""Where sections, theorems and proofs begin and end, however they are marked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from checker.papers.layout.braces import argument
from checker.papers.sources.theorem_styles import TheoremStyle


class BlockKind(StrEnum):
    DOCUMENT = "document"
    SECTION = "section"
    THEOREM = "theorem"  # also a lemma, a claim, and all else that wants a proof
    DEFINITION = "definition"
    ASSUMPTION = "assumption"
    REMARK = "remark"  # also an example, an exercise, and an environment of unknown purpose
    PROOF = "proof"


_NAMES = {
    BlockKind.THEOREM: "theorem lemma proposition corollary claim fact observation result property "
    "théorème lemme corollaire satz korollar behauptung teorema lema proposición proposizione "
    "corolario corollario теорема лемма следствие утверждение 定理 引理 命题 推论 補題 命題",
    BlockKind.DEFINITION: "definition notation convention définition definición definizione "
    "определение 定义 定義",
    BlockKind.ASSUMPTION: "assumption hypothesis condition hypothèse annahme "
    "предположение 假设 仮定",
    BlockKind.REMARK: "remark example exercise problem question conjecture remarque exemple "
    "exercice bemerkung beispiel aufgabe ejemplo замечание пример",
    BlockKind.PROOF: "proof solution preuve démonstration beweis demostración prueba dimostrazione "
    "demonstração доказательство 证明 証明",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_SHORT = {"thm": "theorem", "theo": "theorem", "lem": "lemma", "prop": "proposition"}
_SHORT |= {"cor": "corollary", "coro": "corollary", "clm": "claim", "obs": "observation"}
_SHORT |= dict.fromkeys(("def", "defn", "defi", "dfn"), "definition")
_SHORT |= dict.fromkeys(("ass", "assm", "asm", "assump", "assum", "hyp"), "assumption")
_SHORT |= {"rem": "remark", "rmk": "remark", "ex": "example", "pf": "proof", "prf": "proof"}
_LEVELS = {"part": -1, "chapter": 0, "section": 1, "subsection": 2, "subsubsection": 3}
_ONLY_LAYOUT = re.compile(
    r"document|itemize|enumerate|description|compact|list|center|flush|quot|minipage|frame|tabular"
    r"|sub(equations|figure)|dgroup|small|footnotesize|multicols|columns?$|appendi|mdframed|shaded"
    r"|tcolorbox|adjust|spacing|sloppypar|widetext|CJK|block$|onehalf|singlespace|doublespace"
)

NAME = "|".join(sorted(_KINDS, key=len, reverse=True))
NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*[a-z]?(?![A-Za-z\d])|[A-Z](?![\w'’])"
_EMPHASIS = (
    r"[*_]{1,3}|\\(?:text(?:bf|it|sc)|emph|underline|(?:sub)?paragraph\*?)\s*\{"
    r"|\{\\(?:bf|it|em|sc|bfseries|itshape)\b|<(?:b|i|em|strong)>"
)
_TITLED = re.compile(
    rf"(?P<name>(?i:{NAME}))(?![a-zà-ÿ])[ ~]*(?P<number>{NUMBER})?"
    r"(?P<of>(?<![\d ]) (?:sketch|idea|outline)|(?<= )(?:sketch|idea|outline))?"
    r"(?P<target> ?(?:of|for|de|du|von) (?:[^\n.:*}{]|\{[^{}\n]*\}|\.(?=\d|~|\s*\\)){1,120})?"
)
_CLOSE = r"(?:[*_]{1,3}|\}|</(?:b|i|em|strong)>)"
_AFTER_NAME = re.compile(
    rf"(?P<early>[.:]?{_CLOSE}+)?[ ~]*"
    r"(?:[*_]*[(\[（](?P<title>(?:[^()\n]|\([^()\n]*\)){1,200}?)[)\]）])?"
    rf"(?P<stop>{_CLOSE}*[.:：。](?!\d){_CLOSE}*|{_CLOSE}+|[ \t]*(?=\n|\Z)| (?=[A-Z$]))?"
)
_LANDMARK = re.compile(
    r"\\(?P<side>begin|end)\{(?P<environment>[^{}]*)\}"
    rf"|\\(?P<section>{'|'.join(_LEVELS)})(?![A-Za-z])(?P<star>\s*\*)?|\\heading\{{(?P<depth>\d)\}}"
    r"|(?P<qed>[∎□■◻◼]|\\(?:qed|QED|endproof|BlackBox)(?![A-Za-z])|\bQ\.?E\.?D\b|证毕)"
    r"|(?P<command>\\proof(?![A-Za-z]))"
    rf"|^[ \t]*(?:(?:\\(?:noindent|item|par|medskip|smallskip|bigskip)\b|[-+] )[ \t]*)*"
    rf"(?P<emphasis>(?:(?:{_EMPHASIS})[ \t]*)*)(?=(?![a-z])(?i:{NAME}))",
    re.MULTILINE,
)
_TYPED_TITLE = re.compile(
    r"\s*(?:\\label\{[^{}]*\}\s*)?\((?P<title>(?:\\\w+\s*\{|[{ ])*[A-Z][\w'’-]{2}"
    r"(?:[^()\n]|\([^()\n]*\)){1,200})\)(?=\.?[ \t]*(?:\\\\|\\cite|\\label|\n|[A-Z]))\.?"
)
_SENTENCE_ENDED = re.compile(r"(?:\A|\n[ \t]*\n|[.:!?。}$\0∎□*_])\s*\Z")


class Heading(NamedTuple):
    start: int
    end: int  # of the heading itself
    kind: BlockKind
    name: str  # as printed: Lemma
    number: str | None = None  # if it is typed out
    title: str | None = None
    environment: str | None = None  # whose `\end` closes it
    level: int | None = None  # of a section, or of a theorem that is headed like one
    counter: str | None = None  # the LaTeX counter that numbers it


class Ending(NamedTuple):
    start: int
    end: int
    environment: str | None  # None for the mark that ends a proof


def kind_of(name: str) -> tuple[BlockKind, str] | None:
    """What an environment or a printed name stands for, and the word to show for it."""
    word = re.sub(r"^(?:my|ieee|inner|custom|named|rep)+|[*\d]+$", "", name.lower())
    word = _SHORT.get(word, word)
    known = word if word in _KINDS else next((w for w in _KINDS if len(w) > 4 and w in word), None)
    return (_KINDS[known], known.capitalize()) if known else None


def landmarks(
    text: str, prose: str, styles: Mapping[str, TheoremStyle]
) -> Iterator[Heading | Ending]:
    """`prose` is the text with its formulas masked, so that nothing is found inside one."""
    for match in _LANDMARK.finditer(prose):
        name = match["environment"]
        if name is not None and _ONLY_LAYOUT.match(name):
            continue
        if match["side"] == "end" or match["qed"]:
            yield Ending(*match.span(), name)
        elif match["side"]:
            yield _environment(text, match, styles)
        elif match["section"] or match["depth"]:
            yield _section(text, match)
        elif match["command"]:
            yield Heading(*match.span(), BlockKind.PROOF, "Proof")
        elif heading := _run_in(text, prose, match):
            yield heading


def _environment(text: str, match: re.Match[str], styles: Mapping[str, TheoremStyle]) -> Heading:
    environment = name = match["environment"]
    title, end = argument(text, match.end(), "[")
    if environment.startswith("restatable"):
        inner, end = argument(text, end)
        name, end = inner or "theorem", argument(text, end)[1]
    style = styles.get(name)
    known = (kind_of(style.name) if style else None) or kind_of(name)
    kind, word = known or (BlockKind.REMARK, name.capitalize())
    braced = kind == BlockKind.PROOF and name != "proof" and text[end : end + 1] == "{"
    if title is None and (braced or (style and style.titled)):
        title, end = argument(text, end)
    if title is None and (typed := _TYPED_TITLE.match(text, end)):
        title, end = typed["title"], typed.end()
    counter = style.counter if style and kind != BlockKind.PROOF else None
    shown = style.name if style and style.name else word
    return Heading(match.start(), end, kind, shown, None, title, environment, None, counter)


def _section(text: str, match: re.Match[str]) -> Heading:
    if match["depth"]:
        end = text.find("\n", match.end())
        end = len(text) if end < 0 else end
        title: str | None = text[match.end() : end].strip(" #*_")
        level, counter = int(match["depth"]), None
    else:
        title, end = argument(text, argument(text, match.end(), "[")[1])
        level, counter = _LEVELS[match["section"]], None if match["star"] else match["section"]
    typed = re.match(r"((?:[A-Z]\.)?\d+(?:\.\d+)*|[A-Z](?=\.? [A-Z]))\.?\s+", title or "")
    words = (title or "")[typed.end() if typed else 0 :]
    heading = Heading(
        match.start(), end, BlockKind.SECTION, "Section", None, title, None, level, counter
    )
    named = _TITLED.match(words)
    if named is None:
        return heading._replace(number=typed[1], title=words) if typed and not counter else heading
    kind, rest = _KINDS[named["name"].lower()], words[named.end() :].strip(" .*_")
    if kind == BlockKind.PROOF:
        return heading._replace(kind=kind, name="Proof", title=words)
    if rest and not (named["number"] or rest[0] in "(:"):
        return heading
    name, shown = named["name"].capitalize(), rest.strip("():.–— ") or None
    return heading._replace(kind=kind, name=name, number=named["number"], title=shown)


def _run_in(text: str, prose: str, match: re.Match[str]) -> Heading | None:
    """`**Lemma 2 (Hoeffding).**` begins a lemma, and `Lemma 2 shows that` does not."""
    named = _TITLED.match(prose, match.end())
    after = _AFTER_NAME.match(prose, named.end()) if named else None
    if named is None or after is None or (after["stop"] is None and not after["early"]):
        return None
    kind = _KINDS[named["name"].lower()]
    if kind != BlockKind.PROOF and (named["target"] or named["of"]):
        return None
    if not match["emphasis"]:
        before = prose[max(match.start() - 40, 0) : match.start()]
        unnumbered = after["stop"] == " " and not named["number"]
        if unnumbered or not (_SENTENCE_ENDED.search(before) or kind == BlockKind.PROOF):
            return None
    title = text[slice(*after.span("title"))] if after["title"] else None
    if named["target"]:
        title = text[slice(*named.span())]
    name = named["name"].capitalize()
    return Heading(match.start(), after.end(), kind, name, named["number"], title)
