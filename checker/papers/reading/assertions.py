"""From a link that the text asserts to a line: a statement, with all that is doubtful about it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.sentences import Mention
from checker.papers.context.table import HIDDEN_FACTORS, Doubt, Grounds, Kind, Role
from checker.papers.formulas.trees import Node, name_of, walk
from checker.papers.layout import BlockKind, Link
from checker.papers.layout.idioms import DOUBTFUL
from checker.papers.lines import LearningProblem, Line
from checker.papers.meaning import setting
from checker.papers.meaning.elaborator import Elaborator, NoReading, with_integers
from checker.papers.reading.claims import claim_of
from checker.papers.reading.passage import Passage
from checker.papers.reading.premises import Premises, is_scalar, names_in
from checker.papers.reading.wording import about_hypotheses, about_the_sentence
from checker.syntax.latex.tokens import flattened
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import INTEGER, REAL, Term, show, subterms, variables

Where = Callable[[int, int], str]  # an offset in words, as seen from another


def line_of(
    here: Passage, mention: Mention, link: Link, node: Node, where: Where, *, pinned: bool
) -> Line:
    """Raises `Unreadable` if there is no statement to check."""
    broken = any(token.text in (DOUBTFUL, "\\\\", "\\quad") for token in flattened(link.tokens))
    if broken or link.carried or not (link.left and link.right):
        raise NoReading("a side of it may not be whole")
    reader, offset = here.reader(), link.relation.start
    claim = claim_of(here, reader, mention, node, pinned)
    if any(side in reader.opaque or side.op == "var" for side in claim.args) and not pinned:
        _require_content(here, reader, claim)
    premises = Premises(reader, claim, pinned=pinned)
    ranges = setting.guards(claim, reader.size, reader.class_size)
    assumptions = [p for p in premises.terms if p not in ranges.values()]
    held = {x for p in assumptions for x in p.free}
    assumptions += [guard for x, guard in ranges.items() if x in held and guard.args]
    goal = setting.closed(claim, ((x, guard) for x, guard in ranges.items() if x not in held))
    whole = frozenset(x.name for x in variables(goal) if here.context.kind(x.name) == Kind.INTEGER)
    goal, *assumptions = with_integers([goal, *assumptions], whole)
    statement = Statement(tuple(dict.fromkeys(assumptions)), goal)
    symbols = Counter(x.name for x in statement.term.free)
    if twice := [name for name, count in symbols.items() if count > 1]:
        raise NoReading(f"{min(twice)} stands for two things in it")
    doubts = [*reader.doubts, *_about_symbols(here, premises, statement, node)]
    if not pinned:
        doubts += [*_about_hypotheses(here, statement), *about_the_sentence(here, mention, link)]
    else:
        doubts = [doubt for doubt in reader.doubts if reader.opaque and not doubt.grave]
        doubts += [Doubt(f"nothing is assumed of {name}") for name in premises.unexplained()]
        if premises.unexplained() and not is_scalar(goal):
            raise NoReading(f"{doubts[-1].text}; pin it with `assume`")
    defined = [
        (
            f"{name_of(entry.value.pattern)} is "
            + ("defined" if entry.kind == Kind.DEFINITION else f"the {entry.value.meaning}"),
            entry.origin.offset,
        )
        for entry in reader.used
        if entry.kind in (Kind.DEFINITION, Kind.QUANTITY)
    ]
    if (level := here.context.lookup(Role.CONFIDENCE)) in reader.used and level:
        defined.append((f"with probability at least {show(level.value)}", level.origin.offset))
    curvatures = here.context.value(Role.CURVATURES, ())
    notes = dict.fromkeys([*premises.notes, *defined])
    return Line(
        site=here.document.site(link),
        offset=offset,
        statement=statement,
        problem=_sorted_alike(premises.problem, statement),
        setting=tuple(
            f"{text} ({'assumed' if at is None else where(at, offset)})" for text, at in notes
        ),
        doubts=tuple(dict.fromkeys(doubts)),
        universal=pinned or _is_universal(here, premises, goal, link),
        usual=tuple(premises.usual),
        of_instances=tuple(with_integers([*premises.of_instances, goal], whole)[:-1]),
        curvatures=tuple(x for x in variables(goal) if x.name in curvatures),
        pinned=pinned,
        states_theorem=here.scopes.kind == BlockKind.THEOREM,
        opaque=tuple(reader.opaque),
        continues=not link.first,
        in_proof=here.scopes.kind == BlockKind.PROOF,
        names_gap=_names_gap(here, node, claim),
    )


def _require_content(here: Passage, reader: Elaborator, claim: Term) -> None:
    """`f(x) = 2` and `T = f(x)` only say what something is, if nothing else is known of it."""
    known = names_in(*(fact.term for fact in here.context.hypotheses))
    for side, other in (claim.args, claim.args[::-1]) if len(claim.args) == 2 else ():
        is_atom = side in reader.opaque and side.free.isdisjoint(other.free)
        if is_atom and names_in(side).isdisjoint(known) and claim.op == "eq":
            raise NoReading("one side of it was not understood")


def _about_symbols(
    here: Passage, premises: Premises, statement: Statement, node: Node
) -> list[Doubt]:
    doubts = [
        Doubt(f"nothing was read about {name}", grave=False) for name in premises.unexplained()
    ]
    stability = here.context.value(Role.STABILITY)
    goal = statement.goal
    if (
        stability
        and stability.constant in goal.args
        and stability.constant.op == "var"
        and is_scalar(goal)
    ):
        doubts.append(Doubt("it gives the stability of a particular algorithm"))
    if any(
        part.is_letter and part.text in ("e", "pi") and here.context.kind(part.text)
        for part in walk(node)
    ):
        doubts.append(Doubt("a letter in it may be the constant of that name"))
    generic = (x.name for x in variables(goal) if re.fullmatch(r"C(_\d+)?'*", x.name))
    if is_scalar(goal) and goal.op != "eq":
        unknown = set(premises.unexplained())
        doubts += [Doubt(f"{name} may change its value") for name in generic if name in unknown]
    if BIG_O in goal.free:
        doubts.append(HIDDEN_FACTORS)
    if not is_scalar(goal):
        explained = premises.with_roles | {
            x.name for x in variables(goal) if premises.is_arbitrary(x.name)
        }
        constants = [
            x.name for x in variables(goal) if x.name[0] in "Cc" and x.name not in explained
        ]
        doubts += [Doubt(f"{name} may stand for a particular constant") for name in constants]
    return doubts


def _about_hypotheses(here: Passage, statement: Statement) -> list[Doubt]:
    """A hypothesis that names no symbol may narrow the problem, but hardly an identity."""
    names, goal = names_in(statement.term), statement.goal
    if not is_scalar(goal):
        return about_hypotheses(here, names, of_problem=True)
    named = about_hypotheses(here, names, of_problem=False)
    general = [] if goal.op == "eq" else about_hypotheses(here, set(), of_problem=True)
    return [*named, *(d._replace(grave=d.grave and not d.narrows) for d in general)]


def _is_universal(here: Passage, premises: Premises, goal: Term, link: Link) -> bool:
    """Whether each number in it was introduced as arbitrary, in its sentence or its theorem."""
    statement = here.scopes.statement
    cites = any("ref" in token.text for token in link.notes) or " ref " in here.sentence.words
    if cites and is_scalar(goal):
        return False

    def is_introduced(x: Term) -> bool:
        entry = here.context.lookup(x.name)
        if (
            entry is None
            or entry.origin.grounds == Grounds.PIN
            or not premises.is_arbitrary(x.name)
        ):
            return False
        own = here.sentence.span.holds(entry.origin.offset)
        in_statement = statement is not None and entry.origin.until <= statement.span.end
        may_count = x.name in SPELLINGS["count"] and x.sort != INTEGER
        exponents = (t.args[1] for t in subterms(goal) if t.op == "pow")
        return (own or in_statement) and not (may_count and any(x in e.free for e in exponents))

    return all(is_introduced(x) for x in variables(goal) if x.sort.is_number)


def _names_gap(here: Passage, node: Node, claim: Term) -> bool:
    """Whether one symbol stands for the difference of the two risks."""
    symbols = (part for part in walk(node) if part.kind in ("symbol", "apply"))
    values = (here.reader().attempt(part, REAL) for part in symbols if not is_scalar(claim))
    return any(
        value is not None and value.op == "sub" and value.args[0].op == "E" for value in values
    )


def _sorted_alike(problem: LearningProblem, statement: Statement) -> LearningProblem:
    """The n of a stability c/n is an integer, as it is in the statement."""
    if problem.stability is None:
        return problem
    return problem._replace(stability=with_integers([problem.stability, statement.term])[0])
