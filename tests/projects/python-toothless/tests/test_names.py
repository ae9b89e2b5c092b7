import pytest

from library import fine


def tset_last_day():  # expect: never-run not-collected error
    assert fine(14) == 10


def fine_grows():  # expect: never-run not-collected warning
    assert fine(16) > fine(15)


def xtest_switched_off():
    assert fine(0) == 1


def check_fine(days):
    assert fine(days) >= 0


@pytest.mark.parametrize("days", [day for day in range(3) if day > 5])
def test_no_cases(days):  # expect: never-run not-collected warning
    check_fine(days)


def slow(test):
    return pytest.mark.slow


@slow
def test_dropped():  # expect: never-run not-collected error
    check_fine(1)
