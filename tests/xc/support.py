"""Short ways to preprocess, lower and cost a piece of XC."""

from energy_ls.cost.estimates import method_cost
from energy_ls.ir.expressions import Literal
from energy_ls.ir.statements import Jump
from energy_ls.ir.traversal import find_all
from tests.support import load_snapshot, method_named


def program_of(directory, files, **xc):
    return load_snapshot(directory, files if isinstance(files, dict) else {"main.xc": files}, xc=xc).program


def body_of(program, name="f"):
    body = program.body(method_named(program, name))
    assert not program.failures
    return body


def returned(program, name="f"):
    """The constant that a function returns, or None if it is no constant."""
    value = find_all(body_of(program, name).root, Jump)[-1].value
    return value.value if isinstance(value, Literal) else None


def operations_in(program, name="f", **inputs):
    return method_cost(program, method_named(program, name)).upper.operations(inputs)


def errors_in(program):
    return sum(program.outline(path).syntax_errors for path in program.index.paths)
