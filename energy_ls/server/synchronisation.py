"""Follows the editor's open texts and folders."""

from lsprotocol import types

from energy_ls.server.connection import Connection
from energy_ls.server.documents import Document, as_folders_spell_it, file_path, unsaved_path
from energy_ls.server.projects import Projects


def register(server: Connection) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        opened = params.text_document
        if file_path(opened.uri) is None:
            server.unsaved_paths[opened.uri] = unsaved_path(opened.uri, opened.language_id)
        _take_text(server, opened.uri, opened.version, opened.text)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        _take_text(server, uri, params.text_document.version, server.workspace.get_text_document(uri).source)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        if path := server.path_of(params.text_document.uri):
            server.documents.pop(path, None)
            _announce(server, path)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        """For an editor that watches no files, this is when changed settings are noticed."""
        if file_path(uri := params.text_document.uri) and (path := server.path_of(uri)):
            server.change(lambda projects: projects.saved(path))

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def did_change_folders(params: types.DidChangeWorkspaceFoldersParams) -> None:
        _set_folders(server, [folder.uri for folder in server.workspace.folders.values()])


def take_folders(server: Connection) -> None:
    """An editor that knows no folders may still name a root."""
    uris = [folder.uri for folder in server.workspace.folders.values()]
    _set_folders(server, uris or list(filter(None, [server.workspace.root_uri])))


def _set_folders(server: Connection, uris: list[str]) -> None:
    folders: list[str] = []
    for folder in filter(None, map(file_path, uris)):
        folders.append(as_folders_spell_it(folder, folders))
    server.folders = folders
    server.change(lambda projects: projects.set_folders(folders))


def _take_text(server: Connection, uri: str, version: int, text: str) -> None:
    if path := server.path_of(uri):
        # Half of a surrogate pair becomes "?", which is as wide.
        server.documents[path] = Document(uri, path, version, text.encode(errors="replace"))
        _announce(server, path)


def _announce(server: Connection, path: str) -> None:
    def take_newest(projects: Projects) -> None:
        """Of a burst of edits, only the last is parsed."""
        projects.set_document(path, server.documents.get(path))

    server.change(take_newest)
