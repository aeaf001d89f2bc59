"""How well the library's prices hold, from the measurements in models/: `python -m benchmarks.library_prices`."""

from collections import Counter
from pathlib import Path

from energy_ls.measure.calibration.jvm import METERED_COMPILER
from energy_ls.measure.calibration.library.measurements import Scene, read_code, read_scenes
from energy_ls.measure.calibration.library.table import Errors, case_times, derived_errors, timed_entries
from energy_ls.measure.calibration.measurements import read_measurements
from energy_ls.measure.calibration.pricing import fit_times
from energy_ls.models.library_table import shipped_table
from energy_ls.models.store import load_model
from energy_ls.report.terminal import aligned
from energy_ls.symbols.signatures import library_type, library_type_names

_MEASUREMENTS = Path(__file__).parent.parent / "models" / "measurements"
_LIBRARIES = ("com.badlogic.ashley", "com.badlogic.gdx.physics", "com.badlogic.gdx.ai", "com.badlogic.gdx")
_JDK = ("java.lang", "java.util", "java.time", "java.math", "java.text", "java.io", "java.nio")


def main() -> None:
    print(_accuracy(), _coverage(), sep="\n\n")
    print(f"\n{dict(Counter(times.source for _, times in shipped_table().items()))}")


def _accuracy() -> str:
    scenes, code = read_scenes(_MEASUREMENTS), read_code(_MEASUREMENTS)
    known = case_times(fit_times(read_measurements(_MEASUREMENTS / "java.json"), METERED_COMPILER))
    timed = known | timed_entries(scenes, known)

    def ratio(scene: Scene) -> float:
        return scene.ns / sum((timed[name].library + timed[name].loads) * n for name, n in scene.counts.items())

    images = (each for each in scenes.scenes if next(iter(each.counts)).endswith("Texture.<init>"))
    errors = {
        "derived, with a bound": derived_errors(code, timed, is_bounded=True),
        "derived, others": derived_errors(code, timed, is_bounded=False),
        "whole frames, held out": Errors([*map(ratio, scenes.frames)]),
        "images, by their pixels": Errors([*map(ratio, images)]),
    }
    rows = [
        (name, str(len(each.ratios)), f"{each.share_within(2):.0%}", f"{each.share_within(3):.0%}", str(each.range))
        for name, each in errors.items()
    ]
    return aligned([("", "compared", "within 2×", "within 3×", "timed over predicted, nine in ten"), *rows])


def _coverage() -> str:
    model = load_model("desktop")
    methods, priced, bounded = Counter[str](), Counter[str](), Counter[str]()
    for name in library_type_names():
        package = next((each for each in (*_LIBRARIES, *_JDK) if name.startswith(each)), None)
        if package and (declared := library_type(name)):
            for operation in (model.call_operation(each) for group in declared.methods.values() for each in group):
                methods[package] += 1
                priced[package] += model.typical_price(operation) is not None
                bounded[package] += model.price(operation) is not None
    rows = [(name, f"{n:,}", f"{priced[name] / n:.0%}", f"{bounded[name] / n:.0%}") for name, n in methods.items()]
    return aligned([("package", "methods", "priced", "a bound by itself"), *rows])


if __name__ == "__main__":
    main()
