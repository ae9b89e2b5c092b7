# A file that has yet to import pytest.
import os
from numbers import Number

import till


def test_message_is_kept():
    if till.charge(1) != 1:
        assert False, 'charged %s' % os.name  # the comment stays
    assert isinstance(till.charge(1), Number)


def test_message_is_no_string():
    try:
        till.charge(1)
    except ValueError as error:
        assert 0, error


def test_message_in_parentheses():
    if till.charge(1) != 1:
        assert False, (
            'a long '  # first half
            'message'
        )
    assert till.charge(2)


def test_message_is_the_condition():
    for _ in till.refunds():
        assert not 'there is a refund'


def test_caught_exception_is_none():
    try:
        till.charge(1)
    except ValueError as error:
        assert error is None


def test_handler_would_miss_pytest_fail():
    try:
        till.charge(-1)
        assert False
    except Exception:
        pass


def test_bare_handler_catches_both():
    try:
        till.charge(-1)
        assert False
    except:
        pass


def test_condition_has_an_effect():
    for _ in till.refunds():
        assert till.charge(1) and False


def never_negative(amount):
    if amount < 0:
        assert False, 'negative'


def test_caller_would_miss_pytest_fail():
    try:
        never_negative(1)
    except Exception:
        pass
