"""The switches that instrumented functions look at, and what happens when one is on."""

from __future__ import annotations

from time import monotonic

from .plan import parse_json
from .system import append, join, read

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Flags = list[bool]
else:
    Flags = list

NAME = "__greenrot__"
# After this many calls of a replacement in one test, the test may be in an endless loop.
MANY_CALLS = 5000


class Switches(Flags):
    """Has two flags for each function: one for its entry, and after all those, one for its result.

    It is a list, so that a function whose flags are off pays for two lookups and no call.
    """

    def enter(self, number: int) -> bool:
        """Says whether the body is replaced."""
        raise NotImplementedError

    def returning(self, number: int, value: object) -> object:
        return value

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """cloudpickle copies a function with its globals, and each process has its own switches."""
        return eval, (NAME,)


class Mutants(Switches):
    """The switches of a worker and of its children, which the worker's `mutants` file sets."""

    def __init__(self, count: int, folder: str) -> None:
        super().__init__([False] * (2 * count))
        self.folder = folder
        self.bodies: dict[int, str] = {}
        self.reached: set[int] = set()
        self.watch(0.0, None)
        self.reload()

    def reload(self) -> None:
        mutants = parse_json(read(join(self.folder, "mutants")))
        self.bodies = {it["function"]: it["code"] for it in mutants}
        for number in self.bodies:
            self[number] = True

    def watch(self, seconds: float, give_up: Callable[[], None] | None) -> None:
        """Calls `give_up` if the replacements are still being called `seconds` after MANY_CALLS."""
        self.calls, self.seconds, self.deadline, self.give_up = 0, seconds, 0.0, give_up

    def enter(self, number: int) -> bool:
        if number not in self.reached:
            self.reached.add(number)
            append(join(self.folder, "reached"), b"%d\n" % number)
        self.calls += 1
        if self.calls % MANY_CALLS == 0 and self.give_up:
            self.deadline = self.deadline or monotonic() + self.seconds
            if monotonic() > self.deadline:
                self.give_up()
        return True

    def value(self, number: int) -> object:
        return VALUES[self.bodies[number]]()

    def yields(self, number: int) -> bool:
        return self.bodies[number] == "yield"


# The bodies that `mutator/replacements.rs` chooses from, other than a generator's.
VALUES: dict[str, Callable[[], object]] = {
    "pass": lambda: None,
    "return None": lambda: None,
    "return True": lambda: True,
    "return False": lambda: False,
    "return 0": lambda: 0,
    "return 1": lambda: 1,
    "return 0.0": lambda: 0.0,
    "return 1.0": lambda: 1.0,
    'return ""': lambda: "",
    'return "A"': lambda: "A",
    'return b""': lambda: b"",
    'return b"A"': lambda: b"A",
    "return []": list,
    "return {}": dict,
    "return ()": tuple,
    "return set()": set,
    "return frozenset()": frozenset,
    "return iter(())": lambda: iter(()),
}
