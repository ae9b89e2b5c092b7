"""Carries the switches into the processes that tests start, where a function may also run."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

    from .mutant_compiler import MutantCompiler
    from .mutant_plan import MutantPlan

CHILD_VARIABLE = "GREENROT_CHILD"


class Role:
    """Tells the suite's own run from one that a test starts, in this process or in a child."""

    def __init__(self) -> None:
        self.may_run_tests = CHILD_VARIABLE not in os.environ

    def claim(self) -> None:
        self.may_run_tests = False
        os.environ[CHILD_VARIABLE] = "1"


def hook_subprocess(
    subprocess: Any, folder: str, role: Role, isolated: Callable[[list[str]], None]
) -> None:
    """Puts the probe back into an environment that a test or a launcher has built for a child.

    `isolated` gets the command of a Python that will ignore the probe all the same.
    """
    import functools

    start = subprocess.Popen.__init__
    own = {name: it for name, it in os.environ.items() if name == "GREENROT_WORKER"}

    @functools.wraps(start)
    def start_with_probe(process: Any, args: Any, *more: Any, **options: Any) -> None:
        given = args if isinstance(args, (list, tuple)) else [args]
        words = [os.fsdecode(it) for it in given if isinstance(it, (str, bytes, os.PathLike))]
        variables = options.get("env")
        variables = os.environ if variables is None else variables
        path = variables.get("PYTHONPATH", "")
        if folder not in path.split(os.pathsep) and not prints_its_environment(words):
            role_of_child = {} if role.may_run_tests else {CHILD_VARIABLE: "1"}
            path = os.pathsep.join([folder, path] if path else [folder])
            options["env"] = {**variables, **own, **role_of_child, "PYTHONPATH": path}
        if ignores_the_probe(words) and not role.may_run_tests:
            isolated(words)
        start(process, args, *more, **options)

    subprocess.Popen.__init__ = start_with_probe


def prints_its_environment(words: list[str]) -> bool:
    return len(words) == 1 and os.path.basename(words[0]) in ("env", "printenv")


def ignores_the_probe(command: list[str]) -> bool:
    """The Python may be anywhere in the command, as it is behind `env` or in a line for a shell."""
    words = [it.strip("'\"") for it in " ".join(command).split()]
    in_options = has_lost_the_path = False
    for before, word in zip(["", *words], words):
        if word.startswith("PYTHONPATH=") or (os.path.basename(before), word) == ("env", "-i"):
            has_lost_the_path = "$" not in word
        elif os.path.basename(word).startswith("python"):
            in_options = True
        elif not word.startswith("-") or word in ("-c", "-m"):
            in_options = in_options and before in ("-W", "-X")
        elif in_options and word[1:2] not in "-WX" and {"I", "E", "S"} & set(word):
            return True
        if in_options and has_lost_the_path:
            return True
    return False


def functions_named_in(words: list[str], plan: MutantPlan) -> list[int]:
    """The functions of each package or top-level module that a command mentions."""
    text = " ".join(words).replace(sys.executable, " ").replace(plan.root, " ")
    names = set("".join(c if c.isalnum() or c == "_" else " " for c in text).split())
    files = [file for namesakes in plan.by_name.values() for file in namesakes]
    named = [it for it in files if names & set(it["path"][:-3].split("/"))]
    return [function["number"] for file in named for function in file["functions"]]


def take_over_script(compiler: MutantCompiler) -> None:
    """Python compiles a script without a loader, so the instrumented copy runs in its place."""
    script = getattr(sys, "argv", [""])[0]
    if not script.endswith(".py") or compiler.plan.find(script) is None:
        return

    def at_start(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_globals.get("__name__") == "__main__":
            sys.setprofile(None)
            code = compiler.code(frame.f_code.co_filename)
            if code is not None:
                exec(code, frame.f_globals)
                sys.exit()

    sys.setprofile(at_start)
