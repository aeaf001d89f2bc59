"""The work inside a call whose source the project does not have."""

from energy_ls.cost.amounts import NOTHING, Amount, added, repeated
from energy_ls.cost.caveats import GapKind
from energy_ls.cost.fold import Fold
from energy_ls.cost.formulas import number
from energy_ls.cost.prices import TEXTURE, TEXTURE_BYTE
from energy_ls.ir.declarations import CONSTRUCTOR
from energy_ls.ir.expressions import Call
from energy_ls.ir.operations import library_operation
from energy_ls.ir.types import OBJECT, UNKNOWN, simple_name
from energy_ls.program.resources import Construction, file_loaded_by, find_asset, resource_built_by


def library_work(fold: Fold, call: Call) -> Amount:
    if call.name == CONSTRUCTOR and call.owner == OBJECT:
        return NOTHING
    if call.name == CONSTRUCTOR and fold.prices[TEXTURE] and (size := _texture_bytes(fold, call)):
        per_byte = repeated(fold.priced((TEXTURE_BYTE,), call), number(size))
        return added(fold.priced((TEXTURE,), call), per_byte)
    if call.target and fold.prices[operation := library_operation(call.target)]:
        return fold.priced((operation,), call)
    name = called_name(call)
    fold.gap(call, GapKind.UNPRICED, f"the model has no cost for {name}", name)
    return NOTHING


def called_name(call: Call) -> str:
    owner = simple_name(call.owner.name)
    if call.name == CONSTRUCTOR:
        return f"new {owner}"
    is_named = call.owner != UNKNOWN and owner.isidentifier()
    return f"{owner}.{call.name}" if is_named else call.name or "a call through a pointer"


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
