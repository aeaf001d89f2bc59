from energy_ls.core.settings import Settings
from energy_ls.server.open_project import OpenProject
from energy_ls.server.warming import Warming
from energy_ls.workspace.project import Project
from tests.server.editor import SCREEN
from tests.support import write_files


def test_a_file_is_prepared_once_each_time_it_is_opened(tmp_path):
    write_files(tmp_path, {"Menu.java": SCREEN})
    project, checkpoints = Project(tmp_path.as_posix()), []
    opened = OpenProject(project, Settings(), {}, lambda _: project, lambda: checkpoints.append(None))
    opened.index_step()
    warming, edited = Warming(), {f"{project.root}/Menu.java": opened}
    checkpoints.clear()
    warming.next(edited).work()
    assert checkpoints
    assert warming.next(edited) is None
    assert warming.next({}) is None
    assert warming.next(edited)
