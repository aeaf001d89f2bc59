"""Copies of examples/gems, each changed by what energy-ls makes of it."""

import shutil
from pathlib import Path

from benchmarks.command import energy_ls
from benchmarks.running_game.harness import REPOSITORY, pack

PLAY_BUTTON = "tap:240:508"
JEWEL = "tap:240:340"
PAIR_OF_GEMS = "tap:324:340"


def original(game: Path) -> Path:
    return shutil.copytree(REPOSITORY / "examples" / "gems", game, ignore=shutil.ignore_patterns("target"))


def hoisted(game: Path) -> Path:
    energy_ls("check", original(game), "--select", "per-frame-resource", "--fix")
    return game


def on_demand(game: Path) -> Path:
    energy_ls("check", original(game), "--select", "identical-frames", "--fix", "--unsafe-fixes")
    return game


def hoisted_and_packed(game: Path) -> Path:
    """The tiles, gems and star come from the atlas that the real TexturePacker makes of `energy-ls atlas --output`."""
    energy_ls("atlas", hoisted(game), "--output", game / "atlas-input")
    pack(game / "atlas-input" / "game", game / "assets", "game")
    art = game / "src/main/java/gems/BoardArt.java"
    source = art.read_text(encoding="utf-8")
    from_atlas = """
    private final com.badlogic.gdx.graphics.g2d.TextureAtlas atlas =
            new com.badlogic.gdx.graphics.g2d.TextureAtlas("game.atlas");

    private TextureRegion load(String name) {
        return atlas.findRegion(FOLDER + name);
    }

    void dispose() {
        atlas.dispose();
    }
}
"""
    art.write_text(source[: source.index("    private TextureRegion load(")] + from_atlas, encoding="utf-8")
    return game
