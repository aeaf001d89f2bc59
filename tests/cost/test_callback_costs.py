"""Generic code keeps its bound beside a class whose callback has none that callers could state."""

import pytest

from energy_ls.cost.budgets import budgets_of
from tests.cost.support import cost_of, java_class, load_priced
from tests.support import method_named

MULTIPLY = {"multiply.int": 1}
WORD = """static class Word implements Comparable<Word> {
    String text; int from;
    public int compareTo(Word o) {
        int c = 0, n = Math.min(text.length() - from, o.text.length() - o.from);
        for (int i = 0; i < n; i++) c *= i;
        return c;
    } }
    static boolean less(Comparable v, Comparable w) { return v.compareTo(w) < 0; }"""
MAX = "static void f(Comparable[] a) { int m = 0; for (int i = 1; i < a.length; i++) if (less(a[m], a[i])) m = i; }"


def test_the_calls_are_counted_and_their_cost_is_a_symbol(tmp_path):
    estimate = cost_of(tmp_path, WORD + MAX, MULTIPLY)
    assert (estimate.status, estimate.gaps, estimate.upper.degree) == ("bounded", [], 1)
    assert estimate.upper.at({"a.length": 101}) is None
    assert estimate.upper.at({"a.length": 101, "Comparable.compareTo": 7}).nj == 700
    assert estimate.lower.typical_nj == 0


def test_the_symbol_goes_through_a_recursion(tmp_path):
    halves = "static void f(Comparable[] a, int n) { if (n > 1) { less(a[0], a[n]); f(a, n / 2); } }"
    upper = cost_of(tmp_path, WORD + halves, MULTIPLY).upper
    assert 100 <= upper.at({"n": 1024, "Comparable.compareTo": 10}).nj <= 110


def test_a_callback_of_a_fixed_cost_or_of_a_known_class_is_followed(tmp_path):
    fixed = "static class K implements Comparable<K> { int k; public int compareTo(K o) { return k * o.k; } }"
    less = "int f(Comparable v) { return v.compareTo(v); }"
    assert cost_of(tmp_path, fixed + less, MULTIPLY).upper.at({}).nj == 1
    known = cost_of(tmp_path, WORD + "int f(Word v, Word w) { return v.compareTo(w); }", MULTIPLY)
    assert "v.text.length()" in known.upper.symbols


@pytest.mark.parametrize(("premise", "verdict"), [("", "undecided"), (" && Comparable.compareTo <= 10", "holds")])
def test_a_budget_holds_only_if_its_premise_limits_the_callback(tmp_path, premise, verdict):
    word = WORD.replace(" - from", "").replace(" - o.from", "")  # Those might overflow.
    members = f"{word}\n// energy: check (a.length <= 101{premise}) ==> (energy <= 1 uJ)\n{MAX}"
    program = load_priced(tmp_path, java_class(members), MULTIPLY).program
    assert [each.verdict for each in budgets_of(program, method_named(program, "A.f"))] == [verdict]
