import asyncio
import contextlib
import os
import sys
import threading
import time
from unittest import mock

import pytest

NOTHING = []
DEBUG = False


def test_continue():
    for number in [1, 3]:
        if number % 2:
            continue
        assert number == 0  # expect: context-dependent branch-not-taken warning


def test_break_skips_the_else():
    for number in [1]:
        assert number
        if number:
            break
    else:
        assert number == 0  # expect: context-dependent branch-not-taken warning


def test_return_from_a_branch_that_asserted():
    if not NOTHING:
        assert len(NOTHING) == 0
        return
    assert NOTHING[0]  # expect: context-dependent other-branch-asserted note


def test_what_follows_is_the_other_branch():
    items = NOTHING
    if items:
        assert items[0]  # expect: context-dependent other-branch-asserted note
        return
    assert len(items) == 0


def test_return_when_an_import_fails():
    try:
        import not_installed
    except ImportError:
        return
    assert not_installed  # expect: missed-skip early-return warning


def test_suppressed_import():
    assert not NOTHING
    with contextlib.suppress(ImportError):
        import not_installed

        assert not_installed  # expect: context-dependent environment note


def test_import_that_is_meant_to_raise():
    with pytest.raises(ImportError):
        import not_installed

        assert not_installed  # expect: fully-rotten after-exception error


def test_a_local_import_is_still_the_environment():
    import platform

    assert not NOTHING
    if platform.system() == "Plan 9" or any(name == "X" * 9 for name in os.environ):
        assert NOTHING  # expect: context-dependent environment note


def test_a_constant_condition_reads_nothing():
    if 0:
        assert NOTHING  # expect: context-dependent branch-not-taken warning


def test_handler_with_a_check_after_the_try():
    try:
        number = int("1")
    except ValueError as error:
        assert "literal" in str(error)  # expect: fully-rotten no-exception warning
    assert number == 1


def test_else_of_a_try_whose_handler_asserted():
    try:
        number = int("x")
    except ValueError as error:
        assert "literal" in str(error)
    else:
        assert number  # expect: context-dependent other-branch-asserted note


def test_assertions_on_the_way_to_a_failure():
    try:
        int("1")
    except ValueError as error:
        assert error.args
        raise
    if NOTHING:
        assert NOTHING[0], "the first is false"
        pytest.fail("not empty")


def test_assertion_that_its_guard_contradicts():
    got, wanted = 1, 1
    if got != wanted:
        assert wanted == got, "costly message"


def test_a_loop_that_waits():
    assert not NOTHING
    deadline = time.monotonic() + 1
    while NOTHING:
        assert time.monotonic() < deadline  # expect: fully-rotten empty-loop note
        time.sleep(0.01)


def test_parts_of_expressions():
    printer = mock.Mock()
    [printer.assert_any_call(line) for line in NOTHING]  # expect: fully-rotten empty-loop error
    [printer.assert_any_call(line) for line in [0] if line]  # expect: context-dependent branch-not-taken warning
    (printer.assert_any_call(line) for line in [1])  # expect: fully-rotten never-called error
    DEBUG and printer.assert_called()  # expect: context-dependent environment note
    printer.assert_called() if printer.called else printer.assert_not_called()  # expect: context-dependent other-branch-asserted note


def test_two_statements_on_a_line():
    with pytest.raises(ValueError):
        int("x"); assert NOTHING  # expect: fully-rotten after-exception error


def test_generator_is_not_run_that_far():
    def numbers():
        yield 1
        assert NOTHING  # expect: fully-rotten never-called error

    assert next(numbers()) == 1


def test_inline_fake():
    class Fake:
        def read(self):
            return 1

        def write(self, data):
            assert data  # expect: fully-rotten never-called note

    assert Fake().read() == 1


@pytest.mark.parametrize("skip", [True, False])
def test_a_skipped_case_excuses(skip):
    assert skip in (True, False)
    if skip:
        pytest.skip("not this one")
    for item in NOTHING * skip:
        assert item  # expect: fully-rotten empty-loop note


def unless_on_earth(test):
    def run():
        if sys.platform == "plan9":
            test()

    return run


@unless_on_earth
def test_body_is_never_entered():
    assert NOTHING  # expect: fully-rotten never-called error


@pytest.mark.parametrize("make", [lambda: []])
def test_lambda_in_a_decorator(make):
    for item in make():
        assert item  # expect: fully-rotten empty-loop error


def make_test(items):
    def run():
        for item in items:
            assert item  # expect: fully-rotten empty-loop error

    return run


test_made_by_a_factory = make_test([])


def test_only_a_docstring():  # expect: no-assertion empty note
    """Nothing yet."""


def test_thread_is_left_waiting():
    started, never = threading.Event(), threading.Event()

    def work():
        started.set() or never.wait()
        assert NOTHING  # expect: fully-rotten never-called error

    threading.Thread(target=work, daemon=True).start()
    assert started.wait()


def test_coroutine_raises_as_expected():
    async def main():
        with pytest.raises(TypeError):
            await asyncio.sleep("long")
            assert NOTHING  # expect: fully-rotten after-exception error

    asyncio.run(main())
