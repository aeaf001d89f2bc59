import gzip
import io
import json
import pickle
import struct
import subprocess
import sys

import pytest

from energy_ls.core.errors import EnergyLsError
from energy_ls.gl.calls import Address
from energy_ls.gl.readers.apitrace import _Unpickler
from energy_ls.gl.trace import Trace
from tests.gl import traces as t
from tests.gl.traces import call

pytestmark = pytest.mark.usefixtures("apitrace")

GAME = [*t.start(), *t.new_texture(1, t.RED), *t.frames(50, lambda _: [t.clear(), t.bind(1), *t.sprite()])]
ANDROID_GAME = [*t.android_start(), *t.frames(50, lambda frame: [call("glClearColor", *[frame / 50] * 4), t.clear()])]


@pytest.mark.parametrize("write", [t.write_apitrace, t.write_gltrace])
def test_values_come_back_exactly(write, tmp_path):
    (third,) = struct.unpack("f", struct.pack("f", 1 / 3))
    calls = [
        call("glUniform2fv", -1, 1, [third, -0.0]),
        call("glGetUniformLocation", 3, 'a"b', result=-1),
        t.upload(bytes(range(16))),
        t.upload(Address(0x7000)),
    ]
    read = list(Trace(str(write(tmp_path / "any name", calls))))
    assert [each[1:4] for each in read] == [each[1:4] for each in calls]
    assert [each.number for each in read] == [0, 1, 2, 3]
    assert isinstance(read[3].arguments[-1], Address)


def test_stats_count_each_frame(trace_command, tmp_path):
    inserted = call("glBindTexture", t.TEXTURE_2D, 1, inserted=True)
    path = t.write_apitrace(tmp_path / "a.trace", [*GAME, inserted, t.upload(Address(8), side=4), t.upload(0)])
    status, output, complaints = trace_command("stats", path, "--format", "json")
    stats = json.loads(output)
    assert (status, complaints) == (0, "")
    assert (stats["schema"], stats["frames"], stats["calls"], stats["inserted_calls"]) == (1, 50, len(GAME) + 3, 51)
    assert (stats["draws"], stats["texture_binds"], stats["bytes_uploaded"]) == (50, 51, 16 + 50 * 32 + 64)
    last = {"frame": 49, "calls": 5, "draws": 1, "binds": 1, "texture_binds": 1, "bytes_uploaded": 32}
    assert stats["per_frame"][-1] == last
    assert ["1–49", "5", "1", "1", "1", "32"] in map(str.split, trace_command("stats", path)[1].splitlines())


def test_each_thread_has_its_own_context(tmp_path):
    calls = [*t.new_context(), *t.new_context(Address(0xD0), thread=1), t.clear(), t.clear()._replace(context=1)] * 2
    read = Trace(str(t.write_apitrace(tmp_path / "a.trace", calls)))
    assert [each.context for each in read if each.name == "glClear"] == [0xC0, 0xD0] * 2


def test_the_queries_that_androids_tracer_adds_are_marked(tmp_path):
    calls = [
        call("glGetProgramiv", 3, 0x8B89, [1]),
        call("glGetActiveAttrib", 3, 0, 9, 0, [1], [0x8B50], "at", 5),
        call("glGetActiveUniform", 3, 0, 9, 0, [1], [0x8B50], "shift", 7),
        call("glLinkProgram", 3),
        call("glGetProgramiv", 3, 0x8B82, [1]),
    ]
    read = list(Trace(str(t.write_gltrace(tmp_path / "a.gltrace", calls))))
    assert [(each.name, each.inserted) for each in read] == [
        ("glGetProgramiv", True),
        ("glBindAttribLocation", True),
        ("glLinkProgram", False),
        ("glGetUniformLocation", True),
        ("glGetProgramiv", False),
    ]
    assert (read[1].arguments, read[3].result) == ((3, 5, "at"), 7)


WHOLE_FILES = {
    "apitrace": lambda: t.in_chunks(t.apitrace_stream(GAME)),
    "zipped apitrace": lambda: gzip.compress(t.apitrace_stream(GAME), 0),
    "gltrace": lambda: t.gltrace_bytes(ANDROID_GAME),
    "zipped gltrace": lambda: gzip.compress(t.gltrace_bytes(ANDROID_GAME), 0),
}


@pytest.mark.parametrize("kind", WHOLE_FILES)
def test_a_truncated_trace_gives_what_it_holds_with_a_warning(kind, trace_command, tmp_path):
    content, path = WHOLE_FILES[kind](), tmp_path / "cut"
    path.write_bytes(content)
    status, output, complaints = trace_command("stats", path, "--format", "json")
    assert (status, json.loads(output)["frames"], complaints) == (0, 50, "")
    path.write_bytes(content[: len(content) * 2 // 3 | 1])
    status, output, complaints = trace_command("stats", path, "--format", "json")
    assert status == 0
    assert 20 < json.loads(output)["frames"] < 40
    assert "truncated" in complaints


@pytest.mark.usefixtures("apitrace")
@pytest.mark.parametrize("pack", [t.in_chunks, gzip.compress])
@pytest.mark.parametrize(
    "spoil",
    [
        lambda stream: stream.replace(b"\x06marker", t.varint(len(stream)) + b"marker"),
        lambda stream: stream[: stream.index(b"\x08\x06marker")],
    ],
    ids=["overlong", "unfinished"],
)
def test_a_record_that_runs_past_the_end_of_a_whole_file_is_told_of(spoil, pack, trace_command, tmp_path):
    stream = t.apitrace_stream([*GAME, t.upload(b"marker"), *GAME])
    (tmp_path / "a.trace").write_bytes(pack(spoil(stream)))
    status, output, complaints = trace_command("stats", "a.trace", "--format", "json")
    assert (status, json.loads(output)["frames"]) == (0, 50)
    assert "ends inside a record" in complaints


def _absurd_blob(length):
    stream = t.apitrace_stream([*GAME, t.upload(b"marker")])
    return t.in_chunks(stream.replace(b"\x06marker", t.varint(length) + b"marker"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(99), "not a GL trace"),
        (lambda: b"at the start of some text\n", "not a GL trace"),
        (lambda: gzip.compress(b"some text, zipped"), "not a GL trace"),
        (lambda: gzip.compress(bytes(4096)), "not a GL trace"),
        (lambda: b"\x1f\x8b and no more gzip", "not a GL trace"),
        (lambda: t.in_chunks(t.apitrace_stream([call("IDirect3D9::Release", 1)])), "not of OpenGL"),
        (lambda: WHOLE_FILES["gltrace"]() + b"\x7f\xff\xff\xff\x08", "absurd length"),
        (lambda: WHOLE_FILES["gltrace"]() + b"\0\0\0\2\xff\xff", "is not a call"),
        (lambda: WHOLE_FILES["apitrace"]() + b"\xff\xff\xff\x7f", "absurd length"),
        (lambda: t.in_chunks(t.apitrace_stream(GAME) + b"\x7f no event"), "damaged after"),
        (lambda: _absurd_blob(1 << 27), "absurd length"),
        (lambda: _absurd_blob(1 << 62), "absurd length"),
        (lambda: t.gltrace_bytes([call("glTexImage2D", 1)]), "call 0 is damaged"),
        (lambda: t.gltrace_bytes([call("glGetActiveUniform"), call("glLinkProgram")]), "is damaged"),
    ],
)
@pytest.mark.parametrize("action", [["stats"], ["check"], ["to-c", "--output", "out"]])
def test_other_files_are_refused_in_one_line(content, cause, action, trace_command, tmp_path):
    (tmp_path / "a.trace").write_bytes(content())
    status, output, complaints = trace_command(action[0], "a.trace", *action[1:])
    assert (status, output) == (2, "")
    assert cause in complaints
    assert complaints.count("\n") == 1
    assert [each.name for each in tmp_path.iterdir()] == ["a.trace"]


def test_a_pickle_can_name_no_other_class():
    with pytest.raises(EnergyLsError, match="unknown kind"):
        _Unpickler(io.BytesIO(pickle.dumps(print))).load()


def test_a_missing_apitrace_is_named(trace_command, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install apitrace" in trace_command("stats", t.write_apitrace(tmp_path / "a.trace", GAME))[2]


def test_without_the_extra_the_command_says_how_to_install_it(tmp_path):
    path = t.write_gltrace(tmp_path / "a.gltrace", ANDROID_GAME)
    script = "import sys; sys.modules['google'] = None; from energy_ls.cli.main import main; sys.exit(main())"
    result = subprocess.run([sys.executable, "-c", script, "trace", "stats", path], capture_output=True, text=True)
    assert result.returncode == 2
    assert "pip install '.[trace]'" in result.stderr
