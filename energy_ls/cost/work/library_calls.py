"""The work inside a call whose source the project does not have."""

from fractions import Fraction

from energy_ls.cost.algebra.formulas import number, positive, total
from energy_ls.cost.facts.lambdas import is_through_pointer, may_run_lambda
from energy_ls.cost.facts.library import Behaviour, behaviour_of, size_slot
from energy_ls.cost.values.outcomes import Site
from energy_ls.cost.work.amounts import NOTHING, Amount, Tally, added, repeated
from energy_ls.cost.work.binding import bound_at
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.fold import Fold
from energy_ls.cost.work.prices import TEXTURE, TEXTURE_BYTE
from energy_ls.ir.declarations import CONSTRUCTOR
from energy_ls.ir.expressions import Call, Lambda
from energy_ls.ir.operations import library_operation
from energy_ls.ir.types import OBJECT, UNKNOWN, simple_name
from energy_ls.program.resources import Construction, file_loaded_by, find_asset, resource_built_by

_BULK_COPIES = ("arraycopy", "copyOf", "copyOfRange", "clone")
_COPY = "array.copy"
_COPIED_ELEMENT = "array.copy.element"


def library_work(fold: Fold, call: Call) -> Amount:
    if call.name == CONSTRUCTOR and (call.owner == OBJECT or _is_adapter(call)):
        return NOTHING
    if call.name == CONSTRUCTOR and fold.prices[TEXTURE] and (size := _texture_bytes(fold, call)):
        per_byte = repeated(fold.priced((TEXTURE_BYTE,), call), number(size))
        return added(fold.priced((TEXTURE,), call), per_byte)
    name, behaviour = _called_name(call), behaviour_of(fold.program, call)
    growing = _growing_work(fold, call, name, behaviour) if behaviour else None
    operation = library_operation(call.target) if call.target else ""
    if operation and fold.prices[operation]:
        if not (behaviour and behaviour.runs_function) and any(isinstance(each, Lambda) for each in call.arguments):
            fold.gap(call, GapKind.UNPRICED, f"what the lambda given to {name} does is left out", "a lambda")
        return added(fold.priced((operation,), call), growing or NOTHING)
    if growing is None:
        is_lambda = call.target is not None and may_run_lambda(fold.program, call)
        reason = f"{name} may run a lambda, which is left out" if is_lambda else f"the model has no cost for {name}"
        if is_through_pointer(call):
            reason = f"{name} is a pointer, and the function that it points to is left out"
        fold.gap(call, GapKind.UNPRICED, reason, name)
    return growing or NOTHING


def _called_name(call: Call) -> str:
    owner = simple_name(call.owner.name)
    if call.name == CONSTRUCTOR:
        return f"new {owner}"
    is_named = call.owner != UNKNOWN and owner.isidentifier()
    return f"{owner}.{call.name}" if is_named else call.name or "a call through a pointer"


def _is_adapter(call: Call) -> bool:
    """LibGDX's and the JDK's adapters and listeners have empty constructors."""
    is_known = call.owner.name.startswith(("com.badlogic.gdx.", "java."))
    return (
        is_known and not call.arguments and call.owner.name.endswith(("Adapter", ".InputListener", ".ChangeListener"))
    )


def _growing_work(fold: Fold, call: Call, name: str, behaviour: Behaviour) -> Amount | None:
    if behaviour.work is None:
        return None
    if not fold.upper and not behaviour.is_exact:
        return NOTHING
    is_copy = call.name in _BULK_COPIES and fold.prices[_COPIED_ELEMENT]
    turn = fold.priced((_COPIED_ELEMENT,) if is_copy else behaviour.turn, call)
    for function in call.arguments if behaviour.runs_function else ():
        if isinstance(function, Lambda):
            turn = added(turn, fold.inner_statement(function.body))
        elif function is call.arguments[-1] and not size_slot(fold.program, function.type):
            fold.gap(call, GapKind.UNPRICED, f"what the function given to {name} does is left out", "a lambda")
    times = bound_at(fold, call, name, {positive(behaviour.work): Tally(1, 1, 1, {})}, Site.written_out)
    work = repeated(turn, total(count * Fraction(tally.nj).limit_denominator() for count, tally in times.items()))
    return added(fold.priced((_COPY,), call), work) if is_copy and fold.prices[_COPY] else work


def _texture_bytes(fold: Fold, call: Call) -> int | None:
    program, method_id = fold.program, fold.body.method.id
    resource = resource_built_by(program, call)
    if resource is None or not resource.is_texture:
        return None
    written = file_loaded_by(program, Construction(method_id, call, resource))
    file = find_asset(program, method_id, written) if written else None
    size = program.files.size(file) if file else None
    upload = fold.prices.model.texture_upload
    if size and upload and size > upload.largest_bytes:
        fold.caveats.notes.add(f"the cost of {written} is extrapolated from smaller files")
    return size
