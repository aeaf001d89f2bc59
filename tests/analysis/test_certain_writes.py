import pytest

from energy_ls.games.guards.writes import writes_through
from energy_ls.program.call_graph import calls_by_name
from tests.support import load_snapshot, method_named

GAME = """
class Game {
    boolean on, other;
    int a, b, c;
    java.util.List<String> names;
    void here() {}
    void setA() { a = 1; }
    void maybeSetB() { if (other) b = 1; }
    void run() { %s }
}
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a = 1; here(); b = 2;", "a=1 b=2"),
        ("if (on) a = 1; here(); if (on) b = 2;", ""),
        ("if (on) { a = 1; here(); } else b = 2; c = 3;", "a=1 c=3"),
        ("here(); if (on) a = 1; else a = 2;", "a=None"),
        ("here(); if (on) return; a = 1;", ""),
        ("here(); if (on) throw new Error(); else a = 1;", "a=1"),
        ("try { here(); if (on) return; a = 1; } finally { b = 2; }", "b=2"),
        ("out: { here(); if (on) break out; a = 1; } b = 2;", "b=2"),
        ("while (true) { if (on) { here(); a = 1; } }", "a=1"),
        ("here(); setA(); maybeSetB();", "a=1"),
        ("here(); if (a != 1) a = 1;", "a=1"),
        ("here(); if (a == 1) return; a = 1;", "a=1"),
        ("if (a != 1) { if (on) a = 1; here(); }", ""),
        ("if (on) a = 2; if (a == 1) here(); else a = 3;", ""),
        ("here(); for (String each : names) { a = 1; b += 1; }", "a=1"),
        ("here(); switch (c) { case 1: a = 1; break; case 2: a = 1; b = 2; }", "a=1"),
        ("names.forEach(each -> { if (on) { here(); a = 1; } b = 2; }); c = 3;", "a=1 b=2 c=3"),
    ],
)
def test_the_writes_on_every_path_through_a_call(code, expected, tmp_path):
    program = load_snapshot(tmp_path, {"Game.java": GAME % code}).program
    run = method_named(program, "Game.run")
    writes = writes_through(program, run, calls_by_name(program, run)["here"][0])
    assert " ".join(f"{each.slot[1]}={each.value}" for each in writes if each.how in "=+") == expected
