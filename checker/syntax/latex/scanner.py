"""From LaTeX to the tokens that bear on a value: sizes, colours and labels are gone.

Nothing is refused here. What is not understood stays as a sign, for the parser to refuse, so that
one odd row of a display does not cost the other rows.
"""

from __future__ import annotations

import re
import unicodedata

from checker import limits
from checker.syntax.latex import signs
from checker.syntax.latex.tokens import Token, Tokens, outermost
from checker.syntax.vocabulary import spelled

_LEXEME = re.compile(
    r"(?P<space>\s+|%[^\n]*)|(?P<command>\\[A-Za-z]+\s*)|(?P<raised>⁻?[⁰¹²³⁴-⁹]+)"
    r"|(?P<lowered>[₀-₉]+)|\\.|<=|>=|==|:=|=:|\.\.\.|.",
    re.DOTALL,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}((\{,\}|\\,)\d{3})+(\.\d+)?(?!\d)")
_DECIMAL = re.compile(r"\d+\{,\}\d+|\d*\.\d+|\d+", re.ASCII)
_LETTERS = re.compile("[A-Za-z]+")
_VARIANTS = {"ϵ": "epsilon", "ϕ": "phi", "ϑ": "vartheta"}
_ROWS = {"array", "alignat", "alignat*", "alignedat", "IEEEeqnarray", "IEEEeqnarray*"}
_LAYOUTS = re.compile(r"(equation|align|aligned|gather|gathered|split|multlined?|eqnarray)\*?")


def tokenise(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of text[start:end], with their places in the whole text."""
    return _Scanner(text, start, len(text) if end is None else end).sequence(closing=False)


def _is_symbol(tokens: Tokens) -> bool:
    """Whether this is one letter or word, with nothing after it but scripts."""
    scripts = all(token.text in ("_", "^", "'", "{") for token in tokens[1:])
    return bool(tokens) and tokens[0].kind in ("letter", "word") and scripts


class _Scanner:
    def __init__(self, text: str, position: int, end: int) -> None:
        self.text, self.position, self.end, self.depth = text, position, end, 0

    def sequence(self, closing: bool) -> list[Token]:
        found: list[Token] = []
        gap = 0
        while match := _LEXEME.match(self.text, self.position, self.end):
            lexeme = match[0].rstrip() if match["command"] else match[0]
            if lexeme == "}" and closing:
                self.position = match.end()
                return found
            if match["space"] or lexeme in signs.SPACES:
                self.position, gap = match.end(), max(gap, 1 if match["space"] else 2)
            elif lexeme in signs.COMBINING and found:
                self.position = match.end()
                found[-1] = found[-1]._replace(accent=signs.COMBINING[lexeme], end=match.end())
            elif lexeme in signs.SWITCHES:
                self.position = match.end()
                rest = self._nested(closing)
                return found + self._styled(
                    signs.SWITCHES[lexeme], self._group(match.start(), rest)
                )
            elif tokens := self._item(whole=True):
                if len(tokens) == 1 and tokens[0].kind == "group":
                    tokens = self._unwrapped(tokens[0], found)
                if tokens:
                    found += [tokens[0]._replace(gap=gap), *tokens[1:]]
                    gap = 0
        return [*found, Token("sign", "\\unclosed", self.end, self.end)] if closing else found

    def _nested(self, closing: bool) -> list[Token]:
        self.depth += 1
        if self.depth > limits.NESTING:
            self.position = self.end
        found = self.sequence(closing)
        self.depth -= 1
        return found

    def _group(self, start: int, inner: Tokens) -> Token:
        return Token("group", "{", start, self.position, inner=tuple(inner))

    @staticmethod
    def _unwrapped(group: Token, before: Tokens) -> list[Token]:
        """Braces are kept only where they may show what the author took to belong together."""
        inner = list(group.inner)
        if before and before[-1].text in ("\\log", "\\ln", "\\exp", "/") and inner:
            return [group]
        lone_sign = len(inner) == 1 and inner[0].kind != "number"
        statement = any(token.text in (*signs.RELATIONS, ":=") for _, token in outermost(inner))
        return inner if not inner or lone_sign or statement or _is_symbol(inner) else [group]

    def _skip(self, pattern: str) -> str:
        match = re.compile(pattern).match(self.text, self.position, self.end)
        self.position = match.end() if match else self.position
        return match[0] if match else ""

    def _argument(self) -> Token:
        """As TeX takes it: a group, or else a single character or command."""
        self._skip(r"(\s+|%[^\n]*)*")
        start = self.position
        self.depth += 1
        tokens = self._item(whole=False) if self.depth <= limits.NESTING else []
        self.depth -= 1
        return tokens[0] if [t.kind for t in tokens] == ["group"] else self._group(start, tokens)

    def _verbatim(self) -> str:
        start = self._argument().start
        return self.text[start : self.position].removeprefix("{").removesuffix("}")

    def _item(self, whole: bool) -> list[Token]:
        """The next thing in the text. Unless `whole`, a number or a word gives one character."""
        match = _LEXEME.match(self.text, self.position, self.end)
        if match is None or (match[0] == "}" and not whole):
            return []
        start, lexeme = match.start(), match[0].rstrip() if match["command"] else match[0]
        if whole and (run := self._number() or self._letters()):
            return run
        self.position = match.end()
        if match["raised"] or match["lowered"]:
            digits = unicodedata.normalize("NFKC", lexeme)
            inner = [t._replace(start=start, end=self.position) for t in tokenise(digits)]
            script = self._token("sign", "^" if match["raised"] else "_", start)
            return [script, self._group(start, inner)]
        if lexeme == "{":
            return [self._group(start, self._nested(closing=True))]
        if lexeme in "0123456789":
            return [self._token("number", lexeme, start)]
        name = _VARIANTS.get(lexeme) or (lexeme[1:] if match["command"] else spelled(lexeme))
        if name in signs.GREEK or (lexeme.isascii() and lexeme.isalpha()):
            return [self._token("letter", name, start)]
        if lexeme == "√":  # typed text, where the root covers a whole number or bracket
            return [self._token("sign", "\\root", start)]
        return self._command(signs.SPELLING.get(lexeme, lexeme), start)

    def _token(self, kind: str, text: str, start: int) -> Token:
        return Token(kind, text, start, self.position)

    def _number(self) -> list[Token]:
        for pattern, comma in ((_THOUSANDS, ""), (_DECIMAL, ".")):
            if match := pattern.match(self.text, self.position, self.end):
                self.position = match.end()
                digits = match[0].replace("{,}", comma).replace("\\,", "")
                return [self._token("number", digits, match.start())]
        return []

    def _letters(self) -> list[Token]:
        """A run of letters is a product, unless it spells something: `exp`, `2nlog`, `beta`."""
        match = _LETTERS.match(self.text, self.position, self.end)
        if match is None:
            return []
        run, start, self.position = match[0], match.start(), match.end()
        if run in signs.NOT_PRODUCTS:
            return [self._token("letters", run, start)]
        if run in signs.GREEK or run == "Rhat":
            token = self._token("letter", run, start)
            return [token._replace(text="R", accent="hat") if run == "Rhat" else token]
        function = next((f for f in (*signs.FUNCTIONS, "Pr") if run.endswith(f)), "")
        head = run.removesuffix(function)
        if len(head) > 3 and re.search("[a-z]{3}", head):
            return [self._token("letters", run, start)]
        found = [Token("letter", c, start + k, start + k + 1) for k, c in enumerate(head)]
        return [*found, self._operator(function, start + len(head))] if function else found

    def _operator(self, name: str, start: int) -> Token:
        return self._token("sign", "\\root" if name == "sqrt" else f"\\{name}", start)

    def _command(self, name: str, start: int) -> list[Token]:
        if name in signs.UNSEEN:
            return []
        if name in signs.UNSEEN_WITH_ARGUMENT:
            self._skip(r"\*|\[[^\]]*\]")
            self._argument()
            return []
        if name in signs.SIZES | signs.LEFT_SIZES | signs.RIGHT_SIZES:
            return self._delimiter(name)
        if name in signs.WRAPPERS:
            return self._wrapped(name)
        if name in signs.STACKS:
            return self._stacked(name, start)
        if name in signs.TEXT:
            return self._words(self._verbatim(), start)
        if name in signs.ACCENTS or name in signs.FONTS or name in signs.UPRIGHT:
            self._skip(r"\*")
            return self._styled(name, self._argument()._replace(start=start))
        if name == "\\begin":
            return self._environment(start)
        if name == "\\\\":
            self._skip(r"\*?(\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?")
        found = [self._token("sign", name, start)]
        if name == "\\sqrt" and (degree := self._skip(r"\[[^\]]*\]")):
            inner = tokenise(self.text, self.position - len(degree) + 1, self.position - 1)
            found = [found[0]._replace(inner=tuple(inner))]
        return found + [self._argument() for _ in range(signs.ARGUMENTS.get(name, 0))]

    def _delimiter(self, size: str) -> list[Token]:
        found = self._argument().inner
        if len(found) != 1:
            return list(found)
        shapes = {"<": "\\langle", ">": "\\rangle"}
        if size not in signs.SIZES:
            shapes["|"] = "\\lvert" if size in signs.LEFT_SIZES else "\\rvert"
        shape = shapes.get(found[0].text, found[0].text)
        return [] if shape == "." else [found[0]._replace(text=shape)]

    def _wrapped(self, name: str) -> list[Token]:
        self._skip(r"\[[^\]]*\]")
        for _ in range(signs.WRAPPERS[name]):
            self._argument()
        shown = self._argument()
        if "brac" in name and self._skip(r"\s*[_^]"):
            self._argument()
        return list(shown.inner) if name == "\\ensuremath" else [shown]

    def _stacked(self, name: str, start: int) -> list[Token]:
        """A mark on a relation stays with it, as a hint of what the step rests on."""
        mark, base = self._argument(), self._argument().inner
        if [token.text for token in base] == ["\\Pr"] or [t.font for t in base] == ["bb"]:
            return [*base, self._token("sign", "_", start), mark]
        if len(base) != 1 or base[0].text not in (*signs.RELATIONS, "\\lesssim", "\\approx"):
            return [self._token("sign", name, start)]
        defines = re.search(r"def|[dD]elta|triangle", self.text[mark.start : mark.end])
        return [
            base[0]._replace(text=":=" if defines else base[0].text, inner=(mark,), start=start)
        ]

    def _environment(self, start: int) -> list[Token]:
        name = self._verbatim()
        if name in _ROWS:
            self._argument()
        plain = name in _ROWS - {"array"} or _LAYOUTS.fullmatch(name)
        if plain:
            return []
        # The rows of a matrix or of cases are not statements of their own.
        finish = self.text.find(f"\\end{{{name}}}", self.position, self.end)
        self.position = self.end if finish < 0 else finish
        return [self._token("sign", f"\\begin{{{name}}}", start)]

    def _words(self, text: str, start: int) -> list[Token]:
        word = text.strip()
        if re.fullmatch(r"[Gg]enerali[sz]ation gap", word):
            return [self._token("word", "gap", start)]
        if word in (*signs.FUNCTIONS, "Pr"):
            return [self._operator(word, start)]
        if _LETTERS.fullmatch(text) and word not in signs.PROSE:
            return [self._token("word" if len(word) > 1 or word == "e" else "letter", word, start)]
        return [self._token("prose", word, start)] if word else []

    def _styled(self, command: str, group: Token) -> list[Token]:
        inner = group.inner
        if command in signs.UPRIGHT:
            word = "".join(token.text for token in inner).replace("\\", "").replace("root", "sqrt")
            if all(t.kind != "group" and not t.font for t in inner) and _LETTERS.fullmatch(word):
                return self._words(word, group.start) if word not in signs.GREEK else list(inner)
            return list(inner) if _is_symbol(inner) else [self._token("sign", command, group.start)]
        if command in signs.FONTS and [token.text for token in inner] == ["\\Pr"]:
            return list(inner)
        if signs.FONTS.get(command) in ("bb", "bf") and [token.text for token in inner] == ["1"]:
            return [group._replace(kind="word", text="Ind", font="bb", inner=())]  # an indicator
        style = "accent" if command in signs.ACCENTS else "font"
        if not _is_symbol(inner) or getattr(inner[0], style):
            return [self._token("sign", command, group.start)]
        head = inner[0]._replace(start=group.start, end=max(inner[0].end, group.end))
        if style == "accent":
            return [head._replace(accent=signs.ACCENTS[command]), *inner[1:]]
        return [head._replace(font=signs.FONTS[command]), *inner[1:]]
