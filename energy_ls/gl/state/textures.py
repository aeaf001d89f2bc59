"""Follows textures."""

from typing import Final

from energy_ls.gl import enums
from energy_ls.gl.calls import Call
from energy_ls.gl.state.digests import digest, unique
from energy_ls.gl.state.events import Built, Event, Rebound, Uncaptured, handles
from energy_ls.gl.state.objects import Context, Pixels, Texture
from energy_ls.gl.uploads import Upload, texture_upload


def bound_texture(context: Context, target: int) -> Texture:
    target = enums.TEXTURE_CUBE_MAP if target in enums.CUBE_MAP_FACES else target
    if (context.unit, target) not in context.textures:
        context.textures[context.unit, target] = named_texture(context, 0, target)
    return context.textures[context.unit, target]


def named_texture(context: Context, name: int, target: int = enums.TEXTURE_2D) -> Texture:
    # Each target has a default texture of its own, and all of them are called 0.
    key = name or -target
    if key not in context.group.textures:
        context.group.textures[key] = Texture(name, target)
    return context.group.textures[key]


@handles("ActiveTexture")
def _choose_unit(context: Context, call: Call) -> None:
    context.unit = call.arguments[0] - enums.TEXTURE0


@handles("BindTexture")
def _bind(context: Context, call: Call) -> Event | None:
    target, name = call.arguments
    texture = named_texture(context, name, target)
    place, unfollowed = (context.unit, target), context.group.unfollowed
    # A call that is not followed, such as glPopAttrib, may have bound another since.
    is_bound = context.textures.get(place) is texture and context.unfollowed_at_bind.get(place) == unfollowed
    context.textures[place], context.unfollowed_at_bind[place] = texture, unfollowed
    return Rebound(texture) if is_bound and name and not call.inserted else None


@handles("DeleteTextures")
def _delete(context: Context, call: Call) -> None:
    deleted = {context.group.textures.pop(name, None) for name in call.arguments[1] or ()}
    context.textures = {place: each for place, each in context.textures.items() if each not in deleted}


@handles("TexParameter(i|f|x|Ii|Iui)v?")
def _set_parameter(context: Context, call: Call) -> None:
    target, parameter, value = call.arguments
    texture = bound_texture(context, target)
    texture.parameters[parameter] = value[0] if isinstance(value, list) else value
    texture.settings.set(parameter, digest(value))


@handles("PixelStore[if]")
def _set_pixel_store(context: Context, call: Call) -> None:
    context.pixel_store[call.arguments[0]] = int(call.arguments[1])


@handles("TexStorage[123]D")
def _allocate(context: Context, call: Call) -> None:
    target, _, _, *size = call.arguments
    texture = bound_texture(context, target)
    texture.size = tuple(size)
    texture.images[target, 0].reset(digest(*call.arguments))


@handles("GenerateMipmap")
def _generate_mipmaps(context: Context, call: Call) -> None:
    images = bound_texture(context, call.arguments[0]).images
    source = hash(tuple(image.digest for (_, level), image in images.items() if level == 0))
    images[call.arguments[0], 1].reset(source)
    for (_, level), image in images.items():
        if level:
            image.reset(source)


@handles("EGLImageTargetTex(ture2D|Storage)")
def _fill_from_outside(context: Context, call: Call) -> None:
    bound_texture(context, call.arguments[0]).volatile = True


@handles("(Compressed)?(Tex|TexSub|TextureSub)Image[123]D")
def _upload(context: Context, call: Call) -> Event | None:
    upload = texture_upload(call)
    texture = named_texture(context, upload.texture) if upload.texture else bound_texture(context, upload.target)
    # An app may allocate a texture first, and then send all of it as a part.
    whole = upload.offset is None or (not any(upload.offset) and upload.size == texture.size)
    data = _data_digest(context, upload)
    new_object = not texture.filled
    texture.filled |= data != 0
    value = hash((digest(*upload[2:-1], context.pixel_store), unique() if data is None else data))
    image = texture.images[upload.target or texture.target, upload.level]
    if whole:
        image.reset(value)
    else:
        image.write((upload.offset, upload.size), value)
    context.group.note_write(value)
    texture.written_in_frame = context.frame
    if upload.level:
        return None  # A chain of mipmaps is one upload.
    pixels = Pixels(upload.size, upload.format, upload.type, data) if data else None
    if whole:
        texture.size, texture.pixels = upload.size, pixels
    if data is None:
        return Uncaptured(texture)
    is_blank = _is_blank(upload.data)
    if pixels is None or call.inserted or (is_blank and upload.offset is not None):
        return None
    size = len(upload.data) if isinstance(upload.data, bytes) else upload.bytes_read() or 0
    identity = hash((digest(context.group.number, upload.target, *upload[2:-1]), data))
    kind: Final = "blank texture" if is_blank else "texture" if whole else "part of a texture"
    return Built(kind, identity, upload.size, size, pixels, new_object, (context.group.number, texture.name))


def _data_digest(context: Context, upload: Upload) -> int | None:
    """0 if the call sends nothing, and None if it sends something that the trace lacks."""
    if buffer := context.buffers.get(enums.PIXEL_UNPACK_BUFFER):
        known = buffer.captured and not buffer.volatile and isinstance(upload.data, int)
        return digest(buffer.digest, int(upload.data)) if known else None
    if not isinstance(upload.data, bytes):
        return None if upload.data else 0
    needed = upload.bytes_read(context.pixel_store.get(enums.UNPACK_ALIGNMENT, 4) or 1)
    return hash(upload.data) if len(upload.data) >= (needed or 0) else None


def _is_blank(data: object) -> bool:
    """Wiping a glyph cache, or starting a new page of one, is not loading an image again."""
    return isinstance(data, bytes) and not data.lstrip(b"\0")
