"""The ways in which LaTeX defines a macro, and what a use of one stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple, TypeAlias

from checker.papers.sources.branches import CHOOSERS, FALSE, NO_VALUE, TRUE
from checker.papers.sources.stream import Piece, Stream, joined


class Parameter(NamedTuple):
    default: tuple[str, ...] | None = None  # if it is optional
    until: str = ""  # what ends it, as in \def\f(#1){...}
    brackets: str = "[]"  # around it, if it is optional
    flag: str = ""  # a character such as `*`, of which only the presence counts
    empty_is_absent: bool = False

    def taken(self, call: Piece, stream: Stream) -> list[Piece]:
        if self.flag:
            return [call._replace(text=TRUE if stream.take(self.flag) else FALSE)]
        if self.default is None:
            return stream.until(self.until) if self.until else stream.argument()
        written = stream.optional(self.brackets)
        if written is None or (self.empty_is_absent and not written):
            return [call._replace(text=text) for text in self.default]
        return written


class Macro(NamedTuple):
    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: str = ""  # what must come before the first argument
    final: bool = False  # its body is a command of TeX's own, whatever that name means later

    def use(self, call: Piece, stream: Stream) -> list[Piece]:
        """Take the arguments from the stream. They keep their lines; the body gets the call's."""
        inner = call._replace(depth=call.depth + 1)
        if self.prefix == "*":
            stream.take("*")
        elif self.prefix and not stream.take(self.prefix):
            return [inner._replace(text="\\unmatched")]
        arguments: dict[str, list[Piece]] = {"##": [inner._replace(text="#")]}
        for number, parameter in enumerate(self.parameters, 1):
            arguments[f"#{number}"] = parameter.taken(inner, stream)
        found: list[Piece] = []
        for text in self.body:
            if text in arguments:
                found += arguments[text]
            elif text.isdigit() and found and found[-1].text == "#":  # a nested definition's
                found[-1] = inner._replace(text=f"#{text}")
            else:
                found.append(inner._replace(text=text))
        return found


# None is the meaning of a macro that is defined but not understood. It is left as it is written.
Definitions: TypeAlias = Iterator[tuple[str, Macro | None]]
Known: TypeAlias = Mapping[str, Macro | None]
Definer: TypeAlias = Callable[[Stream, Known], Definitions]

_PROGRAM = re.compile(r"\\(\w*@|if(?!f$|mmode$)|If[A-Z]|expandafter|csname|futurelet|the$)")
_DISPLAY = r"\{(equation|(fl)?align|(IEEE)?eqnarray|gather|multline|displaymath|dmath)"
_OPENS_MATH = re.compile(rf"\\begin{_DISPLAY}|\\\[|\$")
_CLOSES_MATH = re.compile(rf"\\end{_DISPLAY}|\\\]|\$")


def _texts(pieces: list[Piece]) -> tuple[str, ...]:
    return tuple(piece.text for piece in pieces)


def _computes(body: Iterable[str]) -> bool:
    return any(_PROGRAM.match(text) and text not in CHOOSERS for text in body)


def _macro(body: list[Piece], parameters: list[Parameter], prefix: str = "") -> Macro | None:
    """A body that computes would need TeX itself, and a guess at it could misread a formula."""
    if _computes(_texts(body)):
        return None
    return Macro(_texts(body), tuple(parameters), prefix)


def _name(stream: Stream) -> str:
    stream.take("*")
    return joined(stream.argument()).strip()


def _counted(stream: Stream) -> list[Parameter]:
    count = joined(stream.optional() or []).strip()
    parameters = [Parameter()] * (int(count) if re.fullmatch("[1-9]", count) else 0)
    if parameters and (default := stream.optional()) is not None:
        parameters[0] = Parameter(_texts(default))
    return parameters


def _command(stream: Stream, _known: Known) -> Definitions:
    name, parameters = _name(stream), _counted(stream)
    yield name, _macro(stream.argument(), parameters)


def _provided(definer: Definer, stream: Stream, known: Known) -> Definitions:
    return ((name, macro) for name, macro in definer(stream, known) if name not in known)


def _def(stream: Stream, _known: Known) -> Definitions:
    name = stream.token().text
    prefix, *ends = (part.strip() for part in re.split(r"#\d", joined(stream.until("{"))))
    body = stream.until("}")
    simple = len(prefix) < 2 and all(re.fullmatch(r"|.|\\[A-Za-z]+", end) for end in ends)
    yield name, _macro(body, [Parameter(until=end) for end in ends], prefix) if simple else None


def _let(stream: Stream, known: Known) -> Definitions:
    name = stream.token().text
    stream.take("=")
    other = stream.token().text
    if other in ("\\relax", "\\undefined", "{", "}"):
        yield name, None
    else:
        yield name, known[other] if other in known else Macro((other,), final=True)


def _operator(stream: Stream, _known: Known) -> Definitions:
    name = _name(stream)
    yield name, Macro(("\\operatorname", "{", *_texts(stream.argument()), "}"))


def _delimiters(stream: Stream, _known: Known) -> Definitions:
    name, left, right = _name(stream), _texts(stream.argument()), _texts(stream.argument())
    body = ("\\left", *left, " ", "#2", "\\right", *right, " ")
    yield name, Macro(body, (Parameter(()), Parameter()), "*")


def _delimiters_with_body(padded: bool, stream: Stream, _known: Known) -> Definitions:
    """`\\DeclarePairedDelimiterX`, and `XPP`, which has code before and after the delimiters."""
    name, parameters = _name(stream), _counted(stream)
    before = stream.argument() if padded else []
    left, right = _texts(stream.argument()), _texts(stream.argument())
    after = stream.argument() if padded else []
    inside = _texts([piece for piece in stream.argument() if piece.text != "\\delimsize"])
    body = (*_texts(before), "\\left", *left, " ", *inside, "\\right", *right, " ", *_texts(after))
    # The size, which is optional, comes first and moves each argument up by one.
    moved = tuple(f"#{int(text[1]) + 1}" if re.fullmatch(r"#\d", text) else text for text in body)
    yield name, None if _computes(body) else Macro(moved, (Parameter(()), *parameters), "*")


def _command_with_options(stream: Stream, _known: Known) -> Definitions:
    """`\\newcommandx{\\f}[2][1=a]`, where any of the arguments may be optional."""
    name, count = _name(stream), joined(stream.optional() or []).strip()
    parameters = [Parameter()] * (int(count) if re.fullmatch("[1-9]", count) else 0)
    options, understood = Stream(), True
    if written := stream.optional():
        options.push([*written, written[-1]._replace(text=",")])
    while options.peek():
        option = Stream()
        option.push(options.until(","))
        key = option.peek().partition("=")[0].strip()
        if key.isdigit() and 1 <= int(key) <= len(parameters):
            default = option.rest("=")
            parameters[int(key) - 1] = Parameter(_texts(default))
        elif key == "usedefault":
            understood = not option.rest("=")
        elif key not in ("", "addprefix"):
            understood = False
    if "usedefault" in joined(written or []):
        parameters = [parameter._replace(empty_is_absent=True) for parameter in parameters]
    body = stream.argument()
    yield name, _macro(body, parameters) if understood else None


def _document_command(stream: Stream, _known: Known) -> Definitions:
    name, kinds = _name(stream), Stream()
    kinds.push(stream.argument())
    body, parameters = stream.argument(), []
    while kinds.peek():
        kind = kinds.token().text
        if kind == "m":
            parameters.append(Parameter())
        elif kind in ("s", "t"):
            parameters.append(Parameter(flag="*" if kind == "s" else kinds.token().text))
        elif kind in ("o", "O", "d", "D", "r", "R", "g", "G"):
            brackets = {"o": "[]", "g": "{}"}.get(kind.lower())
            brackets = brackets or kinds.token().text + kinds.token().text
            default = _texts(kinds.argument()) if kind.isupper() else (NO_VALUE,)
            parameters.append(Parameter(default, brackets=brackets))
        elif kind not in ("+", "!"):
            yield name, None
            return
    yield name, _macro(body, parameters)


def _copy(stream: Stream, known: Known) -> Definitions:
    name, other = _name(stream), _name(stream)
    yield name, known[other] if other in known else Macro((other,), final=True)


def _environment(stream: Stream, _known: Known) -> Definitions:
    """Only one that sets a formula is expanded: the others are wanted for their names."""
    name, parameters = _name(stream), _counted(stream)
    opening, closing = stream.argument(), stream.argument()
    if _OPENS_MATH.search(joined(opening)) and _CLOSES_MATH.search(joined(closing)):
        yield f"\\begin{{{name}}}", _macro(opening, parameters)
        yield f"\\end{{{name}}}", _macro(closing, [])


DEFINERS: dict[str, Definer] = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\DeclareRobustCommand"), _command),
    **dict.fromkeys(("\\newrobustcmd", "\\renewrobustcmd"), _command),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _environment),
    **dict.fromkeys(
        ("\\newcommandx", "\\renewcommandx", "\\DeclareRobustCommandx"), _command_with_options
    ),
    **{
        f"\\{how}{kind}": definer
        for how in ("New", "Renew", "Declare")
        for kind, definer in (
            ("DocumentCommand", _document_command),
            ("ExpandableDocumentCommand", _document_command),
            ("CommandCopy", _copy),
        )
    },
    "\\providecommand": partial(_provided, _command),
    "\\providecommandx": partial(_provided, _command_with_options),
    "\\ProvideDocumentCommand": partial(_provided, _document_command),
    "\\let": _let,
    "\\LetLtxMacro": _copy,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiters,
    "\\DeclarePairedDelimiterX": partial(_delimiters_with_body, False),
    "\\DeclarePairedDelimiterXPP": partial(_delimiters_with_body, True),
}
