"""Gives a method one more parameter, in all its overrides and at all its calls."""

from collections.abc import Callable

from energy_ls.analysis.calls_above import calls_into
from energy_ls.core.edits import Edit
from energy_ls.core.graphs import reachable
from energy_ls.fixes.spelling import spell_type
from energy_ls.ir.declarations import Method, MethodId
from energy_ls.ir.expressions import Lambda
from energy_ls.ir.types import TypeId, is_in_project
from energy_ls.languages.editing import SourceEditor
from energy_ls.program.call_graph import CallSite
from energy_ls.program.program import Program
from energy_ls.program.unread import may_be_called_unread
from energy_ls.symbols.hierarchy import is_fully_known, own_type
from energy_ls.symbols.members import declared_methods, find_methods, functional_method, overridden_by


def can_add_parameter(program: Program, method_id: MethodId) -> bool:
    """Whether every declaration and call is in source that was read, and is written out there."""
    family = _family_of(program, method_id)
    if not all(is_in_project(each.owner) and _is_free(program, each) for each in family):
        return False
    return all(_is_written_out(program, site) for site in _calls_of(program, family))


def add_parameter(
    program: Program, method_id: MethodId, type_id: TypeId, name: bytes, argument_at: Callable[[CallSite], bytes]
) -> list[Edit]:
    """Only where `can_add_parameter`. The name must be free in each of the methods."""
    editors: dict[str, SourceEditor] = {}

    def editor_for(owner: MethodId) -> SourceEditor:
        path = program.place_of(owner)[0].path
        return editors.get(path) or editors.setdefault(path, program.editor(path))

    family = _family_of(program, method_id)
    for method in family:
        editor = editor_for(method.id)
        editor.add_parameter(program.place_of(method.id)[1], spell_type(program, editor, method.owner, type_id), name)
    for site in _calls_of(program, family):
        editor_for(site.caller).add_argument(program.locate(*site), argument_at(site))
    return [edit for editor in editors.values() for edit in editor.edits]


def _family_of(program: Program, method_id: MethodId) -> list[Method]:
    """The methods that must keep one signature, as each overrides another of them."""
    symbols = program.symbols

    def related(method: Method) -> list[Method]:
        named = (
            each for owner in symbols.declaring_method(method.name) for each in symbols.methods(owner, method.name)
        )
        declared = filter(None, (program.method(each.id) for each in named))
        below = (each for each in declared if any(above.id == method.id for above in overridden_by(symbols, each)))
        return [*(program.method(each.id) or each for each in overridden_by(symbols, method)), *below]

    return list(reachable(filter(None, [program.method(method_id)]), related))


def _is_free(program: Program, method: Method) -> bool:
    """Nothing unseen depends on its signature, and the longer one is not taken."""
    symbols, own = program.symbols, own_type(program.symbols, method.owner)
    if method.is_variadic or method.is_implicit or may_be_called_unread(program, method):
        return False
    if method.is_overridable and not is_fully_known(symbols, method.owner):
        return False
    if method.is_abstract and functional_method(symbols, own):
        return False
    overloads = (*find_methods(symbols, own, method.name), *declared_methods(symbols, method.owner, method.name))
    return not any(len(each.parameters) == len(method.parameters) + 1 or each.is_variadic for each in overloads)


def _calls_of(program: Program, family: list[Method]) -> list[CallSite]:
    return list(dict.fromkeys(site for each in family for site in calls_into(program, each.id)))


def _is_written_out(program: Program, site: CallSite) -> bool:
    """It resolved, and is neither implied nor a method reference."""
    call, flow = site.call, program.flow(site.caller)
    is_reference = any(isinstance(each, Lambda) and each.start == call.start for each, _ in flow.ancestors(call))
    return call.is_to_project and call.start < call.end and not is_reference and not flow.body.broken
