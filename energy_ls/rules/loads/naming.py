"""Names the field that keeps a hoisted resource."""

import re
import unicodedata
from posixpath import basename, splitext

from energy_ls.ir.types import Type
from energy_ls.program.program import Program
from energy_ls.program.spelling import count_of_word, free_field_name, has_field
from energy_ls.rules.loads.plan import Plan

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_VAGUE = frozenset({"texture", "image", "region", "temp", "sprite", "result"})


def field_name(program: Program, plan: Plan, file: str | None, held: Type) -> str:
    """The local's own name if it says something and is free; else the file's name and the kind of resource."""
    if plan.kept_in:
        return plan.kept_in.field.name
    owner = plan.owner.declared
    if plan.replaced:
        name = plan.replaced.variable.name
        mentions = 1 + len(program.flow(plan.method).uses(plan.replaced))
        is_free = count_of_word(program.lines(owner.path).source, name) == mentions and not has_field(
            program, owner.id, name
        )
        if is_free and len(name) > 3 and name not in _VAGUE:
            return name
    kind = _WORD.findall(str(held)) or ["Resource"]
    stem = _stem_words(file) if file else []
    if not stem:
        return free_field_name(program, owner.id, [_camel_case(kind)])
    last = [] if stem[-1].lower() == kind[-1].lower() else kind[-1:]
    return free_field_name(program, owner.id, [_camel_case([*stem, *last])])


def _stem_words(file: str) -> list[str]:
    stem = file.rpartition(".")[2] if "R" in file.split(".")[-3:-2] else splitext(basename(file.replace("\\", "/")))[0]
    words: list[str] = _WORD.findall(unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode())
    while words and words[0].isdigit():
        words.pop(0)
    return words[:4]


def _camel_case(words: list[str]) -> str:
    return words[0].lower() + "".join(word.capitalize() for word in words[1:])
