"""The game's assets, read as text. Nothing is ever written, and nothing was saved by an earlier run."""

from posixpath import basename, dirname, splitext
from typing import Any

from energy_ls.library.stand_ins.maps import Mapping
from energy_ls.library.stand_ins.runtime import UNKNOWN, Array, Instance


def path_of(file: Any) -> str:
    return file if isinstance(file, str) else file.where if isinstance(file, FileHandle) else ""


class FileHandle(Instance, stands_for="gdx.files.FileHandle java.io.File"):
    where = ""

    def init(self, *parts: Any) -> None:
        self.where = "/".join(filter(None, map(path_of, parts)))

    def content(self) -> str:
        """The file's text, charged as a read."""
        read = self.world.read(self.where) or b""
        self.world.charge("FileHandle.readString.byte", len(read))
        return read.decode("utf-8-sig", "replace")

    def path(self) -> str:
        return self.where

    toString = getPath = getAbsolutePath = path

    def name(self) -> str:
        return basename(self.where)

    getName = name

    def extension(self) -> str:
        return splitext(self.where)[1][1:]

    def nameWithoutExtension(self) -> str:
        return splitext(self.name())[0]

    def pathWithoutExtension(self) -> str:
        return splitext(self.where)[0]

    def exists(self) -> bool:
        return self.world.asset(self.where) is not None or self.isDirectory()

    def isDirectory(self) -> bool:
        return bool(self.world.listing(self.where))

    def length(self) -> int:
        return len(self.world.read(self.where) or b"")

    def child(self, name: str) -> "FileHandle":
        return self.new(FileHandle, self, name)

    def parent(self) -> "FileHandle":
        return self.new(FileHandle, dirname(self.where))

    def sibling(self, name: str) -> "FileHandle":
        return self.parent().child(name)

    def list(self, suffix: Any = "") -> Array:
        names = self.world.listing(self.where) if self.where else ()
        return Array(self.child(each) for each in names if not isinstance(suffix, str) or each.endswith(suffix))

    listFiles = list

    def file(self) -> "FileHandle":
        return self

    def readString(self, *_: Any) -> str:
        return self.content()

    def reader(self, *_: Any) -> "Reader":
        return self.new(Reader, self)

    read = reader


class Files(Instance, stands_for="gdx.Files gdx.assets.loaders.FileHandleResolver"):
    def internal(self, path: Any, *_: Any) -> FileHandle:
        return self.new(FileHandle, path)

    local = classpath = external = absolute = getFileHandle = resolve = internal


class Reader(Instance, stands_for="java.io.Reader BufferedReader InputStream java.util.Scanner StringTokenizer"):
    """Whatever wraps a file, to read it by lines or by words."""

    where = rest = ""

    def init(self, source: Any = "", *_: Any) -> None:
        if isinstance(source, str) and self.kind.id.endswith(("FileReader", "FileInputStream")):
            source = self.new(FileHandle, source)
        if isinstance(source, FileHandle):
            self.where, self.rest = source.where, source.content()
        else:
            self.where, self.rest = (source.where, source.rest) if isinstance(source, Reader) else ("", str(source))

    def hasNextLine(self) -> bool:
        return bool(self.rest)

    ready = hasNextLine

    def readLine(self) -> str | None:
        if not self.rest:
            return None
        self.world.spend(len(self.rest) >> 13)
        line, _, self.rest = self.rest.partition("\n")
        return line.rstrip("\r")

    nextLine = readLine

    def read(self, *into: Any) -> int:
        code, self.rest = ord(self.rest[0]) if self.rest and not into else -1, self.rest[1:]
        return code

    def hasNext(self) -> bool:
        return bool(self.rest) and not self.rest.isspace()

    hasMoreTokens = hasNextInt = hasNext

    def next(self) -> str:
        self.world.spend(len(self.rest) >> 13)
        word = self.rest.split(None, 1)[0]
        self.rest = self.rest.lstrip()[len(word) :]
        return word

    nextToken = next

    def nextInt(self) -> int:
        return int(self.next())

    def nextFloat(self) -> float:
        return float(self.next())

    nextDouble = nextFloat


class Preferences(Mapping, stands_for="gdx.Preferences"):
    contains = Mapping.containsKey

    def putString(self, key: Any, value: Any) -> "Preferences":
        self.put(key, value)
        return self

    putInteger = putBoolean = putFloat = putLong = putString

    def getString(self, key: Any, otherwise: Any = "") -> Any:
        return self.get(key, otherwise)

    def getInteger(self, key: Any, otherwise: Any = 0) -> Any:
        return self.get(key, otherwise)

    getLong = getFloat = getInteger

    def getBoolean(self, key: Any, otherwise: Any = False) -> Any:
        return self.get(key, otherwise)

    def flush(self) -> None:
        self.world.charge("Preferences.flush.entry", len(self.pairs))


class Bundle(Instance, stands_for="gdx.utils.I18NBundle java.util.Properties"):
    def prepare(self) -> None:
        self.texts: dict[str, str] = {}

    def createBundle(self, file: Any, *_: Any) -> "Bundle":
        made = Bundle(self.world)
        made.load(self.new(Reader, self.new(FileHandle, f"{path_of(file)}.properties")))
        return made

    def load(self, reader: Reader) -> None:
        pairs = (line.partition("=") for line in reader.rest.splitlines() if not line.startswith("#"))
        self.texts.update((key.strip(), value.strip()) for key, _, value in pairs)

    def get(self, key: str, *_: Any) -> str:
        return self.texts.get(key, key)

    format = get

    def getProperty(self, key: str, otherwise: Any = UNKNOWN) -> Any:
        return self.texts.get(key, otherwise)
