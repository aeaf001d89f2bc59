"""Reading atlases, counting pages, and `wasteful-atlas`."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from energy_ls.assets.atlas_file import AtlasRegion, Page, parse_atlas
from energy_ls.assets.pages import MAX_IMAGE_SIDE, PAGE_SIDE, Size, pages_needed
from energy_ls.core.errors import EnergyLsError
from tests.packing.games import findings_of, game_files, png, screen

NEW = (
    "one.png\nsize:64,64\nlogo\nbounds:2,2,60,50\nsplit:1,1,1,1\n\n"
    "two.png\nsize:64,64\nhill\nindex:1\nbounds:2,2,60,60\n"
)
OLD = """
one.png
size: 64, 64
format: RGBA8888
filter: Nearest, Nearest
logo
  rotate: false
  xy: 2, 2
  size: 60, 50
  split: 1, 1, 1, 1
  orig: 60, 50

two.png
size: 64, 64
hill
  xy: 2, 2
  size: 60, 60
  index: 1
"""
OLDEST = OLD.replace("size: 64, 64\n", "")


@pytest.mark.parametrize("text", [NEW, OLD], ids=["new", "old"])
@pytest.mark.parametrize(
    ("start", "line_end"), [("", "\n"), ("\ufeff", "\r\n"), ("\n\n", " \r"), ("pma:false\n", "\n")]
)
def test_both_formats_read_alike_however_they_are_saved(text, start, line_end):
    assert parse_atlas((start + text.replace("\n", line_end)).encode()) == (
        Page("one.png", Size(64, 64), (AtlasRegion("logo", Size(60, 50), is_nine_patch=True),)),
        Page("two.png", Size(64, 64), (AtlasRegion("hill", Size(60, 60), number=1),)),
    )


@given(st.integers(0, len(OLD)), st.integers(0, 20), st.binary(max_size=8))
def test_a_damaged_atlas_is_read_or_refused(start, length, noise):
    with suppress(EnergyLsError):
        pages = parse_atlas(OLD.encode()[:start] + noise + OLD.encode()[start + length :])
        assert any(page.regions for page in pages)


@given(st.lists(st.builds(Size, st.integers(1, MAX_IMAGE_SIDE), st.integers(1, MAX_IMAGE_SIDE)), max_size=30))
def test_pages_hold_the_area_and_never_outnumber_the_images(sizes):
    assert sum(each.width * each.height for each in sizes) / PAGE_SIDE**2 <= pages_needed(sizes) <= len(sizes)


@pytest.mark.parametrize(("side", "count", "pages"), [(1022, 4, 1), (1022, 5, 2), (1023, 2, 2), (62, 1024, 1)])
def test_pages_allow_for_padding(side, count, pages):
    assert pages_needed([Size(side, side)] * count) == pages


def wasteful(directory, text, menu, level):
    art = 'class Art { static TextureAtlas atlas = new TextureAtlas("game.atlas"); static String name; }'
    screens = (
        screen(name, "", "".join(f"batch.draw(Art.atlas.findRegion({each}), 0, 0);" for each in regions))
        for name, regions in (("Menu", menu), ("Level", level))
    )
    files = {"assets/game.atlas": text.encode(), "assets/one.png": png(64, 64), "assets/two.png": png(64, 64)}
    return findings_of("wasteful-atlas", directory, game_files(art + "".join(screens), **files))


@pytest.mark.parametrize("text", [NEW, OLD, OLDEST], ids=["new", "old", "oldest"])
def test_pages_that_no_screen_needs_together_are_reported(text, tmp_path):
    [finding] = wasteful(tmp_path, text, ['"logo"'], ['"hill"'])
    source = (tmp_path / "src/Game.java").read_bytes()
    assert source[finding.location.start : finding.location.end] == b'new TextureAtlas("game.atlas")'
    assert finding.message == '"game.atlas" has 2 pages, and mixes images that are never on screen together'
    assert finding.notes[1].startswith("Level needs 1 and Menu needs 1")


@pytest.mark.parametrize(
    ("text", "menu"),
    [(NEW, ['"logo"', '"hill"']), (NEW, ["Art.name"]), (NEW.replace("\ntwo.png\nsize:64,64\n", ""), ['"logo"'])],
    ids=["drawn together", "regions unknown", "one page"],
)
def test_other_atlases_are_not(text, menu, tmp_path):
    assert wasteful(tmp_path, text, menu, ['"hill"']) == []


def test_a_corrupt_atlas_is_named(tmp_path):
    [finding] = wasteful(tmp_path, "<html>", ['"logo"'], ['"hill"'])
    assert finding.message == '"game.atlas" is not a readable atlas: it has no regions, so it was not checked'
