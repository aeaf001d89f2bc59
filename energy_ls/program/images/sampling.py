"""How a game samples its textures, which decides whether an image can share a page, and with which filter."""

from collections.abc import Iterator
from typing import NamedTuple

from energy_ls.core.queries import query
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.expressions import Assign, FieldAccess, Node
from energy_ls.ir.traversal import find_all
from energy_ls.program.call_graph import calls_by_name, calls_named
from energy_ls.program.images.origins import Frame
from energy_ls.program.images.pictures import Pictures
from energy_ls.program.program import Program


class Sampling(NamedTuple):
    """Each is a set of paths, as the game spells them."""

    repeating: frozenset[str]
    bound: frozenset[str]
    """Given to a mesh or a shader, whose texture coordinates assume the whole texture."""
    smooth: frozenset[str]


@query
def sampling(program: Program) -> Sampling:
    pictures = Pictures(program, frozenset())

    def receivers(method: str, unless: str | None = None) -> Iterator[str]:
        for method_id, call in calls_named(program, method):
            is_default = unless and all(_is_named(program, method_id, each, unless) for each in call.arguments)
            if call.receiver and not is_default:
                yield from (each.path.value for each in pictures.of(call.receiver, Frame(method_id)))

    def loaded_with(fields: tuple[str, ...], unless: str) -> Iterator[str]:
        """The paths that an AssetManager loads with a `TextureParameter` in which one of the fields is set."""
        parameters = {
            program.text_of(body.method.id, each.target.receiver)
            for field in fields
            for body in program.bodies_mentioning(field)
            for each in find_all(body.root, Assign)
            if isinstance(each.target, FieldAccess) and each.target.field.name == field and each.target.receiver
            if not _is_named(program, body.method.id, each.value, unless)
        }
        for body in (body for name in sorted(parameters) for body in program.bodies_mentioning(name)):
            calls, method_id = calls_by_name(program, body.method.id), body.method.id
            for call in (*calls.get("load", ()), *calls.get("<init>", ())):
                if len(call.arguments) == 3 and program.text_of(method_id, call.arguments[2]) in parameters:
                    yield from (each.value for each in pictures.texts.of(call.arguments[0], Frame(method_id)))

    return Sampling(
        frozenset((*receivers("setWrap", "ClampToEdge"), *loaded_with(("wrapU", "wrapV"), "ClampToEdge"))),
        frozenset(receivers("bind")),
        frozenset((*receivers("setFilter", "Nearest"), *loaded_with(("minFilter", "magFilter"), "Nearest"))),
    )


def _is_named(program: Program, method_id: MethodId, node: Node, constant: str) -> bool:
    return program.text_of(method_id, node).rpartition(".")[2] == constant
