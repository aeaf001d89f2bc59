"""The class that is to keep the resource: whether it can, where it may build it, and how it is disposed."""

from enum import Enum
from typing import NamedTuple

from energy_ls.core.graphs import reachable
from energy_ls.flow.conditions import completes, may_return
from energy_ls.ir.declarations import CONSTRUCTOR, INITIALISER, Method, MethodId, TypeDeclaration, TypeKind
from energy_ls.ir.expressions import Assign, Dispatch, FieldAccess, Lambda, New
from energy_ls.ir.statements import Block, Body, Evaluate
from energy_ls.program.call_graph import CallSite, callers, calls_by_name, calls_named
from energy_ls.program.callbacks import is_event_callback, is_frame_callback, is_set_up
from energy_ls.program.program import Program
from energy_ls.program.repetition import repetition_of
from energy_ls.program.resources import constructions_in
from energy_ls.program.screens import ScreenKind, is_switched_to, screen_kind
from energy_ls.program.surroundings import surroundings_of
from energy_ls.rules.loads.refusal import NotHoistableError
from energy_ls.symbols.hierarchy import ancestor_names, direct_subtypes, is_subtype, own_type
from energy_ls.symbols.members import declared_methods, find_methods

_MAX_CALLERS_FOLLOWED = 5
_MAX_CALLS_TO_DISPOSAL = 2


class Where(Enum):
    CREATE = "in create()"
    FIELD = "in a field initialiser"
    CONSTRUCTOR = "in the constructor"
    ALREADY = "where it is first built"
    FIRST_USE = "at its first use"


class Placement(NamedTuple):
    where: Where
    method: MethodId | None = None


class Owner:
    """Raises `NotHoistableError` unless the class of a method can keep something from frame to frame."""

    def __init__(self, program: Program, method: Method) -> None:
        declared = program.symbols.declaration(method.owner)
        if method.is_static:
            raise NotHoistableError(
                "the method is static, and on Android a static field can outlive the GL context: "
                "build it once in an object that is disposed, and pass it in"
            )
        if declared is None or declared.kind in (TypeKind.INTERFACE, TypeKind.RECORD):
            raise NotHoistableError("this type cannot have a field for it: build it once elsewhere, and pass it in")
        self.declared: TypeDeclaration = declared
        self._program = program
        self._method = method
        self._creations = _creations(program, declared)
        is_screen = is_switched_to(program, declared.id)
        if method.is_initialising or (not is_screen and any(map(self._is_repeated, self._creations))):
            raise NotHoistableError(
                f"each {declared.name} is short-lived: share one among them, or get it from an AssetManager"
            )
        if any(
            is_subtype(program.symbols, site.call.owner.name, declared.id)
            and (repetition := repetition_of(program, [site]))
            and repetition.is_every_frame
            for site in self._dispose_calls()
        ):
            raise NotHoistableError(f"{declared.name} is disposed on every frame: dispose it once, and build this once")

    @property
    def is_kept_statically(self) -> bool:
        """An enum constant or a singleton outlives an Android activity, and so would what it holds."""
        if "java.lang.Enum" in ancestor_names(self._program.symbols, self.declared.id):
            return True
        for method_id, call in self._creations:
            flow = self._program.flow(method_id)
            parent = flow.parents[call]
            is_static = (
                isinstance(parent, Assign) and isinstance(parent.target, FieldAccess) and parent.target.field.is_static
            )
            if is_static and (flow.body.method.name == INITIALISER or flow.is_conditional(call)):
                return True
        return False

    def early_placement(self, *, needs_statements: bool) -> Placement | None:
        """A place that provably runs once, with a GL context, before the method does."""
        if self.is_used_after_disposal():
            return None
        if self._is_run_by_library():
            create = self.own_method("create")
            is_reliable = create and not self._is_overridden("create") and not callers(self._program, create.method.id)
            return Placement(Where.CREATE, create.method.id) if create and is_reliable else None
        if screen_kind(self._program, self.declared.id) is ScreenKind.APPLICATION:
            return None
        if self.is_called_in_set_up(self._method.id) or not self._is_constructed_with_context():
            return None
        if not needs_statements:
            return Placement(Where.FIELD)
        match [self._program.body(each.id) for each in self.declared.methods.get(CONSTRUCTOR, ())]:
            case [Body() as only] if not only.method.is_implicit and runs_to_its_end(only):
                return Placement(Where.CONSTRUCTOR, only.method.id)
        return None

    def always_runs_first(self, method: Method) -> bool:
        """Whether a method is the class's only constructor, an initialiser, or the application's `create`."""
        if method.owner != self.declared.id or self.is_used_after_disposal():
            return False
        if method.name == CONSTRUCTOR:
            return len(self.declared.methods[CONSTRUCTOR]) == 1
        return method.name == INITIALISER or (
            self._is_run_by_library() and method.name == "create" and not self._is_overridden("create")
        )

    def own_method(self, name: str) -> Body | None:
        own = (each for each in self.declared.methods.get(name, ()) if not each.parameters and not each.is_static)
        body = next((self._program.body(each.id) for each in own), None)
        return body if body and not body.broken else None

    def inherited_dispose(self) -> Method | None:
        found = find_methods(self._program.symbols, own_type(self._program.symbols, self.declared.id), "dispose")
        return next((each for each in found if not each.parameters), None)

    def can_add_dispose(self) -> bool:
        inherited = self.inherited_dispose()
        is_free = inherited is None or (inherited.is_overridable and inherited.owner != self.declared.id)
        return (
            is_free and not self._is_overridden("dispose") and str(inherited.returns if inherited else "void") == "void"
        )

    def is_ever_disposed(self) -> bool:
        """The library disposes the application, but never a screen."""
        return self._is_run_by_library() or bool(self._dispose_calls())

    def _is_run_by_library(self) -> bool:
        """Of an `ApplicationListener` that the game's own code builds, nothing need call `create`."""
        program = self._program
        builders = (program.flow(each.caller).body.method.owner for each in self._creations)
        return screen_kind(program, self.declared.id) is ScreenKind.APPLICATION and not any(
            screen_kind(program, each) for each in builders
        )

    def may_be_disposed_between(self, start: int, end: int) -> bool:
        """Whether the method can dispose its own object in this stretch, and then go on to its end."""
        program, flow = self._program, self._program.flow(self._method.id)
        disposing = [each for each in self._dispose_calls() if not program.name_of(each.caller).endswith(".dispose")]
        if any(program.name_of(each.caller).endswith(".hide") for each in disposing):
            disposing += calls_named(program, "setScreen")
        for _ in range(_MAX_CALLS_TO_DISPOSAL):
            outside = {each.caller for each in disposing} - {self._method.id}
            disposing += [site for each in sorted(outside) for site in callers(program, each)]
        return any(
            start <= call.start < end
            and all(completes(each) for each, _ in flow.ancestors(call) if isinstance(each, Block) and each.end <= end)
            for caller, call in disposing
            if caller == self._method.id
        )

    def releases_plainly(self, release: CallSite) -> bool:
        """Whether a call is a statement `field.dispose();` of this very class."""
        flow = self._program.flow(release.caller)
        is_statement = isinstance(flow.parents[release.call], Evaluate)
        return (
            is_statement
            and isinstance(release.call.receiver, FieldAccess)
            and flow.body.method.owner == self.declared.id
        )

    def _dispose_calls(self) -> list[CallSite]:
        return [
            site
            for site in calls_named(self._program, "dispose")
            if is_subtype(self._program.symbols, self.declared.id, site.call.owner.name)
            or is_subtype(self._program.symbols, site.call.owner.name, self.declared.id)
            if not (site.call.dispatch is Dispatch.DIRECT and self._program.name_of(site.caller).endswith(".dispose"))
        ]

    def is_used_after_disposal(self) -> bool:
        """A screen that is disposed when hidden may be shown again; only a first use builds the resource anew."""
        return any(not self._program.name_of(site.caller).endswith(".dispose") for site in self._dispose_calls())

    def _is_overridden(self, name: str) -> bool:
        symbols, own = self._program.symbols, self.declared.id
        return any(each != own and is_subtype(symbols, each, own) for each in symbols.declaring_method(name))

    def _is_repeated(self, creation: CallSite) -> bool:
        repetition = repetition_of(self._program, [creation])
        around = surroundings_of(self._program, creation) if repetition else None
        return bool(repetition and around and (repetition.is_every_frame or around.is_collected))

    def _is_constructed_with_context(self) -> bool:
        program, symbols, own = self._program, self._program.symbols, self.declared.id
        if "android.view.View" in ancestor_names(symbols, own):
            return True

        def builds_resource(method: Method) -> bool:
            built = constructions_in(program, method.id) if not method.is_static else ()
            return any(
                each.resource.is_texture and not program.flow(method.id).is_conditional(each.call) for each in built
            )

        constructors = declared_methods(symbols, own, CONSTRUCTOR)
        if any(map(builds_resource, declared_methods(symbols, own, INITIALISER))) or (
            constructors and all(map(builds_resource, constructors))
        ):
            return True
        return bool(self._creations) and all(self._has_context(each, _MAX_CALLERS_FOLLOWED) for each in self._creations)

    def _has_context(self, site: CallSite, steps: int) -> bool:
        program, method = self._program, self._program.method(site.caller)
        if method is None or any(
            isinstance(each, Lambda) for each, _ in program.flow(site.caller).ancestors(site.call)
        ):
            return False
        is_callback = is_frame_callback(program, method.id) or is_event_callback(program, method.id)
        if is_callback or (is_set_up(program, method.id) and not method.is_initialising):
            return "android.opengl.GLSurfaceView.Renderer" not in ancestor_names(program.symbols, method.owner)
        above = callers(program, method.id) if steps else ()
        return bool(above) and all(self._has_context(each, steps - 1) for each in above)

    def is_called_in_set_up(self, method_id: MethodId, steps: int = _MAX_CALLERS_FOLLOWED) -> bool:
        """Whether the owner's own construction may reach the method, before a field initialiser has run."""
        for site in callers(self._program, method_id):
            caller = self._program.method(site.caller)
            is_constructing = caller is not None and caller.is_initialising
            if (
                is_constructing
                or not steps
                or (
                    not is_frame_callback(self._program, site.caller)
                    and self.is_called_in_set_up(site.caller, steps - 1)
                )
            ):
                return True
        return False


def runs_to_its_end(body: Body) -> bool:
    return not body.broken and completes(body.root) and not may_return(body.root)


def _creations(program: Program, declared: TypeDeclaration) -> list[CallSite]:
    """Where the class and its subclasses are instantiated."""
    family = list(reachable([declared.id], lambda each: direct_subtypes(program.symbols, each)))
    constructors = (each for member in family for each in declared_methods(program.symbols, member, CONSTRUCTOR))
    sites = [site for each in constructors for site in callers(program, each.id)]
    if declared.kind is TypeKind.ANONYMOUS:
        homes = (program.index.homes[each.id] for methods in declared.methods.values() for each in methods)
        bodies = next((program.bodies(home.unit) for home in homes if home), {})
        sites = [CallSite(each, call) for each in bodies for call in calls_by_name(program, each).get(CONSTRUCTOR, ())]
    return [site for site in sites if isinstance(site.call, New) and site.call.type.name in family]
