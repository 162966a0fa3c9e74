"""The ways in which LaTeX defines a macro, and what a use of one stands for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from checker.papers.sources.stream import Piece, Stream, joined


class Parameter(NamedTuple):
    default: tuple[str, ...] | None = None  # if it is optional
    until: str = ""  # what ends it, as in \def\f(#1){...}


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
        for number, (default, until) in enumerate(self.parameters, 1):
            if default is None:
                given = stream.until(until) if until else stream.argument()
            elif (written := stream.optional()) is not None:
                given = written
            else:
                given = [inner._replace(text=text) for text in default]
            arguments[f"#{number}"] = given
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

_PROGRAM = re.compile(r"\\(\w*@|if(?!f$)|If[A-Z]|expandafter|csname|futurelet|the$|mathchoice)")
_DISPLAY = r"\{(equation|align|eqnarray|gather|multline|displaymath)"
_OPENS_MATH = re.compile(rf"\\begin{_DISPLAY}|\\\[|\$")
_CLOSES_MATH = re.compile(rf"\\end{_DISPLAY}|\\\]|\$")


def _texts(pieces: list[Piece]) -> tuple[str, ...]:
    return tuple(piece.text for piece in pieces)


def _macro(body: list[Piece], parameters: list[Parameter], prefix: str = "") -> Macro | None:
    """A body that computes would need TeX itself, and a guess at it could misread a formula."""
    if any(_PROGRAM.match(piece.text) for piece in body):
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


def _provided(stream: Stream, known: Known) -> Definitions:
    return ((name, macro) for name, macro in _command(stream, known) if name not in known)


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


def _document_command(stream: Stream, _known: Known) -> Definitions:
    name, kinds, body = _name(stream), joined(stream.argument()), stream.argument()
    found = re.findall(r"m|O\{([^{}\\]+)\}|(\S)", kinds)
    parameters = [Parameter((default,) if default else None) for default, _ in found]
    yield name, None if any(other for _, other in found) else _macro(body, parameters)


def _environment(stream: Stream, _known: Known) -> Definitions:
    """Only one that sets a formula is expanded: the others are wanted for their names."""
    name, parameters = _name(stream), _counted(stream)
    opening, closing = stream.argument(), stream.argument()
    if _OPENS_MATH.search(joined(opening)) and _CLOSES_MATH.search(joined(closing)):
        yield f"\\begin{{{name}}}", _macro(opening, parameters)
        yield f"\\end{{{name}}}", _macro(closing, [])


DEFINERS: dict[str, Callable[[Stream, Known], Definitions]] = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\DeclareRobustCommand"), _command),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _environment),
    **{f"\\{how}DocumentCommand": _document_command for how in ("New", "Renew", "Declare")},
    "\\providecommand": _provided,
    "\\let": _let,
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiters,
}
