"""Writes the edits that build a per-frame resource once."""

import re
from collections.abc import Iterable

from energy_ls.core.edits import Fix
from energy_ls.core.spans import Spanned, contains
from energy_ls.ir.expressions import Binary, Call, FieldAccess, Local, New, This
from energy_ls.ir.statements import Block, Body, If, Statement
from energy_ls.ir.traversal import find_all
from energy_ls.ir.types import NULL
from energy_ls.java.editing import JavaEditor
from energy_ls.program.program import Program
from energy_ls.program.repeated_loads import RepeatedLoad
from energy_ls.program.spelling import spell_type
from energy_ls.rules.loads.naming import field_name
from energy_ls.rules.loads.owner import Where, runs_to_its_end
from energy_ls.rules.loads.plan import Plan, plan_hoist
from energy_ls.rules.loads.refusal import NotHoistableError
from energy_ls.symbols.members import find_methods

_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)


def hoist_fix(program: Program, load: RepeatedLoad) -> tuple[Fix | None, tuple[str, ...]]:
    """The fix and what its user should know; or, where no fix is sound, what to do instead."""
    try:
        plan = plan_hoist(program, load)
    except NotHoistableError as refusal:
        return None, (f"no fix: {refusal}",)
    writer = _Writer(program, load, plan)
    writer.build_once()
    notes = writer.dispose_with_owner()
    title = f"{'Load' if load.file else 'Build'} it once, {plan.placement.where.value}"
    return Fix(title, tuple(writer.editor.edits), not plan.caveat, plan.caveat), notes


class _Writer:
    def __init__(self, program: Program, load: RepeatedLoad, plan: Plan) -> None:
        self._program = program
        self._plan = plan
        self._resource = load.construction.resource
        self._outline = program.place_of(plan.method)[0]
        self._class = self._outline.type_names[plan.owner.declared.id]
        self._name = field_name(program, plan, load.file, plan.built.type).encode()
        self._is_lazy = plan.placement.where is Where.FIRST_USE
        self.editor = JavaEditor(self._outline.path, self._outline.source)

    def build_once(self) -> None:
        plan, editor = self._plan, self.editor
        where, building = plan.placement.where, self._building()
        if where is Where.FIELD:
            editor.add_field(self._class, [b"private final %s %s" % (self._type(), building[0]), *building[1:]])
        elif not plan.kept_in:
            editor.add_field(
                self._class,
                [b"private %s%s %s;" % (b"final " * (where is Where.CONSTRUCTOR), self._type(), self._name)],
            )
        if plan.placement.method:
            insert = editor.prepend_to_method if where is Where.CREATE else editor.append_to_method
            insert(self._outline.places[plan.placement.method], building)
        for statement in plan.recipe.moved:
            editor.remove_statement(self._at(statement), with_comment=True)
        self._rewrite_site(_if_null(self._target(), building) if self._is_lazy else [])

    def dispose_with_owner(self) -> tuple[str, ...]:
        plan, owner = self._plan, self._plan.owner
        for release in plan.uses.releases:
            self.editor.remove_statement(self._at(self._with_its_null_test(release)))
        if self._resource.release != "dispose" or not self._is_disposable():
            return ()
        own, inherited, lines = owner.own_method("dispose"), owner.inherited_dispose(), self._disposing(self._name)
        if plan.kept_in and plan.uses.owner_releases:
            # The next use must find the field empty, and not a disposed resource in it.
            for caller, call in plan.uses.owner_releases if owner.is_used_after_disposal() else ():
                statement = self._program.locate(caller, self._program.flow(caller).statement_of(call))
                self.editor.replace_statement(
                    statement,
                    self._disposing(self.editor.code_of(self._program.locate(caller, call.receiver or call))[0]),
                )
            return ()
        if own:
            is_last = runs_to_its_end(own) and not _calls_inherited(own)
            insert = self.editor.append_to_method if is_last else self.editor.prepend_to_method
            insert(self._outline.places[own.method.id], lines)
        elif owner.can_add_dispose():
            lines += [b"super.dispose();"] if inherited and not inherited.is_abstract else []
            header = [b"@Override"] * bool(inherited) + [b"public void dispose() {"]
            self.editor.add_method(self._class, [*header, *_indented(lines), b"}"])
        else:
            return (f"{owner.declared.name} has no dispose(): dispose the new field when you are done with it",)
        return (
            ()
            if owner.is_ever_disposed()
            else (f"nothing calls {owner.declared.name}.dispose(): call it when you are done with it",)
        )

    def _building(self) -> list[bytes]:
        """The statements that leave the resource in its field."""
        plan = self._plan
        value = self.editor.code_of(self._at(plan.built))
        value[0] = b"%s = %s" % (self._target(), value[0])
        value[-1] += b";"
        carried = sorted(plan.recipe.moved, key=lambda each: each.start) if self._is_lazy else plan.recipe.statements
        before = [
            line for each in carried if each.start < plan.built.start for line in self.editor.code_of(self._at(each))
        ]
        after = [
            line for each in carried if each.start > plan.built.start for line in self.editor.code_of(self._at(each))
        ]
        return [*before, *value, *after]

    def _rewrite_site(self, lazy_building: list[bytes]) -> None:
        plan, editor, statement = self._plan, self.editor, self._at(self._plan.statement)
        if not (plan.replaced or plan.kept_in):
            if lazy_building:
                editor.insert_before_statement(statement, lazy_building)
            editor.replace(self._at(plan.built), self._name)
        elif lazy_building:
            editor.replace_statement(statement, lazy_building)
        else:
            editor.remove_statement(statement)
        if plan.replaced and plan.replaced.variable.name.encode() != self._name:
            gone = [self._with_its_null_test(each) for each in plan.uses.releases]
            for use in self._program.flow(plan.method).uses(plan.replaced):
                if use.start < use.end and not any(contains(each, use) for each in gone):
                    editor.replace(self._at(use), self._name)

    def _disposing(self, name: bytes) -> list[bytes]:
        call = b"%s%s.dispose();" % (name, b".getTexture()" * self._plan.is_wrapped)
        if not self._is_lazy:
            return [call]
        return [b"if (%s != null) {" % name, *_indented([call, b"%s = null;" % name]), b"}"]

    def _with_its_null_test(self, release: Statement) -> Statement:
        """`if (old != null) old.dispose();` goes as a whole."""
        parents = self._program.flow(self._plan.method).parents
        parent = parents[release]
        branch = parent if isinstance(parent, Block) and len(parent.statements) == 1 else release
        match guard := parents.get(branch):
            case If(condition=Binary(operator="!=", left=Local() | FieldAccess(), right=right), otherwise=None) if (
                right.type == NULL
            ):
                return guard
        return release

    def _is_disposable(self) -> bool:
        held = self._plan.built.type
        return (
            self._plan.is_wrapped
            or bool(self._plan.uses.releases)
            or bool(find_methods(self._program.symbols, held, "dispose"))
        )

    def _target(self) -> bytes:
        kept_in = self._plan.kept_in
        return self.editor.code_of(self._at(kept_in))[0] if kept_in else self._name

    def _type(self) -> bytes:
        built = self._plan.built
        if isinstance(built, New):
            written = _COMMENT.sub(b" ", b"\n".join(self.editor.code_of(self._at(built))))
            return b"".join(written.removeprefix(b"new").partition(b"(")[0].split()).removesuffix(b"<>")
        return spell_type(self._program, self.editor, self._plan.owner.declared.id, built.type.name)

    def _at(self, node: Spanned) -> Spanned:
        return self._program.locate(self._plan.method, node)


def _calls_inherited(body: Body) -> bool:
    return any(each.name == body.method.name and isinstance(each.receiver, This) for each in find_all(body.root, Call))


def _if_null(name: bytes, building: list[bytes]) -> list[bytes]:
    return [b"if (%s == null) {" % name, *_indented(building), b"}"]


def _indented(lines: Iterable[bytes]) -> list[bytes]:
    return [b"\t" + line for line in lines]
