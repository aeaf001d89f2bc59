from tools.generate_docs import generated_files, pages_of_removed_rules


def test_rule_pages_and_schema_are_up_to_date():
    expected = generated_files()
    stale = [path.name for path, text in expected.items() if not path.exists() or path.read_text("utf-8") != text]
    stale += [path.name for path in pages_of_removed_rules()]
    assert stale == [], "run `python tools/generate_docs.py`"
