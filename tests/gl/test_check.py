import gc
import json
from types import SimpleNamespace

import pytest
from PIL import Image

from energy_ls.gl import enums
from energy_ls.gl.calls import Address
from energy_ls.gl.check.checker import check_trace
from energy_ls.gl.check.image_files import ImageFiles
from energy_ls.models.model import Price, TextureUpload
from tests.gl import traces as t
from tests.gl.traces import call

COLOURS = [t.RED, t.GREEN, t.BLUE, t.WHITE]
FOUR_TEXTURES = [each for name, colour in enumerate(COLOURS, 1) for each in t.new_texture(name, colour)]
MODEL = SimpleNamespace(
    drawing=None,
    texture_upload=TextureUpload(
        Price(1000, 0, 2000, "published", ""), Price(2, 1, 3, "published", ""), 10**6, "phone"
    ),
)


class Calls:
    """Stands in for a file."""

    path = "a.trace"

    def __init__(self, calls):
        self.calls, self.warnings = calls, []
        self.warn = self.warnings.append

    def __iter__(self):
        context = t.CONTEXT
        for number, each in enumerate(self.calls):
            context = each.arguments[-1] if each.name == "eglMakeCurrent" else context
            yield each._replace(number=number, context=context)


def check(set_up, body, count=8, assets=()):
    return check_trace(Calls([*t.start(), *set_up, *t.frames(count, body)]), ImageFiles(assets), lambda: MODEL)


def rules(set_up, body, count=8):
    """With something that moves, so that no frames are identical."""
    return [each.rule for each in check(set_up, lambda n: [*body(n), *t.sprite(n / 100)], count)]


def reloading(data):
    return [*t.new_texture(9, data), *t.sprite(), t.delete_texture(9)]


def part(data, x=0):
    return call("glTexSubImage2D", enums.TEXTURE_2D, 0, x, 0, 1, 1, enums.RGBA, enums.UNSIGNED_BYTE, data)


def render_target(name):
    attach = call("glFramebufferTexture2D", enums.FRAMEBUFFER, enums.COLOR_ATTACHMENT0, enums.TEXTURE_2D, name, 0)
    return [*t.new_texture(name, 0), framebuffer(name), attach, framebuffer(0)]


def framebuffer(name):
    return call("glBindFramebuffer", enums.FRAMEBUFFER, name)


def each_of(names):
    return [each for name in names for each in (t.bind(name), *t.sprite())]


def ten(body):
    return [each for at in range(10) for each in body(at)]


def triangle(x):
    return [call("glBegin", 4), *(call("glVertex2f", float(x), y) for y in (0.0, 1.0, 2.0)), call("glEnd")]


def allocated_then_filled(name):
    fill = call("glTexSubImage2D", enums.TEXTURE_2D, 0, 0, 0, 2, 2, enums.RGBA, enums.UNSIGNED_BYTE, t.RED * 4)
    return [t.bind(name), call("glTexStorage2D", enums.TEXTURE_2D, 1, 0x8058, 2, 2), fill]


def on_window(window, context=t.CONTEXT):
    return call("eglMakeCurrent", Address(1), Address(window), Address(window), context, result=1)


FIXED = [call("glUseProgram", 0)]
TURN = call("glRotatef", 1.0, 0.0, 0.0, 1.0)
PER_FRAME, PER_SPAWN, UNPACKED = ["per-frame-resource"], ["per-spawn-resource"], ["unpacked-textures"]
WASTE = {
    "a texture on every frame": ([], lambda n: reloading(t.RED), PER_FRAME),
    "the same part on every frame": (FOUR_TEXTURES, lambda n: [part(t.RED)], PER_FRAME),
    "a program on every frame": ([], lambda n: t.new_program(), PER_FRAME),
    "a render target on every frame": ([], lambda n: [*render_target(5), t.delete_texture(5)], PER_FRAME),
    "a texture for each spawn": ([], lambda n: t.new_texture(9 + n, t.RED) * (n % 3 == 0), PER_SPAWN),
    "a video": (FOUR_TEXTURES, lambda n: [t.upload(bytes([n]) * 16)], []),
    "pixels that were not captured": ([], lambda n: reloading(Address(0x7000)), []),
    "pixels that were captured in part": ([], lambda n: [t.upload(t.RED)], []),
    "no pixels": ([], lambda n: reloading(0), []),
    "uploads by the tracer": ([], lambda n: [t.upload(t.RED * 4)._replace(inserted=True)], []),
    "a screen that is visited twice": ([], lambda n: reloading(t.RED) * (n in (0, 5)), []),
    "a new context for each scene": ([], lambda n: [*t.start(), *reloading(t.RED)], []),
    "four textures": (FOUR_TEXTURES, lambda n: each_of([1, 2, 3, 4]), UNPACKED),
    "two textures in turn": (FOUR_TEXTURES, lambda n: each_of([1, 2] * 5), UNPACKED),
    "one texture bound again and again": (FOUR_TEXTURES, lambda n: [t.bind(1)] * 10, UNPACKED),
    "a flush for each sprite": (FOUR_TEXTURES, lambda n: each_of([1] * 10), ["frame-loop-flush"]),
    "a flush for each plain shape": (t.new_program("void main() {}"), lambda n: ten(t.sprite), ["frame-loop-flush"]),
    "a flush for each new glyph": (
        FOUR_TEXTURES,
        lambda n: ten(lambda at: [part(bytes([n, at, 1, 1])), *t.sprite()]),
        [],
    ),
    "lines and triangles in turn": (
        FOUR_TEXTURES,
        lambda n: ten(lambda at: [t.point(t.corners()), call("glDrawArrays", 1 + at % 2 * 4, 0, 4)]),
        [],
    ),
    "a clear before each draw": (FOUR_TEXTURES, lambda n: ten(lambda at: [t.clear(), *t.sprite()]), []),
    "an unknown call before each draw": (
        FOUR_TEXTURES,
        lambda n: ten(lambda at: [call("glPopAttrib"), *each_of([1])]),
        [],
    ),
    "sprites in immediate mode": (
        [*FOUR_TEXTURES, *FIXED],
        lambda n: ten(lambda at: [t.bind(1 + at % 4), TURN, *triangle(0)]),
        UNPACKED,
    ),
    "a video slower than the screen": (FOUR_TEXTURES, lambda n: [t.upload(bytes([1 + n // 3]) * 16)], PER_FRAME),
    "immutable storage for each spawn": ([], lambda n: allocated_then_filled(9 + n) * (n % 3 == 0), PER_SPAWN),
    "blank pages of a cache": ([], lambda n: t.new_texture(9 + n, bytes(4)) * (n % 3 == 0), []),
    "an atlas, a font and a backdrop": (FOUR_TEXTURES, lambda n: each_of([1, 2, 3]), []),
    "binds while loading": ([], lambda n: [*t.new_texture(9 + n, bytes([n + 1]) * 4), *[t.bind(9 + n)] * 10], []),
    "binds by the tracer": (FOUR_TEXTURES, lambda n: [t.bind(1)._replace(inserted=True)] * 10, []),
    "four textures in one frame only": (FOUR_TEXTURES, lambda n: each_of([1, 2, 3, 4] * (n == 3)), []),
    "a texture that repeats": (
        [*FOUR_TEXTURES, call("glTexParameteri", enums.TEXTURE_2D, enums.TEXTURE_WRAP_S, enums.REPEAT)],
        lambda n: each_of([1, 4] * 5),
        [],
    ),
    "a render target": ([*FOUR_TEXTURES, *render_target(5)], lambda n: each_of([1, 5] * 5), []),
    "a change of blending with each texture": (
        FOUR_TEXTURES,
        lambda n: [each for name in (1, 2, 3, 4) for each in (call("glBlendFunc", 1, name), *each_of([name]))],
        [],
    ),
}


@pytest.mark.parametrize("case", WASTE)
def test_waste(case):
    set_up, body, expected = WASTE[case]
    assert rules(set_up, body) == expected


def shift(x):
    return call("glUniform2f", t.SHIFT, float(x), 0.0)


def mapped(data):
    copy = [call("memcpy", Address(64), data, 32, inserted=True)] if data else []
    start = call("glMapBufferOES", enums.ARRAY_BUFFER, 0x88B9, result=Address(64))
    return [start, *copy, call("glUnmapBufferOES", enums.ARRAY_BUFFER), t.draw()]


def through_target(*calls):
    return [framebuffer(5), t.bind(1), *calls, framebuffer(0), *each_of([5])]


BUFFER = [*t.new_buffer(1, t.corners()), t.point(0)]
TARGET = [*FOUR_TEXTURES, *render_target(5)]
SAME = {
    "the same commands": (FOUR_TEXTURES, lambda n: each_of([1, 2])),
    "other queries": ([], lambda n: [*[call("glGetError", result=0)] * n, *t.sprite()]),
    "state that is changed back": ([], lambda n: [shift(n), shift(0), *t.sprite()]),
    "an unused texture changes": (FOUR_TEXTURES, lambda n: [t.bind(2), part(bytes([n]) * 4), *each_of([1])]),
    "the same pixels under a new name": ([], lambda n: [*t.new_texture(9 + n, t.RED), *t.sprite()]),
    "the same bytes are mapped": (BUFFER, lambda n: mapped(t.corners())),
    "a cleared render target": (TARGET, lambda n: through_target(t.clear(), *t.sprite())),
    "immediate mode": (FIXED, lambda n: [call("glLoadIdentity"), TURN, *triangle(0)]),
    "an unknown call at the start": ([call("glPatchParameteri", 1, 2)], lambda n: t.sprite()),
}
DIFFERENT = {
    "a uniform": ([], lambda n: [shift(n), *t.sprite()]),
    "a uniform with the same hash": ([], lambda n: [shift(-1 - n % 2), *t.sprite()]),
    "a uniform that is set for the next frame": ([], lambda n: [*t.sprite(), shift(n)]),
    "a uniform captured in part": ([], lambda n: [call("glUniform2fv", t.SHIFT, 2, [0.0, 0.0]), *t.sprite()]),
    "a uniform after an array that is sent too long": (
        [],
        lambda n: [shift(n), call("glUniform2fv", t.SHIFT - 1, 4, [0.0] * 8), *t.sprite()],
    ),
    "attribute 0 in immediate mode": (
        [],
        lambda n: [call("glBegin", 4), *(call("glVertexAttrib1f", 0, x) for x in (n / 8, 1.0, 2.0)), call("glEnd")],
    ),
    "the clear colour": ([], lambda n: [call("glClearColor", n / 8, 0.0, 0.0, 1.0)]),
    "a texel": (FOUR_TEXTURES, lambda n: [part(bytes([n + 1]) * 4), *t.sprite()]),
    "pixels that were not captured": (FOUR_TEXTURES, lambda n: [t.upload(Address(8)), *t.sprite()]),
    "vertices that were not captured": ([], lambda n: [t.point(Address(8)), t.draw()]),
    "a buffer": (BUFFER, lambda n: [call("glBufferSubData", enums.ARRAY_BUFFER, 0, 32, t.corners(n)), t.draw()]),
    "mapped bytes": (BUFFER, lambda n: mapped(t.corners(n))),
    "mapped bytes that were not captured": (BUFFER, lambda n: mapped(None)),
    "a camera": ([call("glBindTexture", enums.TEXTURE_EXTERNAL, 3)], lambda n: t.sprite()),
    "what a render target holds": (TARGET, lambda n: through_target(t.clear(), *t.sprite(n))),
    "blending that builds up": ([*TARGET, call("glEnable", t.BLEND)], lambda n: through_target(*t.sprite())),
    "a matrix that keeps turning": (FIXED, lambda n: [TURN, *triangle(0)]),
    "an immediate vertex": (FIXED, lambda n: triangle(n)),
    "a list that turns": (
        [*FIXED, call("glNewList", 1, 0x1300), TURN, *triangle(0), call("glEndList")],
        lambda n: [call("glCallList", 1)],
    ),
    "an unknown call": ([], lambda n: [call("glDispatchCompute", 1, 1, 1), *t.sprite()]),
}


@pytest.mark.parametrize("case", [*SAME, *DIFFERENT])
def test_identical_frames(case):
    set_up, body = (SAME | DIFFERENT)[case]
    found = [each for each in check(set_up, lambda n: [t.clear(), *body(n)]) if each.rule == "identical-frames"]
    expected = [("7 of 8 frames draw exactly what the frame before drew", 1)] if case in SAME else []
    assert [(each.message, each.trace_point.frame) for each in found] == expected


def test_a_frame_is_what_all_contexts_drew_on_one_window():
    def two_contexts(n):
        return [t.make_current(other), *t.sprite(n), t.make_current(t.CONTEXT), *t.sprite()]

    def two_windows(n):
        return [on_window(7), *t.sprite(), t.swap(), on_window(8), *t.sprite(n)]

    other = Address(0xD0)
    assert check([*t.new_context(other), *t.new_program()], two_contexts) == []
    assert [each.notes for each in check([], two_windows)] == [("frames 0–14",)]


def test_the_images_of_one_texture_are_counted_together():
    (finding,) = check(t.new_texture(4, 0), lambda n: [t.upload((1 + n // 3).to_bytes(16))], 2100)
    assert finding.message == "Pixels that texture 4 was given before are uploaded to it on every frame"
    assert finding.notes[0] == "2,100 times with several images, last in frame 2099; 22 kB sent again"


def test_short_runs_are_left_alone_and_long_ones_listed():
    assert check([], lambda n: t.sprite(n // 4), 40) == []
    (finding,) = check([], lambda n: t.sprite(n // 10), 20)
    assert finding.notes == ("frames 0–9, 10–19",)


def test_what_cannot_be_judged_is_named():
    trace = Calls([*t.start(), *t.frames(4, lambda n: [t.upload(Address(8)), call("glDispatchCompute", 1, 1, 1)])])
    assert check_trace(trace, ImageFiles(), lambda: MODEL) == []
    assert "not captured" in trace.warnings[0]
    assert "glDispatchCompute is not followed" in trace.warnings[-1]


def test_an_upload_is_priced_only_by_the_file_that_it_came_from(tmp_path):
    Image.new("RGBA", (2, 2), "blue").save(tmp_path / "other.png")
    (tmp_path / "broken.png").write_bytes(b"no image")
    assert check([], lambda n: reloading(t.RED), 4, [tmp_path])[0].waste is None
    Image.new("RGBA", (2, 2), "red").save(tmp_path / "sky.png")
    (finding,) = check([], lambda n: reloading(t.RED), 4, [tmp_path])
    assert finding.message == '"sky.png" is uploaded to the GPU on every frame'
    assert (finding.waste.energy.nj, finding.waste.per) == (1000 + 2 * (tmp_path / "sky.png").stat().st_size, "frame")
    (refill,) = check(t.new_texture(1, t.BLUE), lambda n: [t.upload(t.RED * 4)], 4, [tmp_path])
    assert refill.waste is None


@pytest.mark.usefixtures("apitrace")
def test_findings_come_in_the_formats_of_check(trace_command, tmp_path):
    calls = [*t.start(), *t.frames(8, lambda n: reloading(t.RED))]
    t.write_apitrace(tmp_path / "a.trace", calls)
    status, output, _ = trace_command("check", "a.trace", "--format", "json")
    upload, still = json.loads(output)["findings"]
    assert status == 1
    assert (upload["rule"], upload["path"], upload["line"], upload["frame"]) == (*PER_FRAME, "a.trace", None, 1)
    assert (calls[upload["call"]].name, still["severity"]) == ("glTexImage2D", "info")
    assert upload["energy"]["nj"] == pytest.approx(0.93e6, rel=0.01)
    assert trace_command("check", "a.trace", "--ignore", "per-frame-resource")[0] == 0
    assert len(json.loads(trace_command("check", "a.trace", "--format", "sarif")[1])["runs"][0]["results"]) == 2


@pytest.mark.usefixtures("apitrace")
def test_the_settings_file_counts_and_flags_override_it(trace_command, tmp_path):
    t.write_apitrace(tmp_path / "a.trace", [*t.start(), *t.frames(8, lambda n: reloading(t.RED))])
    (tmp_path / "art").mkdir()
    Image.new("RGBA", (2, 2), "red").save(tmp_path / "art" / "sky.png")
    (tmp_path / "energy-ls.toml").write_text('ignore = ["identical-frames"]\n[java]\nassets = ["art"]\n')
    (upload,) = json.loads(trace_command("check", "a.trace", "--format", "json")[1])["findings"]
    assert upload["message"].startswith('"sky.png"')
    status, output, _ = trace_command("check", "a.trace", "--select", "identical-frames")
    assert (status, "identical-frames" in output) == (0, True)


def test_nothing_is_kept_for_each_frame():
    objects = []

    def calls():
        yield from t.start()
        for n in range(2001):
            yield from (*t.new_texture(n + 1, n.to_bytes(4)), *t.sprite(n), t.delete_texture(n + 1), t.swap())
            if n in (1000, 2000):
                gc.collect()
                objects.append(len(gc.get_objects()))

    check_trace(Calls(calls()), ImageFiles(), lambda: MODEL)
    assert objects[1] - objects[0] < 100
