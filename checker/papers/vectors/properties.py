"""What a sentence says of functions and sets: convex, smooth, Lipschitz, and with what constant."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, NamedTuple

from checker.papers.context import phrases
from checker.papers.context.sentences import Mention
from checker.papers.formulas.trees import (
    Node,
    is_listing,
    items,
    name_of,
    summands,
    symbol,
    walk,
    without_hyphen,
)
from checker.papers.layout import BlockKind
from checker.papers.vectors import symbols
from checker.papers.vectors.declarations import THE_LOSS, Says

if TYPE_CHECKING:
    from checker.papers.vectors.reader import SentenceReading

_WITH_CONSTANTS = ("smooth", "lipschitz", "strongly_convex")  # a Lipschitz gradient is smoothness
_SETS = ("C", "K", "W", "X", "Omega", "Theta")


class Subject(NamedTuple):
    key: str
    is_set: bool = False


def _is_qualified(words: str) -> bool:
    """Whether a clause that names a property has a word in it that was not understood."""
    for clause in re.split(r"[,.;:()]|\bthen\b", words):
        if named := phrases.phrase("property").search(clause):
            leads = phrases.phrase("leads_in").finditer(clause, 0, named.start())
            start = max((lead.end() for lead in leads), default=0)
            found = re.findall(r"non-\w+|[^\W\d]+", clause[start:])
            is_plain = all(map(phrases.phrase("property_clause").fullmatch, found))
            if not is_plain or phrases.says("denies", _without_aim(clause[:start])):
                return True
    return False


def _without_aim(words: str) -> str:
    """ "We want to minimise a convex function" wishes for the minimum, and not for convexity."""
    return phrases.phrase("aims_to_minimise").sub(" ", words)


def _words_at(mention: Mention) -> str:
    """Those after it. In "locally L-Lipschitz" the word before the constant counts too."""
    is_constant = any(mention.says(f"constant_of_{word}") for word in _WITH_CONSTANTS)
    last = re.search(r"[\w-]*[ -]*$", mention.before) if is_constant else None
    return f"{last[0] if last else ''} {mention.after}"


def _is_training_risk(here: SentenceReading, node: Node) -> bool:
    """If it has a property for every sample, so has the loss: take n copies of one point."""
    if node.head.letter not in ("R", "L") or not symbols.is_sample(node.head.sub):
        return False
    known = symbols.meaning_of(here.scope, node)
    if known is None or known.body is None:
        return known is None
    has_sum = any(part.text == "sum" for part in walk(known.body))
    return has_sum and len(summands(known.body)) == 1 and known.body.text != "sum"


def _subject(here: SentenceReading, mention: Mention) -> Subject | None:
    """The function or the set that a mention names."""
    node = mention.node.args[0] if mention.node.kind == "gradient" else mention.node
    if mention.links:
        relation = mention.links[0][1]
        if relation.text in ("\\subset", "\\subseteq"):
            return Subject(name_of(node), True)
        if relation.text == "=" and node.arguments and mention.says("names_function"):
            return Subject(symbols.function_key(node.head))
        if relation.text != "\\to":
            return None
        node = node.args[0] if node.kind == "such-that" else relation.args[1]
    node = node.args[0] if node.kind == "opaque" and "cdot" in node.text and node.args else node
    head = (items(node)[0] if is_listing(node) else node).head
    of_sample = any(map(symbols.is_sample, node.arguments))
    if head.kind != "symbol" or of_sample or symbols.is_point(here.scope, head):
        return None
    if _is_training_risk(here, node):
        return Subject(THE_LOSS)
    described = node.is_letter and mention.says("has_property")
    is_set = head.text.endswith(".cal") and head.letter not in "LR" and not node.arguments
    if is_set or mention.says("names_set") or (described and node.letter in _SETS):
        return Subject(name_of(head), True)
    is_named = symbols.is_function(here.scope, head) or mention.says("names_function")
    return Subject(symbols.function_key(head)) if is_named or described or node.arguments else None


def _is_object(mention: Mention) -> bool:
    """As the C is in "f is convex on C and L-Lipschitz"."""
    if mention.before.rstrip().endswith("function of"):
        return True
    follows = phrases.says("property", mention.before) and phrases.says("governs", mention.before)
    return follows and not mention.says("has_property")


def _described(subjects: list[Subject], words: str, *, is_named: bool) -> list[Subject]:
    """In "a Lipschitz loss and a convex regulariser", each noun is the subject of its own words."""
    noun = phrases.phrase("described_noun").match(words)
    if noun is None or is_named:
        return subjects
    return [Subject(THE_LOSS)] if phrases.says("loss", noun[0]) else []


def _is_of_something_else(here: SentenceReading, mention: Mention) -> bool:
    """As in "-f is convex", "the Hessian of f is Lipschitz" and "convex in z"."""
    if _is_object(mention):
        return symbols.is_point(here.scope, mention.node) or mention.node.letter == "y"
    if not mention.says("is_described"):
        return False
    is_named = mention.node.kind not in ("neg", "add", "sub", "times", "div", "gradient")
    is_gradient = mention.node.kind == "gradient" and mention.node.sup is None
    return mention.says("of_another_function") or not (is_named or is_gradient)


def read_properties(here: SentenceReading) -> None:
    sentence, in_proof = here.sentence, here.scopes.kind == BlockKind.PROOF
    if not sentence.says("property") or (in_proof and not sentence.says("recalls")):
        return
    if sentence.says("drops_property") and not in_proof:
        named_here = [word for word in ("convex", "smooth", "lipschitz") if word in sentence.words]
        said = here.scope.all(Says.PROPERTY)
        here.scope.withdraw([d for d in said if any(word in d.word for word in named_here)])
    mentions = sentence.mentions
    if not (mentions or sentence.says("loss")):
        return
    words = mentions[0].before if mentions else sentence.words
    is_unclear = "respectively" in sentence.words or any(
        _is_of_something_else(here, mention) for mention in mentions
    )
    if is_unclear or any(map(_is_qualified, [words, *map(_words_at, mentions)])):
        supposed = here.scopes.statement or sentence.says("supposes") or "let " in sentence.words
        if supposed and not in_proof:
            here.declare(Says.UNREAD, "", None, word="a property with a qualification")
        return
    named = [None if _is_object(mention) else _subject(here, mention) for mention in mentions]
    by_word = phrases.says("loss", words) or (sentence.says("loss") and not any(named))
    subjects = [s for s in named if s][:1] or [Subject(here.last_function)]
    # In "a convex loss f" the subject follows. In "the loss is convex, and let ..." it does not.
    if by_word and not (any(named[:1]) and mentions[0].says("names_function")):
        subjects = [Subject(THE_LOSS)]
    _plain_properties(here, subjects, words, None)
    for k, mention in enumerate(mentions):
        word = next((word for word in _WITH_CONSTANTS if mention.says(f"constant_of_{word}")), None)
        if word == "lipschitz" and k and mentions[k - 1].node.kind == "gradient":
            word = "smooth"
        if word:
            is_named = any(named[:k]) or (any(named[k + 1 : k + 2]) and not by_word)
            for key, _ in _described(subjects, mention.after, is_named=is_named):
                _declare(here, key, word, mention, without_hyphen(mention.node))
        elif (subject := named[k]) is not None:
            joined = k and named[k - 1] and phrases.phrase("joins").fullmatch(mention.before)
            subjects = [*subjects, subject] if joined else [subject]
        _plain_properties(here, subjects, mention.after, mention, constant=word)


def _plain_properties(
    here: SentenceReading,
    subjects: list[Subject],
    words: str,
    mention: Mention | None,
    constant: str | None = None,
) -> None:
    in_proof = here.scopes.kind == BlockKind.PROOF
    for key, is_set in subjects:
        if is_set:
            if phrases.says("is_convex", words) and not in_proof:
                named = (m.node for m in here.sentence.mentions if name_of(m.node) == key)
                here.declare(Says.CONVEX_SET, key, mention, next(named, None))
            continue
        own = re.sub(phrases.source("convex_set"), "", words)
        own = re.sub(phrases.source("of_regulariser"), "", own) if key == THE_LOSS else own
        for word in ("convex", "differentiable", "nonnegative"):
            if phrases.says(f"is_{word}", own):
                _declare(here, key, word, mention, None)
        supposed = here.scopes.statement is not None or here.sentence.says("supposes")
        if supposed and not (constant or in_proof) and phrases.says("unmeasured_property", words):
            here.declare(Says.UNREAD, "", mention, word="a property that has no constant")


def _declare(
    here: SentenceReading, key: str, word: str, mention: Mention | None, constant: Node | None
) -> None:
    """What a new section or a theorem says of a function takes the place of what others said."""
    scope = here.scope
    definitions = (d for d in scope.all(Says.DEFINITION) if d.subject and d.subject.arguments)
    is_defined = any(d.subject and name_of(d.subject.head) == key for d in definitions)
    is_derived = is_defined or re.search(r"_S\b", key) or scope.latest(Says.DEFINITION, key=key)
    if (proof := here.scopes.statement) and proof.kind == BlockKind.PROOF:
        # The proof of a lemma with no hypotheses may recall those of a theorem. It cannot add one.
        said = [d for d in scope.all(Says.PROPERTY) if d.offset < proof.span.start]
        if is_derived or any(word in d.word for d in scope.all(Says.PROPERTY)):
            return
        if (key, word, constant) in here.ever_supposed and not said:
            here.declare(Says.PROPERTY, key, mention, None, constant, None, word)
        else:
            here.declare(Says.UNREAD, "", mention, word=f"why {key} is {word.replace('_', ' ')}")
        return
    if here.scopes.kind != BlockKind.ASSUMPTION:
        stale = [d for d in scope.all(Says.PROPERTY, key=key) if d.offset < here.section_start]
        scope.withdraw([d for d in stale if d.until == math.inf and d.extra is None])
    if is_derived:
        here.declare(Says.UNREAD, "", mention, word=f"what is said of {key}")
        return
    lasting = symbol(key) if here.scopes.kind == BlockKind.ASSUMPTION else None
    is_brief = here.scopes.statement is None and phrases.phrase("opens_condition").match(
        here.sentence.words.lstrip()
    )
    until = here.sentence.span.end if is_brief else None
    here.declare(Says.PROPERTY, key, mention, None, constant, lasting, word, until)
    here.ever_supposed.add((key, word, constant))
    here.last_function = key
