import sys

import pytest as pt

import till

PRINTER = None


def test_optional_import():
    try:
        import not_installed
    except ImportError:
        return
    assert not_installed.total() == 1


def test_else_branch():
    if PRINTER:
        ready = PRINTER.ready
    else:
        return None
    assert ready


def test_condition_with_quotes_and_backslashes():
    if sys.platform not in ("plan\\9",
                            'inferno'): return
    assert till.charge(1) == 2


def test_return_has_a_value():
    if PRINTER is None:
        return print("no printer")
    assert PRINTER.ready


def test_return_from_a_loop():
    for amount in (1, 2):
        if till.charge(amount) == 1:
            return
    assert till.charge(3) == 3


def test_handler_would_catch_the_skip():
    try:
        if PRINTER is None:
            return
    except BaseException:
        pass
    assert PRINTER.ready


@pt.mark.parametrize("amount", [1, 2])
def test_whole_body(amount):
    """Only on one platform."""
    if sys.platform == "plan9":
        assert till.charge(amount) == amount


def test_a_constant_is_no_reason_to_skip():
    if not False:
        return
    assert len("tea") == 3


def test_the_reason_is_what_was_denied_before_a_constant():
    if len("tea") == 4:
        pass
    elif True:
        return
    assert len("tea") == 3
