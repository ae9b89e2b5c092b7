"""Notices when a test reads a function's source, as it may run an uninstrumented copy."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .recorder import Recorder


def hook(inspect: Any, recorder: Recorder) -> None:
    import functools

    find_source = inspect.findsource

    @functools.wraps(find_source)
    def find_source_watched(subject: Any) -> Any:
        for case in recorder.running:
            for function in functions_of(inspect, subject):
                code = function if inspect.iscode(function) else function.__code__
                case.copied.append((code.co_filename, set(numbers_in(code))))
        return find_source(subject)

    inspect.findsource = find_source_watched


def functions_of(inspect: Any, subject: Any) -> list[Any]:
    members = list(vars(subject).values()) if type(subject) is type else [subject]
    members = [it.__func__ if inspect.ismethod(it) else it for it in members]
    return [it for it in members if inspect.isfunction(it) or inspect.iscode(it)]


def numbers_in(code: CodeType) -> list[int]:
    """Returns the code's integer constants, which include the numbers of its hits."""
    numbers = [constant for constant in code.co_consts if type(constant) is int]
    for constant in code.co_consts:
        if type(constant) is type(code):
            numbers += numbers_in(constant)
    return numbers
