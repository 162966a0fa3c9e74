"""The tree of a document's sections, theorems and proofs, under the paper's names and numbers."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from checker.papers.layout.headings import NAME, NUMBER, BlockKind, Ending, Heading, kind_of
from checker.papers.layout.numbering import Counters
from checker.papers.layout.places import Span

_LABEL = re.compile(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}")
REFERENCE = re.compile(r"\\(?:eq|c|C|auto|v|name)?ref\*?\s*\{([^{}]*)\}")
_CITED = re.compile(rf"((?i:{NAME}|thm|lem|prop|cor))\.?[ ~]*\[?({NUMBER})")
_DEPTH = 40  # environments that are never closed must not make the tree a long chain
_STATEMENT = 3_000  # characters: the most that a statement with no marked end runs up to its proof


@dataclass(eq=False)
class Block:
    kind: BlockKind
    name: str  # as printed: Lemma
    span: Span
    body: int = 0  # the offset after its heading
    number: str | None = None  # None if it has none, or if only TeX could tell
    title: str | None = None
    labels: list[str] = field(default_factory=list)
    parent: Block | None = field(default=None, repr=False)
    children: list[Block] = field(default_factory=list, repr=False)
    proves: Block | None = field(default=None, repr=False)
    proofs: list[Block] = field(default_factory=list, repr=False)

    @property
    def caption(self) -> str:
        """`Lemma 3.1`."""
        return f"{self.name} {self.number}" if self.number else self.name

    def lineage(self) -> Iterator[Block]:
        """This block, and then each that holds it, out to the document."""
        block: Block | None = self
        while block:
            yield block
            block = block.parent

    def walk(self) -> Iterator[Block]:
        yield self
        for child in self.children:
            yield from child.walk()

    def innermost(self, offset: int) -> Block:
        position = bisect_right(self.children, offset, key=lambda child: child.span.start)
        inside = position and self.children[position - 1].span.holds(offset)
        return self.children[position - 1].innermost(offset) if inside else self


def build_tree(
    prose: str, marks: Sequence[Heading | Ending], breaks: Sequence[int], counters: Counters
) -> Block:
    """`breaks` are the offsets at which paragraphs begin."""
    tree = _Tree(prose, breaks)
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if isinstance(mark, Ending):
            tree.end(mark, following)
        else:
            counted = counters.step(mark.counter, mark.start)
            tree.begin(
                mark, mark.number or (counted if mark.kind != BlockKind.PROOF else None), following
            )
    tree.close(1, len(prose))
    for match in _LABEL.finditer(prose):
        tree.root.innermost(match.start()).labels.append(match[1].strip())
    _pair_proofs(tree.root)
    return tree.root


class _Tree:
    def __init__(self, prose: str, breaks: Sequence[int]) -> None:
        self.prose, self.breaks = prose, breaks
        self.root = Block(BlockKind.DOCUMENT, "Document", Span(0, len(prose) + 1))
        self.open = [(self.root, Heading(0, 0, BlockKind.DOCUMENT, "", level=-2))]

    def close(self, depth: int, offset: int) -> None:
        """Close all but the outermost `depth` blocks."""
        while len(self.open) > depth:
            block, _ = self.open.pop()
            block.span = Span(block.span.start, offset)

    def begin(self, heading: Heading, number: str | None, ahead: Heading | Ending | None) -> None:
        while len(self.open) > _DEPTH or _is_ended_by(self.open[-1][1], heading):
            self.close(len(self.open) - 1, heading.start)
        parent = self.open[-1][0]
        span = Span(heading.start, len(self.prose))
        block = Block(heading.kind, heading.name, span, heading.end, number, heading.title)
        block.parent = parent
        parent.children.append(block)
        self.open.append((block, heading))
        if _is_run_in(heading) and heading.kind != BlockKind.PROOF:
            self._end_statement(heading.end, ahead)

    def _end_statement(self, start: int, ahead: Heading | Ending | None) -> None:
        """A statement with no marked end runs up to its proof, or else to its paragraph's end."""
        limit = ahead.start if ahead else len(self.prose)
        proof_follows = (
            isinstance(ahead, Heading) and ahead.kind == BlockKind.PROOF and not ahead.title
        )
        if not (proof_follows and limit - start < _STATEMENT):
            text = self.prose[start : start + 200]
            first = bisect_right(self.breaks, start + len(text) - len(text.lstrip()))
            limit = min([limit, *self.breaks[first : first + 1]])
        self.close(len(self.open) - 1, limit)

    def end(self, ending: Ending, ahead: Heading | Ending | None) -> None:
        block, heading = self.open[-1]
        if ending.environment is None:
            if block.kind == BlockKind.PROOF and heading.environment is None:
                self.close(len(self.open) - 1, ending.end)
            return
        names = [opened.environment for _, opened in self.open]
        if ending.environment not in names:
            return
        is_empty = not _LABEL.sub("", self.prose[heading.end : ending.start][:400]).strip()
        if is_empty and names[-1] == ending.environment and block.kind != BlockKind.PROOF:
            self._end_statement(ending.end, ahead)  # it only prints the heading
        else:
            self.close(len(names) - 1 - names[::-1].index(ending.environment), ending.end)


def _is_run_in(heading: Heading) -> bool:
    return heading.environment is None and heading.level is None


def _is_ended_by(opened: Heading, new: Heading) -> bool:
    if opened.kind == BlockKind.DOCUMENT:
        return False
    if new.level is not None:
        if opened.level is None:
            return opened.environment is None or new.level <= 1
        statement = (
            opened.kind not in (BlockKind.SECTION, BlockKind.PROOF)
            and new.kind != BlockKind.SECTION
        )
        return new.level <= opened.level or statement
    if opened.environment is not None or opened.kind == BlockKind.SECTION:
        return False
    if new.environment is not None and kind_of(new.name) is None and new.counter is None:
        return False  # a figure or a table
    if opened.kind != BlockKind.PROOF:
        return True
    # A section that holds one proof may hold its lemmas too. Elsewhere only a claim is inside.
    holds_lemmas = opened.level is not None and (opened.title or "").lower() != "proof"
    return not (
        holds_lemmas or new.name == "Claim" or (new.kind == BlockKind.PROOF and not new.title)
    )


def _pair_proofs(root: Block) -> None:
    blocks = list(root.walk())
    theorems = [block for block in blocks if block.kind == BlockKind.THEOREM]
    by_label = {label: block for block in reversed(theorems) for label in block.labels}
    by_caption = {block.caption.lower(): block for block in reversed(theorems)}
    latest: dict[Block | None, Block] = {}  # the last theorem directly inside each block
    for block in blocks:
        if block.kind == BlockKind.THEOREM:
            latest[block.parent] = block
        if block.kind != BlockKind.PROOF:
            continue
        title = block.title or ""
        if reference := REFERENCE.search(title):
            block.proves = by_label.get(reference[1].strip())
        elif cited := _CITED.search(title):
            name = (kind_of(cited[1]) or (None, cited[1]))[1]
            block.proves = by_caption.get(f"{name} {cited[2]}".lower())
        else:
            block.proves = _nearest(block, latest.get(block.parent))
        if block.proves and not (block.parent and block.parent.proves is block.proves):
            block.proves.proofs.append(block)


def _nearest(proof: Block, before: Block | None) -> Block | None:
    """What a proof that names no theorem proves: the last one stated, or the one that holds it."""
    parent = proof.parent
    if before and not before.proofs:
        return before
    if parent and parent.kind in (BlockKind.THEOREM, BlockKind.PROOF):
        return parent.proves or (parent if parent.kind == BlockKind.THEOREM else None)
    return None
