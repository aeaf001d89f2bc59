"""What the toolchain tells of a project: its clocks, its assembly, and whether the model in use suits its chips."""

from collections.abc import Iterable, Mapping
from posixpath import dirname

from energy_ls.core.platforms import Platform
from energy_ls.core.queries import query
from energy_ls.languages.registry import is_firmware_source
from energy_ls.languages.toolchain import FirmwareEditor, Routine, Target
from energy_ls.program.program import Program


def target_of(program: Program, path: str) -> Target | None:
    """What the nearest build names. A library's own build names nothing."""
    return program.build_target(dirname(path))


def clock_mhz(program: Program, path: str) -> float:
    """From the settings, or the file's build, or the project's builds if they agree, or else the model."""
    own = target_of(program, path)
    clocks = {each.mhz for each in ([own] if own else program.build_targets()) if each.mhz}
    built = clocks.pop() if len(clocks) == 1 else None
    return program.settings.xc.clock_mhz or built or program.model(Platform.XCORE).parameters.get("reference_mhz", 500)


def target_caveats(program: Program, paths: Iterable[str]) -> list[str]:
    """Why the model in use does not suit the targets of these files. A model that the user chose is not questioned."""
    targets = (target_of(program, path) for path in paths if is_firmware_source(path))
    named = [] if program.settings.xc.model else dict.fromkeys(filter(None, targets))
    return list(
        dict.fromkeys(caveat for each in named if (caveat := _caveat(each, program.model_name(Platform.XCORE))))
    )


@query
def assembly_routines(program: Program) -> Mapping[str, tuple[Routine, ...]]:
    """By name. Several applications of a project may each have their own."""
    # A loose file in a home directory must not start a search of everything below.
    is_flat = all(dirname(path) == program.root for path in program.index.paths)
    found: dict[str, tuple[Routine, ...]] = {}
    for name, routine in program.toolchain.routines(next(iter(program.build_targets()), None), is_flat=is_flat):
        found[name] = (*found.get(name, ()), routine)
    return found


def firmware_editor(program: Program, path: str) -> FirmwareEditor:
    return program.toolchain.editor(path, program.lines(path).source)


def _caveat(target: Target, model: str) -> str | None:
    name, family = target.name, target.family
    if family is None:
        return f"the target {name} is not known and has no .xn file that can be read, so it is priced by {model}"
    if not model.startswith(family.model):
        reason = "which suits more of the project's builds; choose another with --model or xc.model"
        return f"the target {name} is an {family.title}, but is priced by {model}, {reason}"
    if family.differs:
        return f"there is no model for the {family.title} of {name}, so it is priced by {model}, {family.differs}"
    return None
