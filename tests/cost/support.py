"""Models in which an operation's cost is its count, and short ways to ask for a cost."""

import json

from energy_ls.cost.estimates import method_cost
from energy_ls.models.store import load_model
from tests.support import load_snapshot, method_named

_WIDTHS = ("int", "long", "float", "double")
_TYPED = ("add", "subtract", "multiply", "divide", "remainder", "compare", "negate", "bitwise", "shift")
OPERATIONS = [
    *(f"{name}.{width}" for name in _TYPED for width in _WIDTHS),
    *(f"convert.{source}.{target}" for source in _WIDTHS for target in _WIDTHS),
    *(
        f"{place}.{action}"
        for place in ("array", "field", "static", "local", "pointer")
        for action in ("read", "write")
    ),
    *("call.direct", "call.virtual", "call.interface", "allocate.object", "allocate.array", "allocate.lambda"),
    *("branch", "loop.turn", "not", "switch", "throw", "cast", "box", "unbox"),
    *("compare.reference", "array.length", "iterator.next"),
]


def write_model(directory, prices=None, language="java", spread=1):
    """Every operation costs 1 nJ, unless `prices` names some: then the others are free."""
    default = 0 if prices else 1
    names = [*OPERATIONS, *(load_model("xs1-o0").operations if language == "xc" else ())]
    costs = {**dict.fromkeys(names, default), **(prices or {})}
    operations = {
        name: {"nj": nj, "low_nj": nj / spread, "high_nj": nj * spread, "basis": "published", "source": "test"}
        for name, nj in costs.items()
    }
    about = dict.fromkeys(("device", "runtime", "method"), "test")
    model = {"format": 1, "name": "unit", "language": language, "basis": "published", "sources": {"test": "made up"}}
    path = directory / f"unit-{language}.json"
    path.write_text(json.dumps({**model, **about, "battery_mwh": 15000, "operations": operations}))
    return str(path)


def load_priced(directory, files, prices=None, spread=1, **java):
    models = {language: {"model": write_model(directory, prices, language, spread)} for language in ("java", "xc")}
    models["java"].update(java)
    return load_snapshot(directory, files, **models)


def java_class(members):
    return {"A.java": f"import java.util.*;\nclass A {{\n{members}\n}}\n"}


def cost_of(directory, members, prices=None, name="A.f"):
    program = load_priced(directory, java_class(members), prices).program
    return method_cost(program, method_named(program, name))
