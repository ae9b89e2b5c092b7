"""Follows a pytest session: its tests, their outcomes, and what it leaves out."""

from __future__ import annotations

import os
import sys

from . import uncollected
from .bodies import body_hints
from .caution import Caution
from .recorder import test_fields
from .rerun import PytestRerun
from .subset import PytestSubset, Subset, filename_of
from .system import get_ident, getpid, join, relpath
from .trace_file import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import Any

    from .environment import Environment
    from .recorder import Case, Recorder


def hook(config_module: Any, recorder: Recorder, environment: Environment) -> None:
    """Registers the plugin without a variable or entry point, which children would inherit."""
    import functools

    import pluggy

    modern = "wrapper" in pluggy.HookimplMarker.__call__.__code__.co_varnames
    wrapper: dict[str, Any] = {"wrapper" if modern else "hookwrapper": True}
    pluggy.HookimplMarker("pytest")(tryfirst=True, **wrapper)(Plugin.pytest_runtest_protocol)
    # The innermost wrapper sees the items before `--last-failed` drops any.
    pluggy.HookimplMarker("pytest")(trylast=True, **wrapper)(Plugin.pytest_make_collect_report)
    pluggy.HookimplMarker("pytest")(tryfirst=True)(Plugin.pytest_collection)
    pluggy.HookimplMarker("pytest")(tryfirst=True)(Plugin.pytest_runtest_setup)
    # A sharding plugin must see the whole suite first, so that it makes the same shards as before.
    pluggy.HookimplMarker("pytest")(trylast=True)(PytestRerun.pytest_collection_modifyitems)

    pluggy.HookimplMarker("pytest")(trylast=True)(PytestSubset.pytest_collection_modifyitems)
    pluggy.HookimplMarker("pytest")(tryfirst=True)(PytestSubset.pytest_make_collect_report)

    create = config_module.PytestPluginManager.__init__

    @functools.wraps(create)
    def create_with_plugin(manager: Any, *args: Any, **options: Any) -> None:
        create(manager, *args, **options)
        # A pytest session that a test itself starts is not followed.
        if not recorder.running:
            plugin = Plugin(recorder, environment)
            manager.register(plugin, "greenrot")
            if recorder.plan.left_out is not None:
                rerun = PytestRerun(recorder.plan.left_out, lambda item: plugin.describe(item)[0])
                manager.register(rerun, "greenrot-rerun")
            if recorder.plan.subset is not None:
                subset = Subset(recorder.plan, recorder.plan.subset)
                manager.register(PytestSubset(subset), "greenrot-subset")

    config_module.PytestPluginManager.__init__ = create_with_plugin


class Progress:
    """The result of one pytest item, accumulated from its reports so far."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self.result: dict[str, object] = {"outcome": "skipped"}
        self.finished = False

    def add(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        self.finished = self.finished or report.failed or report.when == "teardown"
        if report.outcome == "rerun":
            self.case.failures.clear()
        elif self.result["outcome"] == "failed":
            return
        elif report.failed:
            self.result.update(outcome="failed", message=failure_message(report))
        elif is_subtest:
            if report.skipped:
                self.result["partly_skipped"] = True
        elif hasattr(report, "wasxfail"):
            self.result["outcome"] = "expected-failure"
        elif report.skipped or report.when == "call":
            self.result["outcome"] = report.outcome


class Plugin:
    def __init__(self, recorder: Recorder, environment: Environment) -> None:
        self.recorder = recorder
        self.environment = environment
        self.caution = Caution(recorder, "pytest")
        self.running: dict[str, Progress] = {}
        self.collectors: set[tuple[object, str]] = set()
        self.modules: list[Any] = []
        self.collected: list[Any] = []
        self.tests: dict[tuple[object, str], tuple[str, str]] = {}

    def pytest_collection(self, session: Any) -> None:
        with self.caution:
            # xdist's controller runs no test, and its workers need the probe.
            if not session.config.pluginmanager.has_plugin("dsession"):
                self.environment.hide()

    def pytest_make_collect_report(self) -> Generator[None, Any, object]:
        outcome = yield
        with self.caution:
            # Old releases of pluggy pass a result object that wraps the report.
            report = outcome.get_result() if hasattr(outcome, "get_result") else outcome
            function = sys.modules["_pytest.python"].Function
            self.collected += [node for node in report.result if isinstance(node, function)]
        return outcome

    def pytest_collectreport(self, report: Any) -> None:
        with self.caution:
            if report.failed:
                self.recorder.partial()
                self.recorder.unobserved(report.nodeid, "pytest could not collect it", True)

    def pytest_collectstart(self, collector: Any) -> None:
        with self.caution:
            self.collectors.add((collector.parent, collector.name))
            is_module = isinstance(collector, sys.modules["_pytest.python"].Module)
            if is_module and self.is_imported(collector):
                self.modules.append(collector)

    def is_imported(self, module: Any) -> bool:
        """To look into a module that the subset passes over would import it."""
        chosen, path = self.recorder.plan.subset, self.recorder.plan.relative(filename_of(module))
        return chosen is None or path in chosen["files"]

    def pytest_collection_finish(self, session: Any) -> None:
        with self.caution:
            self.note_left_out(session.items)
            uncollected.without_cases(self.recorder, session.items)
            # Where tests are picked by id, pytest does not look at the other classes.
            if any("::" in argument for argument in session.config.args):
                return
            for module in self.modules:
                uncollected.in_module(self.recorder, module, self.collectors)
            uncollected.of_pytest_session(self.recorder, session.config, self.modules)

    def pytest_runtest_protocol(self, item: Any, nextitem: Any) -> Generator[None, object, object]:
        fields = None
        with self.caution:
            fields = self.describe(item)[1]
        case = self.recorder.begin(fields or test_fields(str(item.nodeid), []))
        case.allowed_runs = int(type(item).__name__ == "TestCaseFunction")
        progress = self.running[item.nodeid] = Progress(case)
        try:
            return (yield)
        finally:
            self.running.pop(item.nodeid, None)
            result = progress.result if progress.finished else None
            self.recorder.end(case, result, more=nextitem is not None)

    def pytest_runtest_setup(self, item: Any) -> None:
        # A plugin may have moved the test to a thread or a forked child of its own.
        if item.nodeid in self.running:
            self.running[item.nodeid].case.owner = (getpid(), get_ident())

    def pytest_runtest_logreport(self, report: Any) -> None:
        with self.caution:
            if report.nodeid in self.running:
                self.running[report.nodeid].add(report)

    def pytest_sessionfinish(self, session: Any) -> None:
        with self.caution:
            if session.shouldstop or session.shouldfail:
                self.recorder.partial()
            self.recorder.flush(always=True)

    def pytest_unconfigure(self) -> None:
        self.environment.restore()

    def describe(self, item: Any) -> tuple[str, str]:
        """Returns the id that all the cases of a test share, and their `test_fields`."""
        if not isinstance(item, sys.modules["_pytest.python"].Function):
            test = from_invocation_dir(item.config, item.nodeid)
            return test, test_fields(test, [])
        name = getattr(item, "originalname", None) or item.name.partition("[")[0]
        if (item.parent, name) not in self.tests:
            holder = item.cls or item.module
            function = getattr(holder, name, None) or item.obj
            test = from_invocation_dir(item.config, f"{item.parent.nodeid}::{name}")
            self.tests[item.parent, name] = (
                test,
                test_fields(test, body_hints(self.recorder.plan, holder, name, function)),
            )
        return self.tests[item.parent, name]

    def note_left_out(self, items: list[Any]) -> None:
        """Records the collected tests that an option, a test id or a plugin has deselected."""
        chosen = {item.nodeid for item in items}
        dropped = [item for item in self.collected if item.nodeid not in chosen]
        for fields in {self.describe(item)[1] for item in dropped}:
            self.recorder.left_out(fields)
        self.collected.clear()


def from_invocation_dir(config: Any, nodeid: str) -> str:
    """Replaces `config.cwd_relative_nodeid`, which no longer takes a string in pytest 9.2."""
    root = str(getattr(config, "rootpath", None) or config.rootdir)
    invocation = getattr(config, "invocation_params", None)
    start = str(invocation.dir if invocation else config.invocation_dir)
    if start == root:
        return nodeid
    path, colons, names = nodeid.partition("::")
    relative: str = relpath(join(root, path), start)
    return relative.replace(os.sep, "/") + colons + names


def failure_message(report: Any) -> str:
    crash = getattr(report.longrepr, "reprcrash", None)
    return shorten(str(crash.message if crash else report.longrepr))
