"""Follows shaders, programs and uniforms."""

import re

from energy_ls.gl.calls import Call, core_name
from energy_ls.gl.state.digests import Settings, digest, unique
from energy_ls.gl.state.events import Built, Event, handles
from energy_ls.gl.state.objects import Context, Program, Shader

_UNIFORM = re.compile(r"glUniform(?:Matrix(\d)(?:x(\d))?|(\d))u?[ifd](v?)")
_SAMPLER = re.compile(r"\b[iu]?sampler(?:\d|Cube|External|Buffer)\w*\s+\w+\s*(.)")
# With these, the text does not show how many samplers there are, or which units they read.
_HIDDEN_SAMPLERS = re.compile(r"\bbinding\s*=|#\s*define[^\n]*sampler|\bstruct\b[^}]*sampler")


@handles("CreateShader")
def _create_shader(context: Context, call: Call) -> None:
    context.group.shaders[call.result] = Shader()


@handles("CreateProgram")
def _create_program(context: Context, call: Call) -> None:
    context.group.programs[call.result] = Program()


@handles("DeleteShader|DeleteProgram|DeleteObject")
def _delete(context: Context, call: Call) -> None:
    context.group.shaders.pop(call.arguments[0], None)
    context.group.programs.pop(call.arguments[0], None)


@handles("ShaderSource")
def _set_source(context: Context, call: Call) -> None:
    name, _, strings, _ = call.arguments
    captured = isinstance(strings, list) and all(isinstance(each, str) for each in strings)
    context.group.shaders[name].source = "".join(strings) if captured else None


@handles("Attach(Shader|Object)")
def _attach(context: Context, call: Call) -> None:
    program, shader = call.arguments
    context.group.programs[program].shaders[shader] = context.group.shaders[shader]


@handles("Detach(Shader|Object)")
def _detach(context: Context, call: Call) -> None:
    context.group.programs[call.arguments[0]].shaders.pop(call.arguments[1], None)


@handles("Bind(Attrib|FragData)Location")
def _bind_location(context: Context, call: Call) -> None:
    program, location, name = call.arguments
    context.group.programs[program].locations.set(str(name), location)


@handles("LinkProgram|ProgramBinary")
def _link(context: Context, call: Call) -> Event | None:
    program = context.group.programs[call.arguments[0]]
    sources = [each.source for each in program.shaders.values()]
    program.uniforms, program.integers = Settings(), {}
    if not sources or None in sources or "Binary" in call.name:
        program.code, program.samplers = unique(), None
        return None
    text = "\n".join(filter(None, sources))
    program.code = digest(sources, program.locations.digest)
    endings = _SAMPLER.findall(text)
    program.samplers = None if _HIDDEN_SAMPLERS.search(text) or set(endings) - {";"} else len(endings)
    return None if call.inserted else Built("program", digest(context.group.number, sources))


@handles("UseProgram(Object)?")
def _use(context: Context, call: Call) -> None:
    context.program = context.group.programs[call.arguments[0]] if call.arguments[0] else None


@handles(r"Uniform(Matrix\d(x\d)?|\d)u?[ifd]v?")
def _set_uniform(context: Context, call: Call) -> None:
    location, *values = call.arguments
    program, name = context.program, core_name(call.name)
    if program is None or location == -1:
        return
    elements = 1
    if name.endswith("v"):
        elements, *_, array = values
        if not isinstance(array, list) or len(array) < elements * _uniform_width(name):
            program.uniforms.set(location, unique())
            return
        values = [values[1:-1], *array]
    value = digest(values)
    for element in range(elements):
        # GL ignores the elements past an array's end, so they must not hide the uniform that has their location.
        program.uniforms.set(("element", location + element) if element else location, value + element)
        if name in ("glUniform1i", "glUniform1iv"):
            program.integers[location + element, bool(element)] = values[element - elements]
    if elements:
        program.uniforms.unset(("element", location))


def _uniform_width(name: str) -> int:
    """How many numbers one element has."""
    match = _UNIFORM.fullmatch(name)
    assert match
    columns, rows, length, _ = match.groups()
    return int(length) if length else int(columns) * int(rows or columns)
