"""Scores `energy-ls atlas` against image-groups.tsv: python -m benchmarks.image_groups CORPUS [--pack]

CORPUS holds the games in folders named as corpus.py says. With --pack, the announced page counts are
compared with what LibGDX's own TexturePacker makes of the output.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.command import json_report
from benchmarks.corpus import checkout, read_table
from benchmarks.running_game.harness import pack
from energy_ls.assets.atlas_file import parse_atlas

LABELS = Path(__file__).with_name("image-groups.tsv")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pack", action="store_true")
    arguments = parser.parse_args()
    rows = read_table(LABELS)
    wrong = 0
    for repository in dict.fromkeys(row["repository"] for row in rows):
        game = checkout(arguments.corpus, repository)
        expected = expected_pairs(game, [row for row in rows if row["repository"] == repository])
        with tempfile.TemporaryDirectory() as output:
            report = json_report("atlas", game, "--output", output)
            found = {(group["screen"], image) for group in report["groups"] for image in group["images"]}
            screens = len({screen for screen, _ in expected})
            print(f"{repository}: {screens} screens, {len(found & expected)} of {len(expected)} labelled pairs found")
            for screen, image in sorted(found ^ expected):
                print(f"  {'missed' if (screen, image) in expected else 'extra'}: {screen} {image}")
                wrong += 1
            if arguments.pack:
                compare_pages(report["atlases"], Path(output))
    return int(wrong > 0)


def expected_pairs(game: Path, rows: list[dict[str, str]]) -> set[tuple[str, str]]:
    assets = next(game.glob("*android/assets"), game / "assets")
    return {
        (row["screen"], (folder / f"{name}.png").relative_to(assets).as_posix())
        for row in rows
        for folder in (assets.glob(row["folder"]) if "*" in row["folder"] else [assets / row["folder"]])
        for name in row["images"].split()
    }


def compare_pages(atlases: list[dict[str, Any]], output: Path) -> None:
    for atlas in atlases:
        name = atlas["name"]
        pack(output / name, output / "packed", f"{name}.atlas")
        pages = parse_atlas((output / "packed" / f"{name}.atlas").read_bytes())
        print(f"  {name}: {atlas['pages']} pages announced, {len(pages)} packed")


if __name__ == "__main__":
    sys.exit(main())
