"""Follows buffers and vertex arrays."""

from collections.abc import Hashable

from energy_ls.gl import enums
from energy_ls.gl.calls import Call
from energy_ls.gl.state.digests import digest, unique
from energy_ls.gl.state.events import handles
from energy_ls.gl.state.objects import Buffer, Context, Mapping, Pointer

_TEXTURE_COORD_ARRAY = 0x8078
_FIXED_ARRAYS = {"glVertex": 0x8074, "glNormal": 0x8075, "glColor": 0x8076, "glTexCoord": _TEXTURE_COORD_ARRAY}
_UNIFORM_BUFFER = 0x8A11
_READ_ONLY, _MAP_WRITE_BIT = 0x88B8, 2


def bound_buffer(context: Context, target: int) -> Buffer | None:
    return context.vertex_array.indices if target == enums.ELEMENT_ARRAY_BUFFER else context.buffers.get(target)


def copy_to_mapping(context: Context, call: Call) -> None:
    """apitrace shows what was written to mapped memory as a `memcpy`."""
    destination, data, size = call.arguments
    below = [(buffer, each) for buffer, each in context.group.mappings.items() if each.address <= destination]
    if below:
        buffer, mapping = max(below, key=lambda pair: pair[1].address)
        mapping.seen_written = True
        _write(context, buffer, mapping.offset + destination - mapping.address, size, data)


@handles("BindBuffer")
def _bind(context: Context, call: Call) -> None:
    target, name = call.arguments
    buffer = context.group.buffers[name] if name else None
    if target == enums.ELEMENT_ARRAY_BUFFER:
        context.vertex_array.indices = buffer
    else:
        context.buffers[target] = buffer


@handles("BindBuffer(Base|Range)")
def _bind_indexed(context: Context, call: Call) -> None:
    target, index, name, *extent = call.arguments
    context.buffers[target] = buffer = context.group.buffers[name] if name else None
    if buffer is None:
        context.indexed_buffers.pop((target, index), None)
        return
    context.indexed_buffers[target, index] = buffer, digest(extent)
    buffer.volatile |= target != _UNIFORM_BUFFER  # Shaders write to the other kinds.


@handles("DeleteBuffers")
def _delete(context: Context, call: Call) -> None:
    for name in call.arguments[1] or ():
        if buffer := context.group.buffers.pop(name, None):
            context.group.mappings.pop(buffer, None)
            context.buffers = {target: each for target, each in context.buffers.items() if each is not buffer}
            if context.vertex_array.indices is buffer:
                context.vertex_array.indices = None


@handles("Buffer(Data|Storage)")
def _define(context: Context, call: Call) -> None:
    target, size, data, _ = call.arguments
    if buffer := bound_buffer(context, target):
        buffer.content.reset(size)
        buffer.captured = True
        if data:
            _write(context, buffer, 0, size, data)


@handles("BufferSubData")
def _update(context: Context, call: Call) -> None:
    if buffer := bound_buffer(context, call.arguments[0]):
        _write(context, buffer, *call.arguments[1:])


def _write(context: Context, buffer: Buffer, offset: int, size: int, data: object) -> None:
    value = hash(data) if isinstance(data, bytes) else unique()
    buffer.content.write((offset, size), value)
    buffer.captured &= isinstance(data, bytes)
    context.group.note_write(value)
    context.vertices_written |= buffer is context.buffers.get(enums.ARRAY_BUFFER)


@handles("MapBuffer(Range)?")
def _map(context: Context, call: Call) -> None:
    target, *extent, access = call.arguments
    buffer = bound_buffer(context, target)
    if buffer and (access & _MAP_WRITE_BIT if extent else access != _READ_ONLY):
        buffer.volatile |= bool(extent and access & enums.MAP_PERSISTENT_BIT)
        context.group.mappings[buffer] = Mapping(int(call.result or 0), extent[0] if extent else 0)


@handles("UnmapBuffer")
def _unmap(context: Context, call: Call) -> None:
    buffer = bound_buffer(context, call.arguments[0])
    if buffer and (mapping := context.group.mappings.pop(buffer, None)) and not mapping.seen_written:
        _write(context, buffer, 0, 0, None)


@handles("BindVertexArray")
def _bind_vertex_array(context: Context, call: Call) -> None:
    context.vertex_array_name = call.arguments[0]


@handles("DeleteVertexArrays")
def _delete_vertex_arrays(context: Context, call: Call) -> None:
    for name in call.arguments[1] if isinstance(call.arguments[1], list) else ():
        if name:
            context.vertex_arrays.pop(name, None)
        if name == context.vertex_array_name:
            context.vertex_array_name = 0


@handles("(VertexAttribI?|Vertex|Normal|Color|TexCoord)Pointer")
def _point(context: Context, call: Call) -> None:
    *layout, data = call.arguments
    fixed = _FIXED_ARRAYS.get(call.name.partition("Pointer")[0])
    key = _fixed_array(context, fixed) if fixed else layout[0]
    buffer = context.buffers.get(enums.ARRAY_BUFFER)
    if isinstance(data, bytes):
        pointer = Pointer(digest(call.name, layout, hash(data)), None)
        context.vertices_written = True
    elif buffer and not call.inserted:
        pointer = Pointer(digest(call.name, layout, int(data)), buffer)
    else:
        pointer = Pointer(None, None)
    context.vertex_array.pointers[key] = pointer


@handles("(En|Dis)able(VertexAttribArray|ClientState)")
def _switch_array(context: Context, call: Call) -> None:
    key = _fixed_array(context, call.arguments[0]) if "ClientState" in call.name else call.arguments[0]
    enabled = context.vertex_array.enabled
    (enabled.add if call.name.startswith("glEnable") else enabled.discard)(key)


@handles("VertexAttribDivisor")
def _set_divisor(context: Context, call: Call) -> None:
    context.vertex_array.divisors.set(*call.arguments)


@handles("ClientActiveTexture")
def _choose_client_unit(context: Context, call: Call) -> None:
    context.client_unit = call.arguments[0] - enums.TEXTURE0


def _fixed_array(context: Context, array: int) -> Hashable:
    return array, context.client_unit if array == _TEXTURE_COORD_ARRAY else 0
