import pytest

from tests.server.editor import Editor


@pytest.fixture
async def editor(tmp_path):
    directory = tmp_path / "mon jeu é"
    directory.mkdir()
    editor = Editor(directory)
    yield editor
    await editor.stop()
