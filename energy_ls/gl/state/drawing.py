"""Follows what changes framebuffers: a draw leaves there a digest of itself and of all the state that it uses."""

from energy_ls.gl import enums
from energy_ls.gl.calls import Call, core_name
from energy_ls.gl.state.digests import Content, digest, unique
from energy_ls.gl.state.events import Built, Drawn, Event, Presented, handles
from energy_ls.gl.state.objects import Context, Surface, Texture
from energy_ls.gl.state.textures import bound_texture, named_texture

_DEPTH_TEST, _STENCIL_TEST, _BLEND, _LOGIC_OP = 0x0B71, 0x0B90, 0x0BE2, 0x0BF2
_DEPTH_STENCIL_ATTACHMENT = 0x821A
_TESTS = {
    enums.DEPTH_ATTACHMENT: (_DEPTH_TEST,),
    enums.STENCIL_ATTACHMENT: (_STENCIL_TEST,),
    _DEPTH_STENCIL_ATTACHMENT: (_DEPTH_TEST, _STENCIL_TEST),
}
_CLEAR_BITS = {
    enums.DEPTH_ATTACHMENT: enums.DEPTH_BUFFER_BIT,
    enums.STENCIL_ATTACHMENT: enums.STENCIL_BUFFER_BIT,
    _DEPTH_STENCIL_ATTACHMENT: enums.DEPTH_BUFFER_BIT | enums.STENCIL_BUFFER_BIT,
}


def present(context: Context, surface: Surface) -> Presented:
    group, colour = context.group, surface.buffers[enums.COLOR_ATTACHMENT0]
    picture = hash((colour.digest, _unfollowed(context))) if surface.touched else None
    if not surface.swap_keeps_picture:
        for image in surface.buffers.values():
            image.reset(0)  # After a swap, GL leaves the buffers undefined.
    surface.touched = False
    group.written_last_frame, group.written = group.written, 0
    return Presented(picture, surface.handle)


def draw(context: Context, call: Call) -> Event | None:
    name = core_name(call.name)
    if name == "glEnd":
        geometry, context.primitive = context.primitive or 0, None
    else:
        geometry = unique() if "Indirect" in name or "Feedback" in name else _geometry(context, call)
    program, textures = context.program, _sampled_textures(context)
    material = hash((program.code if program else 0, _settings(context)))
    blocks = [(place, buffer.digest, extent) for place, (buffer, extent) in context.indexed_buffers.items()]
    images = [(place, texture.digest) for place, texture in textures.items()]
    inputs = hash((program.uniforms.digest if program else 0, context.inputs.digest, *blocks, *images))
    _paint(context, hash((geometry, material, inputs, _unfollowed(context))))
    streamed, context.vertices_written = context.vertices_written, False
    if call.inserted:
        return None
    vertices = call.arguments[2] if name == "glDrawArrays" else call.arguments[1] if name == "glDrawElements" else 0
    mode = call.arguments[0] if vertices else None
    batch = (material, mode, context.surface.handle, context.drawing_to, context.barriers, context.group.unfollowed)
    return Drawn(hash(batch), inputs, tuple(textures.values()), streamed, vertices)


def _geometry(context: Context, call: Call) -> int:
    arrays, parts = context.vertex_array, set()
    for key in arrays.enabled & arrays.pointers.keys():
        layout, buffer = arrays.pointers[key]
        parts.add((key, unique() if layout is None else layout, buffer.digest if buffer else 0))
    arguments, indices = list(call.arguments), 0
    if arrays.indices and "Elements" in call.name:
        arguments = [int(each) if isinstance(each, int) else each for each in arguments]  # An offset, not an address.
        indices = arrays.indices.digest
    return hash((digest(call.name, arguments), indices, frozenset(parts), arrays.divisors.digest))


def _sampled_textures(context: Context) -> dict[tuple[int, int], Texture]:
    """A texture that was left on a unit which the program cannot read plays no part."""
    bound = {place: texture for place, texture in sorted(context.textures.items()) if texture.name or texture.images}
    program = context.program
    if program is None or program.samplers is None:
        return bound
    units = {0, *program.integers.values()} if program.samplers else set()
    return {place: texture for place, texture in bound.items() if place[0] in units}


def _settings(context: Context) -> int:
    return hash((context.settings.digest, *[each.digest for each in context.overlapping.values()]))


def _unfollowed(context: Context) -> int:
    """A call that is not followed may have connected any object to the picture, so from then on all data counts."""
    group = context.group
    return group.unfollowed and hash((group.unfollowed, group.written, group.written_last_frame))


def _paint(context: Context, value: int) -> None:
    target, settings = context.framebuffer(context.drawing_to), context.settings
    tested = [image for point, image in target.items() if any(test in settings for test in _TESTS.get(point, ()))]
    value = hash((value, *[image.digest for image in tested]))
    for image in tested:
        image.blend(value)
    for point, image in target.items():
        if point in _TESTS:
            continue
        if _BLEND in settings or _LOGIC_OP in settings:
            image.blend(value)
        else:
            image.write(value, 0)  # Doing it twice leaves the same as doing it once.
    context.surface.touched |= context.drawing_to == 0


@handles("Clear")
def _clear(context: Context, call: Call) -> None:
    (bits,) = call.arguments
    context.barriers += 1
    for point, image in context.framebuffer(context.drawing_to).items():
        needed = _CLEAR_BITS.get(point, enums.COLOR_BUFFER_BIT)
        if not bits & needed:
            continue
        partial = enums.SCISSOR_TEST in context.settings or any(needed & bit for bit in context.masked_bits)
        if partial or bits & needed != needed or ("DrawBuffers", context.drawing_to) in context.settings:
            image.write(hash((bits, context.clear_values.digest, _settings(context))), 0)
        else:
            image.reset(context.clear_values.digest)
    context.surface.touched |= context.drawing_to == 0


@handles("ClearBuffer(iv|uiv|fv|fi)|BlitFramebuffer")
def _overwrite(context: Context, call: Call) -> None:
    context.barriers += 1
    source = _readable(context) if "Blit" in call.name else 0
    value = hash((digest(call.name, call.arguments), _settings(context), source))
    for image in context.framebuffer(context.drawing_to).values():
        image.write(value, 0)
    context.surface.touched |= context.drawing_to == 0


@handles("CopyTex(Sub)?Image2D")
def _copy_to_texture(context: Context, call: Call) -> None:
    target, level, *region = call.arguments
    context.barriers += 1
    texture = bound_texture(context, target)
    texture.rendered_to = True
    texture.images[target, level].write(digest(call.name, region), _readable(context))


@handles("ReadPixels")
def _read_pixels(context: Context, call: Call) -> None:
    context.barriers += 1
    if buffer := context.buffers.get(enums.PIXEL_PACK_BUFFER):
        buffer.content.blend(unique())
        buffer.captured = False


def _readable(context: Context) -> int:
    return hash(tuple(image.digest for image in context.framebuffer(context.reading_from).values()))


@handles("BindFramebuffer")
def _bind_framebuffer(context: Context, call: Call) -> None:
    target, name = call.arguments
    if target != enums.READ_FRAMEBUFFER:
        context.drawing_to = name
    if target != enums.DRAW_FRAMEBUFFER:
        context.reading_from = name


@handles("DeleteFramebuffers")
def _delete_framebuffers(context: Context, call: Call) -> None:
    for name in filter(None, call.arguments[1] or ()):
        context.framebuffers.pop(name, None)
        context.settings.unset(("DrawBuffers", name))
        context.drawing_to *= context.drawing_to != name
        context.reading_from *= context.reading_from != name


@handles("FramebufferTexture2D(Multisample)?")
def _attach_texture(context: Context, call: Call) -> Event | None:
    target, point, face, name, level, *_ = call.arguments
    texture = named_texture(context, name, face) if name else None
    _attach(context, target, point, texture.images[face, level] if texture else None)
    if texture is None or texture.rendered_to:
        return None
    texture.rendered_to = True
    if call.inserted or point != enums.COLOR_ATTACHMENT0:
        return None
    return Built("render target", digest(context.group.number, texture.size), texture.size)


@handles("FramebufferTexture(Layer|3D)?")
def _attach_layers(context: Context, call: Call) -> None:
    if name := call.arguments[3 if "3D" in call.name else 2]:
        texture = named_texture(context, name)
        texture.rendered_to = texture.volatile = True


@handles("FramebufferRenderbuffer")
def _attach_renderbuffer(context: Context, call: Call) -> None:
    target, point, _, name = call.arguments
    _attach(context, target, point, context.group.renderbuffers[name] if name else None)


def _attach(context: Context, target: int, point: int, image: Content | None) -> None:
    name = context.reading_from if target == enums.READ_FRAMEBUFFER else context.drawing_to
    if name and image:
        context.framebuffers[name][point] = image
    elif name:
        context.framebuffers[name].pop(point, None)


@handles("BindRenderbuffer")
def _bind_renderbuffer(context: Context, call: Call) -> None:
    context.renderbuffer = call.arguments[1]


@handles("RenderbufferStorage(Multisample)?")
def _allocate_renderbuffer(context: Context, call: Call) -> None:
    context.group.renderbuffers[context.renderbuffer].reset(digest(call.arguments))


@handles("DeleteRenderbuffers")
def _delete_renderbuffers(context: Context, call: Call) -> None:
    for name in call.arguments[1] or ():
        context.group.renderbuffers.pop(name, None)


@handles("Begin")
def _begin(context: Context, call: Call) -> None:
    context.primitive = digest(call.arguments, context.inputs.digest)


@handles(r"Vertex\d\w+")
def _vertex(context: Context, call: Call) -> None:
    context.primitive = digest(context.primitive, call.arguments, _settings(context), context.inputs.digest)
