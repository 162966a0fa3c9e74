"""Checking the lines of one proof in order, each from the hypotheses and the lines before it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from checker.errors import InputError
from checker.papers.lines import Choice, Line
from checker.papers.steps import advice, alarms, arithmetic, gap_bounds, instances, methods, repairs
from checker.papers.steps.proofs import LineProver
from checker.prover import inequality, schedule
from checker.prover.counterexamples import point_witnesses
from checker.prover.goal_forms import is_evaluable
from checker.results import Result, Verdict
from checker.trusted.statements.claims import Claim
from checker.trusted.statements.statement import Statement
from checker.trusted.statements.symbols import MEAN, PROBABILITY
from checker.trusted.terms import COMPARISONS, Term, show, subterms
from checker.workers import clock

_SCREEN, _SEARCH = 16, 900  # instances, before and after the search for a proof
_EARLIER = 12  # the lines that a line may rest on
_ALARMS = (Verdict.REFUTED, Verdict.UNSUPPORTED)


class Unproved(NamedTuple):
    line: Line
    is_false: bool


class ProofChecker:
    def __init__(self, certify: bool) -> None:
        self._certify, self._prover = certify, LineProver(certify)
        self._unproved: list[Unproved] = []
        self.hopeless: set[int] = set()  # the offsets of the lines that are beyond rescue
        self._seen: dict[int, Result] = {}

    def check(self, line: Line) -> Result:
        for cited in line.cited:
            self._recall(cited)
        result = self._in_either_reading(line)
        if line.weakest is not None and not result.proved:
            weakest = self._in_either_reading(line.weakest)
            result = weakest if weakest.verdict in _ALARMS else result
        self._seen[line.offset] = result
        if not result.proved:
            self._unproved.append(Unproved(line, result.verdict in _ALARMS))
        return result

    def _recall(self, cited: Line) -> None:
        """A line that a pin gives as a reason may stand in another proof, or far back in this."""
        known = self._seen.get(cited.offset)
        if (known is None or known.proved) and self._prover.remember(cited):
            return
        self._unproved.append(Unproved(cited, known is not None and known.verdict in _ALARMS))

    def _in_either_reading(self, line: Line) -> Result:
        """A pinned setting comes first. Otherwise the library is asked of what is left open."""
        claim = line if line.choice else line.as_claim
        if claim is None or claim.choice is None:
            return self._verdict(line)
        direct = None if claim is line or claim.choice.is_pinned else self._verdict(line)
        if direct is not None and (direct.proved or direct.verdict in _ALARMS):
            return direct
        try:
            result = self._in_setting(claim, gap_bounds.claim_in_setting(claim, claim.choice))
        except InputError as error:
            if claim is not line:
                return self._verdict(line) if direct is None else direct
            result = _unsettled(claim, f"it is no claim of the library's setting: {error}")
        if direct is not None and result.verdict == Verdict.SKIPPED:
            return direct
        return replace(result, setting=claim.setting)

    def gave_up(self, line: Line) -> Result:
        self._unproved.append(Unproved(line, is_false=False))
        return _unsettled(line, "the time limit was reached")

    def _verdict(self, line: Line) -> Result:
        claim = gap_bounds.claim_in(line)
        if claim is not None and not line.in_proof:
            is_step = any(t.op == "sum" or t.data == MEAN for t in subterms(claim.formula))
            is_step = is_step and PROBABILITY in claim.formula.free
            if is_step and (proved := self._prover.proved(line)) is not None:
                return proved
            return self._of_claim(line, claim)
        broken = self._broken(_with(line.statement, line.of_instances), _SCREEN)
        if broken is None and (proved := self._prover.proved(line)) is not None:
            return proved
        if (plain := self._as_arithmetic(line)) is not None:
            return plain
        if (conditional := self._conditional(line)) is not None:
            return conditional
        reservation = alarms.reservation(line)
        if (reservation or line.opaque) and (hopeless := self._beyond_rescue(line)) is not None:
            return hopeless
        if broken is None and reservation is None:
            broken = self._broken(_with(line.statement, line.of_instances), _SEARCH)
        if broken is None:
            if claim is not None:
                return self._of_claim(line, claim)
            return _unsettled(line, "; ".join(filter(None, ("no proof was found", reservation))))
        return self._failure(line, broken, reservation)

    def _as_arithmetic(self, line: Line) -> Result | None:
        """A step may hold whatever its losses and means are, and then they are only in the way."""
        plain = arithmetic.as_arithmetic(line)
        if plain is None or alarms.survey(*plain.statement)["refuted"]:
            return None
        result = self._prover.proved(plain)
        return None if result is None else replace(result, notes=(*result.notes, *plain.setting))

    def _beyond_rescue(self, line: Line) -> Result | None:
        case = alarms.hopeless_case(
            line, lambda p: self._prover.follows(replace(line, statement=p))
        )
        broken = None if case is None else self._broken(case, _SEARCH)
        if broken is None:
            return None
        line = replace(line, statement=arithmetic.with_signs_alone(line), beyond_rescue=True)
        broken = replace(
            broken, read_as=show(line.goal), _judgement=None, verdict=Verdict.UNSUPPORTED
        )
        self.hopeless.add(line.offset)
        return self._failure(line, broken, alarms.reservation(line))

    def _in_setting(self, line: Line, claim: Claim) -> Result:
        """Unless the setting is pinned, a bound may be true by a theorem that the library lacks."""
        choice = line.choice or Choice(None, None, False)
        # Words that may only name a thing leave a constant unsupported, if a factor mends it.
        doubts = [d for d in line.doubts if d.grave or choice.is_pinned or not choice.algorithm]
        reservation = next((doubt.text for doubt in doubts), None)
        budget = schedule.DOUBTFUL_CLAIM if reservation else schedule.LINE_CLAIM
        with suppress(clock.OutOfTime), budget.limit():
            result = gap_bounds.decided(claim, self._certify, advise=not reservation)
            if result.proved and not choice.wholly_stated:
                return _unsettled(line, "it is proved under hypotheses that the text does not give")
            if result.proved or (choice.is_pinned and not reservation):
                return result
            if result.refuted and not reservation:
                return alarms.weakened(line, result) if line.doubts else result
        reasons = ("it was not proved from the library's theorems", reservation)
        return _unsettled(line, "; ".join(filter(None, reasons)))

    def _of_claim(self, line: Line, claim: Claim) -> Result:
        reservation = next((doubt.text for doubt in line.doubts), None)
        reservation = reservation or (None if line.pinned else alarms.lower_bound(line))
        budget = schedule.DOUBTFUL_CLAIM if reservation or line.in_proof else schedule.LINE_CLAIM
        result = None
        with suppress(clock.OutOfTime), budget.limit():
            result = gap_bounds.decided(claim, self._certify, advise=not reservation)
        if result is not None and result.proved:
            return result
        if (
            (result is None or result.verdict != Verdict.REFUTED)
            and not line.in_proof
            and (proved := self._prover.proved(line)) is not None
        ):
            return proved
        if result is None or (reservation and not line.pinned):
            cause = reservation or "the time limit was reached"
            return _unsettled(line, f"it was not proved from stability alone; {cause}")
        if result.verdict in (Verdict.UNDEFINED, Verdict.CONTRADICTORY) and not line.pinned:
            return _unsettled(line, f"as read, {result.reason}")
        if line.in_proof and result.verdict == Verdict.UNDECIDED:
            return _unsettled(line, "no proof was found")
        return result

    def _broken(self, statement: Statement, tries: int) -> Result | None:
        """The result for a confirmed witness. The policy has yet to say if it is an alarm."""
        with suppress(clock.OutOfTime), schedule.LINE_WITNESS.limit():
            if is_evaluable(statement.term):
                point = point_witnesses.by_sampling(statement, "refuted", max(tries // 3, 12))
                return inequality.settled(point, self._certify) if point else None
            for find in methods.WITNESSES:
                if witness := find(statement, tries):
                    broken = inequality.settled(witness, self._certify)
                    return replace(broken, _formula=statement.goal)
        return None

    def _before(self, line: Line) -> list[Unproved]:
        """The earlier lines that were not proved, and that share a symbol with this one."""
        symbols, scalar = line.goal.free, is_evaluable(line.goal)
        near = [
            earlier
            for earlier in self._unproved[-_EARLIER:]
            if earlier.line.goal is not line.goal
            and earlier.line.goal.free & symbols
            and (is_evaluable(earlier.line.goal) or not scalar)
        ]
        # A text may use one letter for a number in one line, and for a function in the next.
        uses = {
            x for term in (line.statement.term, *(e.line.goal for e in near)) for x in term.free
        }
        meanings = Counter(x.name for x in uses)
        return [e for e in near if all(meanings[x.name] == 1 for x in e.line.goal.free)]

    def _conditional(self, line: Line) -> Result | None:
        before = [earlier.line for earlier in self._before(line)]
        for chosen in dict.fromkeys([tuple(before), tuple(before[-1:])]):
            extra = [earlier.goal for earlier in chosen]
            if not chosen or not _is_plausible(line.statement, extra):
                continue
            used = self._prover.rests_on(line, extra)
            if used:
                rows = sorted({earlier.site.line for earlier in chosen if earlier.goal in used})
                named = f"line{'s' * (len(rows) > 1)} {', '.join(map(str, rows))}"
                reason = f"it follows from {named}, which did not check"
                result = line.site.result(Verdict.CONDITIONAL, reason, str(line.statement))
                return replace(result, _advisory=not line.pinned)
        return None

    def _failure(self, line: Line, broken: Result, reservation: str | None) -> Result:
        repair = None
        if reservation is None:
            before = [] if line.beyond_rescue else self._before(line)
            unchecked = [earlier.line.goal for earlier in before if not earlier.is_false]
            narrower = _with(line.statement, [*line.of_instances, *unchecked])
            if unchecked and self._broken(narrower, _SEARCH) is None:
                return _unsettled(line, "it may rest on an earlier line that was not checked")
            repair = self._repair(line)
        # An `=` that is never true stands for an inequality.
        is_loose = repair is not None and line.beyond_rescue and repair.goal.args == line.goal.args
        has_slip = repair is not None and (repair.is_slip or (is_loose and line.goal.op == "eq"))
        verdict, reason = alarms.verdict(line, has_slip=has_slip)
        if reason is not None:
            return _unsettled(line, f"it fails for some values, but {reason}{self._advice(line)}")
        if repair is not None:
            broken = replace(
                broken, repairs=(repair.against(line.goal),), _repairs=(repair.side(line.goal),)
            )
        if verdict == Verdict.REFUTED:
            return broken
        return alarms.weakened(line, broken)

    def _advice(self, line: Line) -> str:
        """Assumptions under which the line is proved, in the form of a pin."""
        with suppress(clock.OutOfTime), schedule.LINE_ADVICE.limit():
            simple = (
                is_evaluable(line.statement.term)
                and line.goal.op in COMPARISONS
                and not line.opaque
            )
            for extra in advice.further_assumptions(line.statement) if simple else ():
                narrower = replace(line, statement=_with(line.statement, extra))
                if _is_plausible(line.statement, extra) and self._prover.follows(narrower):
                    return f"; it is proved with `boundcheck: assume {', '.join(map(show, extra))}`"
        return "; say what it rests on with `boundcheck: assume ...`"

    def _repair(self, line: Line) -> repairs.LineRepair | None:
        facts = line.statement.assumptions
        with suppress(clock.OutOfTime), schedule.LINE_REPAIR.limit():
            scalar = is_evaluable(line.statement.term)
            plain = instances.without_equations(line.statement)
            tried = [] if scalar or plain != line.statement else list(instances.draws(plain, 150))
            tried.sort(key=lambda instance: instances.holds(instance, line.goal) is not False)
            if scalar and not line.pinned:
                facts = arithmetic.where_defined(line.statement).assumptions
            for repair in repairs.near(line.goal):
                if scalar:
                    seen = alarms.survey(facts, repair.goal, 10)
                    plausible = seen["holds"] + seen["unclear"] > 0 and not (
                        seen["refuted"] or seen["undefined"]
                    )
                else:
                    plausible = all(instances.holds(instance, repair.goal) for instance in tried)
                mended = replace(line, statement=Statement(facts, repair.goal))
                if plausible and self._prover.follows(mended):
                    return repair
        return None


def _with(statement: Statement, more: Sequence[Term]) -> Statement:
    return Statement((*statement.assumptions, *more), statement.goal)


def _is_plausible(statement: Statement, more: Sequence[Term]) -> bool:
    """Whether the line holds in some instance of the further hypotheses, and fails in none."""
    statement = _with(statement, more)
    if is_evaluable(statement.term):
        seen = alarms.survey(*statement)
        return not seen["refuted"] and bool(seen["holds"] or seen["unclear"])
    statement = instances.without_equations(statement)
    truths = {
        instances.holds(instance, statement.goal) for instance in instances.draws(statement, 40)
    }
    return False not in truths and bool(truths)


def _unsettled(line: Line, reason: str) -> Result:
    if line.pinned and line.opaque:
        cause = f"a pinned formula cannot be read: {line.doubts[0].text}"
        return line.site.result(Verdict.INVALID, cause)
    verdict = Verdict.UNDECIDED if line.pinned else Verdict.SKIPPED
    is_short = is_evaluable(line.statement.term) and not line.opaque
    return line.site.result(verdict, reason, str(line.statement) if is_short else None)
