"""The advice. Where the rule speaks is checked in tests/fixtures/frame-loop-flush."""

import pytest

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
