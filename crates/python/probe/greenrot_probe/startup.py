"""Installs the probe's hooks, which stay idle until test code or a test runner is imported."""

from __future__ import annotations

import atexit
import os

from . import imports, pytest_plugin, pytest_rewriter, sources, uncollected, unittest_hooks
from .compiler import Compiler
from .environment import Environment
from .plan import Plan
from .recorder import Recorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

LAUNCHERS = ("tox", "nox", "hatch", "pdm")


def start(folder: str, cache: str) -> None:
    if imports.is_hooked():
        return
    environment = Environment(folder)
    recorder = Recorder(Plan(folder))
    compiler = Compiler(recorder, cache)
    after_import: dict[str, Callable[[ModuleType], None]] = {
        "_pytest.config": lambda module: pytest_plugin.hook(module, recorder, environment),
        "_pytest.assertion.rewrite": lambda module: pytest_rewriter.hook(module, compiler),
        "unittest.case": lambda module: unittest_hooks.hook(module, recorder, environment),
        "unittest.loader": lambda module: uncollected.hook_discovery(module, recorder),
        "inspect": lambda module: sources.hook(module, recorder),
        **dict.fromkeys(LAUNCHERS, environment.follow_launcher),
    }
    get_code = imports.GetCode(compiler.code)
    vars(get_code)["find_hits"] = lambda: recorder.hits
    imports.hook(get_code, after_import)
    atexit.register(recorder.flush)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            after_in_parent=recorder.after_fork_in_parent,
            after_in_child=recorder.after_fork_in_child,
        )
