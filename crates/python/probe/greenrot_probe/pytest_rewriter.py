"""Instruments the files that pytest compiles itself, to rewrite their assertions.

The probe replaces pytest's lookup in its bytecode cache. That is a private API: if a release
changes it too much, those files run uninstrumented and count as not observed.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .compiler import Compiler


def hook(rewriter: Any, compiler: Compiler) -> None:
    read_cache = getattr(rewriter, "_read_pyc", None)
    if read_cache is None:
        return

    def read_instrumented(path: Any, *args: Any, **options: Any) -> Any:
        config = compiler.recorder.plan.find(str(path)) and config_of_caller(rewriter)
        if config is None:
            return read_cache(path, *args, **options)

        def rewrite(tree: Any, source: bytes) -> None:
            if is_before_5():
                rewriter.rewrite_asserts(tree, path, config)
            else:
                rewriter.rewrite_asserts(tree, source, str(path), config)

        def compile_plainly() -> None:
            if read_cache(path, *args, **options) is None:
                rewriter._rewrite_test(*((config, path) if is_before_5() else (path, config)))

        code = compiler.code(str(path), compile_plainly, variant(config), rewrite)
        return read_cache(path, *args, **options) if code is None else code

    rewriter._read_pyc = read_instrumented


def config_of_caller(rewriter: Any) -> Any:
    """Finds the config of pytest's import hook on the stack, past any plugin's wrappers."""
    frame: Any = sys._getframe(2)
    while frame is not None and frame.f_globals is not vars(rewriter):
        frame = frame.f_back
    return frame and getattr(frame.f_locals.get("self"), "config", None)


def version() -> str:
    return str(sys.modules["_pytest"].__version__)


def is_before_5() -> bool:
    return version().startswith("4.")


def variant(config: Any) -> str:
    reports_passes = not is_before_5() and config.getini("enable_assertion_pass_hook")
    return f"-pytest-{version()}{'-passes' if reports_passes else ''}"
