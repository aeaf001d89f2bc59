"""The work inside a call whose source the project does not have."""

from dataclasses import replace

from energy_ls.core.platforms import Platform
from energy_ls.cost.algebra.formulas import number
from energy_ls.cost.facts.callbacks import has_unlisted_overrides
from energy_ls.cost.facts.hidden_state import capacity_note, hidden_state_notes
from energy_ls.cost.facts.implied_calls import ImpliedCall
from energy_ls.cost.facts.lambdas import is_through_pointer, may_run_lambda
from energy_ls.cost.facts.library import (
    ZEROING,
    Behaviour,
    behaviour_of,
    is_foreign,
    not_stand_in,
    size_slot,
    stand_ins,
    turn_operations,
)
from energy_ls.cost.facts.timed_calls import Completion, completion_of
from energy_ls.cost.work.amounts import NOTHING, Amount, added, repeated
from energy_ls.cost.work.binding import beyond_price, characters_at, length_at, times_at
from energy_ls.cost.work.c_routines import routine_work
from energy_ls.cost.work.caveats import GapKind
from energy_ls.cost.work.fold import Fold
from energy_ls.cost.work.prices import TEXTURE, TEXTURE_BYTE, TEXTURE_PIXEL
from energy_ls.games.resources import (
    Construction,
    file_loaded_by,
    find_asset,
    image_load,
    priced_pixels,
    resource_built_by,
)
from energy_ls.ir.declarations import CONSTRUCTOR
from energy_ls.ir.expressions import Call, Expression, Lambda
from energy_ls.ir.types import OBJECT, STRING, UNKNOWN, is_in_project, simple_name
from energy_ls.models.library_table import FROM_CODE

_BULK_COPIES = ("arraycopy", "copyOf", "copyOfRange", "clone")
_FUNCTIONS = "java.util.function."
_TEXT_UNITS = ("glyph", "character")
_BORROWED = "library calls that the model lacks cost what their CPU time on another machine suggests"
_COPY = "array.copy"
_COPIED_ELEMENT = "array.copy.element"


def library_work(fold: Fold, call: Call) -> Amount:
    if fold.body.platform is Platform.XCORE and (routine := routine_work(fold, call)) is not None:
        return routine
    if isinstance(call, ImpliedCall):
        return _implied_work(fold, call)
    if call.name == CONSTRUCTOR and (call.owner == OBJECT or _is_adapter(call)):
        return NOTHING
    if call.name == CONSTRUCTOR and fold.prices[TEXTURE] and (loading := _texture_work(fold, call)):
        return loading
    name, behaviour = _called_name(call), _behaviour_here(fold, call)
    growing = _growing_work(fold, call, name, behaviour) if behaviour else None
    amount = added(growing or NOTHING, _allocation(fold, call, name, behaviour)) if behaviour else NOTHING
    fold.caveats.notes |= behaviour.assumes if behaviour else frozenset()
    fold.caveats.notes |= hidden_state_notes(fold.program, call, behaviour) | _iterator_notes(fold, call, behaviour)
    operation = fold.prices.model.call_operation(call.target) if call.target else ""
    priced = _priced_work(fold, call, name, operation) if operation else None
    if priced is None and (growing is None or (behaviour and behaviour.is_on_text)):
        fold.gap(call, GapKind.UNPRICED, _why_unpriced(fold, call, name, operation), name)
    elif not (behaviour and behaviour.runs_function) and any(isinstance(each, Lambda) for each in call.arguments):
        fold.gap(call, GapKind.UNPRICED, f"what the lambda given to {name} does is left out", "a lambda")
    if priced is None:
        return amount
    if (
        call.target
        and is_in_project(call.owner.name)
        and has_unlisted_overrides(fold.program, call.owner.name, call.target.owner)
    ):
        base, heir = simple_name(call.target.owner), fold.program.type_name(call.owner.name)
        fold.caveats.notes.add(f"{base} calls no method that {heir} overrides")
    return added(priced, amount)


def _priced_work(fold: Fold, call: Call, name: str, operation: str) -> Amount | None:
    """The model's price, if that is a bound or our library facts make one of it."""
    model = fold.prices.model
    if (usual := model.typical_price(operation)) is None:
        return None
    is_bound = model.price(operation) is not None
    completion = None if is_bound or usual.source == FROM_CODE else completion_of(fold.program, call)
    if not (is_bound or completion):
        return None
    if model.is_borrowed(operation):
        fold.caveats.notes.add(_BORROWED)
    work = fold.priced((operation,), call)
    if completion is None:
        return work
    fold.caveats.notes |= completion.assumes
    return added(work, _completing_work(fold, call, name, operation, completion)) if fold.upper else work


def _completing_work(fold: Fold, call: Call, name: str, operation: str, completion: Completion) -> Amount:
    once = fold.priced(completion.once, call)
    if completion.units is None:
        return once
    each = (*completion.each, f"{operation}.{completion.unit}") if completion.unit else completion.each
    units = (length_at if completion.unit in _TEXT_UNITS else times_at)(fold, call, name, completion.units)
    return added(once, repeated(fold.priced(each, call), units)) if units.terms else once


def _why_unpriced(fold: Fold, call: Call, name: str, operation: str) -> str:
    if is_through_pointer(call):
        return f"{name} is a pointer, and the function that it points to is left out"
    if call.target is not None and may_run_lambda(fold.program, call):
        return f"{name} may run a lambda, which is left out"
    if operation and fold.prices[operation]:
        return f"the work of {name} depends on what it holds or is given, so its usual price is no bound"
    return f"the model has no cost for {name}"


def _implied_work(fold: Fold, call: ImpliedCall) -> Amount:
    """The call that implies it has the price, and has named what is left out. Only a string's length is to add."""
    behaviour = behaviour_of(fold.program, call)
    if behaviour is None or behaviour.work is None or call.owner != STRING or not fold.upper:
        return NOTHING
    characters = characters_at(fold, call, _called_name(call), behaviour.work)
    return repeated(fold.priced(turn_operations(behaviour.turn), call), characters) if characters.terms else NOTHING


def _behaviour_here(fold: Fold, call: Call) -> Behaviour | None:
    """Behind an interface, that of the class which the object was built as. Failing that, the usual one is assumed."""
    program, usual = fold.program, behaviour_of(fold.program, call)
    for other in stand_ins(call.owner):
        own = (
            behaviour_of(program, replace(call, owner=other))
            if program.index.mentions[simple_name(other.name)]
            else None
        )
        if own is None or own.work is None or (usual and usual.work == own.work):
            continue
        built = fold.values.class_built(call)
        if built == other.name:
            return own
        if built is None:
            fold.caveats.notes.add(not_stand_in(call.owner, other))
    return usual


def _iterator_notes(fold: Fold, call: Call, behaviour: Behaviour | None) -> set[str]:
    """An iterator that was taken elsewhere may be a hash table's."""
    is_step = behaviour is not None and behaviour.returns_object == "element" and behaviour.size is not None
    return {capacity_note()} if is_step and not fold.values.is_own_iterator(call) else set()


def _allocation(fold: Fold, call: Call, name: str, behaviour: Behaviour) -> Amount:
    if behaviour.allocates is None or not fold.upper:
        return NOTHING
    elements = beyond_price(times_at(fold, call, name, behaviour.allocates))
    return repeated(fold.priced(turn_operations(ZEROING), call), elements) if elements.terms else NOTHING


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
    turn = fold.priced((_COPIED_ELEMENT,) if is_copy else turn_operations(behaviour.turn), call)
    for function in call.arguments if behaviour.runs_function else ():
        if isinstance(function, Lambda):
            turn = added(turn, fold.inner_statement(function.body))
        elif function is call.arguments[-1] and _is_unseen_function(fold, call, function):
            fold.gap(call, GapKind.UNPRICED, f"what the function given to {name} does is left out", "a lambda")
    work = repeated(turn, (characters_at if behaviour.is_on_text else times_at)(fold, call, name, behaviour.work))
    return added(fold.priced((_COPY,), call), work) if is_copy and fold.prices[_COPY] else work


def _is_unseen_function(fold: Fold, call: Call, argument: Expression) -> bool:
    """A comparator is among the calls that this one implies."""
    if call.target is None:
        return not size_slot(fold.program, argument.type) or is_foreign(fold.program, argument.type.name)
    return call.target.parameters[-1].name.startswith(_FUNCTIONS)


def _texture_work(fold: Fold, call: Call) -> Amount | None:
    program, method_id = fold.program, fold.body.method.id
    resource = resource_built_by(program, call)
    if resource is None or not resource.is_texture:
        return None
    written = file_loaded_by(program, Construction(method_id, call, resource))
    file = find_asset(program, method_id, written) if written else None
    size, upload = program.files.size(file) if file else None, fold.prices.model.texture_upload
    if file and (load := image_load(program, call, file)):
        return added(fold.priced(load.once, call), repeated(fold.priced(load.each_pixel, call), number(load.pixels)))
    if not (file and size and upload) or (pixels := priced_pixels(program, upload, file)) is None:
        return None
    if upload.is_extrapolated(size, pixels):
        fold.caveats.notes.add(f"the cost of {written} is extrapolated from smaller files")
    work = added(fold.priced((TEXTURE,), call), repeated(fold.priced((TEXTURE_BYTE,), call), number(size)))
    return added(work, repeated(fold.priced((TEXTURE_PIXEL,), call), number(pixels))) if pixels else work
