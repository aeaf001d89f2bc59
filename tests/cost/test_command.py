import json

import pytest

from energy_ls.cli.main import main
from tests.cost.support import write_model
from tests.support import write_files

SORT = """
class Sort {
    static void bubble(int[] a, int n) {
        for (int i = 0; i < n - 1; i++)
            for (int j = 0; j < n - 1 - i; j++)
                if (a[j] > a[j + 1]) a[j] = a[j + 1];
    }
    // energy: check energy <= 1 uJ
    static int sum(int[] a) { int s = 0; for (int v : a) s += v; return s; }
    static void spin(int x) { while (x != 1) x *= 3; }
}
"""


@pytest.fixture
def cost(tmp_path, monkeypatch, capsys):
    write_files(tmp_path, {"Sort.java": SORT})
    monkeypatch.chdir(tmp_path)
    model = write_model(tmp_path, spread=2)

    def run(*arguments):
        status = main(["cost", "--model", model, *arguments])
        out, error = capsys.readouterr()
        return status, out or error

    return run


def test_json_has_bounds_loops_and_blocks(cost):
    status, out = cost("--format", "json", "--at", "n=100")
    bubble, total, spin = json.loads(out)["functions"]
    assert status == 0
    assert (bubble["name"], bubble["signature"], bubble["path"], bubble["line"]) == (
        "Sort.bubble",
        "(int[], int)",
        "Sort.java",
        2,
    )
    upper = bubble["upper"]
    assert (upper["degree"], upper["log_degree"], upper["high_nj"]) == (2, 0, 2 * upper["nj"])
    assert eval(upper["expression"].replace("^", "**"), {"n": 100}) == pytest.approx(upper["nj"])
    assert bubble["lower"]["nj"] < upper["nj"]
    assert [(each["line"], each["max"], each["max_value"]) for each in bubble["loops"]] == [
        (3, "n - 1", 99),
        (4, "n - 1", 99),
    ]
    assert {"add.int": 1, "array.read": 1, "array.write": 1} in [each["operations"] for each in bubble["blocks"]]
    assert total["upper"]["nj"] is None
    assert (spin["status"], spin["upper"], spin["loops"][0]["max"]) == ("unknown", None, None)
    assert spin["unknown"][0]["line"] == 9


def test_text_and_html_show_the_budget(cost):
    assert "the budget of 1 µJ holds for a.length ≤" in cost("--function", "sum")[1]
    assert cost("--format", "html", "--function", "sum")[1].count("<polyline") == 2


def test_the_studies_are_printed(cost):
    _, out = cost("--function", "bubble", "--at", "n=10:0.5,100:0.5", "--worst-path", "--profile")
    assert all(words in out for words in ("worst path: ≈", "4,950 ×", "expected: ≈", "100.0 %"))


@pytest.mark.parametrize(
    ("old", "new", "flags", "change"),
    [
        ("s += v;", "s += v;\n", (), None),
        ("s += v;", "s += v * v;", (), "its cost rose by"),
        ("s += v;", "s += v * v;", ("--threshold", "50"), None),
        ("s += v;", "for (int w : a) s += w;", ("--threshold", "1000"), "grew from O(n) to O(n^2)"),
        ("s += v;", "spin(v);", (), "had a bound, and is now unknown"),
        ("x *= 3;", "x *= 3 * x * x;", (), "its cost's known part rose"),
    ],
)
def test_compare_fails_on_growth(cost, tmp_path, old, new, flags, change):
    (tmp_path / "earlier.json").write_text(cost("--format", "json")[1], encoding="utf-16")
    write_files(tmp_path, {"Sort.java": SORT.replace(old, new)})
    status, out = cost("--compare", "earlier.json", *flags)
    assert (status, (change or "Nothing has grown") in out) == (int(bool(change)), True)


def test_a_report_of_other_code_does_not_pass_for_no_growth(cost, tmp_path):
    (tmp_path / "earlier.json").write_text(cost("--format", "json")[1].replace("Sort.", "Other."))
    status, error = cost("--compare", "earlier.json")
    assert (status, "nothing to compare" in error) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--at", "n"), "is not like n=100"),
        (("--at", "n=nan"), "is not like n=100"),
        (("--function", "buble"), "did you mean 'bubble'"),
        (("--compare", "Sort.java"), "not a report"),
    ],
)
def test_bad_arguments_get_one_line(cost, arguments, words):
    status, error = cost(*arguments)
    assert (status, words in error, error.count("\n")) == (2, True, 1)


def test_inputs_that_break_an_assumption_get_no_figure(cost, tmp_path):
    write_files(tmp_path, {"Up.java": "class Up { int s; void up(int n) { for (int i = 0; i != n; i++) s++; } }"})
    (inside,), (outside,) = (
        json.loads(cost("--format", "json", "--function", "up", "--at", f"n={n}")[1])["functions"] for n in (0, -1)
    )
    assert (inside["upper"]["nj"] > 0, inside["loops"][0]["max_value"], inside["unknown"]) == (True, 0, [])
    assert (outside["upper"]["nj"], outside["lower"]["nj"], outside["loops"][0]["max_value"]) == (None, None, None)
    assert outside["unknown"] == [{"line": 1, "reason": "there is no bound for these inputs, as it assumes n >= 0"}]
    assert "no bound for these inputs" in cost("--function", "up", "--at", "n=-1")[1]


def test_a_mistyped_input_is_pointed_out(tmp_path, capsys):
    write_files(tmp_path, {"Sort.java": SORT})
    assert main(["cost", str(tmp_path), "--at", "a.lenght=5", "--at", "n=3"]) == 0
    assert capsys.readouterr().err == "energy-ls: no cost depends on 'a.lenght'; did you mean 'a.length'?\n"


@pytest.mark.parametrize("name", ["A.java", "a.c"])
@pytest.mark.parametrize("comment", ["// Energy: loop 7", "//\u00a0energy:\u00a0loop\u00a07\u00a0"])
def test_an_annotation_may_have_a_capital_or_no_break_spaces(tmp_path, capsys, name, comment):
    function = f"void spin(int x) {{\n {comment}\n while (x != 1) x *= 3; }}"
    write_files(tmp_path, {name: f"class A {{ {function} }}" if name == "A.java" else function})
    main(["cost", str(tmp_path / name), "--format", "json", "--function", "spin"])
    [spin] = json.loads(capsys.readouterr().out)["functions"]
    assert [loop["max_value"] for loop in spin["loops"]] == [7]


def test_for_one_function_an_input_that_it_lacks_is_answered_with_those_it_has(tmp_path, capsys):
    write_files(tmp_path, {"Sort.java": SORT})
    assert main(["cost", str(tmp_path), "--function", "sum", "--at", "n=3"]) == 0
    assert capsys.readouterr().err == "energy-ls: no cost depends on 'n'; --at can fix a.length\n"


def test_the_range_of_an_endless_function_is_that_of_a_turn(tmp_path, capsys):
    write_files(tmp_path, {"A.java": "class A { void f(int x) { x = x * x * x * x; while (true) x = x * x; } }"})
    model = write_model(tmp_path, {"multiply.int": 10}, spread=2)
    assert main(["cost", str(tmp_path), "--model", model, "--function", "f"]) == 0
    output = capsys.readouterr().out
    assert "≈ 10 nJ a turn" in output
    assert "low and high costs: 5 nJ to 20 nJ" in output
    assert "cheapest" not in output
