"""Follows the calls that only set a value, those of the fixed-function pipeline among them."""

import re

from energy_ls.gl import enums
from energy_ls.gl.calls import Call, core_name
from energy_ls.gl.state.digests import digest
from energy_ls.gl.state.events import Handler, handles
from energy_ls.gl.state.objects import Context

_ON_AT_FIRST = (0x0BD0, 0x809D)  # DITHER and MULTISAMPLE
_ENABLED_BY_UNIT = (0x0DE0, enums.TEXTURE_2D, 0x806F, 0x84F5, enums.TEXTURE_CUBE_MAP, *range(0x0C60, 0x0C64))
_DEEPEST_MATRIX_STACK = 128

# Each pattern's functions set one value; the number is how many leading arguments say which.
_INDEPENDENT = {
    **dict.fromkeys(("Viewport", "Scissor", "BlendColor", "BlendFunc(Separate)?", "BlendEquation(Separate)?"), 0),
    **dict.fromkeys(("DepthFunc", "DepthRange[fx]?", "CullFace", "FrontFace", "LineWidthx?", "PointSizex?"), 0),
    **dict.fromkeys(("PolygonOffsetx?", "SampleCoveragex?", "ShadeModel", "AlphaFuncx?", "LogicOp", "LineStipple"), 0),
    **dict.fromkeys(("PrimitiveRestartIndex", "ProvokingVertex", "ClipControl", "ColorMaterial", "ReadBuffer"), 0),
    **dict.fromkeys(("Hint", "BindSampler", "PointParameter[ifx]v?", "Fog[ifx]v?", "LightModel[ifx]v?"), 1),
    **dict.fromkeys((r"SamplerParameter\w+", "UniformBlockBinding"), 2),
}
_ATTRIBUTES = {
    **dict.fromkeys((r"Color[34]\w+", r"Normal3\w+", r"TexCoord\d\w+"), 0),
    **dict.fromkeys((r"VertexAttribI?\d\w+", r"MultiTexCoord\d\w+"), 1),
}
# These can set the front, the back or both, so the order of calls matters.
_OVERLAPPING = {"StencilFunc|StencilOp": 0, "Stencil(Func|Op)Separate|PolygonMode": 1, "Material[ifx]v?": 2}


def _independent(family: str, selectors: int) -> Handler:
    def follow(context: Context, call: Call) -> None:
        context.settings.set((family, call.arguments[:selectors]), digest(call.name, call.arguments))

    return follow


def _attribute(family: str, selectors: int) -> Handler:
    def follow(context: Context, call: Call) -> None:
        context.inputs.set((family, call.arguments[:selectors]), digest(call.name, call.arguments))
        if context.primitive is not None:  # Attribute 0 makes a vertex, as glVertex does.
            context.primitive = digest(context.primitive, context.inputs.digest)

    return follow


def _overlapping(selectors: int) -> Handler:
    def follow(context: Context, call: Call) -> None:
        family = re.sub("Separate|[ifx]v?$", "", core_name(call.name))
        context.overlapping[family].write(call.arguments[:selectors], digest(call.arguments))

    return follow


for _pattern, _selectors in _INDEPENDENT.items():
    handles(_pattern)(_independent(_pattern, _selectors))
for _pattern, _selectors in _ATTRIBUTES.items():
    handles(_pattern)(_attribute(_pattern, _selectors))
for _pattern, _selectors in _OVERLAPPING.items():
    handles(_pattern)(_overlapping(_selectors))


@handles("Enable|Disable")
def _switch(context: Context, call: Call) -> None:
    (capability,) = call.arguments
    key = (capability, context.unit) if capability in _ENABLED_BY_UNIT else capability
    if (call.name == "glEnable") != (capability in _ON_AT_FIRST):
        context.settings.set(key, 1)
    else:
        context.settings.unset(key)


@handles("ClearColorx?|ClearDepth[fx]?|ClearStencil")
def _set_clear_value(context: Context, call: Call) -> None:
    context.clear_values.set(call.name[:11], digest(call.arguments))


@handles("ColorMask|DepthMask")
def _set_mask(context: Context, call: Call) -> None:
    bit = enums.COLOR_BUFFER_BIT if call.name == "glColorMask" else enums.DEPTH_BUFFER_BIT
    if all(call.arguments):
        context.settings.unset(call.name)
        context.masked_bits.discard(bit)
    else:
        context.settings.set(call.name, digest(call.arguments))
        context.masked_bits.add(bit)


@handles("StencilMask(Separate)?")
def _set_stencil_mask(context: Context, call: Call) -> None:
    context.overlapping["StencilMask"].write(call.arguments[:-1], call.arguments[-1])
    if call.arguments[-1] & 0xFF != 0xFF:
        context.masked_bits.add(enums.STENCIL_BUFFER_BIT)
    elif len(call.arguments) == 1:
        context.masked_bits.discard(enums.STENCIL_BUFFER_BIT)


@handles("DrawBuffers?")
def _choose_draw_buffers(context: Context, call: Call) -> None:
    context.settings.set(("DrawBuffers", context.drawing_to), digest(call.arguments))


@handles("Tex(Env|Gen)[ifdx]v?")
def _set_for_unit(context: Context, call: Call) -> None:
    key = (call.name[:8], context.unit, call.arguments[:2])
    context.settings.set(key, digest(call.arguments, _eye_space(context) if "Gen" in call.name else 0))


@handles("Light[ifx]v?|ClipPlane[fx]?")
def _set_in_eye_space(context: Context, call: Call) -> None:
    context.settings.set((call.name[:7], call.arguments[:-1]), digest(call.arguments, _eye_space(context)))


@handles("MatrixMode")
def _choose_matrix(context: Context, call: Call) -> None:
    context.matrix_mode = call.arguments[0]


@handles(
    "LoadIdentity|(Load|Mult)(Transpose)?Matrix[fdx]|(Rotate|Translate|Scale|Ortho|Frustum)[fdx]?|(Push|Pop)Matrix"
)
def _change_matrix(context: Context, call: Call) -> None:
    key = (context.matrix_mode, context.unit if context.matrix_mode == enums.TEXTURE else 0)
    stack = context.matrices[key]
    if call.name == "glPushMatrix":
        if len(stack) < _DEEPEST_MATRIX_STACK:
            stack.append(stack[-1])
    elif call.name == "glPopMatrix":
        if len(stack) > 1:
            stack.pop()
    else:
        stack[-1] = digest(call.name, call.arguments, 0 if call.name.startswith("glLoad") else stack[-1])
    context.inputs.set(("matrix", key), stack[-1])


def _eye_space(context: Context) -> int:
    return context.matrices[enums.MODELVIEW, 0][-1]
