"""Compiles production code with a switch at the start of each function, and caches the result."""

from __future__ import annotations

import marshal
import sys
from _imp import source_hash

from .mutant_switches import NAME
from .system import join, read, write_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from .mutant_plan import Function, MutantPlan

ENTRY = "if {name}[{number}] and {name}.enter({number}):\n"
REPLACEMENT = "  return {name}.value({number})"
GENERATOR_REPLACEMENT = "  if {name}.yields({number}): yield\n  return"
RESULT = "{name}.returning({number}, VALUE) if {name}[{flag}] else VALUE"
BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")


class MutantCompiler:
    def __init__(self, plan: MutantPlan, cache: str, missed: Callable[[list[int]], None]) -> None:
        """`missed` gets the functions that turn out not to be in a loaded file."""
        self.plan, self.cache, self.missed = plan, cache, missed

    def code(self, path: str, prepare: Callable[[Any, bytes], None] | None = None) -> Any:
        """Returns None for a file that is not planned. `prepare` may change the tree first."""
        file = self.plan.find(path)
        if file is None:
            return None
        try:
            source = read(path)
        except OSError:
            return None
        variant = repr((path, sys.version, sys.flags.optimize, prepare is None))
        entry = join(self.cache, source_hash(0, variant.encode()).hex())
        content = source_hash(0, source + repr((file, self.plan.count)).encode())
        try:
            cached, missed, code = marshal.loads(read(entry))
        except (OSError, EOFError, ValueError, TypeError):
            cached = None
        if cached != content:
            try:
                missed, code = self.compile(path, source, file["functions"], prepare)
                write_whole(entry, marshal.dumps((content, missed, code)))
            except (SyntaxError, RecursionError):
                return None
            except OSError:
                pass
        self.missed(missed)
        return code

    def compile(
        self,
        path: str,
        source: bytes,
        functions: list[Function],
        prepare: Callable[[Any, bytes], None] | None,
    ) -> tuple[list[int], CodeType]:
        tree = parse(source, path)
        if prepare:
            prepare(tree, source)
        wanted = {(it["name"], it["line"]): it for it in functions}
        self.instrument(tree, None, wanted)
        # Builtins are cleared at exit, before the last `__del__` has run. A global is not.
        insert(tree.body, parse(f"{NAME} = {NAME}").body[0])
        code: CodeType = compile(tree, path, "exec", dont_inherit=True)
        return [it["number"] for it in wanted.values()], code

    def instrument(
        self, node: Any, function: Function | None, wanted: dict[tuple[str, int], Function]
    ) -> None:
        kind = type(node).__name__
        if kind in ("FunctionDef", "AsyncFunctionDef"):
            function = wanted.pop((node.name, node.lineno), None)
        elif kind == "Return" and node.value and function and not function["generator"]:
            choice = self.fill(RESULT, function).value
            place(choice, node)
            choice.body.args[1] = choice.orelse = node.value
            node.value = choice
        for block in BLOCKS:
            for inner in getattr(node, block, ()):
                self.instrument(inner, function, wanted)
        if kind in ("FunctionDef", "AsyncFunctionDef") and function:
            replacement = GENERATOR_REPLACEMENT if function["generator"] else REPLACEMENT
            insert(node.body, self.fill(ENTRY + replacement, function))

    def fill(self, template: str, function: Function) -> Any:
        number = function["number"]
        text = template.format(name=NAME, number=number, flag=self.plan.count + number)
        return parse(text).body[0]


def parse(source: str | bytes, path: str = "<greenrot>") -> ast.Module:
    """Avoids the `ast` module, because a test may check that nothing has imported it."""
    from _ast import PyCF_ONLY_AST

    tree: Any = compile(source, path, "exec", PyCF_ONLY_AST, dont_inherit=True)
    return tree  # type: ignore[no-any-return]


def insert(body: list[Any], statement: Any) -> None:
    """Puts a statement after the docstring and the `__future__` imports, which must come first."""
    first = body[0]
    is_text = type(first).__name__ == "Expr" and type(getattr(first.value, "value", 0)) is str
    position = int(is_text)
    while position < len(body) and getattr(body[position], "module", "") == "__future__":
        position += 1
    place(statement, body[min(position, len(body) - 1)])
    body.insert(position, statement)


def place(node: Any, at: Any) -> None:
    """Gives new code the position of the code that follows it, so that no line number changes."""
    if "lineno" in node._attributes:
        node.lineno = node.end_lineno = at.lineno
        node.col_offset = node.end_col_offset = at.col_offset
    for field in node._fields:
        value = getattr(node, field, None)
        for part in value if isinstance(value, list) else [value]:
            if hasattr(part, "_fields"):
                place(part, at)
