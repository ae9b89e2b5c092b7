"""Runs only the tests that greenrot has selected, and goes on after a failure."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NO_TESTS_COLLECTED = 5


class PytestRerun:
    """Drops the tests that no edit affects, and lets the others go on after a failure."""

    def __init__(self, left_out: frozenset[str], id_of: Callable[[Any], str]) -> None:
        self.left_out = left_out
        self.id_of = id_of

    def pytest_sessionstart(self, session: Any) -> None:
        session.config.option.maxfail = 0

    def pytest_collection_modifyitems(self, config: Any, items: list[Any]) -> None:
        dropped = [item for item in items if self.id_of(item) in self.left_out]
        if dropped:
            items[:] = [item for item in items if self.id_of(item) not in self.left_out]
            config.hook.pytest_deselected(items=dropped)

    def pytest_sessionfinish(self, session: Any) -> None:
        # A script may start several sessions, of which only one holds an edited test.
        if session.exitstatus == NO_TESTS_COLLECTED:
            session.exitstatus = 0
