"""Leaves out the tests that are not in the subset that greenrot has chosen."""

from __future__ import annotations

import sys

from .rerun import NO_TESTS_COLLECTED
from .system import basename

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .plan import ChosenNames, Plan


class Subset:
    def __init__(self, plan: Plan, chosen: ChosenNames) -> None:
        self.plan = plan
        self.files, self.whole = set(chosen["files"]), set(chosen["whole"])
        self.tests = {(holder, name) for holder, name in chosen["tests"]}

    def has_test(self, filename: str, holder: str, name: str) -> bool:
        """`holder` is the name of the test's class, or is empty."""
        path = self.plan.relative(filename) or self.plan.original_of(filename)
        if path is None or path in self.whole:
            return True
        # A decorator may expand `test_a` into numbered tests, such as `test_a_0_tea`.
        ends = [
            at for at in range(len(name)) if name[at] == "_" and name[at + 1 : at + 2].isdigit()
        ]
        names = [name, *(name[:end] for end in ends)]
        return path in self.files and any((holder, it) in self.tests for it in names)

    def has_test_case(self, test: Any) -> bool:
        filename = getattr(sys.modules.get(type(test).__module__), "__file__", None)
        name = getattr(test, "_testMethodName", "")
        return not isinstance(filename, str) or self.has_test(filename, type(test).__name__, name)


class PytestSubset:
    def __init__(self, subset: Subset) -> None:
        self.subset = subset

    def pytest_sessionstart(self, session: Any) -> None:
        # A few tests cannot reach the coverage that is asked of them all.
        coverage = session.config.pluginmanager.get_plugin("_cov")
        if coverage is not None:
            coverage.options.cov_fail_under = 0

    def pytest_make_collect_report(self, collector: Any) -> Any:
        """Gives an empty result for a file without a chosen test, so that it is not imported."""
        pytest = sys.modules["pytest"]
        if not isinstance(collector, pytest.File) or isinstance(collector, pytest.Package):
            return None
        path = self.subset.plan.relative(filename_of(collector))
        if path is None or path in self.subset.files or path in self.subset.whole:
            return None
        # pytest fails if it does not find a test that the command names.
        if any(f"{basename(path)}::" in str(it) for it in collector.config.args):
            return None
        return sys.modules["_pytest.reports"].CollectReport(collector.nodeid, "passed", None, [])

    def pytest_collection_modifyitems(self, config: Any, items: list[Any]) -> None:
        kept: list[Any] = []
        dropped: list[Any] = []
        for item in items:
            holder = getattr(getattr(item, "cls", None), "__name__", "")
            name = item.name.partition("[")[0]
            is_chosen = self.subset.has_test(filename_of(item), holder, name)
            (kept if is_chosen else dropped).append(item)
        if dropped:
            items[:] = kept
            config.hook.pytest_deselected(items=dropped)

    def pytest_sessionfinish(self, session: Any) -> None:
        # A script may start several sessions, of which only one holds a chosen test.
        if session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0


def filename_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)
