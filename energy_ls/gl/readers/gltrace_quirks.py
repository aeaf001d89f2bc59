"""Puts what Android's tracer recorded in its own way into the form that apitrace gives, record for record."""

from array import array
from collections.abc import Iterable, Iterator

from energy_ls.gl import enums
from energy_ls.gl.calls import WRONG_ARGUMENTS, Address, Call, malformed
from energy_ls.gl.uploads import INDEX_CODES

# The tracer writes these before the link or the draw that they belong to.
_PROGRAM_QUERIES = ("glGetProgramiv", "glGetActiveAttrib", "glGetActiveUniform")
_VERTEX_DATA = "glVertexAttribPointerData"
_MOST_HELD = 4096
_NOT_CAPTURED = Address(1)


def as_apitrace_has_them(path: str, calls: Iterable[Call]) -> Iterator[Call]:
    held: list[Call] = []
    first_context = 0
    for call in calls:
        if call.name in (*_PROGRAM_QUERIES, _VERTEX_DATA) and len(held) < _MOST_HELD:
            held.append(call)
            continue
        try:
            ready = _released(held, call, first_context)
        except WRONG_ARGUMENTS as error:
            raise malformed(path, call) from error
        if call.name == "eglCreateContext":
            first_context = first_context or ready[-1].result
        yield from ready
        held.clear()
    yield from (_plain(each, first_context) for each in held if each.name != _VERTEX_DATA)


def _released(held: list[Call], call: Call, first_context: int) -> list[Call]:
    before, after = [], []
    for each in held:
        if each.name == _VERTEX_DATA:
            before.append(_client_array(each, call))
        elif call.name != "glLinkProgram" or each.arguments[0] != call.arguments[0]:
            before.append(_plain(each, first_context))
        elif len(each.arguments) != 8:
            before.append(each._replace(inserted=True))
        else:
            # The eighth argument is the location that the variable had, which a replay has to reproduce.
            program, *_, name, location = each.arguments
            if each.name == "glGetActiveAttrib":
                bind = (program, location, name)
                before.append(each._replace(name="glBindAttribLocation", arguments=bind, inserted=True))
            else:
                after.append(Call(each.number, "glGetUniformLocation", (program, name), location, each.context, True))
    return [*before, _plain(call, first_context), *after]


def _client_array(record: Call, draw: Call) -> Call:
    """The tracer copies from the start of the array, so it misses vertices unless the draw starts there too."""
    index, size, kind, normalized, _, data, lowest, _ = record.arguments
    if draw.name == "glDrawArrays":
        complete = draw.arguments[1] == 0
    else:
        complete = draw.name == "glDrawElements" and draw.arguments[2] != enums.UNSIGNED_INT
        complete = complete and (isinstance(draw.arguments[3], list) or not draw.arguments[3])
    captured = data if complete and lowest == 0 and isinstance(data, bytes) else _NOT_CAPTURED
    arguments = (index, size, kind, normalized, 0, captured)
    return record._replace(name="glVertexAttribPointer", arguments=arguments, inserted=True)


def _plain(call: Call, first_context: int) -> Call:
    arguments = call.arguments
    match call.name:
        case "eglCreateContext":
            # Sharing is not recorded. Taking all contexts as sharing replays both cases.
            return call._replace(arguments=(0, 0, first_context, []), result=arguments[1] + 1)
        case "eglMakeCurrent":
            return call._replace(arguments=(0, 1, 1, arguments[0] + 1), result=1, context=arguments[0] + 1)
        case "glGetActiveAttrib" | "glGetActiveUniform":
            return call._replace(arguments=arguments[:7])
        case "glShaderSource" if isinstance(arguments[2], str):
            return call._replace(arguments=(arguments[0], 1, [arguments[2]], 0))
        case "glDrawElements" if isinstance(arguments[3], list) and arguments[2] in INDEX_CODES:
            indices = array(INDEX_CODES[arguments[2]])
            indices.extend(each % (1 << 8 * indices.itemsize) for each in arguments[3])
            return call._replace(arguments=(*arguments[:3], indices.tobytes()))
    return call
