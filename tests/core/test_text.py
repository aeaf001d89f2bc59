import pytest
from hypothesis import given
from hypothesis import strategies as st

from energy_ls.core.edits import Edit, apply_edits, changed_range
from energy_ls.core.energy import format_energy, format_power
from energy_ls.core.lines import LineIndex, Position


@pytest.mark.parametrize(("unit", "column"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_count_in_the_unit_asked_for(unit, column):
    source = "\ufeffa\r\nb\rc\né\f😀x".encode()
    lines, offset = LineIndex(source), len(source) - 1
    assert lines.position(offset, unit) == (3, column)
    assert lines.offset(Position(3, column), unit) == offset
    assert lines.position(3, unit) == (0, 0)


@given(st.binary(max_size=12), st.binary(max_size=12))
def test_the_changed_range_turns_one_text_into_the_other(old, new):
    start, old_end, new_end = changed_range(old, new)
    assert apply_edits(old, [Edit("", start, old_end, new[start:new_end])]) == new


def test_overlapping_edits_are_refused():
    with pytest.raises(ValueError, match="overlapping"):
        apply_edits(b"abcd", [Edit("", 0, 2, b""), Edit("", 1, 3, b"")])


def test_quantities_have_two_digits_and_a_fitting_prefix():
    assert [format_energy(each) for each in (0.0423, 3.14, 996, 6_140_000)] == ["42 pJ", "3.1 nJ", "1 µJ", "6.1 mJ"]
    assert format_power(6e6, 60) == "360 mW"
