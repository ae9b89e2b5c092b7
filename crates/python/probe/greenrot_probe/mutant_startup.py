"""Installs the hooks of `mutate`: for its first run, for a worker, or for a child of either."""

from __future__ import annotations

import atexit
import builtins
import os
import sys

from . import imports, mutant_children, mutant_pytest, mutant_unittest
from .mutant_compiler import MutantCompiler
from .mutant_plan import MutantPlan
from .mutant_survey import Survey
from .mutant_switches import NAME, Mutants
from .system import join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType

CHANGED = "its file changed while the tests ran"
OWN_LOADER = "its module is loaded by an import hook, which keeps the probe out"
ISOLATED = "a test may run it in a Python that ignores PYTHONPATH, as one with `-E` does"


def start(folder: str, cache: str) -> None:
    if hasattr(builtins, NAME):
        return
    plan, role = MutantPlan(join(folder, "plan.json")), mutant_children.Role()
    worker = os.environ.get("GREENROT_WORKER")
    switches = Mutants(plan.count, worker) if worker else Survey(plan.count, plan.traces)
    setattr(builtins, NAME, switches)

    def unwatched(functions: list[int], why: str) -> None:
        if functions and isinstance(switches, Survey):
            switches.write({"type": "unwatched", "functions": functions, "why": why})

    def isolated(words: list[str]) -> None:
        unwatched(mutant_children.functions_named_in(words, plan), ISOLATED)

    compiler = MutantCompiler(plan, cache, lambda functions: unwatched(functions, CHANGED))
    after_import: dict[str, Callable[[ModuleType], None]] = {
        "_pytest.config": lambda it: mutant_pytest.hook(it, switches, role, plan.root),
        "_pytest.assertion.rewrite": lambda it: mutant_pytest.hook_rewriter(it, compiler),
        "unittest": lambda it: mutant_unittest.hook(it, switches, role, plan.root),
        "subprocess": lambda it: mutant_children.hook_subprocess(it, folder, role, isolated),
    }
    imports.hook(imports.GetCode(lambda path, _: compiler.code(path)), after_import)
    mutant_children.take_over_script(compiler)
    if isinstance(switches, Survey):
        os.register_at_fork(after_in_child=switches.after_fork)
        atexit.register(lambda: unwatched(loaded_without_switches(plan), OWN_LOADER))
        atexit.register(switches.at_exit)


def loaded_without_switches(plan: MutantPlan) -> list[int]:
    # Any attribute of a lazy module would load it.
    modules = [it for it in list(sys.modules.values()) if type(it) is type(sys)]
    paths = [vars(it).get("__file__") for it in modules if NAME not in vars(it)]
    files = [plan.find(path) for path in paths if isinstance(path, str)]
    return [function["number"] for file in files if file for function in file["functions"]]
