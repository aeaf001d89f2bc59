"""Types, both as written in source and as resolved."""

from typing import NamedTuple

TypeId = str
"""A qualified name. A type declared in the project adds `@` and its file, since games share class names."""

VARIABLE_MARK = "'"
POINTER, REFERENCE = "*", "&"
"""The names of C's pointer and XC's reference types, whose one argument is what they point to."""


class Type(NamedTuple):
    """Once resolved, `name` is a primitive, a `TypeId`, or a type variable behind `VARIABLE_MARK`."""

    name: str
    arguments: tuple["Type", ...] = ()
    dimensions: int = 0

    @property
    def is_primitive(self) -> bool:
        return not self.dimensions and self.name in PRIMITIVES

    @property
    def is_unsigned(self) -> bool:
        return self.arguments == (UNSIGNED,)

    @property
    def is_variable(self) -> bool:
        return self.name[0] == VARIABLE_MARK

    @property
    def element(self) -> "Type":
        return Type(self.name, self.arguments, self.dimensions - 1) if self.dimensions else UNKNOWN

    def array(self, dimensions: int = 1) -> "Type":
        return Type(self.name, self.arguments, self.dimensions + dimensions) if dimensions else self

    def __str__(self) -> str:
        name = simple_name(self.name).lstrip(VARIABLE_MARK)
        if self.name in (POINTER, REFERENCE):
            name = f"{self.arguments[0]}{self.name}"
        return "unsigned " * self.is_unsigned + name + "[]" * self.dimensions


UNKNOWN = Type("?")
NULL = Type("null")
VOID = Type("void")
BOOLEAN = Type("boolean")
CHAR = Type("char")
INT = Type("int")
LONG = Type("long")
FLOAT = Type("float")
DOUBLE = Type("double")
OBJECT = Type("java.lang.Object")
STRING = Type("java.lang.String")
UNSIGNED = Type("unsigned")
"""The one argument of an unsigned integer type of C."""

NUMERIC_RANK = {"byte": 0, "short": 1, "char": 1, "int": 2, "long": 3, "float": 4, "double": 5}
PRIMITIVES = frozenset({*NUMERIC_RANK, "boolean", "void"})


def qualified_name(type_id: TypeId) -> str:
    return type_id.partition("@")[0]


def simple_name(type_id: TypeId) -> str:
    return qualified_name(type_id).rpartition(".")[2]


def file_of(type_id: TypeId) -> str:
    """Empty for a library's type."""
    return type_id.partition("@")[2]


def is_in_project(type_id: TypeId) -> bool:
    return "@" in type_id
