"""Builds the syntax nodes through which instrumented code calls the probe."""

from __future__ import annotations

import _ast as ast

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Replaced by the set of hits at load time, as only plain constants can be compiled and cached.
PLACEHOLDER = "\0greenrot hits"


def probe_call(method: str, hit: int, at: dict[str, Any], *arguments: Any) -> Any:
    """Each argument is a node, or a string for a constant."""
    function = ast.Attribute(ast.Constant(PLACEHOLDER, **at), method, ast.Load(), **at)
    nodes = [it if isinstance(it, ast.expr) else ast.Constant(it, **at) for it in (hit, *arguments)]
    return ast.Call(function, nodes, [], **at)


def located_at(node: Any) -> dict[str, Any]:
    line, column = node.lineno, node.col_offset
    return {"lineno": line, "col_offset": column, "end_lineno": line, "end_col_offset": column}


def spanning(node: Any) -> dict[str, Any]:
    return {name: getattr(node, name) for name in node._attributes if hasattr(node, name)}
