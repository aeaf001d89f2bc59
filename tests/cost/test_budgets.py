import json
from pathlib import Path

import pytest

from energy_ls.core.edits import apply_edits
from energy_ls.core.findings import Severity
from energy_ls.cost.annotation_fixes import annotation_fixes
from energy_ls.cost.budgets import budgets_of
from energy_ls.cost.estimates import method_cost
from energy_ls.cost.views import loop_labels, method_label
from energy_ls.report.hover import hover_at
from energy_ls.rules.catalogue import find_rule
from energy_ls.rules.engine import run_rules
from tests.cost.support import cost_of, java_class, load_priced
from tests.support import load_snapshot, method_named, run_cli

MULTIPLY = {"multiply.int": 10}
LINEAR = "int f(int n, int x) { for (int i = 0; i < n; i++) x *= x; return x; }"
STRIDE = "void f(int x, int y, int s) { while (x >= 0) { x -= y; s *= s; } }"
ROWS = "void f(int[][] g, int x) { for (int[] r : g) for (int v : r) x *= x; }"
EACH = "for (int each : xs) "
SAMPLES = Path(__file__).parent / "budgets"


def findings(tmp_path, files, spread=1, **java):
    program = load_priced(tmp_path, files, MULTIPLY, spread, **java).program
    found, problems = run_rules(program, [find_rule("energy-budget")])
    assert not problems
    sources = (program.outline(each.location.path).source for each in found)
    return [
        (each.severity, each.message, text[each.location.start : each.location.end].decode())
        for each, text in zip(found, sources, strict=True)
    ]


def test_a_budget_gives_the_ranges_at_the_high_and_the_low_costs(tmp_path):
    ((severity, message, text),) = findings(
        tmp_path, java_class(f"// energy: check (1 <= n) ==> (energy <= 2 uJ)\n{LINEAR}"), 2
    )
    assert severity is Severity.ERROR
    assert (
        message
        == "A.f: under unit, the budget of 2 µJ holds for n ≤ 100, undecided for 101 ≤ n ≤ 400, broken from n = 401"
    )
    assert text.startswith("check")


@pytest.mark.parametrize(
    ("assertion", "severity"),
    [
        ("(1 <= n && n <= 100) ==> (energy <= 2 uJ)", None),
        ("n < 400 ==> energy <= 2µJ", Severity.WARNING),
        ("energy <= 20 nJ * n", None),
        ("energy <= 4 nJ * n + 1 uJ", Severity.ERROR),
        ("0 <= n <= 10 ==> (energy >= 1 uJ)", Severity.ERROR),
        ("(n <= 10) ==> (5 nJ * n <= energy && energy <= 0.2 uJ)", None),
    ],
)
def test_verdicts(tmp_path, assertion, severity):
    found = findings(tmp_path, java_class(f"/* energy: check {assertion} */\n{LINEAR}"), 2)
    assert [each[0] for each in found] == ([severity] if severity else [])


def test_an_early_return_for_small_inputs_does_not_hide_a_broken_budget(tmp_path):
    method = "// energy: check energy <= 1 uJ\n" + LINEAR.replace("{ for", "{ if (n < 5) return 0; for")
    assert "broken from n = 101" in findings(tmp_path, java_class(method))[0][1]


@pytest.mark.parametrize("body", ["while (x != 1) x *= 3;", "System.gc();"])
def test_a_budget_never_holds_over_an_unknown_part(tmp_path, body):
    ((severity, message, _),) = findings(
        tmp_path, java_class(f"// energy: check energy <= 1 J\nvoid f(int x) {{ {body} }}")
    )
    assert severity is Severity.INFO
    assert "undecided" in message


def test_the_frame_budget_applies_to_the_bounds_of_a_callback_outside_a_game(tmp_path):
    screen = "class S extends android.view.View { int x; void onDraw(android.graphics.Canvas c) { x *= x; x *= x; } }"
    ((severity, message, text),) = findings(tmp_path, {"S.java": screen}, **{"frame-budget": "15 nJ"})
    assert (severity, text) == (Severity.ERROR, "onDraw")
    assert message == "S.onDraw: under unit, the frame budget of 15 nJ is broken"


def test_pragmas_check_and_trust_in_xc(tmp_path):
    source = """
        #pragma trust read_adc(k) : (energy <= 90 nJ * k)
        #pragma check sample(count) : (1 <= count && count <= 120) ==> (energy <= 9 uJ)
        int read_adc(int k);
        void sample(int n) { for (int i = 0; i < n; i++) read_adc(1); }
    """
    ((_, message, _),) = findings(tmp_path, {"a.xc": source})
    assert "holds for n ≤ 100, undecided for 101 ≤ n ≤ 120" in message


@pytest.mark.parametrize(
    ("annotation", "at", "words"),
    [
        ("check energy <= 2 uW", "uW", "a unit"),
        ("check energy <= 2", "2", "needs a unit"),
        ("check (1 <= size) ==> (energy <= 2 uJ)", "size", "not a parameter"),
        ("check (1 <= n) ==> (energy <= 2 uJ", "uJ", "expected `)`"),
        ("chek energy <= 2 uJ", "chek", "did you mean `check`"),
        ("probability 1.5", "1.5", "from 0 to 1"),
        ("loop", "", "a number or a name"),
        ("loop 5", "loop 5", "inside a function"),
    ],
)
def test_a_malformed_annotation_is_reported_at_its_own_position(tmp_path, annotation, at, words):
    ((severity, message, text),) = findings(tmp_path, java_class(f"// é\r\n// energy: {annotation}\r\n{LINEAR}"))
    assert severity is Severity.WARNING
    assert words in message
    assert text == (at or annotation)


def test_prose_about_a_game_s_energy_is_left_alone(tmp_path):
    assert not findings(tmp_path, java_class("// energy: what the player has left\nint energy; // energy: 100"))


@pytest.mark.parametrize(
    "loop",
    [
        "// energy: loop n / 2\nwhile (x != 1) x *= 3;",
        "while (x != 1) { // energy: loop n / 2 by the protocol\n x *= 3; }",
        "int half = n / 2; /* energy: loop half */ again: do x *= 3; while (x != 1);",
    ],
)
def test_a_stated_loop_bound_is_used(tmp_path, loop):
    assert cost_of(tmp_path, f"void f(int n, int x) {{\n{loop}\n}}", MULTIPLY).upper.at({"n": 21}).nj == 100


@pytest.mark.parametrize("callee", ["native void g(int[] b);", "void g(int[] b) { while (b[0] != 1) b[0] *= 3; }"])
def test_a_trusted_cost_replaces_the_analysis(tmp_path, callee):
    members = f"// energy: trust energy <= 40 nJ * b.length\n{callee}\nvoid f(int[] a) {{ g(a); g(a); }}"
    estimate = cost_of(tmp_path, members, MULTIPLY)
    assert (estimate.status, estimate.upper.expression) == ("bounded", "80*a.length")


@pytest.mark.parametrize("marked", [b"while", b"g(x)"])
def test_the_offered_annotation_gives_a_bound(tmp_path, marked):
    source = b"class A {\r\n\tvoid f(int x) {\r\n\t\tg(x);\r\n\t}\r\n"
    source += b"\tvoid g(int y) {\r\n\t\twhile (y != 1) y *= 3;\r\n\t}\r\n}\r\n"
    snapshot, path = load_priced(tmp_path, {"A.java": source}), (tmp_path / "A.java").as_posix()
    (fix,) = annotation_fixes(snapshot.program, path, source.index(marked), source.index(marked))
    fixed = apply_edits(source, fix.edits)
    assert fixed.count(b"\n") == fixed.count(b"\r\n") == source.count(b"\n") + 1
    snapshot.set_buffer(path, fixed)
    assert method_cost(snapshot.program, method_named(snapshot.program, "A.f")).status == "bounded"


def test_a_range_that_follows_another_has_both_its_ends(tmp_path):
    method = "int f(int n, int x) { x *= x; for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) x *= x; return x; }"
    ((_, message, _),) = findings(tmp_path, java_class(f"// energy: check energy <= 100 nJ * n\n{method}"))
    assert message.endswith("broken for n = 0, holds for 1 ≤ n ≤ 9, broken from n = 10")


@pytest.mark.parametrize(
    ("body", "is_bounded"),
    [
        ('switch (n) { case 4: _Pragma("loopbound min 0 max 9") while (h()) n = n * n; }', True),
        ("WAIT;", True),
        ("WAIT; while (h()) n = n * n;", False),
        ("WAIT_TWICE;", False),
        ("BOUND while (h()) n = n * n;", True),
    ],
)
def test_a_loop_bound_in_a_case_or_a_macro_goes_to_its_own_loop(tmp_path, body, is_bounded):
    source = f"""
        #define BOUND _Pragma("loopbound min 0 max 9")
        #define WAIT BOUND while (h()) n = n * n
        #define WAIT_TWICE WAIT; while (h()) n = n * n
        int h();
        void f(int n) {{ {body} }}
    """
    assert findings(tmp_path, {"f.xc": source}) == []
    [function] = json.loads(run_cli("cost", "--format=json", cwd=tmp_path).stdout)["functions"]
    assert function["status"] == ("bounded" if is_bounded else "unknown")


def checked(tmp_path, assertion, method):
    program = load_priced(tmp_path, java_class(f"// energy: check {assertion}\n{method}"), MULTIPLY).program
    (found,) = budgets_of(program, method_named(program, "A.f"))
    return found


def loops(*ranges):
    """A nest that costs 10 nJ a turn."""
    headers = "".join(f"for (int i{at} = {low}; i{at} < {high}; i{at}++) " for at, (low, high) in enumerate(ranges))
    return f"void f(int a, int b, int c, int x) {{ {headers}x *= x; }}"


@pytest.mark.parametrize(
    ("file", "name", "allows"),
    [
        ("Two.java", "Two.split", lambda k, n: 0 <= k <= n <= 1000),
        ("Two.java", "Two.sum", lambda w, h: w + h <= 2000),
        ("Two.java", "Two.half", lambda w, h: w <= 2000 and h <= w // 2),
        ("Two.java", "Two.square", lambda w, h: w == h <= 2000),
        ("Neg.java", "Neg.range", lambda lo, hi: lo < 0 and hi <= 100),
        ("conv.xc", "conv", lambda taps, n: 1 <= taps <= n <= 1000),
    ],
)
def test_related_and_negative_inputs_break_a_budget(tmp_path, file, name, allows):
    program = load_snapshot(tmp_path, {file: (SAMPLES / file).read_text()}).program
    method = method_named(program, name)
    (found,) = budgets_of(program, method)
    witness = found.judgement.witness
    assert found.verdict == "broken"
    assert allows(**witness)
    assert method_cost(program, method).lower.at(witness).low_nj > found.limit_at(witness)


@pytest.mark.parametrize(
    ("premise", "most", "method"),
    [
        ("0 <= b <= a <= 1000", "250000", loops((0, "b"), ("b", "a"))),
        ("a + b <= 2000", "1000000", loops((0, "a"), (0, "b"))),
        ("a <= 2001 && b == a / 2", "2001000", loops((0, "a"), (0, "b"))),
        ("a * b <= 9973", "9973", loops((0, "a"), (0, "b"))),
        ("a + b + c <= 30", "1000", loops((0, "a"), (0, "b"), (0, "c"))),
        ("b - a <= 100", "100", loops(("a", "b"))),
        ("a <= 10 || a == 77777", "77777", loops((0, "a"))),
        ("log2(a) < 10", "1023", loops((0, "a"))),
        ("a < 10.5", "10", loops((0, "a"))),
        ("a / 2 <= 10", "21", loops((0, "a"))),
        ("max(a, -a) <= 50", "50", loops(("a", 0))),
        ("0 <= a <= b <= c", "c", loops((0, "a"))),
        ("0 <= b <= a", "a * a", loops((0, "a"), (0, "b"))),
        ("a >= 1", "log2(a) + 1", "void f(int a, int x) { for (; a > 0; a /= 2) x *= x; }"),
        ("a <= 100", "100", LINEAR.replace("n,", "a,").replace("< n", "< a").replace("{ ", "{ if (a > 100) f2(); ")),
    ],
)
def test_the_tightest_true_budget_holds_and_one_a_turn_less_is_broken(tmp_path, premise, most, method):
    assert checked(tmp_path, f"({premise}) ==> energy <= 10 nJ * ({most})", method).verdict == "holds"
    assert checked(tmp_path, f"({premise}) ==> energy <= 10 nJ * ({most} - 1)", method).verdict == "broken"


@pytest.mark.parametrize(
    ("assertion", "method", "words"),
    [
        ("(x <= 9) ==> energy <= 1 uJ", STRIDE, "is undecided: there is a bound only if y >= 1"),
        ("(x <= 9 && y < 0) ==> energy <= 1 uJ", STRIDE, "is undecided: there is a bound only if y >= 1"),
        ("(n > 9 && n < 5) ==> energy <= 1 uJ", LINEAR, "is undecided: no input meets its premise"),
        ("(n < 5 || n == 9) ==> energy <= 1 uJ", LINEAR, "holds for n ≤ 4, holds for n = 9, assuming no integer"),
        ("energy <= 10 nJ * n", LINEAR, "holds for every n, assuming n >= 0 and no integer overflow"),
        ("(n >= 0) ==> energy <= 20 nJ * (n + 1)", LINEAR.replace("<", "<="), "assuming n < 2147483647 and"),
        ("(n == 2147483647) ==> energy <= 100 J", LINEAR.replace("<", "<="), "is undecided"),
        ("energy <= 10 nJ * a + 1 uJ", loops(("a", 0)), "is broken for a ≤ -101, holds from a = -100"),
        ("(n <= 9) ==> energy <= 10 nJ && energy <= 1 J", LINEAR, "of 10 nJ holds for n ≤ 1, broken for 2 ≤ n ≤ 9"),
    ],
)
def test_a_verdict_says_what_it_rests_on(tmp_path, assertion, method, words):
    assert words in checked(tmp_path, assertion, method).text


@pytest.mark.parametrize("callee", ["native void g(int k);", "void g(int k) { while (true) {} }"])
@pytest.mark.parametrize("premise", ["1 <= k && k <= 2", "k == 1 || k == 2"])
def test_a_trusted_cost_counts_only_within_its_premise(tmp_path, callee, premise):
    members = f"void f(int n) {{ g(n); }}\n// energy: trust ({premise}) ==> energy <= 9 nJ\n{callee}"
    inside, outside = (checked(tmp_path, f"(1 <= n <= {most}) ==> energy <= 1 uJ", members) for most in (2, 3))
    assert "holds for 1 ≤ n ≤ 2, assuming the cost that is stated for" in inside.text
    assert (outside.verdict, outside.judgement.witness) == ("undecided", {"n": 3})


@pytest.mark.parametrize(
    ("premise", "method", "first"),
    [
        ("0 <= n <= 100000", "void f(int n, int x) { for (int i = 0; i < 100 - n * n; i++) x *= x; }", 46341),
        ("n <= 100000", "void f(int n, int x) { for (int i = 0; i < 100 - n * n; i++) x *= x; }", 46341),
        ("0 <= n <= 3000", "void f(int n, int x) { for (long i = n * 1000000; i < 9; i++) x *= x; }", 2148),
        ("0 <= n <= 3000", "void f(int n, int x) { for (int i = n * 1000000 / 2; i < 9; i++) x *= x; }", 2148),
        ("0 <= n <= 3000", f"void f(int n) {{ g(9 - n * 1000000, 1); }} {LINEAR.replace('int f', 'int g')}", 2148),
        ("0 <= n <= 3000", "void f(int n, int x) { for (int i = n * 1000000; i < 9; i++) x *= x; }", 2148),
        ("0 <= n <= 3000", "void f(int n) { Arrays.copyOf(new int[1], 9 - n * 1000000); }", 2148),
        ("0 <= n <= 40000", "void f(int n, int x) { for (int i = 0; i < 100 - n * n; i++) x *= x; }", None),
        ("0 <= n <= 99999", "void f(int n, int x) { if (n < 9) for (int i = 0; i < n * n; i++) x *= x; }", None),
        ("0 <= n <= 99", "void f(int n, int x) { for (int i = 0; i < n; i++) x += n * 0x61c88647; }", None),
    ],
)
def test_an_overflow_within_the_limits_of_the_premise_is_not_assumed_away(tmp_path, premise, method, first):
    found = checked(tmp_path, f"({premise}) ==> energy <= 5 uJ", method)
    assert (found.verdict, found.judgement.witness.get("n")) == ("undecided" if first else "holds", first)
    assert ("does not overflow" in found.text) == bool(first)


def test_a_size_that_is_left_open_is_assumed_not_to_overflow(tmp_path):
    method = "void f(int[] a, int x) { for (int i = a.length * 4; i < 9; i++) x *= x; }"
    assert checked(tmp_path, "energy <= 1 uJ", method).text.endswith("assuming no integer overflow")


@pytest.mark.parametrize(
    ("parameter", "name", "limit"),
    [
        ("int k", "count", "count"),
        ("int k", "shared.n", "shared.n"),
        ("struct filter c", "c.n", "c.n"),
        ("struct filter &c", "c.n", "c.n"),
        ("struct filter *c", "c.n", "c->n"),
    ],
)
def test_a_premise_in_xc_names_a_global_or_a_member(tmp_path, parameter, name, limit):
    source = f"""int count; struct filter {{ int n; }}; struct filter shared;
        // energy: check (0 <= {name} <= 9) ==> (energy <= 50 nJ)
        void f({parameter}, int x) {{ for (int i = 0; i < {limit}; i++) x *= x; }}"""
    ((_, message, _),) = findings(tmp_path, {"a.xc": source})
    assert "≤ 5, broken for 6 ≤" in message


def test_a_figure_in_a_list_names_what_it_assumes(tmp_path):
    program = load_priced(tmp_path, java_class(STRIDE), MULTIPLY).program
    method = method_named(program, "A.f")
    assert method_label(program, method) == "at most ≈ 110 nJ a call, with x at 10 · O(n), if y >= 1"
    assert loop_labels(program, method)[0][1].endswith(", if y >= 1")
    source, path = (tmp_path / "A.java").read_text(), (tmp_path / "A.java").as_posix()
    assert "Assumes `y >= 1`" in hover_at(program, path, source.index("f(")).markdown
    assert "\n  assumes y >= 1\n" in run_cli("cost", cwd=tmp_path).stdout
    assert "a call, if y &gt;= 1" in run_cli("cost", "--format=html", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "files",
    [
        java_class("// energy: check energy <= 1 J\nvoid f(int n) { n++ }"),
        java_class("// energy: check energy <= 1 J\nvoid f(int n { n++; }"),
        {"a.xc": "#pragma check f(n) : (energy <= 1 J)\nvoid f(int n) { n = ; }"},
        {"a.xc": "// energy: check energy <= 1 J\nvoid f(int n { n++; }"},
    ],
)
def test_a_budget_that_a_syntax_error_hides_says_so(tmp_path, files):
    ((severity, message, _),) = findings(tmp_path, files)
    assert (severity, message) == (Severity.WARNING, "this budget was not checked, because of a syntax error")


def test_a_budget_does_not_hold_over_a_callee_with_a_syntax_error(tmp_path):
    assert checked(tmp_path, "energy <= 1 J", "void f() { g(1); }\nvoid g(int n) { n++ }").verdict == "undecided"


@pytest.mark.parametrize(
    ("body", "severity", "words"),
    [
        (f"{EACH}x *= x;", Severity.INFO, "the frame fits with xs.length up to 400,000"),
        (f"{EACH}for (int i = 0; i < n; i++) x *= x;", Severity.INFO, "fits with n and xs.length up to 632"),
        (f"{EACH}x *= x; System.gc();", Severity.INFO, "the known part of the cost fits with xs.length up to 400,000"),
        (f"{EACH}heavy();", Severity.WARNING, "may take ≈ 5 mJ with xs.length at 1"),
        ("if (n == 1) heavy();", Severity.WARNING, "its costliest path may take ≈ 5 mJ"),
        (f"heavy(); {EACH}x *= x;", Severity.ERROR, "is broken"),
    ],
)
def test_a_frame_is_not_broken_by_how_long_its_lists_could_be(tmp_path, body, severity, words):
    screen = f"""class S extends android.view.View {{
        int x, n; int[] xs;
        void heavy() {{ for (int i = 0; i < 500000; i++) x *= x; }}
        void onDraw(android.graphics.Canvas c) {{ {body} }}
    }}"""
    ((found, message, _),) = findings(tmp_path, {"S.java": screen}, **{"frame-budget": "4 mJ"})
    assert found is severity
    assert message.endswith(words)


def test_a_refused_file_says_that_its_budgets_were_not_checked(tmp_path):
    source = "class A {\n// energy: check energy <= 1 J\nvoid f() {}\n}"
    files = {"A.java": source.encode("utf-16"), "B.java": "class B {}".encode("utf-16")}
    problems = load_snapshot(tmp_path, files).problems()
    assert [each.message.endswith("; its budgets were not checked") for each in problems] == [True, False]


def test_a_header_s_budget_is_skipped_only_where_its_own_function_has_the_error(tmp_path):
    header = "#pragma check f(n) : (energy <= 1 J)\nvoid f(int n);\n"
    files = {"f.h": header, **{f"{name}.xc": f'#include "f.h"\nvoid {name}(int n) {{ n = ; }}' for name in "fg"}}
    assert [message for _, message, _ in findings(tmp_path, files)] == [
        "this budget was not checked, because of a syntax error"
    ]


@pytest.mark.parametrize(
    ("premise", "method", "verdict"),
    [
        ("g.length <= 10 && g[].length <= 10", ROWS, "holds"),
        ("g.length <= 10 && g[0].length <= 10", ROWS, "undecided"),
        ("g.size() <= 10 && g[].length <= 10", ROWS.replace("int[][]", "List<int[]>"), "holds"),
        ("0 <= a <= 6", loops((0, "1 << a")), "holds"),
        ("a <= 6", loops((0, "1 << a")), "undecided"),
    ],
)
def test_the_premise_has_to_cover_every_row_and_a_negative_shift(tmp_path, premise, method, verdict):
    assert checked(tmp_path, f"({premise}) ==> energy <= 1 uJ", method).verdict == verdict


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("f(int n) { unsigned m = n; if (m > 100) LONG; }", "is undecided for n ≤ -1, holds for 0 ≤ n ≤ 10"),
        ("f(int n) { if (n > 100u) LONG; }", "is undecided for n ≤ -1, holds for 0 ≤ n ≤ 10"),
        ("f(unsigned n) { if (n - 5 > 100) LONG; }", "is undecided for n ≤ 4, holds for 5 ≤ n ≤ 10"),
        ("f(unsigned n) { unsigned m = n - 1; for (unsigned i = 0; i < m; i++) s++; }", "is undecided for n = 0"),
    ],
)
def test_an_unsigned_value_that_wraps_round_gives_no_bare_holds(tmp_path, function, words):
    source = "#define LONG for (int i = 0; i < 100000; i++) s += i\nint s;\n"
    source += f"#pragma check f(n) : (n <= 10) ==> (energy <= 1 uJ)\nvoid {function}"
    program = load_snapshot(tmp_path, {"f.xc": source}).program
    assert words in budgets_of(program, method_named(program, "f"))[0].text
