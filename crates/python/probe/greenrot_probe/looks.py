"""Says what kind of value passes through a suspected check.

Nothing here runs the project's code: values are told apart by their exact types. Each question
returns a sign, or None for an ordinary value, or UNDECIDED if another look has to decide.
"""

from __future__ import annotations

from .failures import COMPREHENSIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

UNDECIDED = ""

# A metaclass may override these attributes, but not the descriptors behind them.
name_of: Callable[[type], str] = vars(type)["__name__"].__get__
ancestors_of: Callable[[type], tuple[type, ...]] = vars(type)["__mro__"].__get__
members_of: Callable[[type], dict[str, Any]] = vars(type)["__dict__"].__get__
flags_of: Callable[[type], int] = vars(type)["__flags__"].__get__

ABSTRACT = 1 << 20
# Such a type is on the heap, and can be derived from.
WRITTEN_IN_PYTHON = 1 << 9 | 1 << 10
FUNCTION = type(lambda: None)
LAZY = ("generator", "async_generator", "map", "filter", "zip", "callable_iterator")
NUMBERS = ("int", "float")
SCALARS = ("int", "float", "str", "bytes")
CONTAINERS = ("list", "tuple", "dict", "set", "frozenset")
TRUTH_VALUES = ("bool", "bool_")


def kind(value: object) -> str:
    """The name of a native type. A class written in Python has none, whatever it is called."""
    is_a_class = flags_of(type(value)) & WRITTEN_IN_PYTHON == WRITTEN_IN_PYTHON
    return "" if is_a_class else name_of(type(value))


def is_a(value: object, class_name: str) -> bool:
    return any(name_of(it) == class_name for it in ancestors_of(type(value)))


def coroutine(value: object, _name: str) -> str | None:
    return "coroutine" if kind(value) == "coroutine" else None


def needs_more(value: Any) -> bool:
    """Whether a Python function or method cannot be called without an argument."""
    function, bound = (value.__func__, 1) if kind(value) == "method" else (value, 0)
    if type(function) is not FUNCTION:
        return False
    return function.__code__.co_argcount - len(function.__defaults__ or ()) > bound


def truth(value: Any, name: str) -> str | None:
    """A method counts if it is the attribute's own, and could have been called as it stands."""
    if kind(value) == "method" and type(value.__func__) is FUNCTION:
        return "method" if value.__func__.__name__ == name and not needs_more(value) else None
    # An attribute that holds an iterator may be asserted to show that it is set.
    return "iterator" if kind(value) in LAZY and not name else coroutine(value, name)


def predicate(value: Any, name: str) -> str | None:
    function = value.__func__ if kind(value) == "method" else value
    if kind(function) in ("function", "builtin_function_or_method"):
        return "method" if function.__name__ == name and not needs_more(value) else None
    return truth(value, name)


def mock(value: object, _name: str) -> str | None:
    return UNDECIDED if is_a(value, "NonCallableMock") else None


def made_up(value: object, _name: str) -> str | None:
    return "mock-attribute" if is_a(value, "NonCallableMock") else None


def plain_holder(holder: object, name: str) -> str | None:
    """Whether reading the attribute, or an item if there is no name, runs no code."""
    if not name:
        return UNDECIDED if kind(holder) in CONTAINERS else None
    members = [members_of(it) for it in ancestors_of(type(holder))]
    runs_code = any(
        "__getattr__" in it or (name in it and kind(it[name]) != "member_descriptor")
        for it in members
    )
    return None if runs_code or is_a(holder, "type") else UNDECIDED


def built_in(value: object, _name: str) -> str | None:
    """A float may be compared with itself to show that it is a number."""
    is_plain = kind(value) in (*CONTAINERS, "int", "str", "bytes", "bool", "NoneType")
    return "same-value" if is_plain else None


def expected(value: object, message: object) -> str | None:
    """For a message that is written like an expected value. `...` stands for one not evaluated."""
    if kind(value) in TRUTH_VALUES:
        return "expected-value" if message is False else None
    if is_a(message, "type"):
        return "expected-class"
    kinds = {kind(value), kind(message)}
    if message is ... or type(value) is type(message) or kinds.issubset(NUMBERS):
        return "expected-value"
    return None if kind(message) == "str" else "no-message"


def alike(value: Any, message: Any) -> str | None:
    """For any other message, which has to resemble the value."""
    if any(it is message for it in ancestors_of(type(value))):
        return "expected-class"
    if type(value) is not type(message) or kind(value) not in (*SCALARS, *CONTAINERS):
        return None
    # To compare the items could run the project's code.
    is_alike = value == message if kind(value) in SCALARS else len(value) == len(message)
    return "expected-value" if is_alike else None


def items(value: Any, _name: str) -> str | None:
    if kind(value) == "ndarray":
        return None if value.size else "no-items"
    return "no-items" if kind(value) in CONTAINERS and not value else None


def result(value: object, _name: str) -> str | None:
    """Some libraries build an object from a comparison, which may have an effect."""
    if kind(value) in TRUTH_VALUES:
        return "dropped" if value else "dropped-false"
    return "dropped" if kind(value) in ("ndarray", "Match") else None


def raised(error: BaseException, names: str) -> str | None:
    deeper = error.__traceback__ and error.__traceback__.tb_next
    while deeper and deeper.tb_frame.f_code.co_name in COMPREHENSIONS:
        deeper = deeper.tb_next
    return "own-error" if deeper is None and kind(error) in names.split() else None


def native(callee: Any, _name: str) -> str | None:
    """Ordinary if the callee may raise without a frame of its own."""
    if is_a(callee, "type"):
        constructors = (members_of(it).get("__init__") for it in ancestors_of(callee))
        is_abstract = flags_of(callee) & ABSTRACT
        callee = len if is_abstract else next(it for it in constructors if it is not None)
    elif kind(callee) == "method":
        callee = callee.__func__
    return UNDECIDED if type(callee) is FUNCTION or not callable(callee) else None


def nothing(value: object, _name: str) -> str | None:
    return "both-nothing" if value is None else None


def is_callable(value: object, _name: str) -> str | None:
    return None if callable(value) else "not-callable"


# By their names in `front_end/plan.rs`.
QUESTIONS: dict[str, Callable[[Any, Any], str | None]] = {
    "truth": truth,
    "predicate": predicate,
    "coroutine": coroutine,
    "mock": mock,
    "made-up": made_up,
    "plain-holder": plain_holder,
    "built-in": built_in,
    "expected": expected,
    "alike": alike,
    "items": items,
    "result": result,
    "raised": raised,
    "native": native,
    "nothing": nothing,
    "callable": is_callable,
}
