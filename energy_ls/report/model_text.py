"""Models in words, for `model list` and `model show`."""

from collections.abc import Mapping, Sequence
from itertools import starmap

from energy_ls.core.energy import format_energy
from energy_ls.models.model import ChipPower, Model, Price, Validation
from energy_ls.report.terminal import aligned, printable


def models_text(models: Sequence[Model], defaults: Sequence[str]) -> str:
    rows = [
        (
            f"{each.name} (default)" if each.name in defaults else each.name,
            each.language,
            each.basis,
            f"{each.validation.nmae:.1%}" if each.validation else "-",
            each.device,
        )
        for each in models
    ]
    return aligned([("model", "language", "basis", "NMAE", "device"), *rows])


def model_details(model: Model) -> str:
    facts = [("device", model.device), ("runtime", model.runtime), ("basis", model.basis), ("method", model.method)]
    facts += accuracy(model)
    if model.battery_mwh:
        facts.append(("battery", f"{model.battery_mwh / 1000:.1f} Wh"))
    if upload := model.texture_upload:
        facts.append(("textures", f"measured on a {upload.device}, for files of up to {upload.largest_bytes:,} bytes"))
    if model.drawing:
        is_metered = any(each.basis == "measured" for each in model.drawing_prices().values())
        size = f"at {model.drawing.width}×{model.drawing.height}"
        facts.append(("drawing", f"{size}, on top of idle power" if is_metered else size))
    if nanosecond := model.cpu_nanosecond:
        facts.append(("library", f"other calls by their CPU time, at {format_energy(nanosecond.nj)} a nanosecond"))
    facts += [(key, f"{value:g}") for key, value in model.parameters.items()]
    parts = [
        printable(f"{model.name}, a model for {model.language}"),
        aligned(facts),
        aligned([("source", ""), *model.sources.items()]),
    ]
    parts += [_power_text(model.power)] if model.power else []
    if drawing := model.drawing_prices():
        rows = [(*_price_row(name, each), each.source) for name, each in drawing.items()]
        parts.append(aligned([("drawing", "energy", "range", "basis", "source"), *rows]))
    return "\n\n".join([*parts, prices_text(model.operations)] if model.operations else parts)


def accuracy(model: Model) -> list[tuple[str, str]]:
    facts = [("validation", validation_text(model.validation))] if model.validation else []
    if held := model.held_out:
        facts.append(("held out", f"NMAE {held.nmae:.1%}, r {held.r:.3f} on {held.programs} whole programs"))
    return facts


def validation_text(validation: Validation) -> str:
    return f"NMAE {validation.nmae:.1%}, r {validation.r:.3f} on {validation.cases:,} cases in {validation.folds} folds"


def prices_text(prices: Mapping[str, Price], range_title: str = "range") -> str:
    return aligned([("operation", "energy", range_title, "basis"), *starmap(_price_row, prices.items())])


def _price_row(name: str, price: Price) -> tuple[str, ...]:
    return (
        name,
        format_energy(price.nj),
        f"{format_energy(price.low_nj)} to {format_energy(price.high_nj)}",
        price.basis,
    )


def _power_text(power: ChipPower) -> str:
    rows = [
        (name, f"{term.value:g}", f"{term.low:g} to {term.high:g}", term.basis, term.source)
        for name, term in power.terms.items()
    ]
    points = [f"up to {point.mhz:g} MHz at {point.volts:g} V" for point in power.operating_points]
    table = aligned([("power term", "value", "range", "basis", "source"), *rows])
    return f"{table}\n\noperating points: {', '.join(points)}" if points else table
