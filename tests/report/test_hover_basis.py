from energy_ls.report.hover import hover_at
from tests.support import load_snapshot

SOURCE = """class A {
Object load() { return new com.badlogic.gdx.graphics.Texture("a.png"); }
int add(int n) { return n + 1; }
}"""


def test_a_texture_load_names_its_own_basis(tmp_path):
    program = load_snapshot(tmp_path, {"A.java": SOURCE, "assets/a.png": b"." * 2000}).program
    load, add = (hover_at(program, f"{tmp_path}/A.java", SOURCE.index(name)).markdown for name in ("load", "add"))
    assert load.endswith("time-derived; texture loads as published for a Samsung Galaxy S5*")
    assert add.endswith("time-derived*")
