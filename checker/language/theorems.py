"""Reading a theorem, an inclusion or an example: its setting, its statement and its steps."""

from __future__ import annotations

import re
from dataclasses import replace

from checker.errors import InputError
from checker.language.laws import SymbolFolder, law_of, parameter
from checker.language.reader import Assertion, Script, ScriptStep, quoted
from checker.language.reasons import read_interpretation
from checker.language.records import Family, Inclusion, Remark, Trial
from checker.language.settings import (
    FindSetting,
    SettingBlock,
    SettingReader,
    setting_named,
    shipped_block,
)
from checker.syntax.grammar import parse
from checker.syntax.plain import Node, elaborate, located
from checker.syntax.scripts import notes_on_ranges
from checker.syntax.vocabulary import Vocabulary, spelled
from checker.trusted.statements.examples import COUNT, FIRST, LAST, Count, Example
from checker.trusted.statements.settings import Interpretation, Setting, is_scalar
from checker.trusted.statements.statement import Unconfirmed
from checker.trusted.statements.symbols import DELTA
from checker.trusted.terms import (
    BOOL,
    INTEGER,
    TRUE,
    Function,
    Lambda,
    Term,
    call,
    conjunction,
    conjuncts,
    show,
    substitute,
    variable,
    variables,
)
from checker.trusted.witnesses.cells_and_coins import FACTS


def read_theorem(tree: Node, text: str = "", find: FindSetting = shipped_block) -> Script:
    """`text` is that of the file which the tree was parsed from."""
    word, name, title, home, preamble, conclusion, tags, ending = tree.children
    script = Script(str(name), quoted(title), tree.meta.line, tree.meta.end_line)
    script.text = text[tree.meta.start_pos : tree.meta.end_pos]
    script.notes = notes_on_ranges(tree)
    reader = _TheoremReader(script, find, home and setting_named(home, find))
    for item in preamble.children:
        reader.read(item)
    if word.data == "example_word":
        goal = reader.example(conclusion)
    elif conclusion.data == "meets":
        goal = reader.inclusion(conclusion)
    else:
        goal = reader.assertion("qed", conclusion.children, conclusion.children[0].meta.line)
    script.tags = reader.tags(tags.children, goal)
    reasons = None
    if ending.data == "cited":
        script.source = quoted(ending.children[0])
    else:
        for item in ending.children[:-1]:
            reader.read(item)
        qed, reasons = ending.children[-1].children
        goal = goal._replace(line=qed.line)
    script.steps.append(ScriptStep(goal, None, reasons.children if reasons else [], reader.scope))
    if reader.home and word.data != "example_word":
        key, setting = reader.home.offer.key, reader.home.setting
        script.records += filter(None, [law_of(script.name, key, setting, *script.statement)])
    return script


def bare_hypotheses(block: SettingBlock) -> Script:
    """A theorem that assumes the setting's hypotheses and shows nothing, so as to check them."""
    script = Script(block.setting.name, block.offer.title, block.line, block.line)
    reader = SettingReader(script)
    reader.enter(block.lineage)
    nothing = Assertion("qed", TRUE, TRUE, (), block.line)
    script.steps.append(ScriptStep(nothing, None, [], reader.scope))
    return script


class _TheoremReader(SettingReader):
    def __init__(self, script: Script, find: FindSetting, home: SettingBlock | None) -> None:
        super().__init__(script)
        self.find, self.home = find, home
        self.enter(home.lineage if home else ())

    def _using(self, _: Node, *reasons: Node) -> None:
        self.script.using += [(reason, self.scope) for reason in reasons]

    def _target(self, meets: Node) -> tuple[SettingBlock, Interpretation]:
        name, *arguments = meets.children[0].children
        target = setting_named(name, self.find)
        with located(meets):
            sets, meanings = read_interpretation(
                name, target.setting.parameters, arguments, self.scope
            )
        return target, Interpretation(sets, {k: _plain(v) for k, v in meanings.items()})

    @property
    def _own_assumptions(self) -> list[Term]:
        stated = (p for a in self.script.assumptions for p in conjuncts(a.term))
        return [p for p in stated if p not in self.script.inherited]

    def inclusion(self, meets: Node) -> Assertion:
        """That the hypotheses of the other setting hold, for the meanings that are given."""
        with located(meets):
            if len(meets.children) > 1:
                raise InputError("only an example has these parts", "begin it with 'example'")
            target, interpretation = self._target(meets)
        goal = conjunction(map(interpretation.of, target.setting.hypotheses))
        if self.home:
            self._record_inclusion(self.home, target, interpretation)
        return Assertion("qed", goal, goal, (), meets.meta.line)

    def _record_inclusion(
        self, home: SettingBlock, target: SettingBlock, interpretation: Interpretation
    ) -> None:
        mentioned = {*interpretation.free, *variables(*self._own_assumptions)}
        own = sorted(mentioned.difference(home.setting.parameters), key=lambda x: x.name)
        numbers = [x for x in own if isinstance(x, Term) and x.sort.is_number]
        apart = {x: parameter(x) for x in numbers}
        folder = SymbolFolder(home.setting)
        folded = [folder.folded(substitute(p, apart)) for p in self._own_assumptions]
        if all(folded) and len(numbers) == len(own):
            back = {y: x for x, y in apart.items()}
            inclusion = Inclusion(
                self.script.name,
                home.offer.key,
                self.script.title,
                target.offer.key,
                interpretation,
                tuple(numbers),
                tuple(substitute(p, back) for p in folded if p),
            )
            self.script.records.append(inclusion)

    def example(self, meets: Node) -> Assertion:
        with located(meets):
            if meets.data != "meets":
                raise InputError("an example meets a setting", "write 'meets NAME' for 'show'")
            target, interpretation = self._target(meets)
            try:
                example = self._example(target.setting, interpretation, meets.children[1:])
                goal = conjunction(example.obligations(target.setting))
            except Unconfirmed as error:
                raise InputError(str(error), "see docs/settings.md") from None
            assumed = [p for a in self.script.assumptions for p in conjuncts(a.term)]
            for p in assumed:
                if not is_scalar(p) and p not in FACTS:
                    remedy = "define its functions with 'let', from fair cells and coins"
                    raise InputError(f"an example cannot assume {show(p)}", remedy)
        clauses = meets.children[1:]
        family = Family(
            self.script.name,
            target.offer.key,
            self.script.title or self.script.name,
            example,
            tuple(filter(is_scalar, assumed)),
            tuple(self._trial(c) for c in clauses if c.data in ("values", "whole_range")),
            tuple(self._remark(c) for c in clauses if c.data == "remark"),
        )
        self.script.records.append(family)
        return Assertion("qed", goal, goal, (), meets.meta.line)

    def _example(self, target: Setting, meanings: Interpretation, clauses: list[Node]) -> Example:
        """It also brings the target's draws and symbols into scope, for the steps."""
        before, special = self.scope, target.under(meanings)
        symbols = {x.name: x for x, _ in (*special.symbols, *filter(None, [special.supremum]))}
        example = Example(meanings)
        for x, law in special.draws:
            self.add_draw(x, law)
        for x, value in special.symbols:
            self.define_symbol(x.name, value)
        for clause in (c for c in clauses if c.data == "count"):
            name, counted = spelled(clause.children[0]), self._count(*clause.children[1:])
            example, symbols[name] = example._replace(counted=counted), COUNT
            self.define_symbol(name, counted.value)
        words = replace(before.words, names=before.words.names | symbols, claim=True)
        stated = [node for c in clauses if c.data == "facts" for node in c.children[0].children]
        facts = [before.unfolded(_statement(node, words)) for node in stated]
        if special.supremum and any(special.supremum[0] in fact.free for fact in facts):
            places = [node for c in clauses if c.data == "at" for node in c.children[0].children]
            values = tuple(before.unfolded(elaborate(node, before.words)) for node in places)
            example = example._replace(worst_case=values)
            self.define_symbol(special.supremum[0].name, special.worst_case(values)[1])
        return example._replace(facts=tuple(p for fact in facts for p in conjuncts(fact)))

    def _count(self, value: Node, most: Node, law: Node) -> Count:
        words = self.scope.words
        chance = words.names.get(spelled(law))
        with located(law):
            if not isinstance(chance, Function) or chance.domain != (INTEGER, INTEGER):
                remedy = f"define {law}(a, b), the least chance that the count lies from a to b"
                raise InputError(f"{law} is not a function of two integers", remedy)
        parts = elaborate(value, words.extended(*self.open_draws)), elaborate(most, words)
        return Count(*map(self.scope.unfolded, (*parts, call(chance, FIRST, LAST))))

    def _trial(self, clause: Node) -> Trial:
        name, *nodes = clause.children
        words = self.scope.words
        words = words if DELTA.name in words.names else words.extended(DELTA)
        with located(name):
            x = words.variable(spelled(name))
            is_range = clause.data == "whole_range"
            if x in self.scope.values or not x.sort.is_number or (is_range and x.sort != INTEGER):
                remedy = "try values for a given number, or a range for a given integer"
                raise InputError(f"{name} cannot be tried like this", remedy)
        nodes = nodes if is_range else nodes[0].children
        return Trial(x, tuple(self.scope.unfolded(elaborate(v, words)) for v in nodes), is_range)

    def _remark(self, clause: Node) -> Remark:
        label, text = (quoted(token) or "" for token in clause.children)
        parts: list[str | Term] = []
        for position, piece in enumerate(re.split(r"\{([^{}]*)\}", text)):
            try:
                if position % 2:
                    node = parse(piece, "formulas").children[0]
                    parts.append(self.scope.unfolded(elaborate(node, self.scope.words)))
                else:
                    parts.append(piece)
            except InputError as error:
                cause = f"in {{{piece}}}, {error.cause}"
                raise InputError(cause, error.remedy, clause.meta.line, 1) from None
        return Remark(label, tuple(parts))


def _statement(node: Node, words: Vocabulary) -> Term:
    term = elaborate(node, words)
    with located(node):
        if term.sort != BOOL:
            raise InputError("this is not a statement", "compare it with something")
    return term


def _plain(meaning: Term | Lambda) -> Term | Lambda:
    """With names for a function's parameters that are the same in every run."""
    if isinstance(meaning, Term):
        return meaning
    names = tuple(variable(f"x#{k}", x.sort) for k, x in enumerate(meaning.parameters))
    return Lambda(names, meaning(*names))
