"""The degree of each method in Infer's Java performance suite, beside the degree that Infer gives it.

python benchmarks/infer_degrees.py INFER/infer/tests/codetoanalyze/java/performance [--list]

The suite's authors end a method's name in its true growth (`_linear`), and in `_FP` or `_FN` where Infer is wrong.
We count as more right only where our degree is the one in the name and Infer's is not.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from energy_ls.core.limits import run_deep
from energy_ls.cost.algebra.notation import Growth
from energy_ls.cost.estimates import method_cost
from energy_ls.ir.declarations import MethodId
from energy_ls.ir.types import simple_name
from energy_ls.program.program import Program
from energy_ls.workspace.selection import select

_ROW = re.compile(r"[^,]*?(\w+\.java), (?:[\w.]+\.)?([\w$]+)\.([\w<>$]+)\((.*?)\)[^,]*, (.*?), +OnUIThread")
_NAMED: dict[str, Growth] = {
    "constant": (0, 0),
    "log": (0, 1),
    "linear": (1, 0),
    "nlogn": (1, 1),
    "quadratic": (2, 0),
    "quad": (2, 0),
    "cubic": (3, 0),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", type=Path)
    parser.add_argument("--list", action="store_true", help="print every method that does not agree")
    arguments = parser.parse_args()
    (selection,) = select([str(arguments.suite)])
    program, verdicts, written = selection.snapshot.program, Counter[str](), Counter[str]()
    for row in (arguments.suite / "cost-issues.exp").read_text(encoding="utf-8").splitlines():
        if not (parts := _ROW.match(row)) or parts[5] == "⊤":
            continue
        file, owner, name, parameters, cost = parts.groups()
        method_id = _find(program, selection.paths, file, owner, name, parameters)
        if method_id is None:
            written["made by the compiler, so not in the source"] += 1
            continue
        estimate, theirs = method_cost(program, method_id), _growth(cost)
        assert estimate is not None
        ours = (estimate.upper.degree, estimate.upper.log_degree) if estimate.status == "bounded" else None
        true = next((_NAMED[word] for word in name.lower().split("_")[::-1] if word in _NAMED), None)
        verdict = (
            "agrees" if ours == theirs else "more right" if ours and ours == true else "differs" if ours else "no bound"
        )
        verdicts[verdict] += 1
        if not name.startswith("<"):
            written[verdict] += 1
        if arguments.list and verdict != "agrees":
            reasons = [gap.reason for gap in estimate.gaps if gap.is_unbounded]
            print(f"{verdict}: {owner}.{name}: Infer {cost}; ours {reasons[0] if reasons else estimate.upper.pretty}")
    print("| Verdict | Methods that Infer bounds | Without constructors |\n|---|---|---|")
    for verdict in ("agrees", "more right", "differs", "no bound"):
        print(f"| {verdict} | {verdicts[verdict]} | {written[verdict]} |")
    generated = written.pop("made by the compiler, so not in the source", 0)
    shares = (f"{(each['agrees'] + each['more right']) / each.total():.1%}" for each in (verdicts, written))
    print(f"| agrees or more right | {' | '.join(shares)} |\n\nLeft out: {generated} methods that the compiler makes.")


def _find(program: Program, paths: list[str], file: str, owner: str, name: str, parameters: str) -> MethodId | None:
    outline = next((program.outline(path) for path in paths if path.endswith(f"/{file}")), None)
    found = [
        (each, method)
        for each in (outline.places if outline else ())
        if (method := program.method(each))
        and (method.name, simple_name(method.owner)) == (name, owner.rpartition("$")[2])
        and program.body(each)
    ]
    # The constructor of an inner class gets its outer object as an extra first parameter.
    types = [re.split(r"[.$]", each)[-1] for each in parameters.split(",") if each]
    exact = (each for each, method in found if [*map(str, method.parameters)] in (types, types[1:]))
    return next(exact, found[0][0] if found else None)


def _growth(cost: str) -> Growth:
    """Infer writes sums of products, with `⋅` after a constant and `×` between symbols."""
    flat = re.sub(r"log\(", "@(", cost)
    while "(" in flat:
        flat = re.sub(r"\([^()]*\)", "", re.sub(r"(?<![@\w])\([^()]*\)", "x", flat))
    terms = ([factor.strip() for factor in re.split("[⋅×]", term)] for term in flat.split(" + "))
    return max(
        (sum(_power(each) for each in factors if each[0] != "@"), sum(each[0] == "@" for each in factors))
        for factors in terms
    )


def _power(factor: str) -> int:
    return 0 if factor.isdigit() and factor.isascii() else {"²": 2, "³": 3, "⁴": 4}.get(factor[-1], 1)


if __name__ == "__main__":
    run_deep(main)
