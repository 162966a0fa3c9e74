"""Trusted: sorted terms, substitution and printing."""

from checker.terms.core import BINDERS, COMPARISONS, ORDERINGS, Operand, Term, apply, make, number
from checker.terms.notation import FALSE, ONE, PI, TRUE, ZERO, absolute, between, call, conjunction, conjuncts, disjunction, equal, exp, expectation, for_all, given, has_size, iid, implies, indicator, integer_literal, is_indicator, log, negation, probability, range_guard, sqrt, summation, unequal, unused_variable, variable
from checker.terms.printing import show, show_number, show_statement
from checker.terms.sorts import BOOL, INTEGER, REAL, Function, Sort, SortError, abstract_set, law_on, sample_of
from checker.terms.substitution import Lambda, bind, body_at, functions_in, replace, retype, retype_function, substitute, subterms, variables

__all__ = ["BINDERS", "COMPARISONS", "ORDERINGS", "Operand", "Term", "apply", "make", "number", "FALSE", "ONE", "PI", "TRUE", "ZERO", "absolute", "between", "call", "conjunction", "conjuncts", "disjunction", "equal", "exp", "expectation", "for_all", "given", "has_size", "iid", "implies", "indicator", "integer_literal", "is_indicator", "log", "negation", "probability", "range_guard", "sqrt", "summation", "unequal", "unused_variable", "variable", "show", "show_number", "show_statement", "BOOL", "INTEGER", "REAL", "Function", "Sort", "SortError", "abstract_set", "law_on", "sample_of", "Lambda", "bind", "body_at", "functions_in", "replace", "retype", "retype_function", "substitute", "subterms", "variables"]
