"""The advice. Where the rule speaks is checked in tests/fixtures/frame-loop-flush."""

import pytest

from energy_ls.rules import frame_loop_flush
from tests.packing.games import findings_of, game_files, screen

SPRITE = "batch.begin(); each.draw(batch); batch.end();"
SHAPE = "shapes.begin(ShapeRenderer.ShapeType.%s); shapes.rect(0, 0, 1, 1); shapes.end();"


@pytest.mark.parametrize(
    ("turn", "advice"),
    [
        (SPRITE, "begin before the loop"),
        ("each.draw(batch); batch.flush();", "leave it out"),
        (SPRITE + SHAPE % "Line", "draw the sprites in one loop"),
        (SHAPE % "Filled" + SHAPE % "Line", "draw each type of shape"),
    ],
)
def test_the_advice_suits_what_is_flushed(turn, advice, tmp_path):
    source = screen("A", "Sprite[] all; ShapeRenderer shapes;", f"for (Sprite each : all) {{ {turn} }}")
    [finding] = findings_of("frame-loop-flush", tmp_path, game_files(source))
    assert finding.notes[0].startswith(advice)


def test_a_callee_is_searched_once_however_many_calls_lead_to_it(tmp_path, monkeypatch):
    searched, search = [], frame_loop_flush._changes_state
    monkeypatch.setattr(frame_loop_flush, "_changes_state", lambda *given: searched.append(given) or search(*given))
    members = f"Sprite[] all; void outer() {{ {'inner();' * 30} }} void inner() {{ }}"
    source = screen("A", members, f"for (Sprite each : all) {{ {SPRITE} {'outer();' * 30} }}")
    assert len(findings_of("frame-loop-flush", tmp_path, game_files(source))) == 1
    assert 0 < len(searched) < 30
