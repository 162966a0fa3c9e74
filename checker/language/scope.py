"""The names in force at one place of a .proof file."""

from __future__ import annotations

from dataclasses import dataclass, field

from checker import limits
from checker.errors import InputError
from checker.prover.tactics import fresh
from checker.syntax.vocabulary import Vocabulary
from checker.trusted.statements.definedness import within_domains
from checker.trusted.terms import Function, Lambda, Term, substitute, subterms


@dataclass(frozen=True)
class Scope:
    """A definition is a name until `unfolded` writes it out."""

    words: Vocabulary = field(default_factory=lambda: Vocabulary(open=False))
    values: dict[Term, Term] = field(default_factory=dict)
    functions: dict[Function, Lambda] = field(default_factory=dict)
    domains: dict[Function, Lambda] = field(default_factory=dict)  # of the defined functions
    folded_values: dict[Term, Term] = field(default_factory=dict)  # with those functions left in
    bound_names: dict[int, str] = field(default_factory=dict)  # those in the definitions

    def within_domains(self, term: Term) -> Term:
        """That each defined function in the term is applied inside its declared domain."""
        return self.unfolded(self.domain_condition(term))

    def domain_condition(self, term: Term) -> Term:
        return within_domains(substitute(term, self.folded_values), self.domains)

    def unfolded(self, term: Term) -> Term:
        result = substitute(term, self.values, self.functions)
        sizes: dict[Term, int] = {}
        for node in subterms(result):
            sizes[node] = 1 + sum(sizes[arg] for arg in node.args)
        if sizes[result] > limits.TERM_SIZE or result.depth > 2 * limits.TERM_DEPTH:
            cause = "this is too large once its definitions are written out"
            raise InputError(cause, "declare a function with 'given', and assume what it is")
        return result

    def as_function(self, parameters: list[Term], body: Term) -> Lambda:
        """The parameters are renamed first, so that they capture nothing in a definition."""
        renamed = {x: fresh(x.name, x.sort) for x in parameters}
        return Lambda(tuple(renamed.values()), self.unfolded(substitute(body, renamed)))
