"""Follows a pytest session in the first run of `mutate`, and takes it over in a worker."""

from __future__ import annotations

import os

from .mutant_survey import Survey
from .mutant_worker import Worker
from .system import join, realpath, relpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from .mutant_children import Role
    from .mutant_compiler import MutantCompiler
    from .mutant_switches import Mutants
    from .mutant_worker import Job


def hook(config_module: Any, switches: Survey | Mutants, role: Role, root: str) -> None:
    import pluggy

    mark = pluggy.HookimplMarker("pytest")
    modern = "wrapper" in pluggy.HookimplMarker.__call__.__code__.co_varnames
    wrapper: dict[str, Any] = {"wrapper" if modern else "hookwrapper": True}
    mark(tryfirst=True, **wrapper)(SurveyPlugin.pytest_runtest_protocol)
    mark(tryfirst=True)(Plugin.pytest_collection)
    mark(tryfirst=True)(SurveyPlugin.pytest_configure)
    mark(tryfirst=True)(WorkerPlugin.pytest_configure)
    mark(tryfirst=True)(WorkerPlugin.pytest_runtestloop)
    create = config_module.PytestPluginManager.__init__

    def create_with_plugin(manager: Any, *args: Any, **options: Any) -> None:
        create(manager, *args, **options)
        if role.may_run_tests:
            if isinstance(switches, Survey):
                manager.register(SurveyPlugin(role, switches, root), "greenrot")
            else:
                manager.register(WorkerPlugin(role, switches), "greenrot")

    config_module.PytestPluginManager.__init__ = create_with_plugin


def hook_rewriter(rewrite: Any, compiler: MutantCompiler) -> None:
    """pytest compiles a plugin's modules by itself, unless it finds them in its cache."""
    read_cached = rewrite._read_pyc

    def rewrite_asserts(tree: Any, source: bytes) -> None:
        takes_source = "source" in rewrite.rewrite_asserts.__code__.co_varnames
        rewrite.rewrite_asserts(tree, *[source] * takes_source)

    def read_instrumented(source: object, *args: Any) -> Any:
        return compiler.code(str(source), rewrite_asserts) or read_cached(source, *args)

    rewrite._read_pyc = read_instrumented


class Plugin:
    def __init__(self, role: Role) -> None:
        self.role = role
        self.outcome = "skipped"
        self.keys: dict[Any, str] = {}

    def pytest_collection(self, session: Any) -> None:
        # xdist's controller runs no test, and the processes that it starts do.
        if not session.config.pluginmanager.has_plugin("dsession"):
            self.role.claim()

    def pytest_itemcollected(self, item: Any) -> None:
        """A key has a case's position, because its id may differ from one process to the next."""
        place = getattr(item, "callspec", None)
        position = sorted(place.indices.items()) if place else ""
        self.keys[item] = f"{item.nodeid.partition('[')[0] if place else item.nodeid}{position}"

    def key(self, item: Any) -> str:
        return self.keys.get(item) or str(item.nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.outcome = "failed"
        elif self.outcome != "failed" and report.when == "call" and not hasattr(report, "context"):
            outcome = "passed" if report.passed else "skipped"
            self.outcome = "expected-failure" if hasattr(report, "wasxfail") else outcome


class SurveyPlugin(Plugin):
    def __init__(self, role: Role, survey: Survey, root: str) -> None:
        super().__init__(role)
        self.survey, self.root = survey, root
        self.paths: dict[str, str] = {}

    def pytest_configure(self) -> None:
        self.survey.become_host()

    def pytest_runtest_protocol(self, item: Any) -> Generator[None, object, object]:
        self.outcome = "skipped"
        self.survey.begin()
        try:
            return (yield)
        finally:
            file, colons, names = item.nodeid.partition("::")
            if file not in self.paths:
                whole = getattr(item, "path", None) or item.fspath
                self.paths[file] = relpath(realpath(str(whole)), self.root)
            test = self.paths[file] + colons + names.partition("[")[0]
            self.survey.end(self.key(item), test, self.paths[file], self.outcome)


class WorkerPlugin(Plugin):
    def __init__(self, role: Role, mutants: Mutants) -> None:
        super().__init__(role)
        self.mutants = mutants

    def pytest_configure(self, config: Any) -> None:
        import tempfile

        if hasattr(config.option, "dist"):
            config.option.dist, config.option.tx = "no", []
        # Each fork would otherwise leave a numbered folder of its own.
        config.option.basetemp = join(tempfile.gettempdir(), f"pytest-{os.getpid()}")

    def pytest_runtestloop(self, session: Any) -> None:
        worker = Worker(self.mutants)
        if session.testsfailed:
            worker.refuse()
        worker.serve([(self.key(item), item) for item in session.items], self.run)

    def run(self, job: Job, tests: list[Any]) -> None:
        followers: list[Any] = [item for _, item in tests[1:]]
        for (key, item), following in zip(tests, [*followers, None]):
            # Describing a failure takes longer than most tests do.
            item.repr_failure = item._repr_failure_py = lambda *_, **__: "failed"
            self.outcome = "skipped"
            job.begin(key)
            # pytest keeps the fixtures that the next item shares, which for the same item is all.
            kept = item.parent if id(item) == id(following) else following
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=kept)
            if not job.end(key, self.outcome):
                tear_down(item.session._setupstate)
                return


def tear_down(state: Any) -> None:
    try:
        state.teardown_all() if hasattr(state, "teardown_all") else state.teardown_exact(None)
    except Exception:
        # The mutant is still on, and has been noticed already.
        pass
