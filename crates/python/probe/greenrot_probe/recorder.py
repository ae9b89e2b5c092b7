"""Collects hits and failures, and attributes them to the case that is running."""

from __future__ import annotations

from sys import exc_info, modules, version_info

from .failures import IN_CALL, describe, is_own_failure
from .looks import QUESTIONS, kind
from .system import child_activity, get_ident, getpid
from .trace_file import TraceFile, encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .plan import Plan, PlannedFile

A_PASS = {"outcome": "passed"}
PASSED = encode(A_PASS)[1:-1]

# The distance between the bases of two files: see `POINT_BITS` in `front_end/plan.rs`.
MOST_POINTS = 1 << 24

# Unpickles the hits in a function that was pickled by value. It gives this process's hits if the
# probe is loaded, and otherwise a stand-in that records nothing.
UNPICKLE = """(
    getattr(vars(__import__('importlib.machinery').machinery.SourceFileLoader).get('get_code'),
            'find_hits', None)
    or type('Hits', (set,), {'__hash__': object.__hash__, 'failed': lambda *site: None,
                             'watch': lambda self, hit, function: function,
                             'look': lambda self, hit, value, *question: value,
                             'look_at_pair': lambda self, hit, *rest: rest[:2],
                             'look_at_error': lambda *question: None})
)()"""


class Hits(set):  # type: ignore[type-arg]
    """The points that were hit. Instrumented code calls `set.add`, which runs no Python code."""

    __hash__ = object.__hash__  # type: ignore[assignment]
    recorder: Recorder

    def failed(self, hit: int, fails_in: str) -> None:
        self.recorder.note_exception(hit, fails_in)

    def look(self, hit: int, value: object, question: str, argument: object) -> object:
        if hit not in self:
            self.recorder.note_sighting(hit, question, value, argument)
        return value

    def look_at_pair(self, hit: int, value: object, other: object, question: str) -> object:
        return self.look(hit, value, question, other), other

    def look_at_error(self, hit: int, question: str, names: str) -> None:
        self.look(hit, exc_info()[1], question, names)

    def watch(self, hit: int, function: Callable[..., object]) -> Callable[..., object]:
        """Wraps a call in a lambda, which can hold no `try`, to notice when the call fails.

        Before 3.11 the wrapper's frame would show in tracebacks, so the call is left alone.
        """
        if version_info < (3, 11):
            return function

        def call(*args: object, **options: object) -> object:
            try:
                return function(*args, **options)
            except BaseException as error:
                self.failed(hit, IN_CALL)
                error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
                raise

        return call

    def __reduce__(self) -> tuple[Any, ...]:
        for case in self.recorder.running:
            case.unwatched_child = True
        return eval, (UNPICKLE, {})


class ForkedHits(Hits):
    """A forked child may end without notice, so it writes each new hit at once."""

    def add(self, hit: int) -> None:
        if hit not in self:
            set.add(self, hit)
            self.recorder.write_from_child(hit)


class Case:
    def __init__(self, name: str) -> None:
        self.name = name
        self.owner = (getpid(), get_ident())
        self.failures: dict[int, dict[str, object]] = {}
        # Each is a hit, a sign, and the name of an exception's type.
        self.sightings: set[tuple[int, str, str | None]] = set()
        # The `unittest.TestCase`s that are running inside this case. Any beyond `allowed_runs` were
        # started by the test itself, and may be meant to fail.
        self.tests: list[object] = []
        self.allowed_runs = 0
        # The file and the hit numbers of each function whose source this case has read.
        self.copied: list[tuple[str, set[int]]] = []
        self.children_before = children()
        self.forked = False
        self.unwatched_child = False


def test_fields(test: str, body: list[dict[str, object]]) -> str:
    """The part of a `start` record that all the cases of a test share."""
    fields: dict[str, object] = {"test": test, "body": body}
    unwatched: Any = body[0].pop("unwatched", None) if body else None
    if unwatched:
        fields["unwatched"], fields["help"] = unwatched
    return encode(fields)[1:-1]


def children() -> tuple[float, str]:
    """Changes when a child has run. `rusage` misses a fork server's, so they are counted too."""
    counter = getattr(modules.get("multiprocessing.process"), "_process_counter", None)
    return child_activity(), "count(1)" if counter is None else repr(counter)


class Recorder:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.hits = Hits()
        self.hits.recorder = self
        self.files: list[dict[str, object]] = []
        self.trace = TraceFile(plan.traces, self.files)
        self.running: list[Case] = []
        self.overlapping = False
        self.cases = 0

    def watching(self, file: PlannedFile, unwatched: list[int], asserts_disabled: bool) -> None:
        record: dict[str, object] = {
            "type": "file",
            "path": file.path,
            "hash": file.hash,
            "base": file.base,
            "unwatched": unwatched,
            "asserts_disabled": asserts_disabled,
        }
        self.files.append(record)
        self.trace.queue(record)

    def unobserved(self, subject: str, cause: str, harmless: bool = False) -> None:
        record = {"type": "unobserved", "subject": subject, "cause": cause, "harmless": harmless}
        self.trace.write(record)

    def left_out(self, test: str) -> None:
        """`test` comes from `test_fields`."""
        self.trace.queue_line(f'{{"type":"left-out",{test}}}')

    def partial(self) -> None:
        self.trace.write({"type": "partial"})

    def begin(self, test: str) -> Case:
        """`test` comes from `test_fields`. This runs for each case, so it formats by hand."""
        with self.trace.lock:
            self.hits.__class__ = Hits
            self.queue_unowned()
            self.cases += 1
            case = Case(f"{self.trace.name}-{self.cases}")
            self.overlapping = bool(self.running)
            self.running.append(case)
            self.trace.queue_line(f'{{"type":"start","case":"{case.name}",{test}}}')
            self.trace.send()
        return case

    def end(self, case: Case, result: dict[str, object] | None, more: bool = False) -> None:
        """Ends a case. With no result, the trace shows it as unfinished.

        `more` means that another case begins at once, so the write is left to its `begin`.
        """
        with self.trace.lock:
            self.running.remove(case)
            hits = set() if self.overlapping else self.drain()
            self.queue_unowned()
            # A site is removed from the hits when it fails. If it is back, it has passed since.
            for hit, failure in list(case.failures.items()):
                if hit not in hits and not self.overlapping:
                    self.trace.queue(failure)
                hits.add(hit)
            for hit, sign, name in list(case.sightings):
                sighting = {"type": "sighting", "case": case.name, "at": hit, "sign": sign}
                if hit not in hits:
                    self.trace.queue({**sighting, "class": name})
            self.give_up_on_copies(case, hits)
            fields = '"type":"hits"'
            if result is not None:
                if case.unwatched_child or (not case.forked and children() != case.children_before):
                    result["unwatched_child"] = True
                fields = '"type":"end",' + (PASSED if result == A_PASS else encode(result)[1:-1])
            self.trace.queue_line(f'{{{fields},"case":"{case.name}","hits":{list(hits)}}}')
            if not more:
                self.trace.send()

    def give_up_on_copies(self, case: Case, hits: set[int]) -> None:
        """Marks as unwatched each function that never ran but whose source was read.

        The test may have compiled and run a copy of it, which has no probes.
        """
        for filename, numbers in case.copied:
            file = self.plan.find(filename)
            if file is not None and hits.isdisjoint(numbers):
                points = [number - file.base for number in numbers]
                unwatched = [point for point in points if 0 <= point < MOST_POINTS]
                if unwatched:
                    self.watching(file, unwatched, asserts_disabled=False)

    def drain(self) -> set[int]:
        """Removes and returns the hits, without losing any that another thread adds meanwhile."""
        hits = set(self.hits)
        self.hits.difference_update(hits)
        return hits

    def queue_unowned(self) -> None:
        if self.hits:
            self.trace.queue({"type": "hits", "hits": list(self.drain())})

    def flush(self, always: bool = False) -> None:
        """Writes the pending hits. A process that loaded no test code and no runner writes none."""
        if always or self.hits or self.files or self.cases:
            self.trace.write({"type": "hits", "hits": list(self.drain())})

    def note_exception(self, hit: int, fails_in: str) -> None:
        _, error, traceback = exc_info()
        try:
            if error is None or traceback is None or self.overlapping or len(self.running) != 1:
                return
            case = self.running[0]
            if len(case.tests) > case.allowed_runs or hit not in self.hits:
                return
            if is_own_failure(error, traceback, self.plan, fails_in):
                self.note_failure(case, hit, describe(error))
        except Exception:
            # A mock or a lack of resources may break the probe. That must not hide the real error.
            return

    def note_sighting(self, hit: int, question: str, value: object, argument: object) -> None:
        try:
            sign = QUESTIONS[question](value, argument)
        except Exception:
            sign = None
        running = self.running[:]
        if sign is None or len(running) != 1:
            self.hits.add(hit)
        elif sign:
            running[0].sightings.add((hit, sign, kind(value) if question == "raised" else None))

    def note_failure(self, case: Case, hit: int, message: str) -> None:
        self.hits.discard(hit)
        case.failures[hit] = {
            "type": "failure",
            "case": case.name,
            "at": hit,
            "message": message,
            "other_thread": case.owner != (getpid(), get_ident()),
        }
        if type(self.hits) is ForkedHits:
            self.trace.write(case.failures[hit])

    def after_fork_in_parent(self) -> None:
        for case in self.running:
            case.forked = True

    def after_fork_in_child(self) -> None:
        self.trace = TraceFile(self.plan.traces, self.files)
        self.hits.clear()
        self.hits.__class__ = ForkedHits

    def write_from_child(self, hit: int) -> None:
        case = self.running[0] if len(self.running) == 1 else None
        if case is not None and hit in case.failures:
            del case.failures[hit]
            self.trace.queue({"type": "retry", "case": case.name, "at": hit})
        self.trace.write({"type": "hits", "case": case and case.name, "hits": [hit]})
