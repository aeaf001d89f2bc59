"""How a game samples its textures, which decides whether an image can share a page, and with which filter."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from energy_ls.analysis.constants import constant_value
from energy_ls.analysis.definitions import Context
from energy_ls.core.queries import query
from energy_ls.games.images.pictures import Picture, Pictures, loaded_by
from energy_ls.ir.declarations import CONSTRUCTOR, MethodId
from energy_ls.ir.expressions import Assign, FieldAccess, Literal, Local, Node, Opaque
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import BOOLEAN
from energy_ls.library.facts import DRAWING, LIBRARY, TYPES
from energy_ls.program.call_graph import calls_by_name, calls_named
from energy_ls.program.program import Program


class Sampling(NamedTuple):
    """Each is a set of paths, as the game spells them."""

    repeating: frozenset[str]
    bound: frozenset[str]
    """Given to a mesh or a shader, whose texture coordinates assume the whole texture."""
    smooth: frozenset[str]
    mipmapped: frozenset[str]
    """By a filter or a loader's parameter. `has_mipmaps` also looks at the constructor."""
    maybe_mipmapped: frozenset[str]
    """Given a filter other than a plain `Linear` or `Nearest`, as from a variable."""


_IsSet = Callable[[str], bool]
"""Whether an argument or a field's value, by its last name, asks for something."""


@query
def sampling(program: Program) -> Sampling:
    pictures = Pictures(program, frozenset())

    facts = LIBRARY.images.sampling

    def receivers(method: str, is_set: _IsSet | None = None) -> Iterator[str]:
        for method_id, call in calls_named(program, method):
            names = (_last_name(each) for each in call.arguments)
            if call.receiver and (is_set is None or any(map(is_set, names))):
                yield from (each.path.value for each in pictures.of(call.receiver, Context(method_id)))

    def loaded_with(fields: tuple[str, ...], is_set: _IsSet) -> Iterator[str]:
        """The paths that an AssetManager loads with a `TextureParameter` in which one of the fields is set."""
        parameters = {
            _last_name(each.target.receiver)
            for field in fields
            for body in program.bodies_mentioning(field)
            for each in find_all(body.root, Assign)
            if isinstance(each.target, FieldAccess) and each.target.field.name == field and each.target.receiver
            if is_set(_last_name(each.value))
        } - {""}
        for body in (body for name in sorted(parameters) for body in program.bodies_mentioning(name)):
            calls, method_id = calls_by_name(program, body.method.id), body.method.id
            for call in (*calls.get(facts.loading, ()), *calls.get(CONSTRUCTOR, ())):
                if len(call.arguments) == 3 and _last_name(call.arguments[2]) in parameters:
                    yield from (each.value for each in pictures.texts.of(call.arguments[0], Context(method_id)))

    repeats, is_smooth = _other_than(facts.default_wrap), _other_than(facts.default_filter)
    return Sampling(
        frozenset((*receivers(facts.wrapping, repeats), *loaded_with(facts.wrap_fields, repeats))),
        frozenset(receivers(DRAWING.bind)),
        frozenset((*receivers(facts.filtering, is_smooth), *loaded_with(facts.filter_fields, is_smooth))),
        frozenset(
            (
                *receivers(facts.filtering, lambda name: name.startswith(facts.mipmap_filter)),
                *loaded_with(facts.mipmap_fields, _other_than(str(False))),
            )
        ),
        frozenset(receivers(facts.filtering, _other_than(facts.smooth_filter, facts.default_filter))),
    )


def has_mipmaps(program: Program, picture: Picture) -> bool:
    """Mipmaps do not count if the game sets a filter that never reads them."""
    path, sampled = picture.path.value, sampling(program)
    are_unread = path in sampled.smooth and path not in sampled.maybe_mipmapped
    return path in sampled.mipmapped or (not are_unread and path in _built_with_mipmaps(program, picture.loaded_in))


@query
def _built_with_mipmaps(program: Program, method_id: MethodId) -> frozenset[str]:
    """The paths of the textures that a method builds with a `useMipMaps` that may be true."""
    pictures, context = Pictures(program, frozenset()), Context(method_id)
    paths: set[str] = set()
    for call in calls_by_name(program, method_id).get(CONSTRUCTOR, ()):
        flags = (each for each in call.arguments if each.type == BOOLEAN)
        if call.owner.name == TYPES.texture and any(
            constant_value(program, method_id, each) is not False for each in flags
        ):
            if loaded := loaded_by(program, call):
                paths.update(each.value for each in pictures.texts.of(loaded[1], context))
            paths.update(each.path.value for each in pictures.of(call.arguments[0], context))
    return frozenset(paths)


def _other_than(*defaults: str) -> _IsSet:
    return lambda name: name not in defaults


def _last_name(node: Node) -> str:
    """Empty for a value that is worked out."""
    match node:
        case FieldAccess(field=named) | Local(variable=named):
            return named.name
        case Opaque(text=text):
            return text.rpartition(".")[2]
    return str(node.value) if isinstance(node, Literal) else ""
