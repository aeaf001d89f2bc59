"""Fitting scenes, and counting the operations of bytecode."""

import math

import pytest

from energy_ls.measure.calibration.library.measurements import Scene, Scenes
from energy_ls.measure.calibration.library.scene_fit import fit_scenes
from energy_ls.models.store import load_model
from tests.support import QUICK, javac, run_tool, write_files
from tools.library_prices.bytecode import Classes
from tools.library_prices.deriving import UNREAD, Deriver, Site

SOURCE = """
    package p;
    public class Box {
        int size; Object cached; Runnable listener;
        public int checked(int at) { if (at < 0) throw new IllegalStateException("at " + at); return at / size; }
        public Object lazy() { if (cached == null) cached = new int[size]; return cached; }
        public int either(boolean is) { return is ? size / 3 / size / size / size / size : size; }
        public int looped() { int sum = 1; for (int at = 1; at < size; at++) sum = sum / at; return sum; }
        public int twice() { return checked(1) + checked(2); }
        public int recursive(int n) { return n == 0 ? 0 : recursive(n - 1); }
        public void notified() { listener.run(); }
        public int hooked() { return hook(); }
        int hook() { return 1; }
        public native void decode();
    }
    class Heir extends Box { int hook() { return looped(); } }
"""


@pytest.fixture(scope="module")
def deriver(tmp_path_factory):
    directory = tmp_path_factory.mktemp("classes")
    write_files(directory, {"Box.java": SOURCE})
    javac("-d", ".", "Box.java", cwd=directory)
    classes = "p.Box", "p.Heir", "java.lang.Runnable"
    listing = run_tool("javap", f"-J{QUICK}", "-p", "-c", "-s", "-cp", ".", *classes, cwd=directory)
    prices = {name: price.nj / 14.2 for name, price in load_model("desktop").operations.items()}
    return Deriver(Classes(listing.decode().splitlines()), prices)


@pytest.mark.parametrize(
    ("method", "divisions", "is_bounded"),
    [
        ("checked(I)I", 1, True),
        ("twice()I", 2, True),
        ("looped()I", 4, False),
        ("lazy()Ljava/lang/Object;", 0, False),
        ("recursive(I)I", 0, False),
        ("notified()V", 0, False),
        ("hooked()I", 0, False),
    ],
)
def test_the_usual_path_leaves_out_throws_and_set_up(deriver, method, divisions, is_bounded):
    name, _, rest = method.partition("(")
    site = Site("invokevirtual", "p.Box", name, f"({rest}")
    counts = deriver.usual(site)
    assert counts.get("divide.int", 0) == pytest.approx(divisions)
    assert not {"allocate.array", "allocate.object", UNREAD} & counts.keys()
    assert math.isfinite(deriver.dearest(site)) == is_bounded


def test_a_branch_leans_to_its_cheaper_side_and_the_dearest_path_does_not(deriver):
    site = Site("invokevirtual", "p.Box", "either", "(Z)I")
    assert 1 < deriver.usual(site)["divide.int"] < 2.5
    assert deriver.dearest(site) > deriver.ns({"divide.int": 5})


def test_native_code_is_not_taken_to_be_free(deriver):
    assert deriver.usual(Site("invokevirtual", "p.Box", "decode", "()V"))[UNREAD] == 1


def test_scenes_give_back_the_prices_that_they_were_made_from():
    flush = [Scene("library", {"flush": 1, "flush.sprite": n}, 300 + 2 * n, 330 + 2 * n, 9) for n in (1, 50, 900)]
    text = [Scene("library", {"text": 1, "text.glyph": n, "flush": 1}, 400 + 60 * n, 400 + 60 * n, 11) for n in (1, 40)]
    pair = [Scene("loads", {"open": 1, "close": 1, "add.int": 10}, 81, 81)]
    timed = fit_scenes(Scenes(1, [], "", [1], 0.9, 1.1, [*flush, *text, *pair], []), {"add.int": 0.1})
    expected = {"flush": 300, "flush.sprite": 2, "text": 100, "text.glyph": 60, "open": 40, "close": 40}
    assert {name: each.ns for name, each in timed.items()} == pytest.approx(expected, rel=0.01)
    assert [timed[name].gl_calls for name in ("flush", "text", "text.glyph")] == [9, 2, 0]
    assert (timed["open"].part, timed["open"].low, timed["open"].high) == (
        "loads",
        pytest.approx(0.9),
        pytest.approx(1.1),
    )
