"""A document as one text: macros expanded, files included, comments gone. No TeX is run."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker import limits
from checker.errors import InputError
from checker.papers.sources.branches import CHOOSERS
from checker.papers.sources.files import Files, Outside, Source
from checker.papers.sources.macros import DEFINERS, Macro
from checker.papers.sources.markup import PIN_OPEN
from checker.papers.sources.stream import Piece, Stream, Unclosed, joined, pieces_of
from checker.papers.sources.theorem_styles import DECLARERS, TheoremStyles
from checker.syntax.latex import signs

MACRO_DEPTH = 60
INCLUSIONS = 2_000
_FREE_WORK, _WORK_PER_PIECE = 300_000, 30
_INCLUDES = {"\\input", "\\include", "\\subfile", "\\import", "\\subimport"}
_PACKAGES = {"\\usepackage": ".sty", "\\RequirePackage": ".sty", "\\documentclass": ".cls"}
# TeX gives these a macro whole: `\frac\a\b` is a quotient even if \a stands for several symbols.
_TAKE_WHOLE = {"\\sqrt": 1, "\\binom": 2} | {f"\\{kind}frac": 2 for kind in ("", "d", "t", "nice")}
_TAKE_WHOLE |= dict.fromkeys(signs.ACCENTS, 1)
_GREEK = frozenset(f"\\{name}" for name in signs.GREEK)
_WORD = re.compile(r"\\[A-Za-z]+")
_CONDITIONAL = re.compile(r"\\if(?!f$|thenelse|toggle|bool|def(?!ined)|undef|str|blank)[a-zA-Z@]*")


class SourcePlace(NamedTuple):
    file: str
    line: int


class SourceProblem(NamedTuple):
    """Text that could not be brought in. It is a fault of the document if `fatal`."""

    offset: int
    place: SourcePlace
    text: str
    error: InputError
    fatal: bool


@dataclass
class Expanded:
    text: str = ""
    pins: list[tuple[int, SourcePlace, str]] = field(default_factory=list)
    problems: list[SourceProblem] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # the offsets at which the place changes
    places: list[SourcePlace] = field(default_factory=list)
    theorem_styles: TheoremStyles = field(default_factory=TheoremStyles)
    file: str = ""  # the main one
    macros: dict[str, Macro | None] = field(default_factory=dict)  # as they are at its end

    def with_macros(self, text: str) -> str:
        """The text of a pin, in which the author's own macros may be used."""
        if not any(self.macros.get(word) for word in _WORD.findall(text)):
            return text
        expander = _Expander(None, dict(self.macros), TheoremStyles(), defining=False)
        return expander.run(Source(self.file, text)).text

    def place(self, offset: int) -> SourcePlace:
        return self.places[max(bisect_right(self.starts, offset) - 1, 0)]


def expand(source: Source, files: Files, preambles: Sequence[tuple[Source, Files]]) -> Expanded:
    """Of each preamble, only the definitions are kept."""
    macros: dict[str, Macro | None] = {}
    styles = TheoremStyles()
    for preamble, its_files in preambles:
        _Expander(its_files, macros, styles, defining=True).run(preamble)
    return _Expander(files, macros, styles, defining=False).run(source)


class _Expander:
    def __init__(
        self,
        files: Files | None,
        macros: dict[str, Macro | None],
        styles: TheoremStyles,
        defining: bool,
    ) -> None:
        self.files, self.macros, self.defining = files, macros, defining
        self.stream, self.result = Stream(), Expanded(theorem_styles=styles)
        self.output: list[str] = []
        self.size = self.read = self.included = 0
        self.flags = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": True}
        self.branches: list[bool] = []  # for each open conditional, whether its test is known
        self.groups: list[dict[str, Macro | None]] = []  # the meanings that each will restore
        self.packages: set[str] = set()

    def run(self, source: Source) -> Expanded:
        self._open(source, ())
        while self.stream:
            piece = self.stream.pop()
            try:
                self._step(piece)
            except Unclosed:
                cause = f"the argument of {piece.text} never ends"
                self._problem(piece, InputError(cause, "close its brace"), fatal=False)
            if self.stream.work > _FREE_WORK + _WORK_PER_PIECE * self.read:
                cause = f"the macros grow without bound near {piece.text[:40]}"
                raise InputError(cause, "remove the recursion", piece.line)
            if self.size > 2 * limits.FILE_BYTES:
                raise InputError("the text is too long once expanded", "split it", piece.line)
        self.result.text = "".join(self.output)
        self.result.file, self.result.macros = source.name, self.macros
        return self.result

    def _open(self, source: Source, within: tuple[str, ...]) -> None:
        pieces = pieces_of(source, within)
        if source.name not in self.packages:  # a file earns its share of work once
            self.read += len(pieces)
        self.packages.add(source.name)
        self.stream.push(pieces)

    def _emit(self, piece: Piece) -> None:
        text, place = piece.text, SourcePlace(piece.files[-1], piece.line)
        if text[0] == PIN_OPEN:
            self.result.pins.append((self.size, place, text[1:-1]))
            text = " "  # so that each pin has an offset of its own
        last = self.output[-1] if self.output else " "
        # What has gone from between them must not join `\beta` and `n`, or `$` and `$`.
        if last[-1] == text[0] == "$" or (text[0].isalpha() and _WORD.fullmatch(last)):
            text = f" {text}"
        if not self.result.places or self.result.places[-1] != place:
            self.result.starts.append(self.size)
            self.result.places.append(place)
        self.output.append(text)
        self.size += len(text)

    def _problem(self, piece: Piece, error: InputError, fatal: bool) -> None:
        place = SourcePlace(piece.files[-1], piece.line)
        self.result.problems.append(SourceProblem(self.size, place, piece.text, error, fatal))

    def _step(self, piece: Piece) -> None:
        name = piece.text
        silent = self.defining or piece.files[-1].endswith((".sty", ".cls"))
        if name == "{":
            self.groups.append({})
        elif name == "}" and self.groups:
            self.macros |= self.groups.pop()
        elif name in DEFINERS:
            return self._define(name)
        elif name in DECLARERS:
            return DECLARERS[name](self.stream, self.result.theorem_styles)
        elif name in CHOOSERS and not silent:
            branch = CHOOSERS[name](self.stream)
            return self._emit(piece) if branch is None else self.stream.push(branch)
        elif name in _INCLUDES or name in _PACKAGES:
            return self._include(piece)
        elif name == "\\endinput" and not self.branches:
            return self.stream.drop_file(piece.files)
        elif name in ("\\newif", "\\else", "\\fi") or _CONDITIONAL.fullmatch(name):
            return self._condition(name)
        elif (
            flag := re.fullmatch(r"\\(\w+)(true|false)", name)
        ) and f"\\if{flag[1]}" in self.flags:
            self.flags[f"\\if{flag[1]}"] = flag[2] == "true"
            return None
        if silent:
            return None
        if name in ("\\begin", "\\end") and self.stream.peek() == "{":
            return self._environment(piece)
        return self._use(piece)

    def _use(self, piece: Piece) -> None:
        macro = self.macros.get(piece.text)
        if macro is None or macro.final:
            piece = piece._replace(text=macro.body[0]) if macro else piece
            self._emit(piece)
            self._brace(piece, _TAKE_WHOLE.get(piece.text, 0))
        elif piece.depth < MACRO_DEPTH:
            self.stream.push(macro.use(piece, self.stream))
        else:
            error = InputError(f"{piece.text} is defined in terms of itself", "end the recursion")
            self._problem(piece, error, fatal=True)
            self.macros[piece.text] = None
            self.stream.drop_macros()
            self._emit(piece)

    def _brace(self, piece: Piece, count: int) -> None:
        braced: list[Piece] = []
        for _ in range(count):
            ahead = self.stream.peek()
            macro = self.macros.get(ahead)
            if not (
                ahead[:1].isalnum() or ahead in ("{", *_GREEK) or (macro and not macro.parameters)
            ):
                break
            argument = self.stream.argument()
            at = argument[-1] if argument else piece
            bare = ahead != "{" and macro is None
            braced += (
                argument if bare else [at._replace(text="{"), *argument, at._replace(text="}")]
            )
        self.stream.push(braced)

    def _define(self, definer: str) -> None:
        for name, macro in DEFINERS[definer](self.stream, self.macros):
            local = self.groups and definer not in ("\\gdef", "\\xdef") and not self.defining
            if local and self.macros.get(name):
                self.groups[-1].setdefault(name, self.macros[name])
            if name.startswith("\\"):
                self.macros[name] = macro
            if name.startswith("\\the"):  # such as \thetheorem, which prints a counter
                self.result.theorem_styles.restyled.add(name.removeprefix("\\the"))

    def _environment(self, piece: Piece) -> None:
        name = joined(self.stream.argument()).strip()
        whole = piece._replace(text=f"{piece.text}{{{name}}}")
        if name != "document" and piece.text == "\\begin":
            self.groups.append({})
        elif name != "document" and self.groups:
            self.macros |= self.groups.pop()
        self._use(whole)
        if whole.text == "\\end{document}":
            self.stream.drop_file(piece.files)

    def _condition(self, name: str) -> None:
        """Where the test is not known, both branches are read."""
        if name == "\\newif":
            self.flags[self.stream.token().text] = False
        elif name == "\\fi":
            del self.branches[-1:]
        elif name == "\\else":
            if self.branches and self.branches[-1]:
                self._skip_branch()
        else:
            holds = False if name == "\\if" and self.stream.take("0") else self.flags.get(name)
            self.branches.append(holds is not None)
            if holds is False:
                self._skip_branch()

    def _skip_branch(self) -> None:
        depth = 0
        while True:
            name = self.stream.pop().text
            if not depth and name in ("\\else", "\\fi"):
                if name == "\\fi":
                    self.branches.pop()
                return
            depth += bool(_CONDITIONAL.fullmatch(name)) - (name == "\\fi")

    def _include(self, piece: Piece) -> None:
        command = piece.text
        self.stream.optional()
        if self.stream.peek() == "{":
            name = joined(self.stream.argument()).strip()
        else:
            name = self.stream.pop().text.strip().partition(" ")[0]
        if command.endswith("import"):
            name = f"{name.rstrip('/') or '.'}/{joined(self.stream.argument()).strip()}"
        if command in _PACKAGES:
            for package in reversed(name.split(",")):
                self._load(piece, [package.strip() + _PACKAGES[command]], required=False)
        else:
            self._load(piece, [f"{name}.tex", name], required=True)

    def _load(self, piece: Piece, names: list[str], required: bool) -> None:
        shown = piece._replace(text=f"{piece.text}{{{names[-1]}}}")
        cause = f"{names[-1]} is not there, so its text and macros were not read"
        try:
            found = (self.files.open(name, piece.files[-1]) for name in names if self.files)
            source = next(filter(None, found), None)
        except Outside:
            source, required = None, True
            cause = f"{names[-1]} is outside the document's folder, so it was not read"
        except InputError as error:
            return self._problem(shown, error, fatal=False)
        self.included += source is not None
        if self.included > INCLUSIONS:
            raise InputError(f"more than {INCLUSIONS} files are included", "split the document")
        if source is None:
            if required:
                remedy = "put it in the folder, or name it with --macros"
                self._problem(shown, InputError(cause, remedy), fatal=False)
        elif required and source.name in piece.files:
            loop = InputError(f"{names[-1]} includes itself", "remove the loop")
            self._problem(shown, loop, fatal=True)
        elif required or source.name not in self.packages:
            self._open(source, piece.files)
        return None
