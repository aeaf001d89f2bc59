"""Each held-out program's predicted time beside its measured one, from the measurements that the models came from.

python -m benchmarks.model_accuracy [MEASUREMENTS]
"""

import sys
from pathlib import Path

import numpy as np

from energy_ls.measure.calibration.measurements import read_measurements
from energy_ls.measure.calibration.pricing import count_matrix, fit_times
from energy_ls.report.model_text import validation_text

SHIPPED = Path(__file__).parent.parent / "models" / "measurements" / "java.json"


def main() -> None:
    measurements = read_measurements(Path(sys.argv[1]) if sys.argv[1:] else SHIPPED)
    for compiler in measurements.cases[0].ns:
        fitted = fit_times(measurements, compiler)
        predicted = count_matrix(measurements.programs, fitted.operations) @ fitted.fit.costs
        ratios = predicted / [each.ns[compiler] for each in measurements.programs]
        errors = np.abs(ratios - 1)
        print(f"{compiler}: {validation_text(fitted.fit.validation)}")
        print(
            f"  whole programs: NMAE {errors.mean():.1%}, median error {np.median(errors):.1%}; predicted / measured:"
        )
        for ratio, program in sorted(zip(ratios, (each.name for each in measurements.programs), strict=True)):
            print(f"  {program:14} {ratio:.2f}")


if __name__ == "__main__":
    main()
