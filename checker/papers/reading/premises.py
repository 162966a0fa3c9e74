"""The hypotheses that bear on one line, and what is doubtful about them."""

from __future__ import annotations

from fractions import Fraction

from checker.papers.context.phrases import SPELLINGS
from checker.papers.context.table import (
    ZERO_ONE,
    ContextEntry,
    FunctionRange,
    Grounds,
    Hypothesis,
    Kind,
    Role,
)
from checker.papers.lines import LearningProblem
from checker.papers.meaning import mistakes, setting
from checker.papers.meaning.elaborator import Elaborator, NoReading
from checker.papers.meaning.setting import ANY_INDEX, ANY_SAMPLE, NEW_POINT, POINT, WITHOUT
from checker.trusted.statements.symbols import BIG_O
from checker.trusted.terms import (
    ONE,
    REAL,
    ZERO,
    Function,
    Term,
    between,
    call,
    for_all,
    functions_in,
    has_size,
    show,
    subterms,
    variable,
    variables,
)

STABLE_ZERO_ONE = "a stable zero-one loss may not move at all"
Note = tuple[str, int | None]  # a part of the setting in words, and where it is said


def names_in(*terms: Term) -> set[str]:
    return {x.name for term in terms for x in term.free}


def is_scalar(term: Term) -> bool:
    return all(isinstance(x, Term) and x.sort.is_number for x in term.free)


def _place(entry: ContextEntry | None) -> int | None:
    return None if entry is None or entry.origin.grounds == Grounds.ASSUMED else entry.origin.offset


class Premises:
    def __init__(self, reader: Elaborator, goal: Term, *, pinned: bool = False) -> None:
        self._reader, self._context, self._goal = reader, reader.context, goal
        self._pinned = pinned
        self.notes: list[Note] = []
        self.usual: list[Term] = []
        self.of_instances: list[Term] = []
        self.with_roles: set[str] = set()
        self._range: FunctionRange | None = None
        self._stability: Term | None = None
        self._convention = "replace"
        self._chance: Term | None = None
        of_functions = [] if is_scalar(goal) else self._about_functions()
        self.stated = self._connected([goal, *of_functions])
        stated = [fact.term for fact in self.stated]
        known = [p for p in reader.known if p.free]
        standing = self._standing(names_in(goal, *stated, *of_functions, *known), stated)
        ordered = [*standing, *known, *stated, *of_functions]
        self.terms = sorted(dict.fromkeys(ordered), key=lambda p: not is_scalar(p))

    @property
    def problem(self) -> LearningProblem:
        ends = (self._range.lo, self._range.hi) if self._range else None
        stability = self._context.value(Role.STABILITY)
        averaged = bool(stability and stability.notion == "averaged")
        return LearningProblem(
            self._reader.size, self._stability, self._convention, ends, self._chance, averaged
        )

    def _connected(self, terms: list[Term]) -> list[Hypothesis]:
        """The hypotheses that a chain of shared symbols links to the terms."""
        facts = [
            f
            for f in self._context.hypotheses
            if (is_scalar(f.term) or not is_scalar(self._goal))
            and (BIG_O in self._goal.free or BIG_O not in f.term.free)
        ]
        names, count = names_in(*terms), -1
        while count != len(names):
            count = len(names)
            names = names.union(*(own for f in facts if (own := names_in(f.term)) & names))
        found = [fact for fact in facts if names_in(fact.term) & names]
        for fact in found:
            self._reader.doubts += fact.doubts
            self.notes.append((show(fact.term), fact.origin.offset))
        return found

    def _about_functions(self) -> list[Term]:
        reader, functions = self._reader, functions_in(self._goal)
        losses = [f for f in functions if setting.is_loss(f)]
        algorithms = [f for f in functions if setting.is_algorithm(f)]
        of_points = [f for f in functions if f.domain == (POINT,) and f.result == REAL]
        loss = _the_one(losses, self._context.value(Role.LOSS))
        algorithm = _the_one(algorithms, self._context.value(Role.ALGORITHM))
        values = loss or (
            _the_one(of_points, reader.main_sample.letter)
            if reader.main_sample.of_numbers
            else None
        )
        if len(functions) > len({values, algorithm, WITHOUT, setting.LAWS} & set(functions)):
            reader.may_be_narrower("nothing is known of a function in it")
        facts = [setting.forgets_deleted_point(reader.size)] if WITHOUT in functions else []
        if reader.class_size and algorithms:
            size = has_size(ANY_SAMPLE, reader.size)
            inside = (between(1, call(f, ANY_SAMPLE), reader.class_size) for f in algorithms)
            facts += [for_all(ANY_SAMPLE, p, size) for p in inside]
        named = self._context.value(Role.ALGORITHM)
        if algorithm and named and algorithm.name[0].isupper() and algorithm.name[0] != named[0]:
            reader.may_be_narrower(f"only {named} is said to be stable, and not {algorithm.name}")
        elif loss and algorithm:
            facts += self._stable(loss, algorithm)
        if any(map(setting.is_over_sample, subterms(self._goal))):
            self.notes.append(
                ("independent points", _place(self._context.lookup(Role.INDEPENDENCE)))
            )
        if values:
            facts += self._bounded(values)
        return list(dict.fromkeys(facts))

    def _stable(self, loss: Function, algorithm: Function) -> list[Term]:
        reader, entry = self._reader, self._context.lookup(Role.STABILITY)
        if entry is None or entry.value is None:
            return []
        constant, notion = entry.value
        if notion not in ("uniform", "averaged"):
            reader.may_be_narrower(f"its notion of stability ({notion}) is not uniform stability")
            return []
        if notion == "averaged" and not _has_only_means(self._goal):
            raise NoReading("the stability is in expectation, so only means are checked")
        if entry.origin.grounds == Grounds.ASSUMED:
            claim = self._goal
            if claim.op == "eq" and claim.free.isdisjoint(constant.free):
                return []  # an identity needs no stability
            reader.may_be_narrower(
                f"the text does not say here that {show(constant)} is the stability"
            )
        convention = self._context.lookup(Role.CONVENTION)
        self._stability, self._convention = constant, convention.value if convention else "replace"
        self.notes.append((f"{self._convention}-one stability", _place(convention)))
        if self._convention == "replace":
            changed = setting.replaced(ANY_SAMPLE, ANY_INDEX, NEW_POINT)
            return [setting.stable(loss, algorithm, changed, reader.size, constant)]
        if (
            convention
            and convention.origin.grounds == Grounds.PROSE
            and convention.origin.offset > entry.origin.offset + 600
        ):
            reader.doubt("the text may not mean remove-one stability")
        moved = setting.stable(
            loss, algorithm, call(WITHOUT, ANY_SAMPLE, ANY_INDEX), reader.size, constant
        )
        return [setting.forgets_deleted_point(reader.size), moved]

    def _bounded(self, function: Function) -> list[Term]:
        entry = self._context.lookup(Role.RANGE)
        if mistakes.is_zero_one(function):
            if mistakes.target_of(function) in names_in(self._goal):
                self._reader.may_be_narrower("one of its rules is the target")
            self._range = ZERO_ONE
            self._note_two_values(function)
            self.notes.append((f"{function.name} is the zero-one loss", None))
            return [setting.bounded(function, ZERO, ONE, self._reader.class_size)]
        self._range = entry.value if entry else self._default_range(function)
        if self._range is None:
            if entry is not None or not _has_only_means(self._goal):
                self._reader.may_be_narrower(
                    "no range was read for the loss; pin one with `loss 0, M`"
                )
            return []
        lo, hi = self._range.lo, self._range.hi
        if self._range.has_only_ends:
            self._note_two_values(function)
        if entry is None and not _has_only_means(self._goal):
            self._reader.may_be_narrower(
                "the range of the loss was only assumed; pin it with `loss 0, M`"
            )
        what = "loss" if setting.is_loss(function) else function.name
        self.notes.append((f"{what} in [{show(lo)}, {show(hi)}]", _place(entry)))
        return [setting.bounded(function, lo, hi, self._reader.class_size)]

    def _note_two_values(self, loss: Function) -> None:
        """No proof needs it, but a counterexample with a loss of 1/2 would be none."""
        self.of_instances.append(setting.is_zero_or_one(loss, self._reader.class_size))
        if self._stability is not None:
            self._reader.may_be_narrower(STABLE_ZERO_ONE)

    def _default_range(self, function: Function) -> FunctionRange | None:
        """Where the text is silent, a loss lies in [0, M] if the line has an M, else in [0, 1]."""
        tops = [name for name in SPELLINGS["loss_bound"] if name in names_in(self._goal)]
        spoken_for = any(self._context.kind(name) or self._is_constrained(name) for name in tops)
        if not setting.is_loss(function) or len(tops) > 1 or spoken_for:
            return None
        return FunctionRange(ZERO, variable(tops[0]) if tops else ONE)

    def _is_constrained(self, name: str) -> bool:
        unread = any(name in said.names for said in self._context.unread)
        return unread or any(name in names_in(fact.term) for fact in self._context.hypotheses)

    def _standing(self, names: set[str], stated: list[Term]) -> list[Term]:
        """What the role of each symbol implies."""
        context, size, facts = self._context, self._reader.size, []
        stability, sized = context.lookup(Role.STABILITY), context.lookup(Role.SIZE)
        if size.name in names and (sized or stability or not is_scalar(self._goal)):
            facts.append(size >= 1)
            self._role(size, "the sample size", _place(sized), size >= 10)
        constant = stability.value.constant if stability and stability.value else None
        if constant is not None and names_in(constant) & names and BIG_O not in constant.free:
            facts.append(constant >= 0)
            self._role(
                constant,
                "the stability",
                _place(stability),
                constant <= Fraction(1, 10),
                constant > 0,
            )
        ends = self._range or context.value(Role.RANGE)
        if ends and names_in(ends.lo, ends.hi) & names:
            facts.append(ends.hi > 0 if ends.lo in (ZERO, -ends.hi) else ends.lo < ends.hi)
            self.with_roles |= names_in(ends.lo, ends.hi)
        named = context.lookup(Role.CHANCE)
        chance = variable(named.value if named else "delta")
        in_logarithm = any(t.op == "log" and chance in t.free for t in subterms(self._goal))
        if (
            chance.name in names
            and context.kind(chance.name) != Kind.VECTOR
            and (named or in_logarithm or not is_scalar(self._goal))
        ):
            self._chance = chance
            facts += [ZERO < chance, chance < 1]
            self._role(chance, "the chance of failure", _place(named), chance <= Fraction(1, 10))
        if (count := self._reader.class_size) and (count.name in names):
            facts.append(count >= 1)
            self.with_roles.add(count.name)
        facts = [*(p for p in facts if not _is_among(p, stated)), *self._deviations(names, stated)]
        return [*facts, *([] if self._pinned else self._divisors([*facts, *stated]))]

    def _divisors(self, facts: list[Term]) -> list[Term]:
        """Nobody says that the n of `1/n` or the M of `1/M` is positive."""
        ranged = names_in(*(p for p in facts if len(p.free) == 1))
        ranged = ranged.union(*(said.names for said in self._context.unread))
        below = (t.args[1] for t in subterms(self._goal) if t.op == "div")
        found = [
            x
            for x in dict.fromkeys(x for divisor in below for x in _factors(divisor))
            if x.op == "var"
            and x.name in SPELLINGS["positive"]
            and x.name not in ranged
            and not self.is_arbitrary(x.name)
        ]
        facts = [x >= 1 if x.name in SPELLINGS["size"] else x > 0 for x in found]
        self.notes += [(show(p), None) for p in facts]
        return facts

    def _role(self, term: Term, part: str, offset: int | None, *usual: Term) -> None:
        self.notes.append((f"{show(term)} is {part}", offset))
        self.usual += usual
        if offset is not None or not is_scalar(self._goal):
            self.with_roles |= names_in(term)

    def _deviations(self, names: set[str], stated: list[Term]) -> list[Term]:
        """The t of a tail bound is positive, if the text says nothing of its sign."""
        everything = list(subterms(self._goal, *stated))
        in_tail = names_in(*(t for t in everything if t.op == "exp" and t.args[0].op != "var"))
        is_tail = any(t.op == "if" for t in everything) or self._chance is not None
        squared = {t.args[0] for t in everything if t.op == "pow"}
        ranged = names_in(*(p for p in stated if len(p.free) == 1))
        found = [
            x
            for x in variables(self._goal, *stated)
            if x.name in SPELLINGS["deviation"]
            and x.sort == REAL
            and x.name not in ranged | self.with_roles
            and ((is_tail and not is_scalar(self._goal)) or (x.name in in_tail and x in squared))
        ]
        self.notes += [(f"{x.name} > 0", None) for x in found]
        self.with_roles |= names_in(*found)
        return [x > 0 for x in found]

    def unexplained(self) -> list[str]:
        """The numbers in the line that have no role, no range and no introduction."""
        bounded = names_in(*(fact.term for fact in self.stated), *self._reader.opaque)
        positions = {*setting.positions_in(self._goal), *setting.class_members_in(self._goal)}
        numbers = (x for x in variables(self._goal) if x.sort.is_number and x not in positions)
        left = (x.name for x in numbers if x.name not in bounded | self.with_roles)
        return [name for name in left if not self.is_arbitrary(name)]

    def is_arbitrary(self, name: str) -> bool:
        entry = self._context.lookup(name)
        return entry is not None and entry.kind in (Kind.NUMBER, Kind.INTEGER) and bool(entry.value)


def _factors(term: Term) -> list[Term]:
    if term.op in ("mul", "sqrt", "pow"):
        return [x for arg in term.args[: 1 + (term.op == "mul")] for x in _factors(arg)]
    return [term]


def _the_one(functions: list[Function], name: str | None) -> Function | None:
    return (
        functions[0]
        if len(functions) == 1
        else next((f for f in functions if f.name == name), None)
    )


def _is_among(p: Term, stated: list[Term]) -> bool:
    turned = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}[p.op]
    return any(q is p or (q.op == turned and q.args == p.args[::-1]) for q in stated)


def _has_only_means(goal: Term) -> bool:
    """Whether the loss enters only through its expectation, so that its range does not matter."""
    means = [t for t in subterms(goal, enter_binders=False) if t.op == "E"]
    curved = ("if", "abs", "pow", "exp", "sup", "max", "min")
    inside = (t for t in subterms(*means) if t.op in curved and not is_scalar(t))
    return bool(means) and not any(inside) and not any(map(setting.is_random, goal.free))
