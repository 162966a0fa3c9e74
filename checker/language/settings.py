"""Setting blocks, and reading what follows from one: its names, hypotheses, draws and symbols."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from checker.errors import InputError
from checker.language import records
from checker.language.reader import Reader, Script, block_trees, quoted
from checker.language.records import Captioned, Offer, Slip, WordedDefinition, Wording
from checker.syntax.grammar import exact_decimal
from checker.syntax.plain import Node, elaborate, located
from checker.syntax.vocabulary import spelled
from checker.trusted.kernel import manifest
from checker.trusted.statements.settings import Setting, is_scalar
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import HIGHEST_LOSS, LOWEST_LOSS, M
from checker.trusted.terms import TRUE, Term, conjuncts, number, show, variable
from checker.trusted.terms.encoding import TermTable

STABILITIES = ("replace", "remove")
_ABOUT_THE_OFFER = ("reads", "stability", "variant", "slip", "reports", "trivial")


@dataclass(frozen=True, eq=False)
class SettingBlock:
    offer: Offer
    setting: Setting
    lineage: tuple[Node, ...]  # the blocks that it extends, each once, and then its own
    text: str

    @property
    def line(self) -> int:
        return int(self.lineage[-1].meta.line)

    def to_json(self) -> dict[str, Any]:
        table = TermTable()
        return {
            "setting": self.setting.encoded(table),
            "offer": records.to_json(self.offer),
            "line": self.line,
            "text": self.text,
            "terms": table.rows,  # the manifest expects them last
        }


FindSetting = Callable[[str], SettingBlock | None]


@functools.cache
def shipped_block(name: str) -> SettingBlock | None:
    row = manifest.setting_rows().get(name)
    if row is None:
        return None
    return read_setting(block_trees(row["text"])[0], row["text"], shipped_block, name)


def own_or_shipped(own: Mapping[str, SettingBlock]) -> FindSetting:
    """A user's own setting comes first, so that a new one in the library breaks no file."""

    def find(name: str) -> SettingBlock | None:
        named = (block for block in reversed(list(own.values())) if block.setting.name == name)
        return next(named, None) or shipped_block(name)

    return find


def setting_named(token: Node, find: FindSetting) -> SettingBlock:
    found = find(str(token))
    if found is None:
        remedy = "define it earlier, or name one that `boundcheck library` lists"
        raise InputError(f"there is no setting {token}", remedy, token.line, token.column)
    return found


class SettingReader(Reader):
    """It adds draws: Pr(...) and E[...] are over them, and a `let` may depend on them."""

    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self.symbols: list[tuple[Term, Term]] = []
        self.supremum: tuple[Term, Term] | None = None
        self.supremum_text: WordedDefinition | None = None

    def enter(self, lineage: tuple[Node, ...], own: Node | None = None) -> None:
        """Read the blocks. What is inherited is placed at the line of the block that uses it."""
        for tree in lineage:
            for item in tree.children[-1].children:
                try:
                    if item.data not in _ABOUT_THE_OFFER:
                        self.read(item)
                except InputError as error:
                    if tree is own:
                        raise
                    cause = f"in the setting {tree.children[1]}, {error.cause}"
                    raise InputError(cause, error.remedy, self.script.line, 1) from None
        inherited = (a._replace(line=self.script.line) for a in self.script.assumptions)
        self.script.assumptions = sorted(inherited, key=lambda a: not is_scalar(a.term))
        self.script.inherited = frozenset(
            p for a in self.script.assumptions for p in conjuncts(a.term)
        )

    def add_draw(self, x: Term, law: Term) -> None:
        words = self.scope.words
        if x.name in words.names or any(x.name == y.name for y, _ in words.draws):
            raise InputError(f"{x.name} is declared twice", "choose another name")
        self.scope = replace(self.scope, words=replace(words, draws=(*words.draws, (x, law))))

    @property
    def open_draws(self) -> list[Term]:
        """Those that a `given` has not fixed."""
        return [x for x, _ in self.scope.words.draws if x.name not in self.scope.words.names]

    def define_symbol(self, name: str, body: Term) -> None:
        """One that depends on draws is a function of them, and may be written without them."""
        used = [x for x in self.open_draws if x in body.free]
        self.define(name, [(x, TRUE) for x in used], body)
        if used:
            words = self.scope.words
            random = words.random | {name: tuple(x.name for x in used)}
            self.scope = replace(self.scope, words=replace(words, random=random))

    def _draw(self, _: Node, name: str, node: Node) -> None:
        law = elaborate(node, self.scope.words.extended(*self.open_draws))
        if law.sort.kind != "law":
            raise InputError("only a distribution can be drawn from", "write draw S ~ P^n")
        self.add_draw(variable(spelled(name), law.sort.element), law)

    def _let(self, item: Node, declared: Node, value: Node) -> None:
        name, *ranges = declared.children
        if ranges:
            super()._let(item, declared, value)
            return
        body = elaborate(value, self.scope.words.extended(*self.open_draws))
        if body.sort.is_number:
            self.symbols.append((variable(spelled(name)), self.scope.unfolded(body)))
        self.define_symbol(spelled(name), body)

    def _least(self, _: Node, name: str, node: Node) -> None:
        x = variable(spelled(name))
        if x.name in self.scope.words.names:
            raise InputError(f"{x.name} is declared twice", "choose another name")
        words = replace(self.scope.words.extended(x), bound_names={})
        written = elaborate(node, words)
        self.supremum = x, self.scope.unfolded(written)
        text = f"{x.name} is the least number such that {show(written, words.bound_names)}"
        self.supremum_text = WordedDefinition(x.name, text, _names_in(written))


def read_setting(tree: Node, text: str, find: FindSetting, key: str) -> SettingBlock:
    """`text` is that of the file which the tree was parsed from."""
    kind, name, title, extended, body = tree.children
    parents = [setting_named(token, find) for token in (extended.children if extended else ())]
    lineage = (*{id(t): t for parent in parents for t in parent.lineage}.values(), tree)
    reader = SettingReader(Script(str(name), quoted(title), tree.meta.line, tree.meta.end_line))
    reader.enter(lineage, tree)
    clauses = {item.data: item.children[0] for item in body.children}
    offer = Offer(
        key,
        quoted(title),
        None if kind.data == "abstract" else str(kind.data).removesuffix("_word"),
        str(name).replace("_", "-"),
        _stability(clauses.get("stability"), parents),
        tuple(parent.offer.key for parent in parents),
        (*(slip for parent in parents for slip in parent.offer.slips), *_slips(body)),
        _captioned("reports", lineage, reader),
        _captioned("trivial", lineage, reader),
        _wording(reader),
    )
    if "variant" in clauses:
        main = setting_named(clauses["variant"], find).offer
        offer = offer._replace(option=main.option or offer.option, name=main.name)
    usual = "for the algorithm" if offer.option == "algorithm" else "in the setting"
    draws = tuple((x, reader.scope.unfolded(law)) for x, law in reader.scope.words.draws)
    has_range = {LOWEST_LOSS, HIGHEST_LOSS} <= {*reader.scope.words.names.values()}
    setting = Setting(
        str(name),
        quoted(clauses.get("reads")) or f"{usual} {offer.name}",
        tuple(p for a in reader.script.assumptions for p in conjuncts(a.term)),
        draws,
        # In a claim M is the user's own name for an end of the range, as in --loss -M,M.
        tuple((x, value) for x, value in reader.symbols if not (has_range and x is M)),
        reader.supremum,
    )
    try:
        setting.check()
    except Unconfirmed as error:
        raise InputError(str(error), "see docs/settings.md", tree.meta.line, 1) from None
    return SettingBlock(offer, setting, lineage, text[tree.meta.start_pos : tree.meta.end_pos])


def _names_in(*terms: Term) -> tuple[str, ...]:
    return tuple(sorted({x.name for term in terms for x in term.free}))


def _wording(reader: SettingReader) -> Wording:
    hypotheses = {
        p: show(p, a.bound_names)
        for a in reader.script.assumptions
        for p in conjuncts(a.written)
        if not is_scalar(reader.scope.unfolded(p))
    }
    definitions = [
        WordedDefinition(d.args[0].name, show(d, reader.scope.bound_names), _names_in(d.args[1]))
        for d in reader.script.definitions
    ]
    if reader.supremum_text:
        definitions.append(reader.supremum_text)
    return Wording(tuple(hypotheses.values()), _names_in(*hypotheses), tuple(definitions))


def _stability(token: Node | None, parents: list[SettingBlock]) -> str | None:
    if token is None:
        return next(filter(None, (parent.offer.stability for parent in parents)), None)
    with located(token):
        if token not in STABILITIES:
            raise InputError(f"{token} is not a kind of stability", "write replace or remove")
    return str(token)


def _slips(body: Node) -> list[Slip]:
    found = (item.children for item in body.children if item.data == "slip")
    return [Slip(quoted(text) or "", number(exact_decimal(factor))) for text, factor in found]


def _captioned(
    keyword: str, lineage: tuple[Node, ...], reader: SettingReader
) -> tuple[Captioned, ...]:
    """They are written as claims are, in the setting's symbols."""
    symbols, words = {x.name: x for x, _ in reader.symbols}, reader.scope.words
    words = replace(words, names=words.names | symbols, random={}, claim=True)
    items = (item for tree in lineage for item in tree.children[-1].children)
    found = []
    for text, node in (item.children for item in items if item.data == keyword):
        bound = elaborate(node, words)
        with located(node):
            if bound.op != "le" or bound.args[0] not in symbols.values():
                raise InputError("this is not a bound on a symbol", "write it as R <= ...")
            if keyword == "reports" and bound.args[1].op != "add":
                remedy = "write what is observed, then +, then a gap in brackets"
                raise InputError("this bound has no gap in it", remedy)
        found.append(Captioned(quoted(text) or "", *bound.args))
    return tuple(found)
