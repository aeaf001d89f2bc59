import json
from concurrent.futures import ThreadPoolExecutor

from energy_ls.workspace.bulk_outlines import MIN_FILES
from tests.support import run_cli, write_files

SCREEN = "class S%d extends com.badlogic.gdx.ScreenAdapter { public void render(float d) { %s } }"
LOAD = 'new com.badlogic.gdx.graphics.Texture("a.png");'


def test_no_state_of_the_cache_changes_a_result(tmp_path, monkeypatch):
    project, cache = tmp_path / "project", tmp_path / "cache"
    monkeypatch.setenv("ENERGY_LS_CACHE", str(cache))
    write_files(project, {f"S{n}.java": SCREEN % (n, LOAD * (n == 7)) for n in range(MIN_FILES + 5)})
    write_files(project, {"Binary.java": b"\0"})

    def reported(*flags):
        result = run_cli("check", "--select", "per-frame-resource", "--format", "json", *flags, cwd=project)
        report = json.loads(result.stdout)
        assert (len(report["files"]), [each["path"] for each in report["problems"]]) == (MIN_FILES + 5, ["Binary.java"])
        return [each["path"] for each in report["findings"]]

    assert reported("--no-cache") == ["S7.java"]
    assert not cache.exists()
    with ThreadPoolExecutor(2) as both_at_once:
        assert list(both_at_once.map(lambda _: reported(), range(2))) == [["S7.java"]] * 2
    [stored] = cache.iterdir()
    intact = stored.read_bytes()

    write_files(project, {"S7.java": SCREEN % (7, ""), "S8.java": SCREEN % (8, LOAD)})
    assert reported() == ["S8.java"]
    assert stored.read_bytes() == intact
    for damaged in (intact[: len(intact) // 2], intact.replace(b"render", b"rendex")):
        stored.write_bytes(damaged)
        assert reported() == ["S8.java"]
