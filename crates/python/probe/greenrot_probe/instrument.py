"""Applies a file's planned edits to its syntax tree.

Every inserted node takes the position of the code that it stands for, so line numbers,
tracebacks and coverage stay as they were.
"""

from __future__ import annotations

import _ast as ast
from _operator import is_not

from .failures import IN_CALL, IN_EXIT, IN_PLACE
from .look_edits import add_look
from .nodes import PLACEHOLDER, located_at, probe_call, spanning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from .plan import Edit, PlannedFile

# The kinds of edit, which `Anchor` in `front_end/plan.rs` describes.
BEFORE, AFTER, GUARD, EXPRESSION, CALLEE = "before", "after", "guard", "expression", "callee"

FAILS_IN = {ast.Assert: IN_PLACE, ast.Raise: IN_PLACE, ast.With: IN_EXIT, ast.AsyncWith: IN_EXIT}

BLOCKS = ("body", "orelse", "finalbody")
CLAUSES = ("handlers", "cases")


def instrument(tree: Any, file: PlannedFile, rewrite: Callable[[], None]) -> list[int]:
    """Returns the points for which this Python's tree has no node.

    pytest shows the parts of a failed `assert`, so looks go in only after its `rewrite`.
    """
    editor = Editor(file)
    editor.edit_blocks(tree)
    rewrite()
    unwatched = {look["point"] for looks in editor.looks.values() for look in looks}
    for holder, message, looks in editor.looked_at:
        for look in looks:
            if not add_look(holder, message, look, file.base):
                unwatched.add(look["point"])
    hit_kinds = (BEFORE, AFTER, EXPRESSION)
    unwatched.update(point for (kind, _), point in editor.edits.items() if kind in hit_kinds)
    return sorted(unwatched)


def bind(code: CodeType, hits: object) -> CodeType:
    """Replaces PLACEHOLDER with `hits`. Unlike a global, a constant shows in no namespace."""
    kind = type(code)
    constants = [
        (hits if it == PLACEHOLDER else it)
        if type(it) is str
        else (bind(it, hits) if type(it) is kind else it)
        for it in code.co_consts
    ]
    changed = any(map(is_not, constants, code.co_consts))
    return code.replace(co_consts=tuple(constants)) if changed else code


class Editor:
    def __init__(self, file: PlannedFile) -> None:
        self.base = file.base
        self.edits: dict[tuple[str, tuple[int, ...]], int] = {}
        self.looks: dict[tuple[int, ...], list[Edit]] = {}
        # Each is a statement, or the `try` around an `assert`; its message; and its looks.
        self.looked_at: list[tuple[Any, Any, list[Edit]]] = []
        for edit in file.edits():
            if edit["kind"] == "look":
                self.looks.setdefault(tuple(edit["at"]), []).append(edit)
            else:
                self.edits[edit["kind"], tuple(edit["at"])] = edit["point"]
        self.expression_lines = {at[0] for kind, at in self.edits if kind in (EXPRESSION, CALLEE)}

    def edit_blocks(self, node: Any) -> None:
        for field in BLOCKS:
            block = getattr(node, field, None)
            if block:
                block[:] = [new for old in block for new in self.edit_statement(old)]
        for field in CLAUSES:
            for clause in getattr(node, field, ()):
                self.edit_expressions(clause)
                self.edit_blocks(clause)

    def edit_statement(self, statement: Any) -> list[Any]:
        decorators = getattr(statement, "decorator_list", None)
        first = decorators[0] if decorators else statement
        position = (first.lineno, first.col_offset)
        if not self.expression_lines.isdisjoint(range(first.lineno, statement.end_lineno + 1)):
            self.edit_expressions(statement)
        self.edit_blocks(statement)
        at = located_at(first)
        statements = [statement]
        note = self.call(GUARD, position, "failed", at)
        if note is not None:
            note.args.append(ast.Constant(FAILS_IN.get(type(statement), IN_CALL), **at))
            body: list[Any] = [ast.Expr(note, **at), ast.Raise(None, None, **at)]
            handler = ast.ExceptHandler(None, None, body, **at)
            statements = [ast.Try(statements, [handler], [], [], **at)]
        if position in self.looks:
            holder = statements[0] if isinstance(statement, ast.Assert) else statement
            message = getattr(statement, "msg", None)
            self.looked_at.append((holder, message, self.looks.pop(position)))
        for kind, index in ((AFTER, 1), (BEFORE, 0)):
            hit = self.call(kind, position, "add", at)
            if hit is not None:
                statements.insert(index, ast.Expr(hit, **at))
        return statements

    def edit_expressions(self, node: Any) -> None:
        """Edits the expressions in a node, but not those of the statements in it."""
        for field in node._fields:
            value = getattr(node, field, None)
            if isinstance(value, list):
                value[:] = [self.edit_part(item) for item in value]
            elif isinstance(value, ast.AST):
                setattr(node, field, self.edit_part(value))

    def edit_part(self, node: Any) -> Any:
        if not isinstance(node, ast.AST) or isinstance(node, (ast.stmt, ast.excepthandler)):
            return node
        self.edit_expressions(node)
        if not isinstance(node, ast.expr):
            return node
        position = (node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0)
        at = located_at(node)
        if isinstance(node, ast.Call):
            watch = self.call(CALLEE, position, "watch", at)
            if watch is not None:
                watch.args.append(node.func)
                node.func = watch
        hit = self.call(EXPRESSION, position, "add", at)
        # `hits.add(n) or node` has the value of `node`, because `add` returns None.
        return node if hit is None else ast.BoolOp(ast.Or(), [hit, node], **spanning(node))

    def call(self, kind: str, position: tuple[int, ...], method: str, at: dict[str, Any]) -> Any:
        point = self.edits.pop((kind, position), None)
        if point is None:
            return None
        return probe_call(method, self.base + point, at)
