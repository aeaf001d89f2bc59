"""Which front end reads which file."""

from posixpath import splitext

from energy_ls.core.files import Files
from energy_ls.core.settings import Settings
from energy_ls.symbols.front_end import FrontEnd

LANGUAGE_OF_SUFFIX = {".java": "java"}


def language_of(path: str) -> str | None:
    return LANGUAGE_OF_SUFFIX.get(splitext(path)[1].lower())


def create_front_end(language: str, root: str, files: Files, settings: Settings) -> FrontEnd:
    """A front end is imported only when a project has a file in its language."""
    from energy_ls.java.front_end import JavaFrontEnd

    return JavaFrontEnd()
