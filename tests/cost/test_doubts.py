"""A budget holds "assuming" something only if its own code cannot make that untrue."""

import pytest

from energy_ls.cost.budgets import budgets_of
from tests.support import load_snapshot, method_named

MEMBERS = """
    int s, count; List<Integer> path = new LinkedList<>(), items = new ArrayList<>(); Object name = "x".repeat(99999);
    Map<Integer, Integer> roomy = new HashMap<>(1 << 20);
    void spin(int k) { for (int i = 0; i < k; i++) s += i; }
    void spinCount() { spin(count); }
    void deep1(int k) { deep2(k); } void deep2(int k) { deep3(k); } void deep3(int k) { deep4(k); }
    void deep4(int k) { spin(9 - k * 200000000); }
    void down(int left, int k) { if (left > 0) down(left - 1, k * 3); else spin(k); }
    int tripled(int times) { int k = -1; for (int i = 0; i < times; i++) k *= 3; return k; }
    void triple(int times) { count = -1; for (int i = 0; i < times; i++) count *= 3; }
    int at(List<Integer> xs, int i) { return xs.get(i); }
    <T> boolean same(T a, T b) { return a.equals(b); }
    void append(List<Integer> a, List<Integer> b) { for (int i = 0; i < a.size(); i++) b.add(1); }
    List<Integer> items() { return items; }
    static class Key { public int hashCode() { return 1; } }
    static class Chain extends LinkedList<Integer> {}
    record Route(List<Integer> stops) {}
"""
LINKED, LARGE, WRAPS = "is not a LinkedList", "no long string", "does not overflow"

# Further parameters, the body, and words of the verdict. `n` is from 0 to 20, and `m` has three entries at most.
UNDECIDED = [
    ("LinkedList<Integer> xs", "at(xs, n);", LINKED),
    ("Chain xs", "at(xs, n);", LINKED),
    ("LinkedList<Integer>[] all", "at(all[0], n);", LINKED),
    ("List<Integer> xs", "at(path, n);", LINKED),
    ("String a, String b", "same(a, b);", LARGE),
    ("Route a, Route b", "same(a, b);", LARGE),
    ("Object[] all, String a", "all[0] = a; all[0].equals(all[1]);", LARGE),
    ("Object b", "name.equals(b);", LARGE),
    ("int x", 'String.format("%1000000d", n);', "widths"),
    ("int x", 'String.format("%" + n + "00000d", n);', ""),
    ("int x", '"aaaaaaaaaaaaaaaaaaaaaaaaaaaa".split("(a+)+b");', "regular expression"),
    ("int x", "for (int i = 0; i < n; i++) m.put(i << 16, i);", "collisions"),
    ("Map<Key, Integer> all, Key key", "all.get(key);", "collisions"),
    ("int x", "if (roomy.size() < 3) roomy.clear();", ""),
    ("int x", "if (items.size() < 3) append(items, items());", ""),
    ("int x", "int k = -1; for (int i = 0; i < n; i++) k *= 3; spin(k);", WRAPS),
    ("int x", "int k = -1; for (int i = 0; i < n; i++) if (i != x) k += 2 * k; spin(k);", WRAPS),
    ("int x", "count = -1; for (int i = 0; i < n; i++) count *= 3; spinCount();", WRAPS),
    ("int x", "int k = 1; for (int i = 0; i < n; i++) k *= 3; spin(-k);", WRAPS),
    ("int x", "for (int i = 0; i < n; i++) spin(-(i * 200000000));", WRAPS),
    ("int x", "spin(-(3000 << n));", WRAPS),
    ("int x", "spin(-(n * n * 10000000));", WRAPS),
    ("int x", "spin(tripled(n));", ""),
    ("int x", "triple(n); spin(count);", ""),
    ("int x", "deep1(n);", WRAPS),
    ("int x", "down(n, -1);", ""),
    ("int x", "for (int i = n * 100000000; i < 2100000000; i += 1000000000) s++;", ""),
    ("int x", "for (int i = 1; i < n * 100000000; i *= 2) s++;", ""),
]
HOLDING = [
    ("List<Integer> xs", "at(xs, n);", LINKED),
    ("Object a, Object b", "same(a, b);", LARGE),
    ("int x", 'String.format("%3d of 1000", n);', "widths"),
    ("int x", '"a b".split("\\\\s+");', "regular expression"),
    ("int x", "m.put(x, n);", "collisions"),
    ("int x", "int k = 0; for (int i = 0; i < n; i++) if (i != x) k += 2; spin(k);", ""),
    ("int[] a", "int best = 0; for (int i = 0; i < n; i++) if (a[i] > best) best = a[i]; s = best;", ""),
    ("int[] a", "int hash = 1; for (int i = 0; i < n; i++) hash = 31 * hash + a[i]; s = hash;", ""),
    (
        "int[] a",
        "int lo = 0, hi = n; while (lo < hi) { int i = (lo + hi) / 2; if (a[i] < 0) lo = i + 1; else hi = i; }",
        "",
    ),
]


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    cases = [each[:2] for each in (*UNDECIDED, *HOLDING)]
    methods = "\n".join(
        "// energy: check (0 <= n <= 20 && m.size() <= 3) ==> (energy <= 50 uJ)\n"
        f"void f{at}(int n, Map<Integer, Integer> m, {parameters}) {{ {body} }}"
        for at, (parameters, body) in enumerate(cases)
    )
    files = {"A.java": f"import java.util.*;\nclass A {{ {MEMBERS}\n{methods}\n}}"}
    program = load_snapshot(tmp_path_factory.mktemp("doubts"), files).program
    return lambda *case: budgets_of(program, method_named(program, f"A.f{cases.index(case)}"))[0]


@pytest.mark.parametrize(("parameters", "body", "words"), UNDECIDED)
def test_an_assumption_that_the_code_may_contradict_leaves_a_budget_undecided(checked, parameters, body, words):
    found = checked(parameters, body)
    assert (found.verdict, words in found.text) == ("undecided", True), found.text


@pytest.mark.parametrize(("parameters", "body", "words"), HOLDING)
def test_one_that_is_proved_or_about_the_arguments_does_not(checked, parameters, body, words):
    found = checked(parameters, body)
    assert (found.verdict, words in found.text) == ("holds", True), found.text


def test_a_frame_and_a_vast_limit_are_held_to_the_same(tmp_path):
    source = """import java.util.*;
        class G extends android.view.View {
            List<Integer> path = new LinkedList<>();
            int first(List<Integer> xs) { return xs.get(7); }
            void onDraw(android.graphics.Canvas c) { first(path); }
            // energy: check (950 <= n <= 999) ==> (energy <= 1 uJ * 2^n)
            void thrice(int n) { if (n > 0) { thrice(n - 1); thrice(n - 1); thrice(n - 1); } } }"""
    program = load_snapshot(tmp_path, {"G.java": source}, java={"frame-budget": "4 mJ"}).program
    frame, vast = (budgets_of(program, method_named(program, each))[0] for each in ("G.onDraw", "G.thrice"))
    assert (frame.verdict, vast.verdict) == ("undecided", "undecided")
    assert LINKED in frame.text
