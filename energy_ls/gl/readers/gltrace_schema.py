"""The protobuf messages of a .gltrace file, and its numbering of functions."""

from functools import cache
from importlib.resources import files
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto

# Name, number, type and whether it repeats. Times and screenshots are not read.
_MESSAGES = {
    "Value": [
        ("kind", 1, _Field.TYPE_INT32, False),
        ("is_array", 2, _Field.TYPE_BOOL, False),
        ("integers", 3, _Field.TYPE_INT32, True),
        ("floats", 4, _Field.TYPE_FLOAT, True),
        ("strings", 5, _Field.TYPE_BYTES, True),
        ("raw", 6, _Field.TYPE_BYTES, True),
        ("booleans", 7, _Field.TYPE_BOOL, True),
        ("longs", 8, _Field.TYPE_INT64, True),
    ],
    "Record": [
        ("context", 1, _Field.TYPE_INT32, False),
        ("function", 4, _Field.TYPE_INT32, False),
        ("arguments", 5, _Field.TYPE_MESSAGE, True),
        ("result", 6, _Field.TYPE_MESSAGE, False),
    ],
}


@cache
def record_class() -> Any:
    schema = descriptor_pb2.FileDescriptorProto(name="gltrace.proto", package="gltrace")
    for message_name, fields in _MESSAGES.items():
        message = schema.message_type.add(name=message_name)
        for name, number, kind, repeats in fields:
            label = _Field.LABEL_REPEATED if repeats else _Field.LABEL_OPTIONAL
            field = message.field.add(name=name, number=number, type=kind, label=label)
            if kind == _Field.TYPE_MESSAGE:
                field.type_name = ".gltrace.Value"
    pool = descriptor_pool.DescriptorPool()
    pool.Add(schema)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("gltrace.Record"))


@cache
def function_names() -> dict[int, str]:
    lines = (files("energy_ls.gl.readers") / "gltrace_functions.txt").read_text("ascii").splitlines()
    names, number = {}, 0
    for word in " ".join(line for line in lines if not line.startswith("#")).split():
        if word.isdigit():
            number = int(word)
        else:
            names[number] = word
            number += 1
    return names
