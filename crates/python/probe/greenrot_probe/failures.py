"""Tells a site's own failure from any other exception that passes through it."""

from __future__ import annotations

from .trace_file import shorten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType

    from .plan import Plan

# `assert` and `raise`; a call to an assertion; a `with` statement's context manager.
IN_PLACE, IN_CALL, IN_EXIT = "place", "call", "exit"

COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def is_own_failure(error: BaseException, site: TracebackType, plan: Plan, fails_in: str) -> bool:
    """`fails_in` says where this kind of site raises its failure: IN_PLACE, IN_CALL or IN_EXIT."""
    kind = type(error)
    from_pytest = kind.__name__ == "Failed" and hasattr(error, "pytrace")
    if not (from_pytest or isinstance(error, AssertionError)):
        return False
    calls = []
    deeper = site.tb_next
    while deeper is not None:
        calls.append(deeper.tb_frame.f_code)
        deeper = deeper.tb_next
    if fails_in == IN_PLACE:
        return not calls
    if fails_in == IN_EXIT:
        return bool(calls) and calls[0].co_name in ("__exit__", "__aexit__")
    # An error raised in the project's code comes from an operand or from another site. The
    # exception is a project that ships its own assertions, as Django does.
    calls = [code for code in calls if code.co_name not in COMPREHENSIONS]
    if calls and calls[0].co_name.startswith("assert") and plan.relative(calls[0].co_filename):
        return not any(plan.find(code.co_filename) for code in calls)
    return not any(plan.relative(code.co_filename) for code in calls)


def describe(error: BaseException) -> str:
    """Returns the error's message without `str(error)`, which could run the project's code."""
    text = getattr(error, "msg", None) if type(error).__name__ == "Failed" else None
    first = error.args[0] if error.args else None
    for candidate in (text, first):
        if type(candidate) is str and candidate:
            return shorten(candidate)
    return type(error).__name__
