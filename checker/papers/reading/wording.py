"""What the words say that was not understood, and the symbols of which they say it.

Such words stop an alarm only on a line in which one of those symbols is in play. A supposition that
names no symbol, as in "assume realizability", speaks of the learning problem as a whole.
"""

from __future__ import annotations

import re

from checker.papers.context import phrases
from checker.papers.context.clauses import Clause, Part, clauses_of, unread_word
from checker.papers.context.sentences import Mention
from checker.papers.context.table import Doubt, Origin, Role, Unread
from checker.papers.formulas.trees import Node, name_of, walk
from checker.papers.layout import BlockKind, Link
from checker.papers.reading.passage import Passage

_HYPOTHESES = (BlockKind.THEOREM, BlockKind.ASSUMPTION)
_SUPPOSING = (Part.SUPPOSITION, Part.CONDITION)


def _subjects(clause: Clause) -> list[Node]:
    """The sides of its formulas, but for those that it asserts or defines."""
    spoken_of = (m for m in clause.mentions if not m.links or m.mood.supposes or m.taken)
    return [node for m in spoken_of if not m.defines for node in m.subjects]


def _is_of_the_problem(here: Passage, node: Node) -> bool:
    """Whether it is the sample, a point, the algorithm, the loss or the class."""
    context, reader = here.context, here.reader()
    rules, sample = context.value(Role.CLASS), reader.main_sample
    parts = {context.value(Role.ALGORITHM, "A"), context.value(Role.LOSS, "ell"), sample.name}
    parts |= {context.value(Role.LAW), sample.letter, rules and rules.name}
    return not parts.isdisjoint((node.text, node.letter, name_of(node)))


def _note(
    here: Passage, clause: Clause, origin: Origin, *, grave: bool = True, narrows: bool = True
) -> None:
    word = clause.unread
    if word is None:
        return
    symbols = [part for node in _subjects(clause) for part in walk(node) if part.kind == "symbol"]
    names = frozenset(name for x in symbols for name in (name_of(x), x.letter))
    if names:
        here.context.add(Unread(names, f'the word "{word}"', origin, grave, narrows))
    of_problem = any(_is_of_the_problem(here, x) for x in symbols)
    if not names or of_problem or phrases.says("part_of_problem", clause.words):
        here.context.add(Unread(frozenset(), f'the word "{word}"', origin, grave, narrows))


def _note_introduction(here: Passage, clause: Clause) -> None:
    """In running text, "let" and "where" speak of the symbol that they introduce, and no other."""
    introduced = _subjects(clause._replace(mentions=clause.mentions[:1]))
    if introduced and (word := clause.unread):
        names = frozenset(name_of(x.head) for x in introduced)
        origin = here.scopes.of_condition(None, is_range=True)
        here.context.add(Unread(names, f'the word "{word}"', origin, grave=False))


def note_unread(here: Passage) -> None:
    scopes, supposes = here.scopes, here.sentence.says("supposes")
    if scopes.kind == BlockKind.DEFINITION:
        return
    asserts = any(m.links and not (m.taken or m.defines) for m in here.sentence.mentions)
    for mention in (m for m in here.sentence.mentions if asserts and m.says("exists")):
        names = frozenset(name_of(node.head) for node in mention.subjects)
        origin = scopes.of_condition(None)
        here.context.add(Unread(names, "that it is claimed for some value", origin, narrows=False))
    for mention in here.sentence.mentions if here.sentence.says("changing_constant") else ():
        names = frozenset(name_of(node.head) for node in mention.subjects)
        origin = scopes.of_notation(None)
        here.context.add(Unread(names, "a constant that changes its value", origin, narrows=False))
    for clause in clauses_of(here.sentence):
        if scopes.kind in _HYPOTHESES and clause.part in (*_SUPPOSING, Part.STATEMENT):
            grave = supposes or scopes.kind == BlockKind.ASSUMPTION
            _note(here, clause, scopes.of_condition(None), grave=grave)
        elif clause.part == Part.SUPPOSITION and here.sentence.says("assumes"):
            # What a proof assumes is made to measure for its next lines, however odd they look.
            narrows = scopes.kind != BlockKind.PROOF
            _note(here, clause, scopes.of_condition(None), narrows=narrows)
        elif clause.part == Part.SUPPOSITION and not here.sentence.mentions:
            _note(here, clause, scopes.of_condition(None), grave=False)
        elif clause.part == Part.SUPPOSITION:
            _note_introduction(here, clause)
        elif clause.part == Part.CONDITION and asserts and (supposes or _subjects(clause)):
            _note(here, clause, scopes.of_sentence(None))
        elif clause.part == Part.STATEMENT and scopes.kind != BlockKind.PROOF:
            if asserts:  # "the ridge estimate satisfies ..."
                _note(here, clause, scopes.of_sentence(None))
            elif said := phrases.phrase("property_of").search(clause.words):
                _note(here, clause._replace(words=said[0]), scopes.of_condition(None))
        # After an "if", the words say what algorithms do in general, and nothing of this one.
        is_fact = scopes.kind is None and not supposes
        if is_fact and phrases.says("about_the_algorithm", clause.words):
            _note(here, clause, scopes.of_condition(None), grave=False)


def about_hypotheses(here: Passage, names: set[str], *, of_problem: bool) -> list[Doubt]:
    """What was not understood of these symbols, or of the learning problem."""
    return [
        Doubt(f"{said.text} was not understood", said.grave, said.narrows)
        for said in here.context.unread
        if said.names & names or (of_problem and not said.names)
    ]


def about_the_sentence(here: Passage, mention: Mention, link: Link) -> list[Doubt]:
    """Whether the words around the link plainly assert it."""
    sentence, in_proof = here.sentence, here.scopes.kind == BlockKind.PROOF
    beside = " ".join(token.text for token in link.notes if token.kind == "prose").lower()
    before = re.split("[,;:]", mention.before.rstrip(" ,:"))[-1]
    before = "" if re.match(r" ?(since|because|as|not (the|its))\b", before) else before
    after = re.split("[,;:.(]", mention.after)[0].strip()
    around = f"{before} {after} {beside}" if in_proof else f"{sentence.words} {beside}"
    denied = phrases.phrase("denies").search(around) or re.search("contradict", sentence.words)
    word = denied[0] if denied else _qualifier(here, mention, after)
    doubts = [Doubt(f'with the word "{word.strip()}" it may not be asserted')] if word else []
    if mention.is_premise and "implies" not in mention.before:
        doubts.append(Doubt("it may be only the premise of an implication"))
    facts = (c for c in clauses_of(sentence) if c.part == Part.STATEMENT and not c.mentions)
    unread = (c.unread for c in facts if in_proof and re.search(r"\b(is|are)\b", c.words))
    doubts += [Doubt(f'the reason "{w}" was not understood', False) for w in unread if w]
    if value := phrases.phrase("states_value").search(sentence.words.partition("$")[0]):
        doubts.append(Doubt(f'it was not understood what "{value[0]}"'))
    if not in_proof:  # in a proof, what a reason cites is among the hypotheses and earlier lines
        reasons = [c.unread for c in clauses_of(sentence) if c.part == Part.REASON and c.mentions]
        doubts += [Doubt(f'the reason "{w}" was not understood', False) for w in reasons if w]
        if any("ref" in token.text for token in link.notes):
            doubts.append(Doubt("it cites a formula that was not used"))
    if here.scopes.kind in (BlockKind.DEFINITION, BlockKind.ASSUMPTION):
        doubts.append(Doubt("it stands in a definition"))
    return doubts


def _qualifier(here: Passage, mention: Mention, after: str) -> str | None:
    """The "at second order" after a formula, or a verb before it of which it is only the object."""
    if phrases.ends_with("takes_an_object", mention.before):
        return mention.before.split()[-1]
    reported = re.search(r"(\w+) that\b[^.;:]*$", mention.before)
    if reported and here.scopes.kind is None and unread_word(reported[1]):
        return reported[1]
    if not phrases.phrase("opens_clause").match(after) and (word := unread_word(after)):
        return word
    if here.scopes.kind == BlockKind.PROOF:
        return None
    conditions = (c for c in clauses_of(here.sentence) if c.part == Part.CONDITION)
    return next(filter(None, (c.unread for c in conditions if not _subjects(c))), None)
