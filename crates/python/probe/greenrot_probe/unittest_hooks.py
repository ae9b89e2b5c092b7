"""Follows tests that any runner starts through the `run` of a `unittest.TestCase`."""

from __future__ import annotations

import sys

from .bodies import body_hints
from .caution import Caution
from .recorder import test_fields
from .subset import Subset
from .system import get_ident, getpid
from .trace_file import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .environment import Environment
    from .recorder import Recorder

OUTCOMES = {
    "addSuccess": "passed",
    "addError": "failed",
    "addFailure": "failed",
    "addUnexpectedSuccess": "failed",
    "addExpectedFailure": "expected-failure",
    "addSkip": "skipped",
    "addSubTest": "passed",
}


def hook(case_module: Any, recorder: Recorder, environment: Environment) -> None:
    """Wraps `run` and `__call__` in subclasses too: testtools and Twisted bypass unittest's."""
    import functools

    runner, base = Runner(recorder, environment), case_module.TestCase
    create = base.__init__
    watched: set[object] = set()

    def watch(owner: Any, name: str, run: Callable[..., object]) -> None:
        @functools.wraps(run)
        def run_watched(test: Any, *args: Any, **options: Any) -> object:
            if not isinstance(test, base):
                return run(test, *args, **options)
            result = args[0] if args else options.get("result")
            return runner.run(test, result, lambda: run(test, *args, **options))

        watched.add(run_watched)
        setattr(owner, name, run_watched)

    @functools.wraps(create)
    def create_watched(test: Any, *args: Any, **options: Any) -> None:
        for owner in type(test).__mro__:
            for name in ("run", "__call__"):
                run = vars(owner).get(name)
                if owner is not base and type(run) is type(hook) and run not in watched:
                    watch(owner, name, run)
        create(test, *args, **options)

    watch(base, "run", base.run)
    base.__init__ = create_watched


class Runner:
    def __init__(self, recorder: Recorder, environment: Environment) -> None:
        self.recorder = recorder
        self.environment = environment
        self.own_cases: list[Any] = []
        self.modules: set[str] = set()
        self.started = False
        chosen = recorder.plan.subset
        self.subset = None if chosen is None else Subset(recorder.plan, chosen)

    def run(self, test: Any, result: Any, run: Callable[[], object]) -> object:
        for case in list(self.recorder.running):
            if any(other is test for other in case.tests):
                # A class's own `run` may have moved the test to another thread.
                case.owner = (getpid(), get_ident())
                return run()
        outer = self.outer_case()
        if outer is not None:
            outer.tests.append(test)
            try:
                return run()
            finally:
                outer.tests.pop()
        if not hasattr(result, "__dict__"):
            return run()
        if self.recorder.plan.left_out is not None:
            result.failfast = False
            if test.id() in self.recorder.plan.left_out:
                return result
        if self.subset is not None and not self.subset.has_test_case(test):
            return result
        listener = Listener(test, result)
        case = self.begin(test)
        case.tests, case.allowed_runs = [test], 1
        outcome = None
        try:
            returned = run()
            outcome = listener.result()
            return returned
        finally:
            listener.detach()
            self.end(case, outcome, result)

    def outer_case(self) -> Any:
        """Returns the case that this run is nested in. A run on another thread is not nested."""
        with self.recorder.trace.lock:
            for case in self.recorder.running:
                if case not in self.own_cases or case.owner[1] == get_ident():
                    return case
        return None

    def begin(self, test: Any) -> Any:
        if not self.started:
            self.started = True
            self.environment.hide()
        test_id: str = type(test).__qualname__
        hints: list[dict[str, object]] = []
        with Caution(self.recorder, "unittest"):
            test_id, name = test.id(), test._testMethodName
            hints = body_hints(self.recorder.plan, type(test), name, getattr(test, name, None))
            self.note_plain_functions(sys.modules.get(type(test).__module__))
        with self.recorder.trace.lock:
            case = self.recorder.begin(test_fields(test_id, hints))
            self.own_cases.append(case)
        return case

    def end(self, case: Any, outcome: dict[str, object] | None, result: Any) -> None:
        with self.recorder.trace.lock:
            self.recorder.end(case, outcome)
            self.own_cases.remove(case)
        if getattr(result, "shouldStop", False):
            self.recorder.partial()

    def note_plain_functions(self, module: Any) -> None:
        filename = getattr(module, "__file__", None)
        if not isinstance(filename, str) or filename in self.modules:
            return
        self.modules.add(filename)
        path = self.recorder.plan.relative(filename)
        if path is None or hasattr(module, "load_tests"):
            return
        why = "unittest runs only the methods of a TestCase"
        for name, value in list(vars(module).items()):
            is_plain_class = issubclass(type(value), type) and value.__mro__[1:] == (object,)
            if name.lower().startswith("test") and (
                type(value) is type(hook) or (is_plain_class and not type.__subclasses__(value))
            ):
                record = {"type": "uncollected", "path": path, "name": name, "why": why}
                self.recorder.trace.queue({**record, "obstacle": "base-class"})


class Listener:
    """Intercepts a test's calls to its result object, by patching that object in place."""

    def __init__(self, test: Any, result: Any) -> None:
        self.test = test
        # Twisted's adapters forward each of these names to the result that they wrap.
        self.result_object = result
        self.hidden = {name: vars(result)[name] for name in OUTCOMES if name in vars(result)}
        self.relayed = [name for name in OUTCOMES if hasattr(result, name)]
        self.outcomes: set[str] = set()
        self.message: str | None = None
        self.partly_skipped = False
        for name in self.relayed:
            setattr(result, name, Relay(self, name, getattr(result, name)))

    def hear(self, name: str, test: Any, details: tuple[Any, ...]) -> None:
        error = details[-1] if details and isinstance(details[-1], tuple) else None
        if details and isinstance(getattr(details[-1], "value", None), BaseException):
            # Twisted's `Failure`.
            error = (type(details[-1].value), details[-1].value)
        outcome = "failed" if name == "addSubTest" and error else OUTCOMES[name]
        self.outcomes.add(outcome)
        self.partly_skipped |= name == "addSkip" and test is not self.test
        if name == "addSkip" and test is self.test:
            self.outcomes.discard("passed")
        if outcome == "failed" and error and self.message is None:
            from traceback import format_exception_only

            self.message = shorten("".join(format_exception_only(error[0], error[1])).strip())

    def result(self) -> dict[str, object] | None:
        for outcome in ("failed", "expected-failure", "passed", "skipped"):
            if outcome in self.outcomes:
                return {
                    "outcome": outcome,
                    "message": self.message,
                    "partly_skipped": self.partly_skipped,
                }
        return None

    def detach(self) -> None:
        for name in self.relayed:
            method = getattr(self.result_object, name)
            if name in vars(self.result_object) and name not in self.hidden:
                delattr(self.result_object, name)
            elif isinstance(method, Relay) and method.listener is self:
                setattr(self.result_object, name, method.method)


class Relay:
    """Stands in for one method of a result object."""

    def __init__(self, listener: Listener, name: str, method: Callable[..., object]) -> None:
        self.listener, self.name, self.method = listener, name, method

    def __call__(self, test: Any, *details: Any, **options: Any) -> object:
        own = self.listener.test
        if test is own or getattr(test, "test_case", None) is own:
            self.listener.hear(self.name, test, details)
        return self.method(test, *details, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickles as None: Django's parallel runner pickles subtests with their result object."""
        return type(None), ()
