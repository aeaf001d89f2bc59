"""The fix that switches off the sensors that a launcher leaves on."""

from functools import partial
from itertools import count, islice

from energy_ls.core.edits import Edit, Fix
from energy_ls.games.sensors import Launcher, launchers_with_idle_sensors
from energy_ls.ir.declarations import INITIALISER
from energy_ls.ir.expressions import Assign, Call, Convert, Expression, FieldAccess, Lambda, Local, New, Node, This
from energy_ls.ir.statements import Declare, Evaluate, Jump, JumpKind, Loop, Try
from energy_ls.ir.types import simple_name
from energy_ls.languages.editing import Lines, SourceEditor
from energy_ls.languages.tokens import count_of_word
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program
from energy_ls.symbols.hierarchy import ancestors


def switch_off(program: Program, launcher: Launcher, title: str) -> Fix | None:
    statement, given = _statement_of(program, launcher), _configuration_of(launcher)
    is_named = isinstance(given, Local | FieldAccess) and _is_ready(program, given, launcher.start.arguments[0])
    is_new = given is None or (isinstance(given, New) and not given.arguments and given.type.name == given.owner.name)
    if statement is None or not (is_named or is_new):
        return None
    caveat = _caveat(program, launcher)
    return Fix(title, partial(_edits, program, launcher, statement), safe=not caveat, caveat=caveat)


def _configuration_of(launcher: Launcher) -> Expression | None:
    return next(iter(launcher.start.arguments[1:]), None)


def _edits(program: Program, launcher: Launcher, statement: Node) -> list[Edit]:
    method_id, given = launcher.method, _configuration_of(launcher)
    editor = program.editor(program.place_of(method_id)[0].path)
    syntax = editor.syntax
    if given is None or isinstance(given, New):
        name = _free_name(program, launcher)
        lines = _pass_configuration(program, launcher, editor, given, name)
    else:
        name, lines = program.text_of(method_id, given).encode(), Lines()
    for sensor in launcher.idle_sensors:
        if sensor.switched_on_by:
            editor.replace(program.locate(method_id, sensor.switched_on_by), syntax.truth(False))
        else:
            lines += syntax.assignment(syntax.member(name, sensor.flag), [syntax.truth(False)])
    if lines:
        editor.insert_before_statement(program.locate(method_id, statement), lines)
    return editor.edits


def _free_name(program: Program, launcher: Launcher) -> bytes:
    """The cases of a switch share their variables, so each launcher of a method takes a name of its own."""
    unit = program.place_of(launcher.method)[1].unit
    names = (f"config{number if number > 1 else ''}" for number in count(1))
    free = (each for each in names if unit not in program.index.mentions[each])
    others = (each for each in launchers_with_idle_sensors(program) if each.method == launcher.method)
    return next(islice(free, sum(each.start.start < launcher.start.start for each in others), None)).encode()


def _pass_configuration(
    program: Program, launcher: Launcher, editor: SourceEditor, given: New | None, name: bytes
) -> Lines:
    """Hands the call a local in place of a new configuration, or of none. Gives the local's declaration."""
    if given:
        type_name = editor.created_type(program.locate(launcher.method, given))
        editor.replace(program.locate(launcher.method, given), name)
    else:
        package, _, simple = LIBRARY.sensors.configuration.rpartition(".")
        type_name = simple.encode()
        editor.add_argument(program.locate(launcher.method, launcher.start), name)
        imports = next(iter(program.place_of(launcher.method)[0].types.values())).imports
        if simple not in imports.single and package not in imports.on_demand:
            editor.add_import(LIBRARY.sensors.configuration)
    return editor.syntax.local(type_name, name, [editor.syntax.creation(type_name)])


def _statement_of(program: Program, launcher: Launcher) -> Node | None:
    """The one that always starts the game, if others can stand before it."""
    flow = program.flow(launcher.method)
    statement = next(
        each for each, _ in flow.ancestors(launcher.start) if not isinstance(each, Call | Assign | Convert)
    )
    is_simple = isinstance(statement, Evaluate | Declare) or (
        isinstance(statement, Jump) and statement.kind is JumpKind.RETURN
    )
    is_in_block = not isinstance(flow.parents.get(statement), Loop | Try | Lambda)
    return statement if is_simple and is_in_block and flow.body.method.name != INITIALISER else None


def _is_ready(program: Program, given: Local | FieldAccess, game: Expression) -> bool:
    """Whether it is a configuration, and the same one just before the call. Old versions take a boolean instead."""
    is_configuration = LIBRARY.sensors.configuration.simple in map(
        simple_name, ancestors(program.symbols, given.type.name)
    )
    is_plain = isinstance(given, Local) or (isinstance(given.receiver, This | None) and type(game) is not Call)
    return is_configuration and is_plain


def _caveat(program: Program, launcher: Launcher) -> str:
    source = program.source_of(launcher.method, program.known_body(launcher.method).root)
    for sensor in launcher.idle_sensors:
        if count_of_word(source, sensor.flag) > bool(sensor.switched_on_by):
            return f"other code here uses `{sensor.flag}`"
    for name in (name for sensor in LIBRARY.sensors.sensor for name in sensor.readers):
        units = filter(None, (program.index.units[each] for each in program.index.mentions[name]))
        if any(f'"{name}"'.encode() in each.text for each in units):
            return f"`{name}` may be called by reflection"
    return ""
