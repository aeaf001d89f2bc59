"""Translates contexts and surfaces. The replay makes its own display, configuration and window."""

import re

from energy_ls.core.errors import EnergyLsError
from energy_ls.gl import enums
from energy_ls.gl.c.translation import ContextState, NotReplayableError, Translation, integer
from energy_ls.gl.calls import Call
from energy_ls.gl.contexts import (
    CREATORS,
    DESTROYERS,
    SWITCHES,
    attribute,
    created_context,
    drawn_surface,
    switch_succeeded,
)

_SET_UP = re.compile(
    r"(egl|glX)(Get|Query|Choose|Wait|Is|SwapInterval|Initialize|Terminate|ReleaseThread|BindAPI|PresentationTime"
    r"|Create(Platform)?Window|Destroy(Window|Surface)|SetDamageRegion|DebugMessageControl|LabelObject).*"
)
_WINDOW, _NO_SURFACE = 0, -1


class WindowSystem:
    def __init__(self, path: str, into: Translation) -> None:
        self.contexts_made = 0
        self.surfaces_made = 0
        self._path, self._into = path, into
        self._contexts: dict[int, ContextState] = {}
        self._surfaces: dict[int, int] = {}
        self._pbuffers: dict[int, int] = {}
        self._pbuffer_sizes: dict[int, tuple[int, int]] = {}
        self._windows: set[int] = set()
        self._swapped: dict[int, None] = {}
        self._desktop_api = False
        self._current: tuple[int, int] | None = None

    @property
    def shown_pbuffer(self) -> tuple[int, tuple[int, int]] | None:
        """The slot and size of the pbuffer whose frames are the app's, if it draws none in a window."""
        slot = next((each for each in self._swapped if each > 0), None)
        return None if slot is None or _WINDOW in self._swapped else (slot, self._pbuffer_sizes[slot])

    def swap(self, handle: int) -> None:
        self.enter(handle)
        self._swapped[self._surfaces.get(handle, _WINDOW)] = None

    def translate(self, call: Call) -> bool:
        """False for a call that the replay's own set-up stands in for."""
        if call.name in CREATORS:
            self._refuse_desktop_gl(call)
            handle, shared = created_context(call)
            if handle:
                self._create(handle, self._contexts.get(shared))
        elif call.name in SWITCHES:
            if switch_succeeded(call) and call.context:
                surface = drawn_surface(call)
                self._surfaces[call.context] = self._pbuffers.get(surface, _WINDOW) if surface else _NO_SURFACE
                self.enter(call.context)
                if self._surfaces[call.context] == _WINDOW:
                    self._windows.add(surface)
                    if len(self._windows) > 1:
                        self._into.caveat = "the app has several windows, and all are drawn in the replay's one"
        elif call.name in DESTROYERS:
            if context := self._contexts.get(call.arguments[-1]):
                self._into.call("replay_destroy_context", integer(context.slot))
        elif call.name == "eglCreatePbufferSurface":
            self.surfaces_made += 1
            self._pbuffers[call.result] = self.surfaces_made
            width, height = (attribute(call.arguments[2], key) or 1 for key in (enums.EGL_WIDTH, enums.EGL_HEIGHT))
            size = self._pbuffer_sizes[self.surfaces_made] = width, height
            self._into.call("replay_create_surface", integer(self.surfaces_made), *map(integer, size))
        elif _SET_UP.fullmatch(call.name):
            if call.name == "eglBindAPI":
                self._desktop_api = call.arguments[0] == enums.EGL_OPENGL_API
            elif call.name == "eglDestroySurface":
                self._pbuffers.pop(call.arguments[1], None)
                self._windows.discard(call.arguments[1])
            return False
        else:
            raise NotReplayableError("the replay has no counterpart for this call to the window system")
        return True

    def enter(self, handle: int) -> None:
        """The replay has one thread, so it also switches context wherever the trace switches thread."""
        wanted = handle, self._surfaces.get(handle, _WINDOW)
        if wanted == self._current or (not handle and self._current):
            return
        if handle not in self._contexts:
            self._create(handle, next(iter(self._contexts.values()), None))
        self._current, self._into.context = wanted, self._contexts[handle]
        self._into.context.on_window = wanted[1] == _WINDOW
        self._into.call("replay_make_current", integer(self._into.context.slot), integer(wanted[1]))

    def _create(self, handle: int, shared: ContextState | None) -> None:
        self.contexts_made += 1
        slot = self.contexts_made
        self._contexts[handle] = ContextState(slot, shared.group if shared else slot)
        self._into.call("replay_create_context", integer(slot), integer(shared.slot if shared else 0))
        if self._current and self._current[0] == handle:
            self._current = None  # The address of a destroyed context is in use again.

    def _refuse_desktop_gl(self, call: Call) -> None:
        if call.name.startswith("egl"):
            is_embedded = not self._desktop_api
        else:
            is_embedded = attribute(call.arguments[-1], enums.CONTEXT_PROFILE_MASK) == enums.CONTEXT_ES2_PROFILE_BIT
        if not is_embedded:
            raise EnergyLsError(
                f"{self._path}: a trace of desktop OpenGL (call {call.number}, {call.name}); only OpenGL ES 2 can be "
                "turned into C, though `trace stats` and `trace check` read both"
            )
