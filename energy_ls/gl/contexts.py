"""Contexts, as EGL, GLX, WGL and CGL make and switch them."""

from energy_ls.gl.calls import Call

# Where each function takes the context to share objects with.
_CREATORS = {
    "eglCreateContext": 2,
    "glXCreateContext": 2,
    "glXCreateNewContext": 3,
    "glXCreateContextAttribsARB": 2,
    "glXCreateContextWithConfigSGIX": 3,
    "wglCreateContext": None,
    "wglCreateContextAttribsARB": 1,
    "CGLCreateContext": 1,
}
# Each takes the context last.
SWITCHES = frozenset(
    {
        "eglMakeCurrent",
        "glXMakeCurrent",
        "glXMakeContextCurrent",
        "glXMakeCurrentReadSGI",
        "wglMakeCurrent",
        "wglMakeContextCurrentARB",
        "CGLSetCurrentContext",
    }
)
DESTROYERS = frozenset({"eglDestroyContext", "glXDestroyContext", "wglDeleteContext", "CGLDestroyContext"})
CREATORS = frozenset(_CREATORS)


def created_context(call: Call) -> tuple[int, int]:
    """The handle that one of `CREATORS` made, and the one that it shares with. Either is 0 for none."""
    position = _CREATORS[call.name]
    handle = call.arguments[-1][0] if call.name == "CGLCreateContext" else call.result
    return int(handle or 0), 0 if position is None else int(call.arguments[position] or 0)


def switch_succeeded(call: Call) -> bool:
    return call.name.startswith("CGL") == (call.result == 0) or call.result is None


def drawn_surface(call: Call) -> int:
    """The surface that one of `SWITCHES` draws to, or 0 for none. CGL names none, so its context stands in."""
    return int(call.arguments[1 if len(call.arguments) > 2 else 0] or 0)


def attribute(attributes: object, key: int) -> int | None:
    """A value in a list of keys and values."""
    if not isinstance(attributes, list):
        return None
    return dict(zip(attributes[::2], attributes[1::2], strict=False)).get(key)
