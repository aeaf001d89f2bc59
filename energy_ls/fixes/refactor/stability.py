"""Whether a piece of code can change the value of an expression."""

from energy_ls.analysis.effects import may_effects
from energy_ls.core.spans import contains
from energy_ls.ir.expressions import (
    Assign,
    Binary,
    Call,
    Convert,
    Element,
    Expression,
    FieldAccess,
    Intrinsic,
    Length,
    Literal,
    Local,
    Node,
    This,
    Unary,
    unconverted,
)
from energy_ls.ir.statements import ForEach, Try
from energy_ls.ir.traversal import walk
from energy_ls.ir.types import STRING, UNKNOWN, TypeId, is_in_project
from energy_ls.library.facts import LIBRARY
from energy_ls.program.program import Program


class CodeEffects:
    """Any call that is not known to be pure may write any field or element, through any alias."""

    def __init__(self, program: Program, root: Node, owner: TypeId) -> None:
        self._root = root
        self._owner = owner
        self._effects = effects = may_effects(program, root)
        is_known = effects.is_complete and all(map(is_pure, effects.library_calls))
        self._may_write_anything = not is_known or any(map(self._runs_hidden_code, walk(root, into_lambdas=True)))

    def keeps(self, expression: Expression) -> bool:
        """Whether the expression has no effect, and the same value before, during and after the region."""
        match expression:
            case Literal() | This():
                return True
            case Local(variable=variable):
                return variable not in self._effects.variables and not contains(self._root, variable)
            case FieldAccess(field=field):
                is_fixed = field.key not in self._effects.fields and (field.is_final or not self._may_write_anything)
                is_kept = is_fixed and "volatile" not in field.modifiers
            case Element():
                is_kept = not (self._may_write_anything or self._effects.writes_elements)
            case Call():
                is_kept = is_pure(expression)
            case _:
                is_kept = isinstance(expression, Binary | Unary | Convert | Length) and expression.type != STRING
        return is_kept and all(isinstance(each, Expression) and self.keeps(each) for each in expression.children())

    def _runs_hidden_code(self, node: Node) -> bool:
        match node:
            case Binary() | Assign() if node.type == STRING:
                return any(isinstance(each, Expression) and _has_own_text(each) for each in node.children())
            case ForEach():
                return not node.collection.type.dimensions
            case FieldAccess():
                return "volatile" in node.field.modifiers or _may_initialise_class(node, self._owner)
            case Intrinsic():
                return node.operation == "monitor"
        return isinstance(node, Try) and bool(node.resources)


def is_pure(call: Call) -> bool:
    return call.target is not None and LIBRARY.purity.pure.lists(call.target.owner, call.name)


def can_run_anywhere(expression: Expression, owner: TypeId) -> bool:
    """Whether evaluating it where the program would not have cannot throw or start a class's initialiser."""
    for node in walk(expression):
        match node:
            case Element() | Length():
                return False
            case FieldAccess() if _may_initialise_class(node, owner) or not isinstance(node.receiver, This | None):
                return False
            case Convert() if not (node.type.is_primitive and node.operand.type.is_primitive):
                return False
            case Binary() | Unary() | Call() if _may_unbox(node):
                return False
            case Binary(operator="/" | "%") if node.type.name not in ("float", "double"):
                # A written cast could make it zero; an implied one only widens.
                divisor = unconverted(node.right)
                if not (isinstance(divisor, Literal) and divisor.value and divisor.start == node.right.start):
                    return False
    return True


def _may_unbox(node: Binary | Unary | Call) -> bool:
    """No conversion shows on a shift's operand, or on one whose type is not known."""
    operands = node.arguments if isinstance(node, Call) else node.children()
    primitive = [isinstance(each, Expression) and each.type.is_primitive for each in operands]
    is_identity = isinstance(node, Binary) and node.operator in ("==", "!=") and not any(primitive)
    is_typed = all(isinstance(each, Expression) and each.type != UNKNOWN for each in operands)
    return not (all(primitive) or (is_identity and is_typed))


def _may_initialise_class(access: FieldAccess, owner: TypeId) -> bool:
    field = access.field
    is_library_constant = field.is_final and field.type.is_primitive and not is_in_project(field.owner)
    return field.is_static and field.owner != owner and not is_library_constant


def _has_own_text(operand: Expression) -> bool:
    """Joining an object to a string calls its `toString`."""
    return not operand.type.is_primitive and operand.type != STRING
