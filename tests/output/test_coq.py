

@needs_coq
def test_a_statement_with_deeply_nested_operations_is_accepted(tmp_path):
    path = tmp_path / "kick.v"
    path.write_text(library_file(["kick"]), encoding="utf-8")
    assert coqc(path).returncode == 0
