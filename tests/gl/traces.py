"""Writes trace files of both kinds, and the calls of a small sprite game to put in them."""

import gzip
import struct
from pathlib import Path

from energy_ls.gl.calls import Address, Call
from energy_ls.gl.enums import ARRAY_BUFFER, COLOR_BUFFER_BIT, RGBA, TEXTURE_2D, UNSIGNED_BYTE
from energy_ls.gl.readers.gltrace_schema import function_names

FLOAT, TRIANGLE_STRIP, BLEND, STATIC_DRAW = 0x1406, 5, 0x0BE2, 0x88E4
RED, GREEN, BLUE, WHITE = b"\xff\0\0\xff", b"\0\xff\0\xff", b"\0\0\xff\xff", b"\xff" * 4
VERTEX_SHADER = "attribute vec2 at; uniform vec2 shift; void main() { gl_Position = vec4(at + shift, 0.0, 1.0); }"
FRAGMENT_SHADER = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }"
# Names and a location that no driver would choose, so that a replay has to translate them.
PROGRAM, SHIFT, CONTEXT = 70, 9, Address(0xC0)


def call(name, *arguments, result=None, inserted=False, context=0):
    """`context` is the thread in an apitrace file."""
    return Call(0, name, arguments, result, context, inserted)


def swap():
    return call("eglSwapBuffers", Address(1), Address(2), result=1)


def clear():
    return call("glClear", COLOR_BUFFER_BIT)


def new_context(handle=CONTEXT, shared=0, thread=0):
    return [
        call("eglCreateContext", Address(1), Address(3), shared, [0x3098, 2, 0x3038], result=handle, context=thread),
        make_current(handle, thread),
    ]


def make_current(handle, thread=0):
    return call("eglMakeCurrent", Address(1), Address(2), Address(2), handle, result=1, context=thread)


def new_program(fragment=FRAGMENT_SHADER, name=PROGRAM):
    calls = [call("glCreateProgram", result=name)]
    for shader, kind, text in ((name + 1, 0x8B31, VERTEX_SHADER), (name + 2, 0x8B30, fragment)):
        calls += [
            call("glCreateShader", kind, result=shader),
            call("glShaderSource", shader, 1, [text], 0),
            call("glCompileShader", shader),
            call("glAttachShader", name, shader),
        ]
    return [
        *calls,
        call("glBindAttribLocation", name, 0, "at"),
        call("glLinkProgram", name),
        call("glUseProgram", name),
        call("glGetUniformLocation", name, "shift", result=SHIFT),
        call("glEnableVertexAttribArray", 0),
    ]


def start(size=16):
    return [*new_context(), call("glViewport", 0, 0, size, size), *new_program()]


def bind(name):
    return call("glBindTexture", TEXTURE_2D, name)


def upload(data, side=2):
    return call("glTexImage2D", TEXTURE_2D, 0, RGBA, side, side, 0, RGBA, UNSIGNED_BYTE, data)


def new_texture(name, colour, side=2):
    """`colour` is one pixel, or an address for data that was not captured."""
    data = colour * side**2 if isinstance(colour, bytes) else colour
    nearest = call("glTexParameteri", TEXTURE_2D, 0x2801, 0x2600)
    return [call("glGenTextures", 1, [name]), bind(name), nearest, upload(data, side)]


def delete_texture(name):
    return call("glDeleteTextures", 1, [name])


def corners(x=-1.0, y=-1.0, side=1.0):
    return struct.pack("8f", x, y, x + side, y, x, y + side, x + side, y + side)


def point(data):
    return call("glVertexAttribPointer", 0, 2, FLOAT, 0, 0, data, inserted=isinstance(data, bytes))


def draw():
    return call("glDrawArrays", TRIANGLE_STRIP, 0, 4)


def sprite(x=-1.0, y=-1.0, side=1.0):
    return [point(corners(x, y, side)), draw()]


def new_buffer(name, data):
    return [
        call("glGenBuffers", 1, [name]),
        call("glBindBuffer", ARRAY_BUFFER, name),
        call("glBufferData", ARRAY_BUFFER, 32, data, STATIC_DRAW),
    ]


def frames(count, body):
    return [each for frame in range(count) for each in (*body(frame), swap())]


def write_apitrace(path: Path, calls):
    path.write_bytes(in_chunks(apitrace_stream(calls)))
    return path


def apitrace_stream(calls):
    stream, signatures = bytearray(b"\6\6\0"), {}
    for number, each in enumerate(calls):
        key = each.name, len(each.arguments)
        is_new = key not in signatures
        stream += b"\0" + varint(each.context) + varint(signatures.setdefault(key, len(signatures)))
        if is_new:
            stream += _sized(each.name.encode()) + varint(key[1]) + _sized(b"a") * key[1]
        for position, argument in enumerate(each.arguments):
            stream += b"\1" + varint(position) + _apitrace_value(argument)
        stream += b"\5\1" * each.inserted + b"\0\1" + varint(number)
        stream += (b"" if each.result is None else b"\2" + _apitrace_value(each.result)) + b"\0"
    return bytes(stream)


def in_chunks(stream, size=1 << 20):
    """Snappy blocks that each hold one literal."""
    parts = (stream[at : at + size] for at in range(0, len(stream), size))
    blocks = (varint(len(part)) + b"\xf8" + (len(part) - 1).to_bytes(3, "little") + part for part in parts)
    return b"at" + b"".join(len(block).to_bytes(4, "little") + block for block in blocks)


def _apitrace_value(value):
    match value:
        case Address():
            return b"\x0d" + varint(value)
        case int():
            return (b"\3" if value < 0 else b"\4") + varint(abs(value))
        case float():
            return b"\5" + struct.pack("<f", value)
        case str():
            return b"\7" + _sized(value.encode())
        case bytes():
            return b"\x08" + _sized(value)
    return b"\x0b" + varint(len(value)) + b"".join(map(_apitrace_value, value))


def write_gltrace(path: Path, calls):
    content = gltrace_bytes(calls)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    return path


def gltrace_bytes(calls):
    ids = {name: number for number, name in function_names().items()}
    records = []
    for each in calls:
        record = _number(1, each.context) + _number(2, 1) + _number(3, 1) + _number(4, ids[each.name])
        record += b"".join(_field(5, _gltrace_value(argument)) for argument in each.arguments)
        record += b"" if each.result is None else _field(6, _gltrace_value(each.result))
        records.append(len(record).to_bytes(4, "big") + record)
    return b"".join(records)


def _gltrace_value(value):
    address = _number(8, 0xBEEF)
    match value:
        case Address():
            kind, is_array, content = 8, 0, _number(8, value)
        case int():
            kind, is_array, content = 4, 0, _number(3, value)
        case float():
            kind, is_array, content = 5, 0, b"\x25" + struct.pack("<f", value)
        case str() | [str()]:
            kind, is_array, content = 2, 1, _field(5, "".join(value).encode()) + address
        case bytes():
            kind, is_array, content = 3, 1, _field(6, value) + address
        case [float(), *_]:
            kind, is_array, content = 5, 1, b"".join(b"\x25" + struct.pack("<f", each) for each in value) + address
        case _:
            kind, is_array, content = 4, 1, b"".join(_number(3, each) for each in value) + address
    return _number(1, kind) + _number(2, is_array) + content


def android_start():
    return [call("eglCreateContext", 1, 0), call("eglMakeCurrent", 0), call("glViewport", 0, 0, 16, 16)]


def varint(value):
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def _number(field, value):
    return varint(field << 3) + varint(value)


def _field(field, content):
    return varint(field << 3 | 2) + _sized(content)


def _sized(content):
    return varint(len(content)) + content
