"""Puts a repeated load into words: what, how it is reached, and what it costs."""

import json
from itertools import pairwise

from energy_ls.core.energy import Energy, format_energy
from energy_ls.core.findings import Step, Waste
from energy_ls.core.platforms import Platform
from energy_ls.core.wording import byte_size
from energy_ls.games.repeated_loads import RepeatedLoad
from energy_ls.games.resources import find_asset, priced_pixels, size_of
from energy_ls.ir.declarations import CONSTRUCTOR, INITIALISER
from energy_ls.ir.expressions import New
from energy_ls.ir.types import UNKNOWN, simple_name
from energy_ls.program.program import Program
from energy_ls.rules.savings_wording import frame_words

_NOT_FOUND = "the file was not found; `java.assets` in energy-ls.toml says where to look"


def subject_of(load: RepeatedLoad) -> str:
    """`"sky.png" is uploaded to the GPU`, or `A SpriteBatch is built`."""
    if load.file is not None:
        action = "uploaded to the GPU" if load.construction.resource.is_texture else "loaded"
        return f"{json.dumps(load.file, ensure_ascii=False)} is {action}"
    name = kind_of(load)
    return f"{'An' if name[0] in 'AEIOU' else 'A'} {name} is built"


def kind_of(load: RepeatedLoad) -> str:
    call = load.construction.call
    return (
        simple_name(load.construction.resource.type)
        if call.name == CONSTRUCTOR or call.type == UNKNOWN
        else str(call.type)
    )


def chain_of(program: Program, load: RepeatedLoad) -> tuple[Step, ...]:
    """The callback, then each call by the name of what it runs. A factory's construction comes last."""
    sites = load.repetition.chain
    steps = [Step(program.locate_name(sites[0].caller), program.name_of(sites[0].caller))]
    for site, callee in pairwise(sites):
        is_implied = site.call.start == site.call.end
        if not (is_implied and site.call.name == INITIALISER):
            location = program.locate_name(callee.caller) if is_implied else program.locate(site.caller, site.call)
            steps.append(Step(location, program.name_of(callee.caller)))
    method_id, call, _ = load.construction
    if load.site.call is not call:
        steps.append(Step(program.locate(method_id, call), f"new {call.type}" if isinstance(call, New) else call.name))
    return tuple(steps)


def cost_of(program: Program, load: RepeatedLoad) -> tuple[Waste | None, tuple[str, ...]]:
    """The cost, and a note on what it leaves out. It is priced as in a typical frame, where that can be done."""
    model, is_texture = program.model(Platform.JVM), load.construction.resource.is_texture
    path = find_asset(program, load.construction.method, load.file) if load.file is not None else None
    size = program.files.size(path) if path else None
    usual = _usual_cost(program, load, path, size or 0)
    if is_texture and path and size is not None and (upload := model.texture_upload):
        pixels = priced_pixels(program, upload, path)
        if pixels is None and usual is None:
            return None, (f"cost unknown: the model {model.name} prices pixels, and the image's size cannot be read",)
        if pixels is not None and (usual is None or usual.is_least or upload.per_pixel):
            basis = f"{byte_size(size)} file; {upload.origin(size, pixels)}"
            return _waste(program, load, upload.energy(size, pixels), basis, is_least=False), ()
    if not is_texture or load.file is None:
        return usual, ()
    if size is None:
        return usual, (f"{'its size is left out' if usual else 'cost unknown'}: {_NOT_FOUND}",)
    return usual, () if usual else (f"cost unknown: the model {model.name} has no price for a texture upload",)


def _usual_cost(program: Program, load: RepeatedLoad, path: str | None, size: int) -> Waste | None:
    """From the library's prices. Only for an image of known size is that all: other files may refer to images."""
    model, target = program.model(Platform.JVM), load.construction.call.target
    operation, is_texture = model.call_operation(target) if target else "", load.construction.resource.is_texture
    if (price := model.typical_price(operation)) is None:
        return None
    image = size_of(program, path) if is_texture and path else None
    pixels = image.width * image.height if image else 0
    is_wave = path is not None and path.lower().endswith(".wav")
    counts = {f"{operation}{'.wav' * is_wave}.byte": size, f"{operation}.pixel": pixels}
    counts |= {"upload": 1, "upload.pixel": pixels} if is_texture else {}
    more = (unit.energy * count for name, count in counts.items() if (unit := model.typical_price(name)))
    extent = f"{image.width}×{image.height} pixels; " if image else f"{byte_size(size)} file; " if size else ""
    return _waste(program, load, sum(more, price.energy), f"{extent}model {model.name}", is_least=not image)


def _waste(program: Program, load: RepeatedLoad, energy: Energy, basis: str, *, is_least: bool) -> Waste:
    repetition, words = load.repetition, f"≈ {format_energy(energy.nj)} each time"
    if repetition.is_every_frame:
        words = frame_words(program, energy) + ", for each turn of the loop" * repetition.is_in_loop
    per = "frame" if repetition.is_every_frame else "spawn"
    return Waste(energy, per, f"{'at least ' * is_least}{words} ({basis})", is_least)
