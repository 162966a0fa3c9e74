"""A relation about vectors as data for a worker: its goal, its hypotheses, what it may use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from checker.papers.context import phrases
from checker.papers.context.scopes import statement_around
from checker.papers.context.sentences import Mention, Sentence
from checker.papers.formulas.parser import parse
from checker.papers.formulas.trees import Node, name_of
from checker.papers.layout import Block, BlockKind, Document, Link, Site
from checker.papers.layout.idioms import DOUBTFUL
from checker.papers.meaning.elaborator import NoReading
from checker.papers.pins import Pins
from checker.papers.vectors.declarations import Declaration, Says, VectorScope
from checker.papers.vectors.elaborator import VectorElaborator
from checker.papers.vectors.hypotheses import ProblemBuilder
from checker.papers.vectors.problems import VectorHypothesis, VectorProblem
from checker.papers.vectors.stabilities import StatedConstant
from checker.papers.vectors.symbols import RUN, SAMPLE
from checker.prover.convexity.derived_facts import closed
from checker.prover.convexity.facts import GRADIENT, opened
from checker.syntax.latex.tokens import flattened
from checker.trusted.terms import (
    INTEGER,
    REAL,
    VECTOR,
    SortError,
    Term,
    apply,
    between,
    conjunction,
    conjuncts,
    given,
    has_size,
    number,
    show,
    subterms,
    variables,
)

_REMEMBERED = 24  # earlier lines that one line may use
_FARTHEST = 12_000  # characters back to one of them


@dataclass(eq=False)
class VectorAssertion:
    goal: Term
    offset: int
    problem: VectorProblem
    guards: list[Term]  # the hypotheses on the variables that it holds for all values of
    general: list[Term]
    where: str
    setting: dict[Term, str]  # each hypothesis in words
    doubt: str | None  # why its failure would not be the author's
    in_force: frozenset[int]  # the offsets of all that the text and the pins suppose here
    earlier: list[int] = field(default_factory=list)
    folded: VectorAssertion | None = None  # the same, with any vector for each abbreviation
    is_announced: bool = False  # as by "we need to show", so that its proof comes after it
    of_stability: bool = False  # the text gives only its right side, as the stability of a rule
    needs: Term | None = None  # a hypothesis that it is known to need
    borrowed: dict[Term, str] = field(default_factory=dict)  # hypotheses of the lines that it uses

    @property
    def statement(self) -> Term:
        return closed(self.general, given(conjunction(self.guards), self.goal))

    @property
    def assumptions(self) -> list[Term]:
        return [hypothesis.term for hypothesis in self.problem.hypotheses]


class VectorLine(NamedTuple):
    number: int
    nearby: Mapping[int, VectorAssertion]  # itself, and the lines that it may use
    site: Site
    states_theorem: bool


def _root(side: Term) -> Term | None:
    if side.op == "mul" and all(parts := [_root(arg) for arg in side.args]):
        return apply("mul", *filter(None, parts))
    return side.args[0] if side.op == "pow" and side.args[1] is number(2) else None


def _summary(links: Sequence[Term]) -> Term | None:
    """What a chain from one square to another says of their roots."""
    if not all(p.op in ("le", "eq") for p in links):
        return None
    left, right = _root(links[0].args[0]), _root(links[-1].args[1])
    return left <= right if left and right and left.op == "norm" else None


class LineWriter:
    def __init__(self, document: Document, pins: Pins) -> None:
        self._document, self._pins = document, pins
        self._assertions: list[VectorAssertion] = []
        self._blocks: list[Block | None] = []
        self._links: dict[int, Link] = {}

    def write(
        self,
        scope: VectorScope,
        sentence: Sentence,
        mention: Mention,
        links: Sequence[tuple[Link, Node]],
    ) -> None:
        scope, goals = self._with_pins(scope, mention.offset), []
        for link, node in links:
            reader = VectorElaborator(scope)
            try:
                goal = reader.statement(node)
            except (NoReading, SortError, RecursionError):
                continue
            whole = not any(t.text in (DOUBTFUL, "\\\\", "\\quad") for t in flattened(link.tokens))
            names = {(t.name, t.sort == VECTOR) for t in subterms(goal) if t.op in ("var", "app")}
            if (
                whole
                and not link.carried
                and len(dict(names)) == len(names)
                and _is_ours(scope, goal)
            ):
                folded = self._folded(reader, sentence, node, link.relation.start)
                self._links[len(self._assertions)] = link
                self._add(reader, sentence, goal, link.relation.start)
                self._assertions[-1].folded = folded
                if mention.is_premise:
                    self._assertions[-1].doubt = "it may be only the premise of an implication"
                self._assertions[-1].is_announced = phrases.says("announces", mention.before)
                goals.append(goal)
        if goals and len(goals) == len(links) and (summary := _summary(goals)) is not None:
            self._add(reader, sentence, summary, links[-1][0].relation.start)

    def _folded(
        self, reader: VectorElaborator, sentence: Sentence, node: Node, offset: int
    ) -> VectorAssertion | None:
        if not reader.abbreviations:
            return None
        as_vectors = (
            d._replace(says=Says.VECTOR, subject=None) if d in reader.abbreviations else d
            for d in reader.scope.declarations
        )
        plain = VectorElaborator(VectorScope(list(as_vectors)))
        try:
            return self._assertion(plain, sentence, plain.statement(node), offset)
        except (NoReading, SortError):
            return None

    def write_claim(self, claim: StatedConstant, sentence: Sentence, link: Link) -> None:
        offset, first = link.relation.start, len(self._assertions)
        try:
            for scope, node in (*claim.steps, (claim.scope, claim.bound)):
                reader = VectorElaborator(self._with_pins(scope, offset))
                self._add(reader, sentence, reader.statement(node), offset)
            needs = claim.needs and VectorElaborator(claim.scope).statement(claim.needs)
        except (NoReading, SortError):
            del self._assertions[first:], self._blocks[first:]
            return
        line = self._assertions[-1]
        line.needs = needs and closed([x for x in variables(needs) if x.name == "t"], needs)
        line.of_stability = True
        self._links[len(self._assertions) - 1] = link

    def _with_pins(self, scope: VectorScope, offset: int) -> VectorScope:
        pinned, said = self._pins.at(offset), list(scope.declarations)
        for at, link in (*pinned.definitions, *pinned.suppositions):
            left, right = parse(link.left), parse(link.right)
            if (at, link) in pinned.definitions:
                said.append(Declaration(Says.DEFINITION, left.head.text, at, offset, left, right))
            else:
                relation = Node("relation", (left, right), link.relation.text)
                said.append(Declaration(Says.SUPPOSITION, "", at, offset, body=relation))
        return VectorScope(said)

    def _add(self, reader: VectorElaborator, sentence: Sentence, goal: Term, offset: int) -> None:
        self._assertions.append(self._assertion(reader, sentence, goal, offset))
        self._blocks.append(statement_around(self._document.block(offset)))

    def _assertion(
        self, reader: VectorElaborator, sentence: Sentence, goal: Term, offset: int
    ) -> VectorAssertion:
        scope = reader.scope
        problem = ProblemBuilder(scope, reader, goal).problem
        problem.hypotheses += [
            VectorHypothesis(p, "", at, False) for at, p in self._pins.at(offset).assumptions
        ]
        counts = {d.key for d in scope.all(Says.COUNT)} | {reader.size.name}
        conditions = [h.term for h in problem.hypotheses if not h.by_construction]
        fixed = set(variables(*(h.term for h in problem.hypotheses if h.by_construction)))
        general = [
            x
            for x in variables(goal)
            if x not in fixed and x.sort != REAL and x.sort.kind != "law" and x.name not in counts
        ]
        ranges = list(_ranges(scope, reader, [goal, *(h.term for h in problem.hypotheses)], counts))
        problem.hypotheses += [VectorHypothesis(p, "", -1, False) for p in ranges]
        guards = [
            part for p in (*conditions, *ranges) if p.free & {*general} for part in conjuncts(p)
        ]
        setting = {h.term: self._in_words(h, offset) for h in problem.hypotheses if h.offset != -1}
        doubt = _doubt(scope, sentence, goal, problem)
        where = self._pins.where(offset, offset)
        in_force = frozenset(
            [
                *(d.offset for d in scope.declarations),
                *(at for at, _ in self._pins.at(offset).assumptions),
            ]
        )
        return VectorAssertion(
            goal, offset, problem, guards, general, where, setting, doubt, in_force
        )

    def _in_words(self, hypothesis: VectorHypothesis, offset: int) -> str:
        where = (
            "assumed" if hypothesis.offset is None else self._pins.where(hypothesis.offset, offset)
        )
        return f"{hypothesis.words or show(hypothesis.term)} ({where})"

    def finished(self) -> dict[int, VectorLine]:
        """A theorem may use the lines of its proof, and they may not use it."""
        of_proof: dict[Block, list[int]] = {}
        for k, block in enumerate(self._blocks):
            if block and block.proves:
                of_proof.setdefault(block.proves, []).append(k)
        for k, (line, block) in enumerate(zip(self._assertions, self._blocks, strict=True)):
            own = block and (block.proves or block)
            before = [
                j
                for j in range(max(k - _REMEMBERED, 0), k)
                if (not own or self._blocks[j] is not own or own is block)
                and not (self._assertions[j].is_announced and self._blocks[j] is block)
                and line.offset - self._assertions[j].offset < _FARTHEST
            ]
            later = (
                of_proof.get(block, [])[-_REMEMBERED:]
                if block and block.kind == BlockKind.THEOREM
                else []
            )
            if line.is_announced and block:
                ahead = range(k, min(k + _REMEMBERED, len(self._blocks)))
                later += [j for j in ahead if self._blocks[j] is block]
            line.earlier = [j for j in dict.fromkeys([*before, *later]) if j != k]
        return {
            link.relation.start: VectorLine(
                k,
                {j: self._assertions[j] for j in (k, *self._assertions[k].earlier)},
                self._document.site(link),
                any(block and block.kind == BlockKind.THEOREM for block in [self._blocks[k]]),
            )
            for k, link in self._links.items()
        }


def _is_ours(scope: VectorScope, goal: Term) -> bool:
    parts = list(subterms(goal))
    sums = any(t.op in ("sum", "prod") for t in parts) and scope.latest(Says.RECURRENCE)
    return bool(sums) or any(t.sort == VECTOR for t in parts)


def _ranges(
    scope: VectorScope, reader: VectorElaborator, terms: Sequence[Term], counts: set[str]
) -> Iterator[Term]:
    parts, first = list(subterms(*terms)), scope.latest(Says.FIRST_STEP)
    picking = ("index", "update") if scope.latest(Says.SAMPLE) else ("update",)
    positions = {t.args[1] for t in parts if t.op in picking}
    for x in variables(*terms):
        if x.sort == SAMPLE:
            yield has_size(x, reader.size)
        elif x.sort == INTEGER and x.name in counts:
            yield x >= 1
        elif x in positions:
            yield between(1, x, reader.size)
        elif x.sort == INTEGER and first and first.body:
            yield x >= reader.index(first.body)
        elif x.sort == INTEGER and any(t.op == "div" and x in t.args[1].free for t in parts):
            yield x >= 1


def _doubt(
    scope: VectorScope, sentence: Sentence, goal: Term, problem: VectorProblem
) -> str | None:
    """A line is called wrong only if the text has said what each of its symbols is."""
    names = [x.name for x in variables(goal, *(h.term for h in problem.hypotheses))]
    if len({*names}) < len(names):
        return "one symbol seems to stand for two things"
    if problem.guesses:
        return f"the text does not say that {problem.guesses[0]}"
    if problem.unread:
        return f"a hypothesis was not understood: {problem.unread[0]}"
    if sentence.says("denies_vector_line"):
        return "the words around it do not assert it"
    if RUN in goal.free and scope.latest(Says.DRAW) and not scope.latest(Says.CASE):
        return "it may speak of one case of the random index"
    said = (
        d
        for d in scope.all(Says.VECTOR, Says.ARBITRARY, Says.MINIMISER, Says.SUBGRADIENT)
        if d.subject
    )
    known = {name_of(d.subject) for d in said if d.subject} | {f.name for f in problem.recurrences}
    known |= {m.point.name for m in problem.minimisers} | {
        s.slope.name for s in problem.subgradients
    }
    known |= {o.value.body.name for o in problem.objectives if o.constants}
    updates = [update.body for update in problem.recurrences.values()]
    bounded = {
        t.name
        for h in problem.hypotheses
        for t in subterms(opened(h.term)[1])
        if t.op in ("var", "app")
    }
    uses_iterates = any(f in goal.free for f in problem.recurrences)
    for t in subterms(goal, *(updates if uses_iterates else ())):
        if t.op in ("var", "app") and t.sort in (VECTOR, REAL):
            is_number = t.sort == REAL and not any(arg.sort == VECTOR for arg in t.args)
            if t.name.removeprefix(GRADIENT) not in (bounded if is_number else known):
                return f"the text does not say what {t.name} is"
    return None
