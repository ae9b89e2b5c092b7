"""Reports the definitions and files that a runner saw, or could have seen, and passed over."""

from __future__ import annotations

import sys

from .system import basename, isfile, join, realpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .recorder import Recorder

DROPPED = "a decorator returned something other than the test"
NO_CASES = {"why": "its list of cases is empty, so pytest skips it", "obstacle": "no-cases"}
WHOLE_FILE = ""


def report(recorder: Recorder, path: str | None, name: str, why: dict[str, str]) -> None:
    if path and why:
        recorder.trace.queue({"type": "uncollected", "path": path, "name": name, **why})


def in_module(recorder: Recorder, module: Any, collectors: set[tuple[object, str]]) -> None:
    loaded: Any = getattr(module, "_obj", None)
    path = recorder.plan.relative(getattr(loaded, "__file__", None) or "<none>")
    for name, value in list(getattr(loaded, "__dict__", {}).items()):
        if issubclass(type(value), type) and value.__module__ == loaded.__name__:
            why = why_uncollected(module, name, value, (module, name) in collectors)
            report(recorder, path, name, why)
            for member, method in vars(value).items():
                if is_dropped(member, method):
                    report(recorder, path, f"{name}.{member}", {"why": DROPPED})
        elif is_dropped(name, value):
            report(recorder, path, name, {"why": DROPPED})


def is_dropped(name: str, value: object) -> bool:
    """A decorator that forgets to apply its mark returns the mark. One may also return nothing."""
    return name.startswith("test") and (value is None or type(value).__name__ == "MarkDecorator")


def why_uncollected(module: Any, name: str, candidate: type, visited: bool) -> dict[str, str]:
    """`visited` means that the class got a collector, which a plugin may give to any class."""
    bases = candidate.__mro__[:-1]
    if type.__subclasses__(candidate) or any(
        "__test__" in vars(base) or base.__module__ == "unittest.case" for base in bases
    ):
        return {}
    if not module.classnamefilter(name):
        why = "its name is not one that pytest collects"
        return {} if visited else {"why": why, "obstacle": "name"}
    for constructor in ("__init__", "__new__"):
        if any(constructor in vars(base) for base in bases):
            why = f"pytest collects no class that has {constructor}"
            return {"why": why, "obstacle": "constructor"}
    return {}


def without_cases(recorder: Recorder, items: list[Any]) -> None:
    """pytest gives such a test one skipped case, whose arguments are not set."""
    not_set = getattr(sys.modules.get("_pytest.compat"), "NOTSET", object())
    for item in items:
        arguments = getattr(getattr(item, "callspec", None), "params", {})
        if any(it is not_set for it in arguments.values()):
            path = recorder.plan.relative(item.module.__file__)
            report(recorder, path, item.function.__qualname__, NO_CASES)


def of_pytest_session(recorder: Recorder, config: Any, modules: list[Any]) -> None:
    from fnmatch import fnmatch

    invocation = getattr(config, "invocation_params", None)
    start = str(invocation.dir if invocation else config.invocation_dir)
    roots = tuple(join(realpath(join(start, str(it))), "") for it in config.args)
    files = [realpath(str(getattr(it, "path", None) or it.fspath)) for it in modules]
    searched = {it[: -len(basename(it))] for it in files}.union(roots)
    test_folders = tuple(it for it in searched if basename(it[:-1]).startswith("test"))
    patterns = [f"*/{it}" if "/" in it else it for it in config.getini("python_files")]
    has_test_paths = not config.option.file_or_dir and config.getini("testpaths")
    for path, file in files_not_loaded(recorder):
        is_named_so = any(fnmatch(file if "/" in it else basename(file), it) for it in patterns)
        is_near = file[: -len(basename(file))] in searched or file.startswith(test_folders)
        if not is_named_so and file.startswith(roots) and is_near:
            why = "its file's name matches none of pytest's patterns, and nothing imports it"
            report(recorder, path, WHOLE_FILE, {"why": why, "obstacle": "file-name"})
        elif is_named_so and has_test_paths and not join(file, "").startswith(roots):
            why = "its file is outside `testpaths`, and nothing imports it"
            report(recorder, path, WHOLE_FILE, {"why": why, "obstacle": "path"})


def hook_discovery(loader_module: Any, recorder: Recorder) -> None:
    import functools

    discover = loader_module.TestLoader.discover

    @functools.wraps(discover)
    def discover_watched(loader: Any, start_dir: Any, *args: Any, **options: Any) -> object:
        suite = discover(loader, start_dir, *args, **options)
        pattern = args[0] if args else options.get("pattern", "test*.py")
        if pattern == "test*.py" and not recorder.running:
            of_discovery(recorder, join(realpath(start_dir), ""))
        return suite

    loader_module.TestLoader.discover = discover_watched


def of_discovery(recorder: Recorder, root: str) -> None:
    for path, file in files_not_loaded(recorder):
        folder = file[: -len(basename(file))]
        if not file.startswith(root):
            continue
        if folder != root and not isfile(join(folder, "__init__.py")):
            why = "its folder has no `__init__.py`, so unittest does not search it"
            report(recorder, path, WHOLE_FILE, {"why": why, "obstacle": "path"})
        elif not basename(path).startswith("test"):
            why = "its file's name does not start with `test`, and nothing imports it"
            report(recorder, path, WHOLE_FILE, {"why": why, "obstacle": "file-name"})


def files_not_loaded(recorder: Recorder) -> Iterator[tuple[str, str]]:
    """The relative and the absolute path of each such file of test code."""
    loaded = {record["path"] for record in recorder.files}
    for path in recorder.plan.index() if loaded else ():
        if path not in loaded:
            yield path, join(recorder.plan.root, *path.split("/"))
