"""Traces examples/gems as it is and with every fix, and shows the findings beside those for its source.

python -m benchmarks.traces.gems
"""

import json
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.command import energy_ls
from benchmarks.running_game.harness import REPOSITORY, build, pack, play

# Ten ticks on the title, then the board, where a few groups of gems are cleared.
SCRIPT = [
    "10:tap:240:508",
    *(f"{16 + 2 * at}:tap:{324 - 56 * (at % 4)}:{340 + 56 * (at // 4)}" for at in range(8)),
    "40:exit",
]
_ATLAS = """package gems;

import com.badlogic.gdx.graphics.g2d.TextureAtlas;
import com.badlogic.gdx.graphics.g2d.TextureRegion;

class Atlas {
    private static final TextureAtlas ATLAS = new TextureAtlas("game.atlas");

    static TextureRegion find(String file) {
        return ATLAS.findRegion(file.replace(".png", ""));
    }
}
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("original", "fixed"):
            game = shutil.copytree(REPOSITORY / "examples" / "gems", Path(scratch, name))
            if name == "fixed":
                _fix(game)
            build(game, game / "classes")
            play(game, game / "classes", SCRIPT, inspect=False, trace=game / "gems.trace")
            stats = json.loads(energy_ls("trace", "stats", "gems.trace", "--format", "json", cwd=game))
            print(f"== {name}:", *(f"{stats[key]:,} {key}" for key in ("frames", "draws", "bytes_uploaded")))
            print(energy_ls("check", "--format", "concise", "--exit-zero", cwd=game))
            print(energy_ls("trace", "check", "gems.trace", "--exit-zero", cwd=game))


def _fix(game: Path) -> None:
    """energy-ls makes the fixes and the atlas's input. Drawing from the atlas is the user's edit, made here."""
    energy_ls("check", "--fix", "--unsafe-fixes", "--exit-zero", cwd=game)
    energy_ls("atlas", "--output", "atlas-input", cwd=game)
    pack(game / "atlas-input" / "game", game / "assets", "game")
    sources = game / "src/main/java/gems"
    for file in sources.iterdir():
        text = file.read_text(encoding="utf-8")
        if "new Texture(" in text:
            for name in re.findall(r"Texture (\w+) = new Texture\(", text):
                text = text.replace(f"{name}.dispose();", "")
            text = text.replace("new Texture(", "Atlas.find(").replace("graphics.Texture;", "graphics.g2d.Texture;")
            file.write_text(re.sub(r"\bTexture\b", "TextureRegion", text), encoding="utf-8")
    (sources / "Atlas.java").write_text(_ATLAS, encoding="utf-8")


if __name__ == "__main__":
    main()
