"""Finds where a test's function is written, looking through any decorators around it."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .plan import Plan

MOST_WRAPPERS = 50

# Why a test cannot be watched, and what to do about it.
INSTALLED = (
    "the runner loaded an installed copy of this file",
    "run the tests from the project's own files, as after `pip install -e .`",
)
MADE_BY_EXEC = (
    "the test's function is compiled from a string",
    "write it in the file, with parameters for what varies",
)


def body_hints(plan: Plan, holder: Any, name: str, function: Any) -> list[dict[str, object]]:
    """`holder` is the class or module in which the runner found the function under `name`."""
    by_position: list[dict[str, object]] = []
    code = innermost_code(function)
    path = code and plan.relative(code.co_filename)
    if code is not None and path:
        by_position.append({"path": path, "line": code.co_firstlineno})
        if code.co_name == name:
            return by_position
    # A decorator has hidden the function, or a factory has made it.
    hints = by_name(plan, holder, name) + by_position
    if hints and code is not None and code.co_filename.startswith("<"):
        hints[0]["unwatched"] = MADE_BY_EXEC
    original = None if hints or code is None else plan.original_of(code.co_filename)
    return [{"path": original, "unwatched": INSTALLED}] if original else hints


def innermost_code(function: Any) -> CodeType | None:
    for _ in range(MOST_WRAPPERS):
        inner = getattr(getattr(function, "hypothesis", None), "inner_test", None)
        for link in ("__func__", "__wrapped__", "func"):
            inner = inner or getattr(function, link, None)
        if inner is None:
            break
        function = inner
    code: Any = getattr(function, "__code__", None)
    return code if type(code) is type(by_name.__code__) else None


def by_name(plan: Plan, holder: Any, name: str) -> list[dict[str, object]]:
    module = holder
    if isinstance(holder, type):
        owner = next((base for base in holder.__mro__ if name in vars(base)), holder)
        module, name = sys.modules.get(owner.__module__), f"{owner.__qualname__}.{name}"
    filename = getattr(module, "__file__", None)
    path = plan.relative(filename) if isinstance(filename, str) else None
    return [{"path": path, "name": name}] if path else []
