"""The languages that have a front end. One is imported only when a project has a file in its language."""

from energy_ls.core.platforms import Platform
from energy_ls.languages.front_end import FrontEnd, Language, ProjectView
from energy_ls.languages.toolchain import Toolchain


def _java(language: Language, project: ProjectView) -> FrontEnd:
    from energy_ls.languages.java.front_end import JavaFrontEnd

    return JavaFrontEnd(language.name)


def _xc(language: Language, project: ProjectView) -> FrontEnd:
    from energy_ls.languages.xc.front_end import XcFrontEnd

    return XcFrontEnd(project.root, project.files, project.settings.xc, is_flat=project.is_flat)


LANGUAGES = {
    "java": Language("java", Platform.JVM, (".java",), _java),
    "xc": Language("xc", Platform.XCORE, (".xc", ".c", ".h"), _xc),
}


def toolchain_for(project: ProjectView) -> Toolchain:
    from energy_ls.languages.xc.toolchain import XcToolchain

    return XcToolchain(project)


def language_of(path: str) -> Language | None:
    suffix = suffix_of(path)
    return next((each for each in LANGUAGES.values() if suffix in each.suffixes), None)


def platform_of(path: str) -> Platform | None:
    language = language_of(path)
    return language.platform if language else None


def is_header(path: str) -> bool:
    return suffix_of(path) == ".h"


def is_firmware_source(path: str) -> bool:
    return platform_of(path) is Platform.XCORE and not is_header(path)


def suffix_of(path: str) -> str:
    return path[path.rfind(".") :].lower()
