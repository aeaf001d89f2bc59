"""After any edits, a snapshot answers as a fresh one does."""

import random
import re
import shutil

import pytest

from energy_ls.core.limits import run_deep
from energy_ls.report.hover import hover_at
from tests.support import REPOSITORY, load_snapshot

SOURCES = [
    REPOSITORY / "examples/gems/src",
    REPOSITORY / "tests/fixtures/per-frame-resource/ways_to_reach",
    REPOSITORY / "tests/fixtures/per-spawn-resource",
]
WORD = re.compile(rb"\w+")
SCRAPS = [b"{", b"}", b"(", b";", b'"', b"// ", b"if (n > 0) ", b'new Texture("x.png");', b"static ", b"return;", b"\n"]


def edited(source, generator):
    lines = source.splitlines(keepends=True) or [b"\n"]
    line, offset = generator.randrange(len(lines)), generator.randrange(len(source) + 1)
    words = list(WORD.finditer(source))
    match generator.randrange(5):
        case 0:
            return b"".join(lines[:line] + lines[line + 1 :])
        case 1:
            return b"".join([*lines[:line], generator.choice(lines), *lines[line:]])
        case 2 if words:
            word = generator.choice(words)
            return source[: word.start()] + generator.choice(words)[0] + source[word.end() :]
        case 3:
            return source[:offset] + source[offset + generator.randrange(1, 9) :]
    return source[:offset] + generator.choice(SCRAPS) + source[offset:]


def answers(snapshot, path):
    findings, problems = snapshot.check()
    assert not [each for each in problems if each.internal]
    outline = snapshot.program.outline(path)
    hovers = (
        [hover_at(snapshot.program, path, place.name_start) for place in outline.places.values()] if outline else []
    )
    return findings, outline, hovers


def compare_after_edits(source, directory, seed, edits):
    generator = random.Random(seed)
    shutil.copytree(source, directory, dirs_exist_ok=True)
    originals = {path: path.read_bytes() for path in sorted(directory.rglob("*.java"))}
    snapshot, seen = load_snapshot(directory), set()
    for number in range(edits):
        path = generator.choice(list(originals))
        if generator.random() < 0.05:
            path.unlink(missing_ok=True)
            snapshot.set_buffer(path.as_posix(), None)
        else:
            is_undone = not path.exists() or generator.random() < 0.25
            path.write_bytes(originals[path] if is_undone else edited(path.read_bytes(), generator))
            snapshot.set_buffer(path.as_posix(), path.read_bytes())
        snapshot.disk_changed(path.as_posix())
        incremental = answers(snapshot, path.as_posix())
        seen.add(tuple(each.location for each in incremental[0]))
        if number % 3 == 2:
            assert incremental == answers(load_snapshot(directory), path.as_posix()), f"after edit {number}"
    return seen


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_incremental_results_equal_fresh_ones(source, tmp_path):
    distinct_results = run_deep(lambda: compare_after_edits(source, tmp_path, seed=1, edits=45))
    assert len(distinct_results) > 5


def test_a_guard_that_turns_from_and_to_or_is_judged_again(tmp_path):
    source = b"""class A extends com.badlogic.gdx.ScreenAdapter {
        boolean first = true, shown;
        public void render(float delta) {
            if (first && shown) { first = false; new com.badlogic.gdx.graphics.Texture("a.png"); }
        }
    }"""
    snapshot = load_snapshot(tmp_path, {"A.java": source}, select=["per-frame-resource"])
    assert snapshot.check().findings == []
    snapshot.set_buffer((tmp_path / "A.java").as_posix(), source.replace(b"&&", b"||"))
    assert len(snapshot.check().findings) == 1
