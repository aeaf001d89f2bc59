"""Translates the calls that supply vertices, and the draws, which must not read past what the trace holds."""

from array import array

from energy_ls.gl import enums
from energy_ls.gl.c.arguments import arguments_of, bytes_argument, offset_argument
from energy_ls.gl.c.registry import Command
from energy_ls.gl.c.translation import Mapped, NotReplayableError, Translation, entry, integer
from energy_ls.gl.calls import Call
from energy_ls.gl.uploads import COMPONENT_BYTES, INDEX_CODES


def forget(into: Translation, table: str, slot: int) -> None:
    """Deleting an object unbinds it."""
    context = into.context
    if table == "buffers":
        context.buffers = {target: each for target, each in context.buffers.items() if each != slot}
        context.vertices.index_buffer *= context.vertices.index_buffer != slot
        into.mapped.pop(slot, None)
    elif table == "vertex_arrays":
        context.vertex_states.pop(slot, None)
        context.vertex_array *= context.vertex_array != slot


def copy_to_mapping(into: Translation, call: Call) -> None:
    destination, data, _ = call.arguments
    for slot, (address, size) in into.mapped.items():
        if isinstance(data, bytes) and address <= destination <= address + size - len(data):
            offset, source = integer(destination - address), bytes_argument(into, data, 0)
            into.call("replay_copy", entry("mappings", slot), offset, source, integer(len(data)))
            into.unwritten.discard(slot)
            return
    raise NotReplayableError("it writes to memory that no replayed call mapped")


def _bind_buffer(into: Translation, command: Command, call: Call) -> None:
    into.call(command.name, *arguments_of(into, command, call))
    target, slot = call.arguments[0], into.slot_of("buffers", call.arguments[1])
    if target == enums.ELEMENT_ARRAY_BUFFER:
        into.context.vertices.index_buffer = slot
    else:
        into.context.buffers[target] = slot


def _write_buffer(into: Translation, command: Command, call: Call) -> None:
    whole = command.name == "glBufferData"
    size, data = call.arguments[1:3] if whole else call.arguments[2:]
    source = bytes_argument(into, data, size, optional=whole or not size)
    into.call(command.name, *arguments_of(into, command, call, data=source))
    if whole:
        into.buffer_sizes[into.context.buffer(call.arguments[0])] = size


def _map(into: Translation, command: Command, call: Call) -> None:
    slot, arguments = into.context.buffer(call.arguments[0]), arguments_of(into, command, call)
    size = call.arguments[2] if "Range" in command.name else into.buffer_sizes.get(slot, 0)
    into.mapped[slot] = Mapped(int(call.result or 0), size)
    into.unwritten.add(slot)
    into.emit(f"{{}} = {command.name}({', '.join(['{}'] * len(arguments))})", entry("mappings", slot), *arguments)


def _unmap(into: Translation, command: Command, call: Call) -> None:
    slot = into.context.buffer(call.arguments[0])
    if into.mapped.pop(slot, None) and slot in into.unwritten:
        into.caveat = "nothing that was written to the mapped buffer was captured"
    into.call(command.name, *arguments_of(into, command, call))


def _bind_vertex_array(into: Translation, command: Command, call: Call) -> None:
    into.call(command.name, *arguments_of(into, command, call))
    into.context.vertex_array = into.slot_of("vertex_arrays", call.arguments[0])


def _switch_attribute(into: Translation, command: Command, call: Call) -> None:
    into.call(command.name, *arguments_of(into, command, call))
    vertices, index = into.context.vertices, call.arguments[0]
    if "Divisor" in command.name:
        (vertices.instanced.add if call.arguments[1] else vertices.instanced.discard)(index)
    else:
        (vertices.enabled.add if "Enable" in command.name else vertices.enabled.discard)(index)


def _point(into: Translation, command: Command, call: Call) -> None:
    index, size, component, _, stride, data = call.arguments
    vertices, bound = into.context.vertices, into.context.buffer(enums.ARRAY_BUFFER)
    if isinstance(data, bytes):
        vertex_bytes = max(1, size * COMPONENT_BYTES.get(component, 1))
        vertices.client_arrays[index] = (len(data) - vertex_bytes) // (stride or vertex_bytes) + 1
        arguments = arguments_of(into, command, call, pointer=bytes_argument(into, data, 0))
        if bound:
            into.emit("glBindBuffer(GL_ARRAY_BUFFER, 0)")
        into.call(command.name, *arguments)
        if bound:
            into.emit("glBindBuffer(GL_ARRAY_BUFFER, {})", entry("buffers", bound))
    elif bound and not call.inserted:
        vertices.client_arrays.pop(index, None)
        into.call(command.name, *arguments_of(into, command, call, pointer=offset_argument(data)))
    else:
        # An address in the app. The tracer supplies the data before each draw, and a draw that lacks it is reported.
        vertices.client_arrays[index] = 0
        into.call(command.name, *arguments_of(into, command, call, pointer=offset_argument(0)))


def _draw_arrays(into: Translation, command: Command, call: Call) -> None:
    _, first, count, *_ = call.arguments
    _require_vertices(into, first + count if count > 0 else 0)
    into.call(command.name, *arguments_of(into, command, call))


def _draw_elements(into: Translation, command: Command, call: Call) -> None:
    _, count, kind, indices, *_ = call.arguments
    if not count:
        pointer = offset_argument(0)
    elif into.context.vertices.index_buffer and not isinstance(indices, bytes):
        _require_vertices(into, min(count, 1))
        pointer = offset_argument(indices)
    elif isinstance(indices, bytes) and kind in INDEX_CODES and len(indices) >= count * COMPONENT_BYTES[kind]:
        used = array(INDEX_CODES[kind], indices[: max(count, 0) * COMPONENT_BYTES[kind]])
        _require_vertices(into, max(used, default=-1) + 1)
        pointer = bytes_argument(into, indices, 0)
    else:
        raise NotReplayableError("its indices were not captured")
    into.call(command.name, *arguments_of(into, command, call, indices=pointer))


def _require_vertices(into: Translation, needed: int) -> None:
    vertices = into.context.vertices
    for index in vertices.enabled & vertices.client_arrays.keys():
        if vertices.client_arrays[index] < (min(needed, 1) if index in vertices.instanced else needed):
            raise NotReplayableError("its vertices were not captured in full")


TRANSLATORS = {
    "BindBuffer": _bind_buffer,
    "Buffer(Sub)?Data": _write_buffer,
    "MapBuffer(Range)?": _map,
    "UnmapBuffer": _unmap,
    "BindVertexArray": _bind_vertex_array,
    "(En|Dis)ableVertexAttribArray|VertexAttribDivisor": _switch_attribute,
    "VertexAttribPointer": _point,
    "DrawArrays(Instanced)?": _draw_arrays,
    "DrawElements(Instanced)?": _draw_elements,
}
