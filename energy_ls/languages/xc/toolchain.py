"""The side of the `Toolchain` protocol that reads XMOS's build files and assembly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from posixpath import dirname, join

from energy_ls.core.errors import EnergyLsError
from energy_ls.core.spans import Location
from energy_ls.ir.outline import Annotation
from energy_ls.languages.front_end import ProjectView
from energy_ls.languages.toolchain import FirmwareEditor, Routine, Target
from energy_ls.languages.xc.assembly import routines_in
from energy_ls.languages.xc.build_defines import build_defines, nearest_build
from energy_ls.languages.xc.editing import XcEditor
from energy_ls.languages.xc.headers import HeaderSearch
from energy_ls.languages.xc.scanning import scan
from energy_ls.languages.xc.targets import build_target

_NEWEST_ARCHITECTURE = "__XS3A__"


class XcToolchain:
    def __init__(self, project: ProjectView) -> None:
        self._root, self._files, self._settings = project.root, project.files, project.settings.xc

    def target(self, directory: str) -> Target | None:
        return build_target(f"{directory}/", self._root, self._files)[0]

    def routines(self, usual: Target | None, *, is_flat: bool) -> Iterator[tuple[str, Routine]]:
        root, files = self._root, self._files
        search = HeaderSearch(None if is_flat else root, files, self._settings.include)
        beside = [join(root, name) for name in files.entries(root) if name.lower().endswith(".s")]
        for path in sorted({*beside, *search.files_ending(".s")}):
            # A library's assembly is usually all under a test of the architecture.
            target = self.target(dirname(path)) or usual
            macro = target.family.macro if target and target.family else _NEWEST_ARCHITECTURE
            defines = {macro: "1", **build_defines(path, root, files)[0], **self._settings.defines}
            with suppress(EnergyLsError):  # Calls of its routines stay unknown.
                yield from routines_in(path, defines, files, search).items()

    def comment_annotations(self, path: str) -> Sequence[Annotation]:
        return scan(self._files.read(path) or b"").annotations

    def macro_values(self, name: str, paths: Iterable[str], main: str) -> list[Location]:
        places = [place for path in paths for place in self._defined_values(name, path)]
        flag = re.compile(rb"-D\s*" + re.escape(name.encode()) + rb"=(\d+)\b")
        for build_file, content in nearest_build(main, self._root, self._files)[0]:
            places += (Location(build_file, *found.span(1)) for found in flag.finditer(content))
        return places

    def editor(self, path: str, source: bytes) -> FirmwareEditor:
        return XcEditor(path, source)

    def _defined_values(self, name: str, path: str) -> Iterator[Location]:
        for directive in scan(self._files.read(path) or b"").directives:
            words = directive.argument.split(maxsplit=1)
            if directive.name == "define" and len(words) == 2 and words[0] == name:
                end = directive.argument_start + len(directive.argument)
                yield Location(path, end - len(words[1]), end)
