"""Follows unittest in the first run of `mutate`, and takes its suite over in a worker."""

from __future__ import annotations

import sys

from .mutant_survey import Survey
from .mutant_worker import Worker
from .system import realpath, relpath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .mutant_children import Role
    from .mutant_switches import Mutants
    from .mutant_worker import Job

OUTCOMES = {
    "addSuccess": "passed",
    "addExpectedFailure": "expected-failure",
    "addError": "failed",
    "addFailure": "failed",
    "addUnexpectedSuccess": "failed",
}


def hook(unittest: Any, switches: Survey | Mutants, role: Role, root: str) -> None:
    """Hooks the outermost run, whether a runner starts it or a suite does."""

    def outermost(run: Any, suite_of: Callable[..., Any]) -> Any:
        def run_first(*args: Any, **options: Any) -> Any:
            if role.may_run_tests:
                role.claim()
                if isinstance(switches, Survey):
                    follow(unittest, switches, root)
                else:
                    serve(unittest, switches, suite_of(*args, **options))
            return run(*args, **options)

        return run_first

    unittest.TextTestRunner.run = outermost(unittest.TextTestRunner.run, lambda _, test: test)
    unittest.TestSuite.run = outermost(unittest.TestSuite.run, lambda suite, *_, **__: suite)


class Listener:
    """Stands between a test and its result object, whose class may be any runner's."""

    def __init__(self, result: Any) -> None:
        vars(self).update(result=result, outcomes=["skipped"])

    def __getattr__(self, name: str) -> Any:
        own = getattr(self.result, name)
        if name not in OUTCOMES and name != "addSubTest":
            return own

        def add(*args: Any, **options: Any) -> Any:
            if name in OUTCOMES or args[-1] is not None:
                self.outcomes.append(OUTCOMES.get(name, "failed"))
            return own(*args, **options)

        return add

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self.result, name, value)

    def outcome(self) -> str:
        return "failed" if "failed" in self.outcomes else str(self.outcomes[-1])


def around_each_test(unittest: Any, around: Callable[[Any, Callable[[], str]], None]) -> None:
    """`around` gets each test with a function that runs it. A test inside a test is left alone."""
    call = unittest.TestCase.__call__
    running: list[Any] = []

    def call_and_listen(test: Any, result: Any = None, *args: Any, **options: Any) -> Any:
        if running or result is None:
            return call(test, result, *args, **options)

        def run() -> str:
            listener = Listener(result)
            running.append(test)
            try:
                call(test, listener, *args, **options)
            finally:
                running.clear()
            return listener.outcome()

        around(test, run)
        return result

    unittest.TestCase.__call__ = call_and_listen


def follow(unittest: Any, survey: Survey, root: str) -> None:
    def record(test: Any, run: Callable[[], str]) -> None:
        file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
        survey.begin()
        survey.end(test.id(), test.id(), file and relpath(realpath(file), root), run())

    survey.become_host()
    survey.note_loaded()
    around_each_test(unittest, record)


def serve(unittest: Any, mutants: Mutants, suite: Any) -> None:
    def run_job(job: Job, tests: list[Any]) -> None:
        result, left = unittest.TestResult(), [key for key, _ in tests]
        # Describing a failure takes longer than most tests do.
        result._exc_info_to_string = lambda *_: "failed"
        add_error = result.addError

        def report(test: Any, run: Callable[[], str]) -> None:
            del left[: left.index(test.id()) + 1]
            job.begin(test.id())
            result.shouldStop = not job.end(test.id(), run())

        def add_any_error(test: Any, error: Any) -> None:
            """The set-up of a class or a module fails for the test that was to follow."""
            add_error(test, error)
            if not isinstance(test, unittest.TestCase):
                is_set_up = left and test.id().startswith("setUp")
                result.shouldStop = not job.end(left[0] if is_set_up else tests[-1][0], "failed")

        result.addError = add_any_error
        around_each_test(unittest, report)
        unittest.TestSuite([test for _, test in tests]).run(result)

    worker, tests = Worker(mutants), list(flatten(suite))
    if any(isinstance(test, unittest.loader._FailedTest) for test in tests):
        worker.refuse()
    worker.serve([(test.id(), test) for test in tests], run_job)


def flatten(suite: Any) -> Iterator[Any]:
    if hasattr(suite, "__iter__"):
        for test in suite:
            yield from flatten(test)
    else:
        yield suite
