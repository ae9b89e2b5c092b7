#!/usr/bin/env python3
"""Checks the findings of `greenrot mutate` by editing the source and running the whole suite.

    mutate_findings.py PROJECT REPORT.json -- mvn -o -q -B test
    mutate_findings.py PROJECT REPORT.json --only has Stock.java:41 -- mvn -o -q -B test

It takes a seeded sample of the pseudo-tested functions, and puts each replacement in place of the
body in turn. A finding holds if the suite passes with every one. The exit code is 1 if any does
not hold, or, with `--only`, if any outcome differs from the report.

Each file is restored, even on Ctrl-C or SIGTERM. The emptied code runs with no protection, though,
so use a project that you can afford to lose. This script's Python must be able to parse the
project's.
"""

from __future__ import annotations

import argparse
import ast
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

JAVA_TOKEN = re.compile(
    r'//[^\r\n]*|/\*.*?\*/|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|[\w$]+|\S',
    re.DOTALL,
)
# What Maven and Gradle print when javac rejects the source.
NOT_COMPILED = re.compile(rb"COMPILATION ERROR|Compilation failure|Compilation failed")
PASSES, FAILS, HANGS, INVALID = "passes", "fails", "hangs", "does not compile"


class CannotEdit(Exception):
    """The source does not have the function that the report describes."""


@dataclass
class Function:
    path: str
    line: int
    name: str
    verdict: str
    # The source of each new body, and whether the report says that a test noticed it.
    replacements: dict[str, bool | None]

    def __str__(self) -> str:
        return f"{self.path}:{self.line} {self.name}"

    @property
    def bare_name(self) -> str:
        return re.split(r"[.:#]", self.name.partition("(")[0])[-1]

    def is_called(self, name: str) -> bool:
        """By its name, with or without its class and parameters, or as FILE:LINE."""
        names = [self.name, self.name.partition("(")[0], f"{self.path}:{self.line}"]
        return any(re.search(rf"(^|[.:#/$]){re.escape(name)}$", it) for it in names)


def read_report(path: Path) -> list[Function]:
    functions = []
    for it in json.loads(path.read_text(encoding="utf-8"))["functions"]:
        replacements = {each["code"]: each["noticed"] for each in it.get("replacements", [])}
        functions.append(Function(it["path"], it["line"], it["name"], it["verdict"], replacements))
    return sorted(functions, key=lambda it: (it.path, it.line))


def yields(node: ast.AST) -> bool:
    """A `yield` in a nested function belongs to that function."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
        return False
    own = isinstance(node, (ast.Yield, ast.YieldFrom))
    return own or any(yields(child) for child in ast.iter_child_nodes(node))


def edit_python(source: bytes, function: Function, code: str) -> bytes:
    """This works on bytes, since `ast` counts its columns in bytes of UTF-8."""
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    defs = {(it.lineno, it.name): it for it in ast.walk(ast.parse(source)) if isinstance(it, kinds)}
    node = defs.get((function.line, function.bare_name))
    if node is None:
        raise CannotEdit("no such function on that line")
    lines = source.splitlines(keepends=True)

    def offset(line: int | None, column: int | None) -> int:
        assert line is not None and column is not None
        return sum(map(len, lines[: line - 1])) + column

    first, last = node.body[0], node.body[-1]
    start = offset(first.lineno, first.col_offset)
    # A nested definition starts at its first decorator, above the line that `ast` gives.
    for decorator in getattr(first, "decorator_list", [])[:1]:
        start = source.rindex(b"@", 0, offset(decorator.lineno, decorator.col_offset))
    body = textwrap.dedent(code).encode().splitlines()
    if any(map(yields, node.body)) and not any(map(yields, ast.parse(b"\n".join(body)).body)):
        # An asynchronous generator may not return a value, even None.
        body = [*(body if isinstance(node, ast.FunctionDef) else []), b"return", b"yield"]
    if ast.get_docstring(node) is not None:
        body.insert(0, source[start : offset(first.end_lineno, first.end_col_offset)])
    indent = source[source.rfind(b"\n", 0, start) + 1 : start]
    if indent.strip():
        # The body is on the line of the `def`, so it moves to lines of its own.
        indent = lines[node.lineno - 1][: node.col_offset] + b"    "
        body.insert(0, b"")
    end = offset(last.end_lineno, last.end_col_offset)
    edited = source[:start] + (b"\n" + indent).join(body) + source[end:]
    compile(edited, function.path, "exec", dont_inherit=True)
    return edited


def closing(words: list[str], opening: int) -> int:
    """The index of the bracket that closes the one at `opening`."""
    depth = 0
    for index in range(opening, len(words)):
        depth += (words[index] in ("(", "{")) - (words[index] in (")", "}"))
        if depth == 0:
            return index
    raise CannotEdit("its brackets do not match")


def edit_java(source: bytes, function: Function, code: str) -> bytes:
    text = source.decode(errors="surrogateescape")
    tokens = [it for it in JAVA_TOKEN.finditer(text) if not it[0].startswith(("//", "/*"))]
    words = [it[0] for it in tokens]
    lines = io.StringIO(text, newline="").readlines()
    line = range(sum(map(len, lines[: function.line - 1])), sum(map(len, lines[: function.line])))
    bodies = []
    for index, token in enumerate(tokens[:-1]):
        if token.start() in line and words[index : index + 2] == [function.bare_name, "("]:
            after = closing(words, index + 1) + 1
            # Anything else after the parentheses makes this a call, or an abstract method.
            if words[after] in ("{", "throws"):
                bodies.append(words.index("{", after))
    if len(bodies) != 1:
        raise CannotEdit(f"{len(bodies)} methods of that name on that line")
    start, end = tokens[bodies[0]].end(), tokens[closing(words, bodies[0])].start()
    return f"{text[:start]} {code} {text[end:]}".encode(errors="surrogateescape")


EDITORS = {".py": edit_python, ".java": edit_java}


def write(path: Path, content: bytes) -> None:
    """Python reuses its bytecode for a source of the same size, written in the same second."""
    time.sleep(min(max(path.stat().st_mtime + 1.1 - time.time(), 0), 1.1))
    path.write_bytes(content)


@contextmanager
def changed(path: Path, content: bytes) -> Iterator[None]:
    original = path.read_bytes()
    try:
        write(path, content)
        yield
    finally:
        # A second Ctrl-C must wait until the file is back.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        path.write_bytes(original)
        write(path, original)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@dataclass
class Suite:
    project: Path
    command: list[str]
    timeout: float | None = None

    def run(self) -> tuple[str, bytes]:
        """The outcome and the output. No process of the run outlives it."""
        with tempfile.TemporaryFile() as log:
            child = subprocess.Popen(
                self.command,
                cwd=self.project,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            try:
                outcome = PASSES if child.wait(self.timeout) == 0 else FAILS
            except subprocess.TimeoutExpired:
                outcome = HANGS
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
            log.seek(max(log.seek(0, os.SEEK_END) - 1_000_000, 0))
            output = log.read()
        return INVALID if outcome == FAILS and NOT_COMPILED.search(output) else outcome, output

    def require_green(self, when: str) -> float:
        start = time.perf_counter()
        outcome, output = self.run()
        if outcome != PASSES:
            sys.exit(f"{when}, the suite {outcome}:\n{output.decode(errors='replace')[-4000:]}")
        return time.perf_counter() - start

    def run_with(self, function: Function, code: str) -> tuple[str, bytes]:
        path = self.project / function.path
        try:
            edited = EDITORS[path.suffix](path.read_bytes(), function, code)
        except (CannotEdit, SyntaxError, OSError) as error:
            return f"was not run ({error})", b""
        with changed(path, edited):
            return self.run()


def holds(function: Function, suite: Suite, options: argparse.Namespace) -> bool:
    """Tries each replacement, and prints the outcomes."""
    print(f"{function} ({function.verdict})", flush=True)
    agreed = bool(function.replacements)
    if not agreed:
        print("    the report has no replacement for it")
    for code, noticed in function.replacements.items():
        outcome, output = suite.run_with(function, code)
        allowed = {False: [PASSES], True: [FAILS, HANGS], None: [PASSES, FAILS, HANGS]}
        agrees = outcome in allowed[False if function.verdict == "pseudo-tested" else noticed]
        agreed &= agrees
        remark = "" if agrees else "  <- does not confirm the report"
        print(f"    `{code}`: the suite {outcome}{remark}", flush=True)
        if options.verbose and not agrees:
            print(textwrap.indent(output.decode(errors="replace")[-2000:], " " * 8))
    return agreed


def choose(functions: list[Function], options: argparse.Namespace) -> list[Function]:
    if options.only:
        for name in options.only:
            if not any(it.is_called(name) for it in functions):
                sys.exit(f"the report has no function `{name}`")
        return [it for it in functions if any(map(it.is_called, options.only))]
    findings = [it for it in functions if it.verdict == "pseudo-tested"]
    return random.Random(options.seed).sample(findings, min(options.sample, len(findings)))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("report", type=Path)
    parser.add_argument("-n", "--sample", type=int, default=20, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="a name, or FILE:LINE")
    parser.add_argument("--timeout", type=float, help="in seconds; by default 3 plain runs + 30")
    parser.add_argument("--verbose", action="store_true", help="show a surprising run's output")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    suite = Suite(options.project, sys.argv[split + 1 :])
    if not suite.command:
        parser.error("give the test command after `--`")
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, signal.default_int_handler)

    functions = choose(read_report(options.report), options)
    if not functions:
        sys.exit("the report has no pseudo-tested function")
    plain = suite.require_green("before any edit")
    suite.timeout = options.timeout or 3 * plain + 30
    refuted = [it for it in functions if not holds(it, suite, options)]
    what = "functions agree with the report" if options.only else "findings held"
    print(f"{len(functions) - len(refuted)} of {len(functions)} {what}")
    for function in refuted:
        print(f"not confirmed: {function}")
    # This also rebuilds the classes, which still hold the last replacement.
    suite.require_green("with every file restored")
    sys.exit(1 if refuted else 0)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("interrupted; every file is restored")
