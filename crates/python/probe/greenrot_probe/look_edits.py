"""Routes a value through the probe, in a statement that pytest may have rewritten.

pytest turns an `assert` into one assignment for each part of the condition, and an `if` that
raises. A path through the condition is followed through those assignments.
"""

from __future__ import annotations

import _ast as ast

from .nodes import located_at, probe_call, spanning

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .plan import Edit


def add_look(holder: Any, message: Any, look: Edit, base: int) -> bool:
    """Returns False if the statement has no such place."""
    hit, question, name = base + look["point"], look["question"], look["name"]
    if question == "raised":
        at = located_at(holder.body[0])
        note = ast.Expr(probe_call("look_at_error", hit, at, question, name), **at)
        handler = ast.ExceptHandler(None, None, [note, ast.Raise(None, None, **at)], **at)
        holder.body = [ast.Try(holder.body, [handler], [], [], **at)]
        return True
    try:
        parent, field = place_of(holder, look["path"])
        node = read(parent, field)
        at = spanning(node)
        if question not in ("expected", "alike"):
            write(parent, field, probe_call("look", hit, at, node, question, name))
        elif isinstance(holder, ast.Try):
            other = message if name else ...
            write(parent, field, probe_call("look", hit, at, node, question, other))
        else:
            pair = probe_call("look_at_pair", hit, at, *node.args[:2], question)
            node.args[:2] = [ast.Starred(pair, ast.Load(), **at)]
    except (AttributeError, IndexError):
        return False
    return True


def place_of(holder: Any, path: list[str]) -> tuple[Any, str]:
    """The node and the field that hold the expression."""
    statements = holder.body if isinstance(holder, ast.Try) else []
    parent, field = condition_in(statements) if statements else (holder, "value")
    for step in path:
        node = without_looks(read(parent, field))
        assignments = list(assignments_to(getattr(node, "id", ""), statements))
        if assignments and step.startswith("values."):
            # Each operand of `and` is assigned to the same variable in turn.
            parent, field = assignments[int(step.partition(".")[2])], "value"
        else:
            parent, field = without_looks(assignments[0].value) if assignments else node, step
    return parent, field


def assignments_to(name: str, statements: list[Any]) -> Iterator[Any]:
    for statement in statements:
        if isinstance(statement, ast.If):
            yield from assignments_to(name, statement.body)
        elif isinstance(statement, ast.Assign) and getattr(statement.targets[0], "id", 0) == name:
            yield statement


def condition_in(statements: list[Any]) -> tuple[Any, str]:
    if isinstance(statements[0], ast.Assert):
        return statements[0], "test"
    choices = [it for it in statements if isinstance(it, ast.If)]
    return [it for it in choices if isinstance(it.body[-1], ast.Raise)][-1].test, "operand"


def without_looks(node: Any) -> Any:
    function = getattr(node, "func", None)
    is_the_probes = isinstance(getattr(function, "value", None), ast.Constant)
    is_a_look = is_the_probes and getattr(function, "attr", "") == "look"
    return without_looks(node.args[1]) if is_a_look else node


def read(parent: Any, field: str) -> Any:
    """`args.0` is the first item of the field `args`."""
    name, _, index = field.partition(".")
    return getattr(parent, name)[int(index)] if index else getattr(parent, name)


def write(parent: Any, field: str, node: Any) -> None:
    name, _, index = field.partition(".")
    if index:
        getattr(parent, name)[int(index)] = node
    else:
        setattr(parent, name, node)
