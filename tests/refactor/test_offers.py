import json
import re
import subprocess
from pathlib import Path

import pytest

from energy_ls.core.edits import apply_edits
from energy_ls.refactor.offers import refactorings_at
from tests.support import REPOSITORY, load_snapshot, require_tool

SOURCE = (Path(__file__).parent / "Cases.java").read_bytes()
MARKER = re.compile(rb"^(.*) // (offer|never) (\w+): (.*)$", re.MULTILINE)
BULK = "array.copy"


def project(directory, **prices):
    """Under a model for tests, in which every operation costs 1 nJ unless it is named."""
    model = json.loads((REPOSITORY / "models/pixel-5.json").read_text())
    example = model["operations"]["branch"]
    costs = {**dict.fromkeys([*model["operations"], BULK], 1), f"{BULK}.element": 0.1, **prices}
    model["operations"] = {name: {**example, "nj": nj, "low_nj": nj, "high_nj": nj} for name, nj in costs.items()}
    files = {"Cases.java": SOURCE, "flat.json": json.dumps(model)}
    return load_snapshot(directory, files, java={"model": "flat.json"}), (directory / "Cases.java").as_posix()


def offered(snapshot, path, marker):
    caret = marker.start() + re.search(rb"\b%s\b" % marker[3], marker[1]).start()
    return [
        each for each in refactorings_at(snapshot.program, path, caret) if each.fix.title.startswith(marker[4].decode())
    ]


def markers(kind, source=SOURCE):
    return [each for each in MARKER.finditer(source) if each[2] == kind]


def test_unsound_refactorings_are_not_offered(tmp_path):
    snapshot, path = project(tmp_path)
    assert len(markers(b"never")) > 20
    assert [each[0].strip() for each in markers(b"never") if offered(snapshot, path, each)] == []


def test_refactored_code_compiles_and_gives_the_same_results(tmp_path):
    def output(source):
        (tmp_path / "Cases.java").write_bytes(source)
        result = subprocess.run(
            [require_tool("java"), "Cases.java"], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    snapshot, path = project(tmp_path)
    source = SOURCE
    for marker in reversed(markers(b"offer")):
        offers = offered(snapshot, path, marker)
        assert offers, marker[0]
        source = apply_edits(source, offers[0].fix.edits)
        snapshot.set_buffer(path, source)
    assert b"System.arraycopy(table, 1, fresh, 1 + 1, (n - 33) - 1);" in source
    assert b'textBuilder.append(i + 1).append(",");' in source
    assert b"sum += i; // the even ones\n                count++;" in source
    assert output(source) == output(SOURCE)


@pytest.mark.parametrize(("price", "saving"), [(2.5, [2.5]), (0, [])])
def test_the_model_decides_what_is_offered(tmp_path, price, saving):
    snapshot, path = project(tmp_path, **{"call.virtual": price, "call.virtual.inlined": price})
    [marker] = [each for each in markers(b"offer") if each[3] == b"getScale"]
    assert [each.saving_nj for each in offered(snapshot, path, marker)] == saving


def test_a_copy_that_could_stop_half_way_in_sight_is_unsafe(tmp_path):
    snapshot, path = project(tmp_path)
    source = SOURCE.replace(b"same[i + 1] = table[i]; // never", b"same[i] = table[i]; // offer")
    snapshot.set_buffer(path, source)
    copies = [each for each in markers(b"offer", source) if each[4] == b"Copy"]
    assert [offered(snapshot, path, each)[0].fix.safe for each in copies[:2]] == [True, False]
