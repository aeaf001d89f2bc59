"""Takes calls in order, and says what each brought about."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from energy_ls.gl import enums
from energy_ls.gl.calls import SWAPS, Call, core_name, is_draw, is_query, is_window_system
from energy_ls.gl.contexts import CREATORS, DESTROYERS, SWITCHES, created_context, drawn_surface, switch_succeeded
from energy_ls.gl.state import buffers, drawing, programs, settings  # noqa: F401 (each registers its handlers)
from energy_ls.gl.state.digests import digest
from energy_ls.gl.state.events import HANDLERS, Event, Handler
from energy_ls.gl.state.objects import Context, ShareGroup, Surface
from energy_ls.gl.state.textures import bound_texture

_WITHOUT_EFFECT = re.compile(
    r"Gen[A-Z]\w*|Flush|Finish|FlushMappedBufferRange|CompileShader|ValidateProgram|ReleaseShaderCompiler"
    r"|(Discard|Invalidate)Framebuffer|\w*(Debug|Marker|Label|Sync|Fence)\w*|(Begin|End)Query|QueryCounter"
    r"|Delete(Queries|Samplers)|Create(Shader|Program)Object|ProgramParameteri|MaxShaderCompilerThreads"
)
_FILLS_TEXTURE = ("eglBindTexImage", "glXBindTexImageEXT", "wglBindTexImageARB")
_LIST_CALLS = ("glNewList", "glEndList", "glDeleteLists", "glCallList")
# These run at once even while a display list is being compiled.
_NEVER_IN_LISTS = re.compile(r"gl(\w+Pointer|\w+ClientState|PixelStore.|BindBuffer|Buffer\w+|Delete\w+|\w+List)")


class Machine:
    def __init__(self) -> None:
        self.frame = 0
        self.unfollowed: Counter[str] = Counter()
        self._contexts: dict[int, Context] = {}
        self._surfaces: dict[int, Surface] = {}

    def follow(self, call: Call) -> Iterator[Event]:
        context = self._contexts.get(call.context) or self._contexts.setdefault(call.context, Context(ShareGroup()))
        context.frame = self.frame
        if call.name in SWAPS:
            named = self._surfaces.get(call.arguments[1]) if call.name.startswith("glX") else None
            yield drawing.present(context, named or context.surface)  # Only GLX can swap what is not current.
            self.frame += 1
        elif is_window_system(call.name):
            self._follow_window_system(context, call)
        elif call.name in _LIST_CALLS or context.open_list is not None:
            yield from self._follow_lists(context, call)
        elif event := self._run(context, call):
            yield event

    def _run(self, context: Context, call: Call) -> Event | None:
        if handler := _handler(call.name):
            return handler(context, call)
        self.unfollowed[call.name] += 1
        context.group.unfollowed = digest(context.group.unfollowed, call.name)
        return None

    def _follow_window_system(self, context: Context, call: Call) -> None:
        if call.name in CREATORS:
            handle, shared = created_context(call)
            if handle:
                sharing = self._contexts.get(shared) if shared else None
                self._contexts[handle] = Context(sharing.group if sharing else ShareGroup())
        elif call.name in SWITCHES:
            if switch_succeeded(call) and call.arguments[-1]:
                context.surface = self._surface(drawn_surface(call))
        elif call.name == "eglCreatePbufferSurface":
            self._surface(call.result or 0).swap_keeps_picture = True
        elif call.name == "eglDestroySurface":
            self._surfaces.pop(call.arguments[1], None)
        elif call.name in DESTROYERS:
            self._contexts.pop(call.arguments[-1], None)
        elif call.name == "wglShareLists":
            first, second = (self._contexts.get(each) for each in call.arguments)
            if first and second:
                second.group = first.group
        elif call.name in _FILLS_TEXTURE:
            bound_texture(context, enums.TEXTURE_2D).volatile = True
        elif call.name == "eglSurfaceAttrib" and call.arguments[2] == enums.EGL_SWAP_BEHAVIOR:
            self._surface(call.arguments[1]).swap_keeps_picture = call.arguments[3] == enums.EGL_BUFFER_PRESERVED

    def _surface(self, handle: int) -> Surface:
        return self._surfaces.get(handle) or self._surfaces.setdefault(handle, Surface(handle))

    def _follow_lists(self, context: Context, call: Call) -> Iterator[Event]:
        lists = context.group.display_lists
        if call.name == "glNewList":
            context.open_list = lists[call.arguments[0]] = []
            context.open_list_runs = call.arguments[1] == enums.COMPILE_AND_EXECUTE
        elif call.name == "glEndList":
            context.open_list = None
        elif call.name == "glDeleteLists":
            first, count = call.arguments
            for name in [each for each in lists if first <= each < first + count]:
                del lists[name]
        else:
            if context.open_list is not None and (call.name == "glCallList" or not _NEVER_IN_LISTS.match(call.name)):
                context.open_list.append(call)
                if not context.open_list_runs:
                    return
            # A list within a list has no handler, so it counts as a call that is not followed.
            calls = lists.get(call.arguments[0], ()) if call.name == "glCallList" else [call]
            yield from filter(None, (self._run(context, each) for each in calls))


@lru_cache(maxsize=8192)
def _handler(name: str) -> Handler | None:
    if name == "memcpy":
        return buffers.copy_to_mapping
    if is_draw(name):
        return drawing.draw
    short = core_name(name).removeprefix("gl")
    if is_query(name) or _WITHOUT_EFFECT.fullmatch(short):
        return lambda context, call: None
    return next((handler for pattern, handler in HANDLERS if re.fullmatch(pattern, short)), None)
