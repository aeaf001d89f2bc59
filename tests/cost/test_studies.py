import pytest

from energy_ls.cost.estimates import method_cost
from energy_ls.cost.studies.expectation import expected_energy
from energy_ls.cost.studies.profiles import static_profile
from energy_ls.cost.studies.worst_path import NoWorstPathError, worst_path
from tests.cost.support import java_class, load_priced
from tests.support import method_named

PRICES = {"multiply.int": 1, "divide.int": 100}


def loaded(tmp_path, source, prices=PRICES, name="f"):
    is_c = source.startswith("/* C */")
    program = load_priced(tmp_path, {"a.c": source} if is_c else java_class(source), prices).program
    return program, method_named(program, name if is_c else f"A.{name}")


@pytest.mark.parametrize(
    "body",
    [
        "for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) if (x > j) x /= j; else x *= 2;",
        "int i = 0; do { x *= x; i += 3; } while (i < n);",
        "for (int v : new int[n]) switch (v) { case 1: x /= n; case 2: x *= x; break; default: continue; }",
    ],
)
def test_with_no_further_facts_the_worst_path_is_the_closed_form(tmp_path, body):
    program, f = loaded(tmp_path, f"void f(int n, int x) {{ {body} }}", prices=None)
    assert worst_path(program, f, {"n": 20}).energy.nj == pytest.approx(method_cost(program, f).upper.at({"n": 20}).nj)


def test_a_limit_on_a_branch_tightens_the_worst_path(tmp_path):
    source = """void f(int n, int x) { for (int i = 0; i < n; i++) {
        // energy: taken n / 10
        if (x > i) x /= n; else x *= x; } }"""
    program, f = loaded(tmp_path, source)
    energy, passages = worst_path(program, f, {"n": 100})
    assert energy.nj == 10 * 100 + 90
    assert {program.text_of(f, each): each.times for each in passages if each.nj} == {"x /= n;": 10, "x *= x;": 90}


def test_a_loop_made_of_gotos_is_bounded(tmp_path):
    source = """/* C */ int f(int n, int x) { int i = 0;
        top: if (i >= n) goto end; x *= x; i++; goto top; end: return x / n; }"""
    program, f = loaded(tmp_path, source)
    assert method_cost(program, f).upper.at({"n": 7}).nj == worst_path(program, f, {"n": 7}).energy.nj == 107


def test_a_goto_into_a_branch_needs_a_limit(tmp_path):
    source = "/* C */ void f(int x, int y) { if (y) { inside: x *= x; }\n%s\nif (x > 5) goto inside; }"
    program, f = loaded(tmp_path, source % "")
    assert method_cost(program, f).status == "unknown"
    with pytest.raises(NoWorstPathError, match="no bound"):
        worst_path(program, f, {})
    assert worst_path(*loaded(tmp_path, source % "// energy: taken 4"), {}).energy.nj == 5


def test_expected_energy_follows_the_binomial_distribution(tmp_path):
    source = "void f(int n, int x) { for (int i = 0; i < n; i++) {\n// energy: probability 0.1\nif (x > 0) x /= n; } }"
    spread = expected_energy(*loaded(tmp_path, source), {"n": [(100, 1)]})
    assert spread.mean_nj == pytest.approx(1000)
    assert spread.percentiles == pytest.approx({50: 1000, 90: 1400, 99: 1800}, rel=0.03)


def test_expected_energy_over_a_distribution_of_inputs_and_through_calls(tmp_path):
    source = "void g(int k, int x) { while (k-- > 0) x *= x; } void f(int n) { if (n > 50) g(n, 2); }"
    spread = expected_energy(*loaded(tmp_path, source), {"n": [(n, 0.01) for n in range(1, 101)]})
    assert spread.mean_nj == pytest.approx(sum(range(51, 101)) / 100)
    assert spread.percentiles == pytest.approx({50: 0, 90: 90, 99: 99})


def test_an_early_exit_makes_the_turns_geometric(tmp_path):
    source = """void f(int x) { for (int i = 0; i < 1000000; i++) { x *= x;
        // energy: probability 25 %
        if (x == 0) break; } }"""
    assert expected_energy(*loaded(tmp_path, source), {}).mean_nj == pytest.approx(4)


def test_a_cheap_function_that_is_called_often_is_the_hottest(tmp_path):
    source = """int cheap(int x) { return x * x; } int dear(int x) { return 7 / x; }
        void f(int n) { dear(n); for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) cheap(j); }"""
    program, f = loaded(tmp_path, source)
    found = [(program.name_of(each.method), each.calls, each.nj) for each in static_profile(program, f, {"n": 100})]
    assert found == [("A.cheap", 4950, 4950), ("A.dear", 1, 100), ("A.f", 1, 0)]
