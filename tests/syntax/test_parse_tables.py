"""A stored parse table is used only if it is whole, and is for this grammar."""

import pytest

from checker.syntax.parse_tables import parser_for

GRAMMAR = 'start: "alpha" WORD\nWORD: /[0-9]+/'


@pytest.mark.parametrize(
    "damage",
    [lambda t: t[: len(t) // 2], lambda t: b"", lambda t: t.replace(b"[0-9]", b"[0-1]")],
    ids=["cut", "empty", "one byte"],
)
def test_a_damaged_table_is_rebuilt(tmp_path, damage):
    table = tmp_path / "start.table"
    parser_for(GRAMMAR, "start", table)
    damaged = damage(table.read_bytes())
    table.write_bytes(damaged)
    assert parser_for(GRAMMAR, "start", table).parse("alpha7").children == ["7"]
    assert table.read_bytes() != damaged


def test_a_table_is_reused_until_its_grammar_changes(tmp_path):
    table = tmp_path / "start.table"
    parser_for(GRAMMAR, "start", table)
    file = table.stat().st_ino
    assert parser_for(GRAMMAR, "start", table).parse("alpha7").meta.end_column == 7
    assert table.stat().st_ino == file
    other = parser_for(GRAMMAR.replace("alpha", "beta"), "start", table)
    assert other.parse("beta7").children == ["7"]


def test_a_table_that_cannot_be_stored_is_not_needed(tmp_path):
    table = tmp_path / "no" / "such" / "start.table"
    assert parser_for(GRAMMAR, "start", table).parse("alpha7").children == ["7"]
