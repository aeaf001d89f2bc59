from energy_ls.core.deadlines import Deadline
from energy_ls.report.hover import code, hover_at
from tests.cost.support import java_class, load_priced


def hover(tmp_path, members, marked, **options):
    files = java_class(members)
    program = load_priced(tmp_path, files, **options).program
    path = (tmp_path / "A.java").as_posix()
    source = program.outline(path).source
    found = hover_at(program, path, source.index(marked.encode()))
    return found and (found.markdown, source[found.span.start : found.span.end].decode())


def test_an_expression_shows_its_cost_its_share_and_the_model(tmp_path):
    text, about = hover(tmp_path, "int f(int a, int b) { int c = a * b + 1; return c - a; }", "* b")
    assert about == "a * b"
    assert "≈ 1 nJ" in text
    assert "25 % of `A.f`" in text
    assert "`multiply.int` 100 %" in text
    assert "Model unit" in text


def test_a_method_includes_its_callees_and_names_what_is_left_out(tmp_path):
    text, about = hover(tmp_path, "int g(int a) { return a * a; } void first() { g(2); System.gc(); }", "first")
    assert about == "first"
    assert "≈ 3 nJ a call + unknown" in text
    assert "Not modelled: `System.gc`" in text


def test_frame_code_shows_power_and_battery(tmp_path):
    members = "class S extends com.badlogic.gdx.ScreenAdapter { int n; public void render(float d) { n = n * 2; } }"
    text, _ = hover(tmp_path, members, "render", prices={"multiply.int": 5e6})
    assert "300 mW at 60 fps, 2 % of the battery an hour" in text


def test_a_frame_with_a_part_left_out_does_not_read_as_next_to_nothing(tmp_path):
    members = "class S extends com.badlogic.gdx.ScreenAdapter { public void render(float d) { lib.F.f(d * d); } }"
    text, _ = hover(tmp_path, members, "render")
    assert "+ unknown: " in text
    assert "at 60 fps, for the known part" in text
    assert "battery" not in text


def test_outside_methods_there_is_no_hover(tmp_path):
    assert hover(tmp_path, "void f() {}", "import") is None


def test_source_text_stays_text():
    assert code("a`b\n<img>") == "`` a`b <img> ``"


def test_code_without_a_bound_has_a_cheapest_path_except_in_a_large_tangle(tmp_path):
    spin = "void spin(int x) { x *= x; while (x != 1) { x *= 3; m0(); } }"
    tangle = " ".join(f"void m{at}() {{ m{(at + 1) % 30}(); }}" for at in range(30))
    assert "Cheapest path" in hover(tmp_path, f"{spin} void m0() {{}}", "spin")[0]
    assert "Cheapest path" not in hover(tmp_path, f"{spin} {tangle}", "spin")[0]


def test_a_turn_of_an_endless_method_leaves_out_its_set_up(tmp_path):
    members = "int s; void forever() { for (int i = 0; i < 1000; i++) s *= 2; while (true) s *= 3; }"
    text, _ = hover(tmp_path, members, "forever", prices={"multiply.int": 1})
    assert "≈ 1 nJ a turn, endless" in text


def test_past_its_deadline_a_hover_gives_what_is_ready_and_names_the_rest(tmp_path):
    program = load_priced(
        tmp_path, java_class("int g(int a) { return a * a; } int f(int b) { return g(b * b); }")
    ).program
    path = (tmp_path / "A.java").as_posix()
    offset = program.outline(path).source.index(b"g(b")
    deadline = Deadline(program.database, at=0)
    early = hover_at(program, path, offset, deadline).markdown
    assert deadline.was_missed
    assert "nJ + unknown** for this expression so far" in early
    assert "Still working out the cost of `g`" in early
    complete = hover_at(program, path, offset).markdown
    assert "unknown" not in complete
    assert "Still" not in complete


def test_a_constructor_that_is_not_ready_is_named_as_it_is_written(tmp_path):
    program = load_priced(tmp_path, java_class("static class B {} Object f() { return new B(); }")).program
    path = (tmp_path / "A.java").as_posix()
    offset = program.outline(path).source.index(b"new B")
    assert "the cost of `new B`." in hover_at(program, path, offset, Deadline(program.database, at=0)).markdown


def test_like_named_fields_of_two_implementations_make_one_term(tmp_path):
    shape = "static class %s implements I { int[] xs; public void g() { for (int x : xs) x *= x; } }"
    members = f"interface I {{ void g(); }} {shape % 'B'} {shape % 'C'} void first(I one) {{ one.g(); }}"
    text, _ = hover(tmp_path, members, "first", prices={"multiply.int": 1})
    assert text.splitlines()[0].count("one.xs.length") == 1
