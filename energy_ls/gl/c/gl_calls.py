"""Translates GL calls. Most go by their signature alone; those with a function here need more."""

import re
from collections.abc import Callable
from functools import cache

from energy_ls.gl import enums
from energy_ls.gl.c import vertex_calls
from energy_ls.gl.c.arguments import NOT_CAPTURED, arguments_of, bytes_argument
from energy_ls.gl.c.names import TABLES
from energy_ls.gl.c.registry import Command, registry
from energy_ls.gl.c.translation import Argument, NotReplayableError, Translation, entry
from energy_ls.gl.calls import MAX_RECORD_BYTES, Call, core_name
from energy_ls.gl.uploads import image_bytes, texture_upload

Translator = Callable[[Translation, Command, Call], None]

_LARGEST_SURFACE = 16384
_ELEMENT = re.compile(r"(.*?)(?:\[(\d+)\])?")


def translate_gl(into: Translation, call: Call) -> None:
    command = registry().commands.get(call.name)
    if command is None:
        raise NotReplayableError("it is not part of OpenGL ES 2.0 or of a supported extension")
    _translator(call.name)(into, command, call)
    into.note_use(command)


@cache
def _translator(name: str) -> Translator:
    short = core_name(name).removeprefix("gl")
    return next((each for pattern, each in _TRANSLATORS.items() if re.fullmatch(pattern, short)), _plain)


def _plain(into: Translation, command: Command, call: Call) -> None:
    into.call(command.name, *arguments_of(into, command, call))


def _generate(into: Translation, command: Command, call: Call) -> None:
    table = TABLES[command.parameters[1].kind]
    if call.arguments[0] and not isinstance(call.arguments[1], list):
        into.caveat = "its names were not captured, so each object is made when it is first bound"
        return
    for name in _names(call):
        into.emit(f"{command.name}(1, &{{}})", entry(table, into.create(table, name)))


def _delete(into: Translation, command: Command, call: Call) -> None:
    table, context = TABLES[command.parameters[1].kind], into.context
    for name in _names(call):
        slot = into.find(table, name) or 0  # GL ignores a name that is not in use.
        into.emit(f"{command.name}(1, &{{}})", entry(table, slot))
        into.names.delete(table, context.group, context.slot, name)
        if slot and table == "framebuffers" and slot == context.framebuffer:
            context.framebuffer = 0
            into.emit("scaled_glBindFramebuffer(GL_FRAMEBUFFER, 0)")
        elif slot:
            vertex_calls.forget(into, table, slot)


def _names(call: Call) -> list[int]:
    count, names = call.arguments
    if count > 0 and not isinstance(names, list):
        raise NotReplayableError("its names were not captured")
    return names or []


def _create(into: Translation, command: Command, call: Call) -> None:
    if not call.result:
        raise NotReplayableError("it failed when it was recorded")
    table, arguments = "shaders" if command.parameters else "programs", arguments_of(into, command, call)
    slot = into.create(table, call.result)
    into.emit(f"{{}} = {command.name}({'{}' * len(arguments)})", entry(table, slot), *arguments)


def _shader_source(into: Translation, command: Command, call: Call) -> None:
    shader, _, strings, _ = call.arguments
    if not isinstance(strings, list):
        raise NotReplayableError(NOT_CAPTURED)
    text = Argument("{}", "const GLchar *", into.data.string("".join(strings)))
    into.call("replay_shader_source", entry("shaders", into.slot_of("shaders", shader)), text)


def _link(into: Translation, command: Command, call: Call) -> None:
    slot = into.slot_of("programs", call.arguments[0])
    into.locations.pop(slot, None)
    into.call("replay_link", entry("programs", slot))


def _use_program(into: Translation, command: Command, call: Call) -> None:
    into.context.program = into.find("programs", call.arguments[0]) or 0
    _plain(into, command, call)


def _locate_uniform(into: Translation, command: Command, call: Call) -> None:
    if call.result is None or call.result < 0:
        _plain(into, command, call)
    else:
        _look_up(into, into.slot_of("programs", call.arguments[0]), call.result, call.arguments[1])


def _look_up(into: Translation, program: int, location: int, name: object) -> None:
    if not isinstance(name, str):
        raise NotReplayableError(NOT_CAPTURED)
    into.locations[program][location] = name
    uniform = entry("uniforms", into.names.slot("uniforms", (program, location)))
    text = Argument("{}", "const GLchar *", into.data.string(name))
    into.emit("{} = glGetUniformLocation({}, {})", uniform, entry("programs", program), text)


def _with_location(into: Translation, command: Command, call: Call) -> None:
    is_query = command.name.startswith("glGet")
    program = into.slot_of("programs", call.arguments[0]) if is_query else into.context.program
    location = _uniform(into, program, call.arguments[is_query])
    into.call(command.name, *arguments_of(into, command, call, location=location))


def _uniform(into: Translation, program: int, location: int) -> Argument:
    known = into.locations[program]
    if location < 0:
        return entry("uniforms", 0)
    if location not in known:
        # An app may look up an array once and count on from there.
        below = max((each for each in known if each < location), default=None)
        match = _ELEMENT.fullmatch(known[below]) if below is not None else None
        if below is None or match is None:
            into.caveat = "its location was never looked up, so it is used as recorded"
            return into.number(location, "GLint")
        into.caveat = "its location was never looked up, so it is taken for an element of the uniform before"
        _look_up(into, program, location, f"{match[1]}[{int(match[2] or 0) + location - below}]")
    return entry("uniforms", into.names.slot("uniforms", (program, location)))


def _bind_framebuffer(into: Translation, command: Command, call: Call) -> None:
    into.call("scaled_glBindFramebuffer", *arguments_of(into, command, call))
    if call.arguments[0] != enums.READ_FRAMEBUFFER:
        into.context.framebuffer = into.slot_of("framebuffers", call.arguments[1])


def _rectangle(into: Translation, command: Command, call: Call) -> None:
    into.call(f"scaled_{command.name}", *arguments_of(into, command, call))
    x, y, width, height = call.arguments
    if into.context.on_window and not into.context.framebuffer and max(x + width, y + height) <= _LARGEST_SURFACE:
        if command.name == "glViewport":
            into.viewport = max(into.viewport[0], x + width), max(into.viewport[1], y + height)
        else:
            into.scissor = max(into.scissor[0], x + width), max(into.scissor[1], y + height)


def _pixel_store(into: Translation, command: Command, call: Call) -> None:
    _plain(into, command, call)
    into.context.pixel_store[call.arguments[0]] = call.arguments[1]


def _upload(into: Translation, command: Command, call: Call) -> None:
    upload, store = texture_upload(call), into.context.pixel_store
    if into.context.buffer(enums.PIXEL_UNPACK_BUFFER):
        raise NotReplayableError("it reads from a pixel buffer, which OpenGL ES 2.0 lacks")
    alignment = store.get(enums.UNPACK_ALIGNMENT, 4)
    needed = upload.bytes_read(alignment if alignment in (1, 2, 8) else 4) or 0
    data = bytes_argument(into, upload.data, needed, optional=upload.offset is None or 0 in upload.size)
    into.call(command.name, *arguments_of(into, command, call, pixels=data, data=data))


def _read_pixels(into: Translation, command: Command, call: Call) -> None:
    _, _, width, height, pixel_format, pixel_type, _ = call.arguments
    needed = image_bytes(width, height, pixel_format, pixel_type, 8)
    if needed is None or needed > MAX_RECORD_BYTES or into.context.buffer(enums.PIXEL_PACK_BUFFER):
        raise NotReplayableError("the room that it needs is unknown or too large")
    into.scratch_bytes = max(into.scratch_bytes, needed)
    _plain(into, command, call)


def _marker(into: Translation, command: Command, call: Call) -> None:
    length, text = call.arguments
    _plain(into, command, call._replace(arguments=(0, text[: length or None] if isinstance(text, str) else "")))


def _driver_binary(into: Translation, command: Command, call: Call) -> None:
    raise NotReplayableError("a compiled shader works only with the driver that made it")


_TRANSLATORS: dict[str, Translator] = {
    "Gen[A-Z].*": _generate,
    "Delete.*s": _delete,
    "Create(Shader|Program)": _create,
    "ShaderSource": _shader_source,
    "ShaderBinary": _driver_binary,
    "LinkProgram": _link,
    "UseProgram": _use_program,
    "GetUniformLocation": _locate_uniform,
    "Uniform.*|GetUniform[fi]v": _with_location,
    "BindFramebuffer": _bind_framebuffer,
    "Viewport|Scissor": _rectangle,
    "PixelStorei": _pixel_store,
    "(Compressed)?Tex(Sub)?Image2D": _upload,
    "ReadPixels": _read_pixels,
    "InsertEventMarker|PushGroupMarker": _marker,
    **vertex_calls.TRANSLATORS,
}
